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
        self.offsets = offsets
        self.pieces = states

    def of(self, spans: Sequence[tuple[int, int]]) -> Encoded:
        ranges = covered(self.offsets, spans)
        around = (ranges + np.array([-TOPIC, TOPIC])).clip(0, len(self.offsets))
        return Encoded(*np.split(span_means(self.pieces, *np.vstack([ranges, around]).T), 2))


def span_means(states: Array, firsts: Array, ends: Array) -> Array:
    totals = np.cumsum(np.pad(states, ((1, 0), (0, 0))), axis=0, dtype=np.float64)
    means: Array = (totals[ends] - totals[firsts]) / np.maximum(ends - firsts, 1)[:, None]
    return means.astype(np.float32)
