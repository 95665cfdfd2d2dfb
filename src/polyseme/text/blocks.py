"""A document in blocks: the unit that is parsed and scored, so that memory stays bounded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polyseme.arrays import Array
from polyseme.document import Document, Span
from polyseme.text.casing import truecase
from polyseme.text.lexicon import Lexicon
from polyseme.text.parse import Parse, Tokens
from polyseme.text.parser import Parser
from polyseme.text.passages import passages, tidy, tidy_offsets
from polyseme.text.targets import Target, find_targets, given_target
from polyseme.text.words import Words

BLOCK_CHARACTERS = 16_000


@dataclass(frozen=True)
class Reader:
    """The parser, and what a model knows of names (see `truecase`) and of multiwords."""

    parser: Parser
    names: Mapping[str, str]
    idioms: Mapping[str, bool]


@dataclass
class Block:
    """Whole sentences of one document. They are parsed when something first needs the parse."""

    document: Document
    start: int
    end: int
    spans: list[Span] | None
    reader: Reader
    # What a method worked out for `roles` and needs again for `score`, under the method's name.
    notes: dict[str, Any] = field(default_factory=dict, init=False)
    _analysis: tuple[Tokens, Words] | None = field(default=None, init=False)

    def targets(self, lexicon: Lexicon, roles: Array | None = None) -> list[Target]:
        text = self.document.text
        if self.spans is None:
            return find_targets(text, *self.analyse(), lexicon, self.reader.idioms, roles)
        return [given_target(text, span, self.analyse, lexicon) for span in self.spans]

    def analyse(self) -> tuple[Tokens, Words]:
        if self._analysis is None:
            given = self.document.tokens
            tokens = given.between(self.start, self.end) if given else self._parse()
            self._analysis = tokens, Words.of(tokens.parse)
        return self._analysis

    def _parse(self) -> Tokens:
        text = self.document.text[self.start : self.end]
        tidied, places = [], [np.zeros(0, np.int64)]
        for start, end in passages(text):
            if passage := tidy(text[start:end]):
                tidied.append(truecase(passage, self.reader.names))
                visible = np.array([character != " " for character in passage])
                places.append(self.start + start + tidy_offsets(text[start:end])[visible])
        parse = self.reader.parser.parse(tidied) if tidied else Parse.empty()
        # The tokens hold every character but the spaces, in order.
        offsets, lengths = np.concatenate(places), parse.lengths()
        ends = np.cumsum(lengths)
        return Tokens(parse, offsets[ends - lengths], offsets[ends - 1] + 1)


def blocks(document: Document, reader: Reader) -> Iterator[Block]:
    """Yield one or more blocks that cover the text. Given spans are sorted by their start."""
    spans = sorted(document.spans or (), key=lambda span: span.start)
    starts = np.array([span.start for span in spans], np.int64)
    start = 0
    for end in _cuts(document):
        inside = spans[starts.searchsorted(start) : starts.searchsorted(end)]
        yield Block(document, start, end, None if document.spans is None else inside, reader)
        start = end


def _cuts(document: Document) -> Iterator[int]:
    if tokens := document.tokens:
        places = iter(tokens.starts[tokens.parse.sentence_starts].tolist())
    else:
        places = (start for start, _ in passages(document.text))
    last = 0
    for place in places:
        if place - last >= BLOCK_CHARACTERS:
            yield (last := place)
    yield len(document.text)
