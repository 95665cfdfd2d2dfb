"""A document in blocks: the unit that is parsed and scored, so that memory stays bounded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from polyseme.document import Document, Span
from polyseme.parts.contents import Contents
from polyseme.parts.states import States
from polyseme.syntax.analyser import Analysis
from polyseme.text.passages import BLOCK_CHARACTERS, passages


@dataclass
class Block:
    """Whole sentences of one document. They are parsed, and encoded, when something first asks."""

    document: Document
    start: int
    end: int
    spans: list[Span] | None
    contents: Contents
    _analysis: Analysis | None = field(default=None, init=False)
    _states: States | None = field(default=None, init=False)

    def analysis(self) -> Analysis:
        if self._analysis is None:
            self._analysis = self.contents.analyser(self.document, self.start, self.end)
        return self._analysis

    def states(self) -> States:
        return encode([self])[0]


def encode(some: Sequence[Block]) -> list[States]:
    """Read blocks together. Given targets may be few, so only their windows are run."""
    if unread := [block for block in some if block._states is None]:
        requests = [
            (b.document.text, [(s.start, s.end) for s in b.spans or ()] or [(b.start, b.end)])
            for b in unread
        ]
        read = unread[0].contents.encoder.read_many(requests)
        for block, states in zip(unread, read, strict=True):
            block._states = states
    return [block._states for block in some if block._states is not None]


def blocks(document: Document, contents: Contents) -> Iterator[Block]:
    """Yield one or more blocks that cover the text. Given spans are sorted by their start."""
    if document.spans is None and len(document.text) < BLOCK_CHARACTERS:
        yield Block(document, 0, len(document.text), None, contents)
        return
    spans = sorted(document.spans or (), key=lambda span: span.start)
    starts = np.array([span.start for span in spans], np.int64)
    start = 0
    for end in cuts(document):
        inside = spans[starts.searchsorted(start) : starts.searchsorted(end)]
        yield Block(document, start, end, None if document.spans is None else inside, contents)
        start = end


def cuts(document: Document) -> Iterator[int]:
    """Yield the end of each block."""
    if tokens := document.parsed:
        places = iter(tokens.starts[tokens.parse.sentence_starts].tolist())
    else:
        places = (start for start, _ in passages(document.text))
    last = 0
    for place in places:
        if place - last >= BLOCK_CHARACTERS:
            yield (last := place)
    yield len(document.text)
