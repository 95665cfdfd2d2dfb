"""A corpus's sentences in a random order, and the items that are cut from them."""

import math
import random
import re
from pathlib import Path
from typing import NamedTuple

import polyseme
from labelling.work import Record
from polyseme.learning.neural_network.lessons import text_check

WORD = re.compile(r"[A-Za-z]+(?:[-'][A-Za-z]+)*")
SHOWN = 140  # Characters on each side of a target, at most.
_SENTENCE = re.compile(
    r"\S.*?(?:(?<![A-Z])(?<![A-Z][a-z])(?<!Mrs)[.!?][\"'\u201d)]*(?= +\W?[A-Z])|$)", re.M
)
_LENGTHS = range(30, 400)


class Sentence(NamedTuple):
    id: str
    document: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document[self.start : self.end]

    def item(self, start: int, end: int, particle: tuple[int, int] | None = None) -> Record:
        """Describe a target, given offsets into the document. Only `context` is someone's text."""
        text, last = self.document, particle[1] if particle else end
        left = text[max(self.start, start - SHOWN) : start]
        right = text[last : min(self.end, last + SHOWN)]
        if len(left) == SHOWN:
            left = "\u2026" + left.partition(" ")[2]
        if len(right) == SHOWN:
            right = right.rpartition(" ")[0] + "\u2026"
        target = f"[{text[start:end]}]"
        item = {"id": self.id, "start": start, "end": end, "check": text_check(text, start, end)}
        item["text"] = text[start:end]
        if particle:
            target += f"{text[end : particle[0]]}[{text[slice(*particle)]}]"
            item["particle"] = list(particle)
        left, right = (side.replace("[", "(").replace("]", ")") for side in (left, right))
        return item | {"context": " ".join((left + target + right).split())}


def shuffled_sentences(corpus: Path, seed: int) -> list[Sentence]:
    """Order the sentences at random, but with each document weighed by the root of its length.

    Articles and speeches so come before novels, and no document gives many of the first.
    """
    chance = random.Random(seed)
    keyed = []
    for document in polyseme.read(corpus):
        spans = [m.span() for m in _SENTENCE.finditer(document.text) if len(m[0]) in _LENGTHS]
        for span in spans:
            key = chance.expovariate(1 / math.sqrt(len(spans)))
            keyed.append((key, Sentence(str(document.id), document.text, *span)))
    return [sentence for _, sentence in sorted(keyed, key=lambda pair: pair[0])]


def around(document: polyseme.Document, span: polyseme.Span) -> Sentence:
    """Return the line that holds a span, with the lines beside it if it is short."""
    text = document.text
    start = text.rfind("\n", 0, max(span.start - 30, 0)) + 1
    end = text.find("\n", span.end + 30)
    return Sentence(str(document.id), text, start, len(text) if end < 0 else end)
