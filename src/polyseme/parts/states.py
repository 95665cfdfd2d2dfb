"""What the encoder made of a stretch of text: a state for each word piece."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array, unit
from polyseme.parts.pieces import covered

AROUND = 32  # Pieces on each side of a word.
TOPIC_REACHES = 8, 24  # A piece counts toward a word's topic once for each that it is within.


class Encoded(NamedTuple):
    """For each span: its mean state, and the mean state of the text around it."""

    words: Array
    around: Array


class States(NamedTuple):
    offsets: Array  # Where each piece starts and ends in its document.
    pieces: Array
    topics: Array  # Each piece's fixed vector of topics, which no context changes.

    def of(self, spans: Sequence[tuple[int, int]]) -> Encoded:
        ranges = covered(self.offsets, spans)
        around = (ranges + np.array([-AROUND, AROUND])).clip(0, len(self.offsets))
        return Encoded(span_means(self.pieces, *ranges.T), span_means(self.pieces, *around.T))


def span_means(states: Array, firsts: Array, ends: Array) -> Array:
    sizes = ends - firsts
    totals = np.zeros((len(firsts), states.shape[1]), np.float32)
    for step in range(sizes.max(initial=0)):
        longer = np.flatnonzero(sizes > step)
        totals[longer] += states[firsts[longer] + step]
    totals /= np.maximum(sizes, 1, dtype=np.float32)[:, None]
    return totals


class TopicSums:
    """Running sums of pieces' topics. `edges` are where one text ends and the next begins."""

    def __init__(self, topics: Array, edges: Array) -> None:
        self._totals = np.zeros((len(topics) + 1, topics.shape[1]), np.int32)
        np.cumsum(topics, axis=0, out=self._totals[1:])
        self._edges = edges

    def around(self, firsts: Array, ends: Array) -> Array:
        """Return the unit vector of the pieces near each span, or zero if it has no piece."""
        totals, edges = self._totals, self._edges
        text = edges.searchsorted(firsts, "right").clip(1, len(edges) - 1)
        near = len(TOPIC_REACHES) * (totals[firsts] - totals[ends])
        for reach in TOPIC_REACHES:
            near += totals[np.minimum(ends + reach, edges[text])]
            near -= totals[np.maximum(firsts - reach, edges[text - 1])]
        near[firsts >= ends] = 0
        return unit(near.astype(np.float32))
