"""The labelled targets that an evaluation counts, and what a system answered for each."""

import dataclasses
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from polyseme.document import Document, Span, Word, part_of_speech
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH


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

    @classmethod
    def of(cls, word: Word | None) -> "Answer":
        return cls((word.sense.key,), word.confidence) if word and word.sense else cls()

    def credit(self, item: Item) -> float:
        return sum(sense in item.span.senses for sense in self.senses) / max(len(self.senses), 1)


@dataclass(frozen=True)
class Selection:
    """Which labelled targets count."""

    items: Literal["all", "paper"] = "all"  # The 2008 paper's: nouns, but no names or multiwords.
    pos: str | None = None
    polysemous: bool = False
    min_count: int = 1  # How often a word must occur among the selected items.
    half: Literal["dev", "test"] | None = None  # Of the documents, split by a hash of their ids.

    def apply(self, documents: Sequence[Document], inventory: Inventory) -> list[Item]:
        if self.items not in ("all", "paper") or self.half not in (None, "dev", "test"):
            raise InputError(f"items must be all or paper, and half dev or test: {self}")
        if part_of_speech(self.pos) not in (None, *PARTS_OF_SPEECH):
            raise InputError(f"{self.pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
        items = [
            item
            for number, document in enumerate(documents)
            if self.half
            in (None, ("dev", "test")[zlib.crc32(str(document.id or number).encode()) % 2])
            for span in document.spans or ()
            if self._keeps(item := _item(number, document, span, inventory))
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


def _item(number: int, document: Document, span: Span, inventory: Inventory) -> Item:
    sense = None if span.lemma and span.pos else inventory.sense(span.senses[0])
    lemma = fold(span.lemma or (sense.lemma if sense else document.text[span.start : span.end]))
    pos = span.pos or (sense.pos if sense else None)
    return Item(number, document.text, span, lemma, pos, len(inventory.synsets(f"{lemma} {pos}")))
