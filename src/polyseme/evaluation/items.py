"""The labelled targets that an evaluation counts, and what a system answered for each."""

import dataclasses
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from polyseme.document import Document, Span, Word, part_of_speech
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.overlay import Overlay
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.learning.from_examples import headwords
from polyseme.learning.from_examples.labels import SENSEVAL_MARKS


class Item(NamedTuple):
    document: int
    text: str
    span: Span
    lemma: str
    pos: str | None
    polysemy: int


class Answer(NamedTuple):
    """A key file may give several senses, which then share the credit."""

    senses: tuple[str, ...] = ()
    confidence: float | None = None
    weights: tuple[float, ...] = ()  # Of the senses, where Senseval's format gives them.

    @classmethod
    def of(cls, word: Word | None) -> "Answer":
        return cls((word.sense.key,), word.confidence) if word and word.sense else cls()

    def credit(self, item: Item) -> float:
        weights = self.weights or [1] * len(self.senses)
        pairs = zip(self.senses, weights, strict=True)
        return sum(w for sense, w in pairs if sense in item.span.senses) / (sum(weights) or 1)


@dataclass(frozen=True)
class Selection:
    """Which labelled targets count."""

    items: Literal["all", "paper"] = "all"  # The 2008 paper's: nouns, but no names or multiwords.
    pos: str | None = None
    polysemous: bool = False
    min_count: int = 1  # How often a word must occur among the selected items.
    half: Literal["dev", "test"] | None = None  # Of the documents, split by a hash of their ids.

    def apply(self, documents: Sequence[Document], overlay: Overlay) -> list[Item]:
        if self.items not in ("all", "paper") or self.half not in (None, "dev", "test"):
            raise InputError(f"items must be all or paper, and half dev or test: {self}")
        if part_of_speech(self.pos) not in (None, *PARTS_OF_SPEECH):
            raise InputError(f"{self.pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
        halves = [
            ("dev", "test")[zlib.crc32(str(d.id or n).encode()) % 2]
            for n, d in enumerate(documents)
        ]
        items = [
            item
            for item in _items(documents, overlay)
            if self.half in (None, halves[item.document]) and self._keeps(item)
        ]
        counts = Counter((item.lemma, item.pos) for item in items)
        return [item for item in items if counts[item.lemma, item.pos] >= self.min_count]

    def _keeps(self, item: Item) -> bool:
        plain_noun = item.pos == "NOUN" and not item.span.is_name and "_" not in item.lemma
        return (
            (self.items == "all" or plain_noun)
            and part_of_speech(self.pos) in (None, item.pos)
            and (not self.polysemous or item.polysemy > 1)
        )


def as_documents(documents: Sequence[Document], items: Sequence[Item]) -> list[Document]:
    """Return the documents with these items as their targets, in the items' order, unlabelled."""
    spans: dict[int, list[Span]] = {}
    for item in items:
        spans.setdefault(item.document, []).append(dataclasses.replace(item.span, senses=()))
    return [dataclasses.replace(documents[n], spans=tuple(found)) for n, found in spans.items()]


def _items(documents: Sequence[Document], overlay: Overlay) -> Iterator[Item]:
    """A word with a user's labels has as many senses as the data and the model give it."""
    inventory = overlay.base
    spans = [(n, d, span) for n, d in enumerate(documents) for span in d.spans or ()]
    words = [headwords.of_span(inventory, d, span, span.senses[0])[0] for _, d, span in spans]
    bases = headwords.bases_among(words, inventory)
    labels: dict[str, set[str]] = defaultdict(set)
    for word, (_, _, span) in zip(words, spans, strict=True):
        labels[bases.get(word, word)].update(span.senses)
    for word, (number, document, span) in zip(words, spans, strict=True):
        if any(map(inventory.is_key, span.senses)) or set(span.senses) <= SENSEVAL_MARKS.keys():
            sense = inventory.sense(span.senses[0])
            lemma, pos = fold(span.lemma or word), span.pos or (sense.pos if sense else None)
            polysemy = len(overlay.added(lemma, pos) or inventory.synsets(f"{lemma} {pos}"))
        else:
            lemma, pos = bases.get(word, word), span.pos
            polysemy = len(labels[lemma] | {sense.key for sense in overlay.added(lemma, pos)})
        yield Item(number, document.text, span, lemma, pos, polysemy)


def by_supersense(item: Item, answer: Answer, inventory: Inventory) -> tuple[Item, Answer]:
    """Put each sense's supersense in its place. The confidence was the sense's, so it goes."""

    def coarse(labels: tuple[str, ...]) -> tuple[str, ...]:
        senses = zip(labels, map(inventory.sense, labels), strict=True)
        return tuple((sense and sense.supersense) or label for label, sense in senses)

    span = dataclasses.replace(item.span, senses=coarse(item.span.senses))
    return item._replace(span=span), Answer(coarse(answer.senses), None, answer.weights)
