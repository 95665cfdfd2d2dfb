"""From a stretch of raw text to its parse and the readings of its tokens."""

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
        given = document.parsed
        tokens = given.between(start, end) if given else self._parse(document.text, start, end)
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
