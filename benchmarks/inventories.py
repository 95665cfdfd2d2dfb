"""The other inventories on development data, with their answers mapped back to WordNet 3.0.

python benchmarks/inventories.py DATA
"""

import sys
from pathlib import Path

import numpy as np
from common import POLYSEME, WORDNET, labelled_documents, measure, table

import polyseme
from polyseme.learning.neural_network import lessons

data, ours = Path(sys.argv[1]), Path(__file__).parent.parent / "data"
(oewn,) = data.glob("wordnets/oewn/*.xml*")
default = polyseme.load()
held_out = default.contents.shelf["encoder"].facts["held_out"]
labelled = data / "labelled"
SETS = [
    labelled_documents(labelled / "elexis" / "dev.jsonl"),
    labelled_documents(labelled / "raganato" / "semeval2007.data.xml")
    + [d for d in labelled_documents(labelled / "semcor3.0.tar.xz") if d.id in held_out],
]


def accuracy(model, documents):
    """An answer is right if its synset has the interlingual id of a right key."""
    return 100 * float(
        np.mean(
            [
                bool(word.sense) and word.sense.ili in {sense.ili for sense in right}
                for document, words in zip(documents, model.tag_many(documents), strict=True)
                for span, word in zip(document.spans, words, strict=True)
                if not span.is_name
                and (right := list(filter(None, map(WORDNET.sense, span.senses))))
            ]
        )
    )


def row(name, inventory):
    model = default.with_inventory(inventory)
    scores = [accuracy(model, documents) for documents in SETS]
    seconds, _ = measure(POLYSEME, "tag", "--inventory", inventory, "--text", "She posted a tweet.")
    return name, *scores, f"{seconds:.2f}"


def supplement(kind):
    chosen = lessons.written(ours, f"{kind}.dev")
    tagged = default.with_inventory("modern").tag_many(lesson.text for lesson in chosen)
    hits = [
        any(w.start == mark.start and w.sense.key in mark.senses for w in words)
        for (_, (mark,), *_), words in zip(chosen, tagged, strict=True)
    ]
    return f"`written/{kind}.dev`", len(hits), 100 * float(np.mean(hits))


runs = ("WordNet 3.0", "3.0"), ("`modern`", "modern"), ("Open English WordNet", oewn)
header = "Inventory", "ELEXIS", "SemEval-2007 and held-out SemCor", "One sentence (s)"
table(header, (row(*run) for run in runs))
table(["The supplement's sentences", "Items", "Right"], map(supplement, ("supplement", "modern")))
