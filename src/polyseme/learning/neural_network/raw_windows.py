"""Raw text in bundles of windows, for a teacher and its student to read."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.learning.neural_network.batches import BUNDLE_PIECES, RECASED
from polyseme.parts.pieces import CAPITALS, LOWER, cases, split
from polyseme.storage.part import short_hash

CHUNK = 700  # Characters.
SHORT_SHARE = 0.35  # Of the windows that are cut from long text: as short as a sentence.


class Bundle(NamedTuple):
    """Windows of one length, as matrices."""

    pieces: Array
    cases: Array


class RawWindows:
    """Each of the corpus's parts gives text by the root of its size, and so does each document.

    So no book drowns the articles, and no large corpus the small ones that are named beside it.
    """

    bundle_pieces = BUNDLE_PIECES

    def __init__(
        self, corpus: Sequence[Iterable[Document]], tokenizer: Tokenizer, window: int, seed: int
    ) -> None:
        self._tokenizer, self._window, self._seed = tokenizer, window, seed
        random = np.random.default_rng(seed)
        sources = [texts for path in corpus if (texts := list(_chunks(path, random)))]
        if not sources:
            raise InputError("the corpus has no words. Name files or folders of English text.")
        self._texts = [text for texts in sources for text in texts]
        weights = [sum(map(len, texts)) ** -0.5 for texts in sources]
        self._limits = np.repeat(weights, list(map(len, sources))).cumsum()
        self.signature = short_hash(sources)

    def text(self, random: np.random.Generator) -> str:
        return self._texts[int(self._limits.searchsorted(random.random() * self._limits[-1]))]

    def bundles(self, number: int, count: int) -> list[Bundle]:
        """Return bundles of about one size. They depend on `number` and the seed alone."""
        random = np.random.default_rng([self._seed, number])
        waiting: dict[int, list[Array]] = {}
        full: list[Bundle] = []
        while len(full) < count:
            window = self._window_of(self.text(random), random)
            alike = waiting.setdefault(length := window.shape[1], [])
            if length:
                alike.append(window)
            if (len(alike) + 1) * (length + 2) > BUNDLE_PIECES:
                full.append(Bundle(*np.stack(waiting.pop(length), axis=1)))
        return full

    def _window_of(self, text: str, random: np.random.Generator) -> Array:
        pieces, offsets = split(self._tokenizer, text)
        window = np.stack([pieces, cases(text, offsets)])
        for case in LOWER, CAPITALS:
            if random.random() < RECASED[case]:
                window[1] = case
        length = self._window
        if len(pieces) > length // 2:
            is_short = random.random() < SHORT_SHARE
            length = int(random.choice([2, 6, 14, 30, 30, 40])) if is_short else length
            length = length if len(pieces) >= length else length // 2
        start = random.integers(max(len(pieces) - length, 0) + 1)
        return window[:, start : start + length]


def _chunks(documents: Iterable[Document], random: np.random.Generator) -> Iterator[str]:
    for document in documents:
        text = document.without_markup().text
        starts = random.permutation(range(0, len(text), CHUNK)).tolist()
        chunks = (text[n : n + CHUNK] for n in starts[: 4 * math.isqrt(len(starts))])
        yield from (chunk for chunk in chunks if any(map(str.isalpha, chunk)))
