"""Koeling et al. 2005's 3 x 3 table, and what adapting to a small or a general text costs.

    python benchmarks/domains.py DATA FOLDER

The models are built in FOLDER from raw text alone. A second run reuses their stages.
"""

import sys
from pathlib import Path

from common import answers, first_words, labelled_documents, table, write_corpus

import polyseme
from polyseme.evaluation.items import Selection
from polyseme.evaluation.measures import Score, calibration_error

data, folder = map(Path, sys.argv[1:3])
folder.mkdir(exist_ok=True)
default = polyseme.load()


def build(name, domain, words=None, spread=1):
    corpus = data / "corpus" / domain
    if words:
        corpus = write_corpus(
            folder / f"{name}.jsonl", first_words(corpus.iterdir(), words, spread)
        )
    return polyseme.build(corpus, folder / name, only=["thesaurus", "domain"], progress=True)


def results(model, method, documents):
    items = Selection().apply(documents, model.contents.overlay)
    return list(zip(items, answers(model, method, documents, items), strict=True))


def read(*parts):
    return labelled_documents(data.joinpath("labelled", *parts))


def row(name, method, sets):
    found = [results(models[name], method, documents) for documents in sets]
    errors = " / ".join(f"{calibration_error(r):.3f}" for r in found) if method == "auto" else ""
    return f"`{method}`", name, *(100 * Score.of(r).f1 for r in found), errors


models = {
    "default": default,
    "finance": build("finance", "finance"),
    "sports": build("sports", "sports"),
    "finance, 2M": build("finance-2m", "finance", 2_000_000, 4),
    "sports, 2M": build("sports-2m", "sports", 2_000_000, 4),
    "sports, 50k": build("sports-50k", "sports", 50_000, 150),
    "finance, 50k": build("finance-50k", "finance", 50_000, 150),
    "general, 500k": build("general-500k", "general", 500_000, 150),
}
tests = [read("koeling2005", f"{name}.data.xml") for name in ("bnc", "finance", "sports")]
runs = [
    ("default", "first-sense"),
    *((n, "predominant:paper") for n in list(models)[:3]),
    *((n, "predominant:keyness=0") for n in list(models)[1:3]),
    *((n, "predominant") for n in list(models)[:3]),
    *((n, "auto") for n in list(models)[:5]),
]
table(
    ["Method", "Model", "BNC", "Finance", "Sports", "Calibration error"],
    (row(*run, tests) for run in runs),
)

held_out = default.contents.shelf["encoder"].facts["held_out"]
general = read("raganato", "semeval2007.data.xml") + [
    d for d in read("semcor3.0.tar.xz") if d.id in held_out
]
names = "default", "sports, 50k", "finance, 50k", "general, 500k"
sets = general, read("raganato", "ALL.data.xml")
table(
    ["Method", "Model", "Development", "ALL", "Calibration error"],
    (row(name, "auto", sets) for name in names),
)
