"""Fit the few weights that turn the quantised network's scores into probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.exercises import Exercise
from polyseme.parts.contents import Contents
from polyseme.parts.decision import IMPOSSIBLE, Weights, log_shares, row_log_sum
from polyseme.parts.states import span_means
from polyseme.storage.arrays import Array

WINDOWS_A_TABLE = 32


def fit_weights(contents: Contents, data_sets: Sequence[Sequence[Exercise]]) -> Weights:
    """Return the likeliest weights. Each data set weighs the same."""
    scored = []
    for windows in data_sets:
        weight = 1 / sum(len(window.problems) for window in windows) / len(data_sets)
        for start in range(0, len(windows), WINDOWS_A_TABLE):
            some = windows[start : start + WINDOWS_A_TABLE]
            batch = Batch.of([[window] for window in some])
            states = np.vstack([contents.encoder.run(*w.pieces[:2].astype(np.int64)) for w in some])
            means = span_means(states, *batch.table.spans.T[:2])
            cosines = contents.sense_vectors.cosines(batch.table, means)
            scored.append((batch, contents.decision_head(states), cosines, weight))

    def loss(values: Array) -> float:
        total = 0.0
        for batch, heads, cosines, weight in scored:
            shares = log_shares(batch.table, heads, cosines, Weights(*values), np, row_log_sum)
            total -= weight * row_log_sum(np.where(batch.right, shares, IMPOSSIBLE)).sum()
        return total

    guess = np.array(contents.decision_head.weights)
    best = minimize(loss, guess, method="L-BFGS-B", options={"eps": 1e-3, "ftol": 1e-5})
    return Weights(*(round(float(value), 2) for value in best.x))
