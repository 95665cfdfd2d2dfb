"""Ji 2010: the sense s with the highest p(s) times the product of p(c | s) over the context."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyseme.algebra import Array
from polyseme.methods.scoring.features import Feature


class NaiveBayes:
    def __init__(
        self,
        contexts: Sequence[Sequence[Mapping[Feature, float]]],
        smoothing: float,
        contrast: float,
    ) -> None:
        """`contexts` holds the training contexts of each sense."""
        self._columns: dict[Feature, int] = {}
        cells = [
            (sense, self._columns.setdefault(feature, len(self._columns)), weight)
            for sense, group in enumerate(contexts)
            for context in group
            for feature, weight in context.items()
        ]
        counts = np.zeros((len(contexts), len(self._columns)))
        rows, columns, weights = np.array(cells).reshape(-1, 3).T
        np.add.at(counts, (rows.astype(int), columns.astype(int)), weights)
        sizes = np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
        if contrast:
            self._logs = _contrasted(counts, sizes, smoothing, contrast)
        else:
            smoothed = counts + max(smoothing, 1e-9)
            self._logs = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
        self._logs -= self._logs.mean(axis=0)

    def evidence(self, context: Mapping[Feature, float]) -> tuple[list[Feature], Array]:
        """Return the features that training saw, and a row of weighted log p(c | s) for each."""
        seen = [feature for feature in context if feature in self._columns]
        logs = self._logs[:, [self._columns[feature] for feature in seen]]
        return seen, (logs * [context[feature] for feature in seen]).T


def _contrasted(counts: Array, sizes: Array, smoothing: float, contrast: float) -> Array:
    """Weigh down the features that fit every sense, such as the paper's "series" and "couple".

    Each sense's counts are smoothed toward what chance would give it, so that a sense with little
    data is not taken to be unlike everything. A feature's weight is then G / (G + contrast), where
    G is the log-likelihood ratio for its being tied to the sense at all.
    """
    expected = counts.sum(axis=0) * sizes / sizes.sum()
    added = max(smoothing, 1e-9) * len(counts) * sizes / sizes.sum()
    g = 2 * (counts * np.log(np.maximum(counts, 1e-30) / expected)).sum(axis=0)
    logs: Array = np.log((counts + added) / (expected + added)) * g / (g + contrast)
    return logs
