import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import run

TAG = [sys.executable, "-m", "polyseme", "tag"]


def test_standard_input_is_one_record_whatever_the_locale():
    text = "The caf\u00e9 closed.\n"
    result = run(
        "tag", "--format", "jsonl", stdin=text, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    record = json.loads(result.stdout)
    assert (record["text"], result.stderr) == (text, "")
    assert list(record["words"][0]) == [
        *("start", "end", "text", "lemma", "pos", "sense", "synset", "supersense"),
        *("definition", "confidence", "method"),
    ]


def test_bad_input_gets_one_line_after_the_good_records(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "A dog."}\n{oops\n')
    result = run("tag", tmp_path / "a.jsonl", "--format", "jsonl")
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    (line,) = result.stderr.splitlines()
    assert "a.jsonl:2: broken JSON" in line


@pytest.mark.parametrize(
    ("command", "field"),
    [
        ("senses", "prevalence"),
        ("similar", "similarity"),
        ("sketch", "pmi"),
        ("cluster", "members"),
    ],
)
def test_look_ups_print_tables_and_json(cli, command, field):
    rows = json.loads(cli(command, "guitar", "--json"))
    assert rows[0][field]
    assert 1 < len(cli(command, "guitar").splitlines()) <= len(rows) + 1
    with pytest.raises(Exception, match="'qqqq'"):
        cli(command, "qqqq")


@pytest.mark.parametrize("stop", ["pipe", "interrupt"])
def test_a_closed_pipe_and_ctrl_c_end_quietly(tmp_path, stop):
    (tmp_path / "a.txt").write_text("The dog barked at the old car. " * 50_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*TAG, tmp_path / "a.txt"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        process.stdout.readline()
        if stop == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert process.stderr.read().strip() == b""
    assert process.returncode != 0


def imported_by(*arguments):
    result = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, check=True)
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_help_and_tagging_import_only_what_they_need():
    assert not imported_by("--help") & {"numpy", "spacy"}
    modules = imported_by("tag", "--text", "The bank closed.")
    assert "onnxruntime" in modules
    assert not modules & {"spacy", "torch.nn", "dask", "fastapi", "rattler", "unearth"}


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, which sees native code too")
def test_tagging_opens_no_network_connection(tmp_path, model):
    model.tag("The resources are fetched by now.")
    script = "import polyseme, time; print(polyseme.load().tag('The bank closed.')); time.sleep(3)"
    trace = [
        "strace",
        "-f",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        tmp_path / "calls",
    ]
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ORT_") and name != "CI"
    }
    result = subprocess.run(
        [*trace, sys.executable, "-c", script], env=environment, capture_output=True, check=True
    )
    calls = (tmp_path / "calls").read_text()
    assert b"bank%1" in result.stdout and "exited with 0" in calls
    assert "AF_INET" not in calls
