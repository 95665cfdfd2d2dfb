"""The neural method with a user's own senses: TWA, CoarseWSD, and senses hidden from WordNet.

python benchmarks/own_senses.py DATA
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

import coarse
import numpy as np
from common import WORDNET, table
from ji2010 import by_word, twa

import polyseme
from polyseme.learning.from_examples.labels import examples_of
from polyseme.parts.examples import Definition, Examples

USES = 100  # Of each sense, at most, where senses are hidden.
DRAWS = 3  # Of five examples.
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


def answers(model, examples, documents, *, raw):
    """Return the key at each document's one target. With `raw`, the tagger must find that."""
    model.contents.example_vectors(examples.everything, None)
    trained = polyseme.Model(model.contents.trained_on(examples))
    tagged = trained.tag_many(d.text if raw else d for d in documents)
    return [
        next((str(w.sense) for w in words if w.start <= d.spans[0].start < w.end), None)
        for d, words in zip(documents, tagged, strict=True)
    ]


def mean_over_words(examples, documents, *, raw):
    hits = defaultdict(list)
    for document, key in zip(documents, answers(model, examples, documents, raw=raw), strict=True):
        labels = document.spans[0].senses
        hits[coarse.word_of(labels[0])].append(key in labels)
    return 100 * float(np.mean([np.mean(word) for word in hits.values()]))


def both_ways(draws, documents):
    return [
        float(np.mean([mean_over_words(examples, documents, raw=raw) for examples in draws]))
        for raw in (False, True)
    ]


def few(examples, seed):
    senses = defaultdict(list)
    for example in random.Random(seed).sample(examples, len(examples)):
        senses[example.sense].append(example)
    return Examples([example for group in senses.values() for example in group[:5]], [])


def rows():
    yield "TWA, five folds", by_word(twa(data, "neural", model))[-1], ""
    senses = {label: WORDNET.sense(key) for label, key in GLOSSARY.items()}
    glossary = [Definition(s.lemma, None, label, s.definition) for label, s in senses.items()]
    yield "TWA, glossary alone", *both_ways([Examples([], glossary)], coarse.twa(data))
    examples = examples_of(train, WORDNET)
    yield "CoarseWSD, all training data", *both_ways([Examples(examples, [])], test)
    draws = [few(examples, seed) for seed in range(DRAWS)]
    yield "CoarseWSD, five examples a sense (three draws)", *both_ways(draws, test)


def hidden(name, training, testing):
    """Hide each coarse sense in turn, and give it back. Its five examples are not tested on."""
    scores = defaultdict(list)
    for label, documents in testing.items():
        if label not in coarse.KEYS:
            continue
        word = coarse.word_of(label)
        others = [
            document
            for other, its in testing.items()
            if other != label and coarse.word_of(other) == word
            for document in its[:USES]
        ]
        glossary = [Definition(word, None, label, coarse.DEFINITIONS[label])]
        without = coarse.without(model, coarse.KEYS[label])

        def accuracy(examples, ours, without=without, others=others, label=label):
            taken = np.array(answers(without, examples, ours + others, raw=True)) == label
            return (taken[: len(ours)].mean() + 1 - taken[len(ours) :].mean()) / 2

        draws = [
            accuracy(
                Examples(examples_of(five, WORDNET), []),
                [document for document in documents if document not in five][:USES],
            )
            for five in (random.Random(seed).sample(training[label], 5) for seed in range(DRAWS))
        ]
        scores[word] += accuracy(Examples([], glossary), documents[:USES]), np.mean(draws)
    means = np.mean([np.reshape(its, (-1, 2)).mean(axis=0) for its in scores.values()], axis=0)
    return name, *(100 * means).tolist()


train, test = coarse.coarsewsd(data, "train"), coarse.coarsewsd(data, "test")
of_twa = coarse.by_label(coarse.twa(data))
tests = ("CoarseWSD", coarse.by_label(train), coarse.by_label(test)), ("TWA", of_twa, of_twa)
table(
    ["Hidden from WordNet", "From a definition", "From five examples"], (hidden(*t) for t in tests)
)
table(["Task", "With given targets", "From running text"], rows())
