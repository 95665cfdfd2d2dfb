"""What the encoder made of a stretch of text: a state for each word piece."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.parts.pieces import covered
from polyseme.storage.arrays import Array

TOPIC = 32  # Pieces on each side of a word.


class Encoded(NamedTuple):
    """For each span: its mean state, and the mean state of the text around it."""

    words: Array
    topics: Array


class States:
    def __init__(self, offsets: Array, states: Array) -> None:
        """`offsets` holds where each piece starts and ends in its document."""
        self._offsets = offsets
        zero = np.zeros((1, states.shape[1]), states.dtype)
        self._totals = np.cumsum(np.vstack([zero, states]), axis=0, dtype=np.float64)

    def of(self, spans: Sequence[tuple[int, int]]) -> Encoded:
        ranges = covered(self._offsets, spans)
        around = (ranges + np.array([-TOPIC, TOPIC])).clip(0, len(self._offsets))
        return Encoded(self._means(*ranges.T), self._means(*around.T))

    def of_first_pieces(self, spans: Sequence[tuple[int, int]] | Array) -> Array:
        firsts, lasts = covered(self._offsets, spans).T
        return self._means(firsts, np.minimum(firsts + 1, lasts))

    def _means(self, firsts: Array, lasts: Array) -> Array:
        sums = self._totals[lasts] - self._totals[firsts]
        means: Array = (sums / np.maximum(lasts - firsts, 1)[:, None]).astype(np.float32)
        return means
