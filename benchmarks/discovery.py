"""Whether `discover` finds a coarse sense of CoarseWSD that is hidden from WordNet.

    python benchmarks/discovery.py DATA [train]

A word's uses are those of its test part, or with `train` a sample of the part that was tuned on.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import coarse
import numpy as np
from common import table, write_corpus

import polyseme
from polyseme.corpus import indexing
from polyseme.methods import methods_for
from polyseme.tagger import Tagger

data, part = Path(sys.argv[1]), next(iter(sys.argv[2:]), "test")
MOST = 500  # Of a word's sentences.
model, by_word = polyseme.load(), defaultdict(list)
for document in coarse.coarsewsd(data, part):
    by_word[coarse.word_of(document.spans[0].senses[0])].append(document)


def new_groups(documents, word, hidden):
    """Index the documents without the `hidden` senses. Return the labels of each new group."""
    without = coarse.without(model, hidden)
    tagger = Tagger(methods_for("auto", without.contents), every_word=True)
    labels = {(n, d.spans[0].start): d.spans[0].senses[0] for n, d in enumerate(documents, 1)}
    # A worker would open the model from its folder, with nothing hidden.
    with tempfile.TemporaryDirectory() as scratch, patch.object(indexing, "_tagger") as opened:
        opened.return_value = tagger
        corpus = write_corpus(Path(scratch, "c.jsonl"), (d.text for d in documents))
        polyseme.index(corpus, Path(scratch, "index"), workers=1)
        groups = polyseme.discover(Path(scratch, "index"), word, model=without)
    found = (Counter(labels.get((u.number, u.start)) for u in g.uses) for g in groups if g.new)
    return [counts - Counter({None: counts[None]}) for counts in found]


def rows():
    means, marked = [], 0
    for word, documents in by_word.items():
        documents = random.Random(0).sample(documents, min(len(documents), MOST))
        sizes = Counter(document.spans[0].senses[0] for document in documents)
        scores = [
            max((2 * g[label] / (g.total() + size) for g in groups), default=0.0)
            for label, size in sizes.items()
            if coarse.KEYS.get(label) and size >= 5
            for groups in [new_groups(documents, word, coarse.KEYS[label])]
        ]
        # A sense that WordNet really lacks is rightly new.
        groups = filter(None, new_groups(documents, word, set()))
        false = sum(bool(coarse.KEYS.get(g.most_common(1)[0][0], True)) for g in groups)
        means.append(100 * float(np.mean(scores)))
        marked += bool(false)
        yield word, len(documents), means[-1], false
    yield "Mean; words with any", "", float(np.mean(means)), marked


table(["Word", "Uses", "F1 of a hidden sense", "False new groups with none hidden"], rows())
