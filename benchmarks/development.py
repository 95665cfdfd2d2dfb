"""A model on the development data: the public sets, and the held-out part of our own.

python benchmarks/development.py DATA [MODEL] [--method NAME] [--given]

With --given, only the public sets are run, and only with their targets given.
"""

import argparse
from pathlib import Path

import numpy as np
from common import WORDNET, labelled_documents, table

import polyseme
from polyseme.evaluation.answers import Run
from polyseme.evaluation.items import Selection
from polyseme.evaluation.measures import Score, calibration_error
from polyseme.inventory.princeton import is_supplement_key
from polyseme.learning.from_examples.labels import LabelReader
from polyseme.learning.neural_network import lessons
from polyseme.lookup import listed_entries

parser = argparse.ArgumentParser()
parser.add_argument("data", type=Path)
parser.add_argument("model", nargs="?")
parser.add_argument("--method", default="auto")
parser.add_argument("--given", action="store_true")
arguments = parser.parse_args()
data, ours, method = arguments.data, Path(__file__).parent.parent / "data", arguments.method
model = polyseme.load(arguments.model)
labelled = data / "labelled"
held_out = model.contents.shelf["encoder"].facts["held_out"]
SETS = {
    "ELEXIS": labelled_documents(labelled / "elexis" / "dev.jsonl"),
    "Koeling's nouns": labelled_documents(labelled / "koeling2005"),
    "held-out SemCor": [
        d for d in labelled_documents(labelled / "semcor3.0.tar.xz") if d.id in held_out
    ],
    "SemEval-2007": labelled_documents(labelled / "raganato" / "semeval2007.data.xml"),
}


def public(name, documents):
    items = [i for i in Selection().apply(documents, model.contents.overlay) if not i.span.is_name]
    cells = [name, f"{len(items):,}"]
    # Koeling's items are one word in much text, so from raw text they would take the longest.
    for raw in (False,) if arguments.given or name.startswith("Koeling") else (False, True):
        run = Run(model, LabelReader(model.contents.inventory), documents, [], items, raw, False)
        results = list(zip(items, run.answers(method, np.zeros(len(items), int)), strict=True))
        cells += 100 * Score.of(results).f1, f"{calibration_error(results):.3f}"
    return cells


def found(chosen):
    """Yield each lesson's marks, with the word that the tagger finds there in the raw text."""
    tagged = model.tag_many((lesson.text for lesson in chosen), method)
    for lesson, words in zip(chosen, tagged, strict=True):
        for mark in lesson.marks:
            if mark.senses and is_supplement_key(mark.senses[0]):
                mark = mark._replace(senses=(), reason="missing")
            yield mark, next((word for word in words if word.start <= mark.start < word.end), None)


def rate(name, passes):
    passes = list(passes)
    return name, f"{len(passes):,}", 100 * float(np.mean(passes))


def is_right(mark, word):
    return bool(word) and word.sense.key in mark.senses


def own():
    labels = list(lessons.records(ours / "labelled", "[mw]*ords.dev"))
    real = zip(labels, found(lessons.in_context(labels, data / "corpus" / "general")), strict=True)
    words, phrases = [], []
    for label, pair in real:
        if label["draw"] != "unsure":
            (phrases if label["draw"] == "multiword" else words).append(pair)
    kinds = "names", "senses", "supplement", "twins", "modern"
    sentences = [p for kind in kinds for p in found(lessons.written(ours, f"{kind}.dev"))]
    everyday = list(found(lessons.written(ours, "everyday.dev")))
    yield rate(
        "Everyday sentences, all words: right", (is_right(m, w) for m, w in everyday if m.senses)
    )
    yield rate("Real uses with a sense: right", (is_right(m, w) for m, w in words if m.senses))
    yield rate("Real uses with a sense: withheld", (not w for m, w in words if m.senses))
    yield rate("Written rare senses: right", (is_right(m, w) for m, w in sentences if m.senses))
    for reason, title in ("missing", "meanings that WordNet lacks"), ("name", "unlisted names"):
        for kind, pairs in ("Real", words), ("Written", sentences):
            listed = (
                (m, w) for m, w in pairs if m.reason == reason and listed_entries(WORDNET, m.lemma)
            )
            yield rate(f"{kind} {title}: withheld", (not w for _, w in listed))
    decided = ((m, w) for m, w in phrases if m.senses or m.reason == "literal")
    yield rate(
        "Multiwords, idiom or literal: right",
        (bool(w and w.lemma == m.lemma) == bool(m.senses) for m, w in decided),
    )


header = "Items", "F1", "Calibration error", "From raw text", "Calibration error"
table(["", *header], (public(*pair) for pair in SETS.items()))
if not arguments.given:
    table(["Held out, from raw text", "Items", "%"], own())
