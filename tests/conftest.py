import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import polyseme
from polyseme.inventory.princeton import princeton

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # For the tests that start ONNX Runtime themselves.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

WORDNET = princeton()
DATA = Path(__file__).with_name("data")
ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

# Two topics whose nouns take different verbs and adjectives. "pitch" belongs to the first.
TOPICS = [
    (
        ["player", "striker", "goalkeeper", "referee", "defender"],
        ["crossed", "left", "entered", "inspected", "flooded"],
        ["muddy", "wet", "grassy", "floodlit", "empty"],
        ["pitch", "field", "stadium", "ground", "arena"],
    ),
    (
        ["cook", "baker", "waiter", "chef", "guest"],
        ["baked", "ate", "sliced", "tasted", "served"],
        ["sweet", "warm", "fresh", "tasty", "stale"],
        ["cake", "bread", "pie", "biscuit", "tart"],
    ),
]


def sentences(count, seed=0):
    choose = random.Random(seed).choice
    return ["The {} {} the {} {}.".format(*map(choose, choose(TOPICS))) for _ in range(count)]


def run(*arguments, stdin="", **options):
    command = [sys.executable, "-m", "polyseme", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def labelled(text, word, sense, /, **more):
    start = text.index(word)
    return {
        "text": text,
        "words": [{"start": start, "end": start + len(word), "sense": sense, **more}],
    }


def senses_of(model, text, *arguments):
    return {word.text: str(word.sense) for word in model.tag(text, *arguments)}


def manifest(folder):
    return json.loads((folder / "polyseme.json").read_text())


@pytest.fixture(scope="session")
def model():
    return polyseme.load()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("\n\n".join(sentences(800)))
    return path


@pytest.fixture(scope="session")
def built(corpus):
    settings = polyseme.BuildSettings(thesauri=("all", "core", "proximity"), clusters=(2, 6))
    return polyseme.build(corpus, corpus.with_name("built"), settings=settings, workers=1)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and return its standard output."""
    from polyseme.cli import app

    def call(*arguments):
        app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return call
