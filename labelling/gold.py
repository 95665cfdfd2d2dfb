"""Items that people have labelled: for a second opinion, and to measure the labeller."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import polyseme
from labelling.corpus import around
from labelling.words import Entry, is_form
from labelling.work import Record

SECOND_OPINIONS = 25_000
BLIND_ITEMS = 500  # Of each set.


def semcor(data: Path) -> tuple[list[polyseme.Document], list[polyseme.Document]]:
    """Return the documents that the default encoder was trained on, and those held out."""
    held_out = polyseme.load().contents.shelf["encoder"].facts["held_out"]
    documents = [d for d in polyseme.read(data / "labelled" / "semcor3.0.tar.xz") if d.spans]
    return [d for d in documents if d.id not in held_out], [
        d for d in documents if d.id in held_out
    ]


def development(data: Path) -> dict[str, list[polyseme.Document]]:
    """Return each kind of development data."""
    labelled = data / "labelled"
    return {
        "ELEXIS": list(polyseme.read(labelled / "elexis" / "dev.jsonl")),
        "Koeling": list(polyseme.read(sorted((labelled / "koeling2005").glob("*.xml")))),
        "SemCor": semcor(data)[1],
        "SemEval-2007": list(polyseme.read(labelled / "raganato" / "semeval2007.data.xml")),
    }


def least_likely(documents: Iterable[polyseme.Document]) -> list[Record]:
    """Return the tags to which the tagger gives the least probability."""
    items = sorted(_items(documents), key=lambda item: item["likelihood"])
    return [item | {"draw": "doubted"} for item in items[:SECOND_OPINIONS]]


def blind(name: str, documents: Iterable[polyseme.Document]) -> list[Record]:
    items = random.Random(0).sample(list(_items(documents)), BLIND_ITEMS)
    return [item | {"draw": "blind", "set": name} for item in items]


def _items(documents: Iterable[polyseme.Document]) -> Iterator[Record]:
    """Yield the labelled uses of polysemous words, with what the tagger makes of each."""
    for document, words in polyseme.load().stream(documents):
        for span, word in zip(document.spans or (), words, strict=True):
            entry = Entry(word.lemma, word.pos or "")
            shares = [share for sense, share in word.ranking if sense.key in span.senses]
            if (
                shares
                and len(entry.senses) > 1
                and not span.is_name
                and is_form(word.text, entry.lemma)
            ):
                yield (
                    around(document, span).item(span.start, span.end)
                    | entry._asdict()
                    | {"gold": span.senses, "likelihood": sum(shares)}
                    | {"guess": str(word.sense), "confidence": word.confidence}
                )
