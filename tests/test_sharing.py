"""A model loses nothing: to a second command, to other processes, or to a crash."""

import errno
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from conftest import EXAMPLES, labelled, manifest, senses_of, sentences, write_records

import polyseme
from polyseme import InputError
from polyseme.learning.from_text.adaptation import sample
from polyseme.storage import code_hash, updating
from polyseme.storage import manifest as store
from polyseme.storage.part import Part

CRANES, GLOSSARY = EXAMPLES / "cranes.csv", EXAMPLES / "glossary.csv"


def labels(folder):
    return {example.sense for example in polyseme.load(folder).contents.examples.everything}


def one_label(folder, word):
    return write_records(
        folder / f"{word}.jsonl", [labelled(f"A {word} swam.", word, f"my-{word}")]
    )


def unlisted(folder):
    parts = manifest(folder)["parts"].values()
    listed = {file["name"] for part in parts for file in part["files"].values()}
    return {path.name for path in folder.iterdir()} - listed - {"polyseme.json", ".lock"}


@pytest.mark.parametrize("first", [CRANES, GLOSSARY])
def test_train_drops_nothing_without_replace(tmp_path, first):
    out, seal = tmp_path / "m", one_label(tmp_path, "seal")
    polyseme.train(first, out, method="clusters")
    before = labels(out)
    with pytest.raises(
        InputError, match=rf"would lose its \d+ .*--model {re.escape(str(out))}.*--replace"
    ):
        polyseme.train(seal, out)
    assert labels(out) == before
    polyseme.train([first, seal], out, method="clusters")
    assert labels(out) == before | {"my-seal"}
    polyseme.train(seal, out, model=polyseme.load(out), replace=True)
    assert labels(out) == {"my-seal"} and not unlisted(out)


def test_two_corpora_are_not_mixed(built, tmp_path):
    (other := tmp_path / "other.txt").write_text("\n\n".join(sentences(800, seed=5)))
    out = shutil.copytree(built.path, tmp_path / "m")
    with pytest.raises(
        InputError, match=r"domain and thesaurus came from another corpus.*--replace"
    ):
        polyseme.build(other, out, only="clusters", workers=1)
    theirs = polyseme.build(other, tmp_path / "theirs", only="clusters", workers=1)
    with pytest.raises(InputError, match=r"would lose its clusters, domain, thesaurus.*--replace"):
        polyseme.train(CRANES, out, model=theirs, method="clusters")
    assert manifest(out) == manifest(built.path)
    polyseme.train(CRANES, out, model=theirs, method="clusters", replace=True)
    assert set(manifest(out)["parts"]) == {"clusters", "examples"}


def test_training_on_a_model_keeps_its_method(tmp_path, cli):
    cli("train", CRANES, "--out", tmp_path / "a", "--method", "clusters:window=5")
    cli("train", GLOSSARY, "--model", tmp_path / "a", "--out", tmp_path / "b")
    assert manifest(tmp_path / "b")["parts"]["examples"]["facts"]["method"] == "clusters:window=5"


def test_a_reader_keeps_the_model_that_it_opened(built, tmp_path):
    out = tmp_path / "m"
    reader = polyseme.train(CRANES, out, model=built)
    updating.update(out, lambda held: {})
    assert not list(out.glob("*.npz"))
    assert senses_of(reader, "A crane spread its wings.")["crane"] == "bird"
    assert reader.similar("cake") == built.similar("cake")


DOOMED = """
import os, sys, time, polyseme, polyseme.storage.updating as updating
write = updating._write
def stall(path, content):
    if path.name == "polyseme.json":
        path.with_name(".draft-0-polyseme.json").write_bytes(content)
        print("stalled", flush=True)
        time.sleep(600)
    write(path, content)
updating._write = stall
polyseme.train(sys.argv[1], sys.argv[2], model=polyseme.load(sys.argv[2]))
"""


def test_two_writers_a_killed_one_and_a_serving_reader(built, tmp_path):
    out = tmp_path / "m"
    polyseme.train(CRANES, out, model=built)
    command = [sys.executable, "-m", "polyseme"]
    started = []

    def start(*arguments, **options):
        started.append(subprocess.Popen(list(map(str, arguments)), text=True, **options))
        return started[-1]

    try:
        server = start(*command, "serve", "--model", out, "--port", 0, stderr=subprocess.PIPE)
        url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        doomed = start(
            sys.executable, "-c", DOOMED, one_label(tmp_path, "bass"), out, stdout=subprocess.PIPE
        )
        assert doomed.stdout.readline() == "stalled\n" and unlisted(out)
        writers = [
            start(
                *command,
                "train",
                one_label(tmp_path, word),
                "--model",
                out,
                "--out",
                out,
                stderr=subprocess.PIPE,
            )
            for word in ("seal", "pike")
        ]
        for writer in writers:  # Both have now read the same model, and wait for their turn.
            assert "Encoding" in writer.stderr.readline()
        doomed.kill()
        assert [writer.wait(120) for writer in writers] == [0, 0]
        assert labels(out) == {"bird", "machine", "my-seal", "my-pike"} and not unlisted(out)
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            words = client.post(
                "/api/tag", json={"text": "A crane spread its wings. We saw a seal."}
            ).json()["words"]
            assert (words[0]["sense"], words[-1]["sense"][:6]) == ("bird", "seal%1")
    finally:
        for process in started:
            process.kill()
            process.communicate()


def test_a_full_disk_is_blamed_on_the_model_s_folder_and_leaves_no_trace(tmp_path, monkeypatch):
    out = tmp_path / "m"
    polyseme.train(CRANES, out)
    calls = iter([None])

    def fsync(descriptor):
        if next(calls, "full"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space") as error:
        polyseme.train(GLOSSARY, out, model=polyseme.load(out))
    assert Path(error.value.filename).parent == out and "draft" not in error.value.filename
    assert labels(out) == {"bird", "machine"} and not unlisted(out)


def test_a_damaged_stage_is_made_again(corpus, built, tmp_path):
    work = shutil.copytree(f"{built.path}.work", tmp_path / "m.work")
    for number, stage in enumerate(sorted(work.iterdir())):
        for path in sorted(stage.glob("*.npz")):
            content = path.read_bytes()
            path.write_bytes(
                content[:100] + bytes([content[100] ^ 1]) + content[101:] if number % 2 else b""
            )
    settings = polyseme.BuildSettings(thesauri=("all", "core", "proximity"), clusters=(2, 6))
    polyseme.build(corpus, tmp_path / "m", settings=settings, workers=1)
    assert manifest(tmp_path / "m") == manifest(built.path)


def test_a_stage_is_keyed_by_the_code_that_it_imports(tmp_path, monkeypatch):
    root = shutil.copytree(code_hash._ROOT, tmp_path / "p", ignore=lambda *_: ["default_model"])
    monkeypatch.setattr(code_hash, "_ROOT", root)
    stages = "polyseme.corpus.parsing", "polyseme.learning.from_text.adaptation"
    before = list(map(code_hash.code_hash.__wrapped__, stages))
    with (root / "methods" / "scoring" / "sense_fit.py").open("a") as file:
        file.write("SCALE = 2\n")
    after = list(map(code_hash.code_hash.__wrapped__, stages))
    assert before[0] == after[0] and before[1] != after[1]


@pytest.mark.parametrize("name", ["encoder", "fast"])
def test_another_calibration_makes_the_domain_again_and_signs_differently(
    name, corpus, built, tmp_path, monkeypatch
):
    signature = polyseme.evaluate(CRANES, folds=2, method="clusters").signature
    assert (
        polyseme.evaluate(CRANES, folds=2, method="clusters", relabel={"a": "b"}).signature
        != signature
    )
    default = shutil.copytree(store.DEFAULT_MODEL, tmp_path / "default")
    part = updating.check_destination(default)[name]
    updating.write_parts(default, {name: Part(part.files, {**part.facts, "scale": 1})})
    monkeypatch.setattr(store, "DEFAULT_MODEL", default)
    assert polyseme.evaluate(CRANES, folds=2, method="clusters").signature != signature
    work = shutil.copytree(f"{built.path}.work", tmp_path / "m.work")
    polyseme.build(corpus, tmp_path / "m", only="domain", workers=1)
    assert len(list(work.glob("tag_sample/*"))) == 2


@pytest.mark.parametrize("sizes", [[25_000] * 80, [100_000] * 30, [1000, 90_000] * 20])
def test_the_sample_has_as_many_words_as_were_asked_for(sizes):
    chosen = sample(sizes, 500_000)
    assert sum(sizes[n] * share for n, share in chosen) == pytest.approx(500_000)
    assert chosen[0][0] < len(sizes) / 4 and chosen[-1][0] > len(sizes) * 3 / 4
