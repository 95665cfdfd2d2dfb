"""Tagging speed and memory, start-up included, beside spaCy's parse, NLTK's Lesk and pywsd.

    python benchmarks/speed.py DATA [PYTHON] [--model DIR] [--beside SRC]

PYTHON belongs to an environment of its own with pywsd 1.2.5, NLTK and NLTK's data. DIR is a
model from `build`. SRC is the `src` folder of another release, whose start is timed too.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from common import POLYSEME, first_words, measure, table, write_corpus

parser = argparse.ArgumentParser()
parser.add_argument("data", type=Path)
parser.add_argument("python", nargs="*")
parser.add_argument("--model")
parser.add_argument("--beside")
arguments = parser.parse_args()
peers = Path(__file__).with_name("peers.py")
files = list(arguments.data.glob("corpus/general/wikipedia-*"))


def row(name, words, *command):
    """A short command is run five times, and the median is taken."""
    runs = [measure(*command)]
    runs += [measure(*command) for _ in range(4 if runs[0][0] < 3 else 0)]
    seconds, peak = sorted(runs)[len(runs) // 2]
    unit.append(seconds)
    return (
        name,
        f"{seconds:.2f}",
        f"{seconds / unit[0]:.2f}",
        f"{words / seconds:,.0f}",
        round(peak),
    )


with tempfile.TemporaryDirectory() as scratch:
    unit, texts = [], list(first_words(files, 100_000))
    small = write_corpus(Path(scratch, "small.jsonl"), texts)
    pieces = (piece for text in texts for piece in re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n+", text))
    sentences = write_corpus(Path(scratch, "sentences.jsonl"), pieces)
    tag = POLYSEME, "tag", "--format", "jsonl"
    one = "tag", "--text", "The funding body approved the final report."
    runs = [("spaCy's parse alone", 100_000, sys.executable, peers, "spacy", small)]
    for method in ["neural", "fast"]:
        runs += [
            (f"`{method}`", 100_000, *tag, small, "--method", method),
            ("with one worker", 100_000, *tag, small, "--method", method, "--workers", 1),
            ("a sentence a record", 100_000, *tag, sentences, "--method", method),
            ("one sentence", 7, POLYSEME, *one, "--method", method),
        ]
    if arguments.model:
        runs += [("`neural`, adapted", 100_000, *tag, small, "--model", arguments.model)]
    if arguments.beside:
        other = "env", f"PYTHONPATH={arguments.beside}", sys.executable, "-m", "polyseme"
        runs += [("the other release, one sentence", 7, *other, *one)]
    for python in arguments.python:
        runs += [(name, 100_000, python, peers, name, small) for name in ("nltk", "pywsd")]
    table(["", "Seconds", "Of spaCy's", "Words a second", "Peak (MB)"], (row(*r) for r in runs))
