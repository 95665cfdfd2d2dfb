"""Fit the few weights that turn the quantised network's scores into probabilities."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from polyseme.algebra import Array
from polyseme.learning.neural_network.batches import Batch, Labelled
from polyseme.learning.neural_network.exercises import Exercise
from polyseme.parts.contents import Contents
from polyseme.parts.decision import IMPOSSIBLE, Terms, Weights
from polyseme.parts.states import TopicSums, span_means
from polyseme.threads import in_batches

WINDOWS_A_TABLE = 32
CAUTION = 0.82
FITTED = [name for name in Weights._fields if name != "defined_bias"]  # That needs senses held out.


class Scored(NamedTuple):
    """Questions that the encoder has read, with their right outcomes."""

    terms: Terms
    right: Array
    weight: float
    view: Callable[[Array], tuple[Array, Array]] | None = None  # Outcomes' words and topics.

    def log_likelihoods(self, weights: Weights) -> Array:
        table = self.terms.table
        logs = table.log_sum(np.where(self.right, self.terms.logs(weights), IMPOSSIBLE))
        each: Array = logs[np.cumsum(table.sizes) - 1]
        return each


def score(contents: Contents, data_sets: Sequence[Sequence[Exercise]]) -> Iterator[Scored]:
    """Each data set weighs the same."""
    jobs = (
        (windows[start : start + WINDOWS_A_TABLE], 1 / size / len(data_sets))
        for windows in data_sets
        for size in [sum(len(window.problems) for window in windows)]
        for start in range(0, len(windows), WINDOWS_A_TABLE)
    )
    return in_batches(lambda some: [_score(contents, *some[0])], jobs, lambda _: 1, 1, None)


def fit_weights(scored: Sequence[Scored], guess: Weights, names: Sequence[str]) -> Weights:
    """Return the likeliest values of the named weights. The others stay."""

    def with_values(values: Sequence[float]) -> Weights:
        return guess._replace(**dict(zip(names, values, strict=True)))

    def loss(values: Array) -> float:
        weights = with_values(values.tolist())
        return -sum(s.weight * s.log_likelihoods(weights).sum(dtype=float) for s in scored)

    start = [getattr(guess, name) for name in names]
    best = minimize(loss, start, method="L-BFGS-B", options={"eps": 1e-2, "ftol": 1e-5})
    return with_values([round(float(value), 2) for value in best.x])


def cautious(weights: Weights) -> Weights:
    """Lean the likeliest weights toward doubt. The amounts were chosen on development data.

    People's labels agree with the encoder less than a model's do, and their sets leave out the uses
    that no sense fits, and most compounds.
    """
    return weights._replace(
        scale=round(CAUTION * weights.scale, 2),
        prior_weight=round(CAUTION * weights.prior_weight, 2),
        topic_weight=round(CAUTION * weights.topic_weight, 2),
        missing_bias=round(weights.missing_bias + 2.3, 2),
        supplement_bias=round(weights.supplement_bias + 1.3, 2),
        multiword_bias=round(weights.multiword_bias + 0.4, 2),
    )


def read(contents: Contents, batch: Batch, right: Array, weight: float) -> Scored:
    """Put a batch's questions to a model's quantised encoder."""
    encoder, (pieces, cases, places, _), table = contents.encoder, *batch
    edges = np.append(np.flatnonzero(places == 0), len(places))
    windows = (slice(first + 1, end - 1) for first, end in itertools.pairwise(edges))
    states = np.vstack([encoder.run(pieces[None, w], cases[None, w])[0] for w in windows])
    firsts, ends, _ = table.spans.T
    words = contents.sense_vectors.project(span_means(states, firsts, ends))
    of_pieces = encoder.table.topics(pieces) * (pieces > 0)[:, None]
    topics = TopicSums(of_pieces, edges).around(firsts, ends)
    likenesses = contents.sense_vectors.likenesses(table, words, topics)

    def view(outcomes: Array) -> tuple[Array, Array]:
        return words[table.span[outcomes]], topics[table.span[outcomes]]

    return Scored(Terms(table, contents.decision_head(states), likenesses), right, weight, view)


def _score(contents: Contents, windows: Sequence[Exercise], weight: float) -> Scored:
    batch, _, right = Labelled.of([[window] for window in windows])
    return read(contents, batch, right, weight)
