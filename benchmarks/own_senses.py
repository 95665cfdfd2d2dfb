"""The neural method with a user's own senses: TWA, CoarseWSD, and a glossary alone.

python benchmarks/own_senses.py DATA
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import WORDNET, answers, labelled_documents, table
from ji2010 import by_word, twa

import polyseme
from polyseme.evaluation.items import Selection
from polyseme.formats.jsonl import from_record
from polyseme.learning.from_examples.labels import examples_of
from polyseme.parts.examples import Definition, Examples

GLOSSARY = {
    "bass%fish": "bass%1:05:00::",
    "bass%music": "bass%1:07:01::",
    "crane%bird": "crane%1:05:00::",
    "crane%machine": "crane%1:06:00::",
    "motion%physical": "motion%1:04:01::",
    "motion%legal": "motion%1:10:01::",
    "palm%hand": "palm%1:08:00::",
    "palm%tree": "palm%1:20:00::",
    "plant%factory": "plant%1:06:01::",
    "plant%living": "plant%1:03:00::",
    "tank%container": "tank%1:06:00::",
    "tank%vehicle": "tank%1:06:01::",
}
data, model = Path(sys.argv[1]), polyseme.load()


def mean_over_words(examples, documents, method="neural"):
    items = Selection().apply(documents, model.contents.overlay)
    found = answers(polyseme.Model(model.contents.trained_on(examples)), method, documents, items)
    credits = defaultdict(list)
    for item, answer in zip(items, found, strict=True):
        credits[item.lemma].append(answer.credit(item))
    return 100 * float(np.mean([np.mean(word) for word in credits.values()]))


def few(examples, seed):
    senses = defaultdict(list)
    for example in random.Random(seed).sample(examples, len(examples)):
        senses[example.sense].append(example)
    return Examples([example for group in senses.values() for example in group[:5]], [])


def coarsewsd(part):
    """Two of its training rows point at another word, and would be refused."""
    files = sorted(data.glob(f"labelled/coarsewsd/*.{part}.jsonl"))
    rows = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [
        from_record(row, row["id"], WORDNET)
        for row in rows
        if all(row["text"][w["start"] : w["end"]].lower() == w["lemma"] for w in row["words"])
    ]


def rows():
    yield "TWA, five folds", by_word(twa(data, "neural", model))[-1]
    documents = labelled_documents(data / "labelled" / "twa", **{"ank%container": "tank%container"})
    senses = {label: WORDNET.sense(key) for label, key in GLOSSARY.items()}
    glossary = [Definition(s.lemma, None, label, s.definition) for label, s in senses.items()]
    yield "TWA, glossary alone", mean_over_words(Examples([], glossary), documents)
    train, test = coarsewsd("train"), coarsewsd("test")
    examples = examples_of(train, WORDNET)
    yield "CoarseWSD, all training data", mean_over_words(Examples(examples, []), test)
    draws = [mean_over_words(few(examples, seed), test) for seed in range(3)]
    yield "CoarseWSD, five examples a sense (three draws)", float(np.mean(draws))


table(["Task", "Mean accuracy over words"], rows())
