"""From a stretch of raw text to its parse and the readings of its tokens."""

import itertools
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from polyseme.document import Document
from polyseme.inventory.base import Inventory
from polyseme.parse import AlignedParse, Parse
from polyseme.syntax.parser import Parser
from polyseme.syntax.readings import Lemmatiser, Readings
from polyseme.text.casing import truecase
from polyseme.text.passages import passages, tidy, tidy_offsets


class Analysis(NamedTuple):
    tokens: AlignedParse
    readings: Readings


class Analyser:
    def __init__(self, inventory: Inventory, names: Mapping[str, str]) -> None:
        """`names` is what a model knows of the words that are usually names. See `truecase`."""
        self.parser = Parser()
        self.lemmatiser = Lemmatiser(inventory)
        self._inventory = inventory
        self._names = names

    def __call__(self, document: Document, start: int, end: int) -> Analysis:
        """Analyse some whole sentences. A document's own parse is used, if it has one."""
        if document.parsed:
            tokens = document.parsed.between(start, end)
        elif document.tokens is not None:
            tokens = self._parse_tokens(document.text, document.tokens, start, end)
        else:
            tokens = self._parse(document.text, start, end)
        return Analysis(tokens, self.lemmatiser(tokens.parse))

    def _parse(self, text: str, first: int, last: int) -> AlignedParse:
        text = text[first:last]
        tidied, places = [], [np.zeros(0, np.int64)]
        for start, end in passages(text):
            if passage := tidy(text[start:end]):
                tidied.append(truecase(passage, self._names, self._inventory))
                visible = np.array([character != " " for character in passage])
                places.append(first + start + tidy_offsets(text[start:end])[visible])
        parse = self.parser.parse(tidied) if tidied else Parse.empty()
        # The tokens hold every character but the spaces, in order.
        offsets, lengths = np.concatenate(places), parse.lengths()
        ends = np.cumsum(lengths)
        return AlignedParse(parse, offsets[ends - lengths], offsets[ends - 1] + 1)

    def _parse_tokens(
        self, text: str, tokens: tuple[tuple[int, int], ...], first: int, last: int
    ) -> AlignedParse:
        split = []
        places: list[tuple[int, int]] = []
        for start, end in passages(text[first:last]):
            inside = tokens[
                bisect_left(tokens, (first + start,)) : bisect_left(tokens, (first + end,))
            ]
            if words := {place: word for place in inside if (word := tidy(text[slice(*place)]))}:
                cased = truecase(" ".join(words.values()), self._names, self._inventory)
                edges = itertools.accumulate((len(word) + 1 for word in words.values()), initial=0)
                split.append([cased[a : b - 1] for a, b in itertools.pairwise(edges)])
                places += words
        starts, ends = np.array(places, np.int64).reshape(-1, 2).T
        return AlignedParse(self.parser.parse(split) if split else Parse.empty(), starts, ends)
