"""A model on the development data: the public sets, and the held-out part of our own.

python benchmarks/development.py DATA [MODEL] [--given]

With --given, only the public sets are run, and only with their targets given.
"""

import sys
from pathlib import Path

import numpy as np
from common import labelled_documents, table

import polyseme
from polyseme.evaluation.answers import Run
from polyseme.evaluation.items import Selection
from polyseme.evaluation.measures import Score, calibration_error
from polyseme.learning.from_examples.labels import LabelReader
from polyseme.learning.neural_network import lessons

data, ours = Path(sys.argv[1]), Path(__file__).parent.parent / "data"
model = polyseme.load(next((a for a in sys.argv[2:] if a != "--given"), None))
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
    for raw in (False,) if "--given" in sys.argv or name.startswith("Koeling") else (False, True):
        run = Run(model, LabelReader(model.contents.inventory), documents, [], items, raw, False)
        results = list(zip(items, run.answers("auto", np.zeros(len(items), int)), strict=True))
        cells += 100 * Score.of(results).f1, f"{calibration_error(results):.3f}"
    return cells


def found(chosen):
    """Yield each lesson's mark, and the word that the tagger finds there in the raw text."""
    for lesson, words in zip(chosen, model.tag_many(lesson.text for lesson in chosen), strict=True):
        (mark,) = lesson.marks
        yield mark, next((word for word in words if word.start <= mark.start < word.end), None)


def rate(name, passes):
    passes = list(passes)
    return name, f"{len(passes):,}", 100 * float(np.mean(passes))


def is_right(mark, word):
    return bool(word) and word.sense.key in mark.senses


def own():
    labels = list(lessons.records(ours / "labelled", "*words.dev"))
    real = zip(labels, found(lessons.in_context(labels, data / "corpus" / "general")), strict=True)
    words, phrases = [], []
    for label, pair in real:
        if label["draw"] != "unsure":
            (phrases if label["draw"] == "multiword" else words).append(pair)
    sentences = list(found(lessons.written(ours, "dev")))
    yield rate("Real uses with a sense: right", (is_right(m, w) for m, w in words if m.senses))
    yield rate("Real uses with a sense: withheld", (not w for m, w in words if m.senses))
    yield rate("Written rare senses: right", (is_right(m, w) for m, w in sentences if m.senses))
    for reason, title in ("missing", "meanings that WordNet lacks"), ("name", "unlisted names"):
        for kind, pairs in ("Real", words), ("Written", sentences):
            listed = ((m, w) for m, w in pairs if m.reason == reason and model.senses(m.lemma))
            yield rate(f"{kind} {title}: withheld", (not w for _, w in listed))
    decided = ((m, w) for m, w in phrases if m.senses or m.reason == "literal")
    yield rate(
        "Multiwords, idiom or literal: right",
        (bool(w and w.lemma == m.lemma) == bool(m.senses) for m, w in decided),
    )


header = "Items", "F1", "Calibration error", "From raw text", "Calibration error"
table(["", *header], (public(*pair) for pair in SETS.items()))
if "--given" not in sys.argv:
    table(["Held out, from raw text", "Items", "%"], own())
