"""Tagging speed and memory, start-up included, beside spaCy's parse, NLTK's Lesk and pywsd.

    python benchmarks/speed.py DATA [PYTHON] [--model DIR]

PYTHON belongs to an environment of its own with pywsd 1.2.5, NLTK and NLTK's data. DIR is a
model from `build`, which is then timed in turn with the default.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from common import POLYSEME, first_words, measure, table, write_corpus

parser = argparse.ArgumentParser()
parser.add_argument("data", type=Path)
parser.add_argument("python", nargs="*")
parser.add_argument("--model")
arguments = parser.parse_args()
peers = Path(__file__).with_name("peers.py")
files = list(arguments.data.glob("corpus/general/wikipedia-*"))


def row(name, words, *command):
    seconds, peak = measure(*command)
    return name, f"{words:,}", seconds, f"{words / seconds:,.0f}", round(peak)


with tempfile.TemporaryDirectory() as scratch:
    small = write_corpus(Path(scratch, "small.jsonl"), first_words(files, 100_000))
    tag = POLYSEME, "tag", "--format", "jsonl"
    runs = [
        ("`polyseme --help`", 0, POLYSEME, "--help"),
        (
            "Polyseme, one sentence",
            7,
            *tag,
            "--text",
            "The funding body approved the final report.",
        ),
        ("Polyseme", 100_000, *tag, small),
        ("spaCy's parse alone", 100_000, sys.executable, peers, "spacy", small),
        *(
            (name, 100_000, python, peers, name, small)
            for python in arguments.python
            for name in ("nltk", "pywsd")
        ),
    ]
    if arguments.model:
        adapted = "Polyseme, adapted", 100_000, *tag, small, "--model", arguments.model
        runs += [adapted, runs[2], adapted]
    table(["", "Words", "Seconds", "Words a second", "Peak (MB)"], (row(*run) for run in runs))
