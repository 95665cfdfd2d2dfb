"""The 2010 paper's Table II and its example pairs, and clusters from n-grams against from text.

python benchmarks/ji2010.py DATA
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from common import first_words, table, write_corpus

import polyseme

PAPER = {
    "bass": (92.73, 95.61),
    "crane": (88.0, 90.11),
    "motion": (79.21, 84.19),
    "palm": (84.16, 88.14),
    "plant": (72.63, 79.55),
    "tank": (71.29, 73.78),
}
PAIRS = """moored/backdrop ascended/descended drive/hanging hanging/lifting sang/heard
guitar/playing sit/lap thrust/swinging series/couple"""


def twa(data, method, model, **options):
    relabel = {"ank%container": "tank%container"}
    return polyseme.evaluate(
        data / "labelled" / "twa", method, model=model, folds=5, relabel=relabel, **options
    )


def by_word(report):
    scores = [100 * score.f1 for score in report.breakdowns["word"].values()]
    return [*scores, float(np.mean(scores))]


def shared(model, pair):
    first, second = ({(c.k, c.number) for c in model.cluster(word)} for word in pair.split("/"))
    return pair, ", ".join(str(k) for k in sorted({k for k, _ in first & second})) or "none"


def from_text_and_ngrams(data, folder):
    texts = list(
        first_words((data / "corpus" / "general").glob("wikipedia-*"), 1_000_000, spread=3)
    )
    tokens = re.findall(r"\w+|[^\w\s]", " . ".join(texts))
    counts = Counter(" ".join(tokens[n : n + 5]) for n in range(len(tokens) - 4))
    (folder / "5gm-0000").write_text(
        "".join(f"{g}\t{n}\n" for g, n in sorted(counts.items())), "utf-8"
    )
    for name, corpus in (
        ("text", write_corpus(folder / "a.jsonl", texts)),
        ("5-grams", folder / "5gm-0000"),
    ):
        settings = polyseme.BuildSettings(clusters=(300,))
        model = polyseme.build(
            corpus, folder / name, only=["clusters"], settings=settings, workers=1
        )
        phrases = model.contents.shelf.own["clusters"].facts["phrases"]
        yield name, f"{phrases:,}", by_word(twa(data, "clusters:paper", model, repeats=10))[-1]


if __name__ == "__main__":
    data, model = Path(sys.argv[1]), polyseme.load()
    methods = (
        "clusters:majority",
        "clusters:words",
        "clusters:wordnet",
        "clusters:paper",
        "clusters",
    )
    reports = [
        twa(data, method, model, repeats=10, against="clusters:wordnet") for method in methods
    ]
    published = np.array([*PAPER.values(), np.mean(list(PAPER.values()), axis=0)]).T.tolist()
    rows = zip([*PAPER, "mean"], *published, *map(by_word, reports), strict=True)
    table(["Word", "Paper: WordNet", "Paper: clusters", *methods], rows)
    print(*(report.comparison for report in reports[-2:]), sep="\n")
    table(["Pair", "Shares a cluster at K"], (shared(model, pair) for pair in PAIRS.split()))
    with tempfile.TemporaryDirectory() as scratch:
        table(["1M words as", "Phrases", "TWA"], from_text_and_ngrams(data, Path(scratch)))
