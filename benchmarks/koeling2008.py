"""The 2008 paper: predominant senses, Table 1, its open ends, and the thesaurus on SimLex-999.

    python benchmarks/koeling2008.py DATA [MODEL]

With MODEL, which must have every thesaurus named below, the rows that need them are run too.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from common import answers, labelled_documents, parsed, table
from scipy.stats import spearmanr

import polyseme
from polyseme.evaluation.items import Selection
from polyseme.evaluation.measures import Score, by_type, paired_test

GROUPS = "prepositions", "coordination", "apposition", "possession", "modifiers"
data = Path(sys.argv[1])
model = polyseme.load(sys.argv[2] if sys.argv[2:] else None)
database = model.contents.database


def simlex(thesaurus):
    """A pair scores its stored similarity, or 0 if neither word is the other's neighbour."""

    def listed(a, b):
        pairs = ((a, b), (b, a))
        found = (
            n.similarity
            for x, y in pairs
            for n in model.similar(x, "NOUN", thesaurus)
            if n.lemma == y
        )
        return max(found, default=0)

    with (data / "lexical" / "SimLex-999.txt").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["POS"] == "N"]
    gold = [float(row["SimLex999"]) for row in rows]
    stored = [listed(row["word1"], row["word2"]) for row in rows]
    return thesaurus, len(rows), f"{spearmanr(gold, stored).statistic:.3f}"


def ranking(method):
    results = list(zip(frequent, answers(model, method, documents, frequent), strict=True))
    types, accuracy = by_type(results)
    return f"`{method}`", types, 100 * accuracy, 100 * Score.of(results).precision


def versus(name, items, ours, theirs):
    score = Score.of(list(zip(items, ours, strict=True)))
    c = paired_test("", items, ours, theirs, np.zeros(len(items), int))
    gain = f"{100 * c.difference:+.1f} ({100 * c.interval[0]:+.1f} to {100 * c.interval[1]:+.1f})"
    counts = (
        f"{score.attempted:,} ({score.attempted / score.items:.1%})",
        f"{score.correct:,}",
        f"{score.wrong:,}",
    )
    rates = (f"{rate:.3f}" for rate in (score.precision, score.recall, c.other_precision))
    return name, f"{score.items:,}", *counts, *rates, gain, f"{c.mcnemar_p:.1g}"


table(["Thesaurus", "Noun pairs", "Spearman"], map(simlex, ("core", "all")))
documents = labelled_documents(data / "labelled" / "semcor3.0.tar.xz")
documents = parsed(model, [d for d in documents if any(s.pos == "NOUN" for s in d.spans)])

frequent = Selection("paper", polysemous=True, min_count=3).apply(documents, model.contents.overlay)
methods = ["predominant:paper", "predominant:paper,similarity=lesk", "predominant"]
methods += ["predominant:thesaurus=proximity"] * ("proximity" in database.thesauri)
table(["Method", "Types", "By type", "By token"], map(ranking, methods))

header = [
    "",
    "Items",
    "Attempted",
    "Correct",
    "Wrong",
    "Precision",
    "Recall",
    "`predominant`",
    "Gain (95%)",
    "p",
]
nouns = Selection("paper").apply(documents, model.contents.overlay)
local, first = (
    answers(model, f"{m}:paper", documents, nouns) for m in ("local-context", "predominant")
)
ambiguous = [
    [row[n] for n, item in enumerate(nouns) if item.polysemy > 1] for row in (nouns, local, first)
]
table(header, [versus("All nouns", nouns, local, first), versus("Polysemous", *ambiguous)])

variants = [
    "paper",
    *(f"paper,relations=core+{group}" for group in GROUPS),
    *(
        f"paper,relations=core+{g},thesaurus=core+{g}"
        for g in GROUPS
        if f"core+{g}" in database.thesauri
    ),
    "paper,relations=all",
    "paper,relations=all,thesaurus=all",
    *["paper,back-off=yes", "paper,relations=proximity,thesaurus=proximity"]
    * ("proximity" in database.thesauri),
    "paper,min-pmi=1",
    "paper,prior=0.2",
    "paper,support=6",
    "paper,similarity=both",
]
items = Selection("paper", polysemous=True, half="test").apply(documents, model.contents.overlay)
first = answers(model, "predominant:paper", documents, items)
table(
    header,
    (
        versus(f"`{v}`", items, answers(model, f"local-context:{v}", documents, items), first)
        for v in variants
    ),
)
defaults = (answers(model, method, documents, items) for method in ("local-context", "predominant"))
table(header, [versus("Defaults of both", items, *defaults)])
