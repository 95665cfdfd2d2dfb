import contextlib
import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import manifest, sentences
from distributed import Client

import polyseme
from polyseme.corpus import catalogue, dask_cluster, shards


@contextlib.contextmanager
def started(*arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
    command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def cluster(tmp_path):
    file = tmp_path / "scheduler.json"
    with started("scheduler", "--port", 0, "--scheduler-file", file) as process:
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        yield json.loads(file.read_text())["address"], process


@pytest.fixture
def scheduler(cluster):
    return cluster[0]


def worker(address):
    return started("worker", address, "--nthreads", 1, "--no-nanny")


def test_a_cluster_that_loses_a_worker_builds_the_same_model(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 2500)
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n\n".join(sentences(800)))
    settings = polyseme.BuildSettings(clusters=(4,), sample_words=200_000)
    with worker(scheduler) as doomed, worker(scheduler), ThreadPoolExecutor(1) as thread:
        with Client(scheduler) as client:
            client.wait_for_workers(2, timeout=120)
        build = thread.submit(
            polyseme.build, corpus, tmp_path / "remote", settings=settings, scheduler=scheduler
        )
        wait_for(lambda: build.done() or any(tmp_path.glob("remote.work/parse_shard/*.npz")))
        doomed.kill()
        assert not build.done()
        build.result()
    polyseme.build(corpus, tmp_path / "local", settings=settings, workers=1)
    assert manifest(tmp_path / "remote") == manifest(tmp_path / "local")


def test_a_cluster_that_loses_a_worker_makes_the_same_index(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "TASK_CHARACTERS", 500)
    (corpus := tmp_path / "corpus.txt").write_text("\n".join(sentences(300)))
    remote, local = tmp_path / "remote", tmp_path / "local"
    with worker(scheduler) as doomed, worker(scheduler), ThreadPoolExecutor(1) as thread:
        with Client(scheduler) as client:
            client.wait_for_workers(2, timeout=120)
        run = thread.submit(polyseme.index, corpus, remote, lines=True, scheduler=scheduler)
        wait_for(lambda: run.done() or any(remote.glob(".work/tag_texts/[!.]*.parquet")))
        doomed.kill()
        assert not run.done()
        run.result()
    polyseme.index(corpus, local, lines=True, workers=1)
    files = [{p.name: p.read_bytes() for p in i.glob("*/*.parquet")} for i in (remote, local)]
    assert files[0] == files[1] != {}


def test_workers_that_cannot_see_the_files_are_named(scheduler, corpus, tmp_path):
    def hide_markers():
        from pathlib import Path

        exists = Path.exists
        Path.exists = lambda path: not path.name.startswith(".marker") and exists(path)

    with worker(scheduler), Client(scheduler) as client:
        client.wait_for_workers(1, timeout=120)
        client.run(hide_markers)
        with pytest.raises(
            polyseme.ResourceError, match=r"worker tcp://127\.0\.0\.1:\d+ cannot see"
        ):
            polyseme.build(corpus, tmp_path / "m", scheduler=scheduler)


def test_a_scheduler_that_does_not_answer(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_cluster, "TIMEOUT", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(polyseme.ResourceError, match="no Dask scheduler answers"):
            polyseme.build(corpus, tmp_path / "m", scheduler=address)


def test_a_scheduler_that_dies_gets_one_line(cluster, corpus, tmp_path):
    address, process = cluster
    command = [
        sys.executable,
        "-m",
        "polyseme",
        "build",
        corpus,
        "--out",
        tmp_path / "m",
        "--scheduler",
        address,
    ]
    with worker(address), subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        assert any(line.startswith("Parsing") for line in build.stderr)
        process.kill()
        lines = build.stderr.read().splitlines()
    assert len(lines) == 1, lines
    assert build.returncode == 1 and "the Dask scheduler was lost" in lines[0]
