"""Fit the two numbers that turn cosines and counts into probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from polyseme.document import Document
from polyseme.inventory.sense import Sense
from polyseme.parts.contents import Contents
from polyseme.parts.prior import sense_weights
from polyseme.storage.arrays import Array, softmax


class Case(NamedTuple):
    """A labelled use of an ambiguous word: its senses, their cosines, and which are right."""

    senses: tuple[Sense, ...]
    cosines: Array
    right: list[bool]


class Calibration(NamedTuple):
    loss: float
    scale: float
    prior_weight: float


def cases(contents: Contents, documents: Iterable[Document]) -> list[Case]:
    found, space = [], contents.sense_vectors
    for document in documents:
        items = [
            (span, senses)
            for span in document.spans or ()
            for senses in [contents.inventory.senses(span.lemma or "", span.pos or "")]
            if len(senses) > 1 and not span.is_name and any(s.key in span.senses for s in senses)
        ]
        if items:
            encoded = contents.encoder.encode(document.text, [(s.start, s.end) for s, _ in items])
            for (span, senses), vector in zip(items, space.project(encoded.words), strict=True):
                right = [sense.key in span.senses for sense in senses]
                found.append(Case(senses, space.of(senses) @ vector, right))
    return found


def calibrate(data_sets: Sequence[Sequence[Case]], counts: Mapping[str, float]) -> Calibration:
    """Return the likeliest scale and prior weight. Each data set weighs the same."""
    tables = [_table(data_set, counts) for data_set in data_sets]

    def loss(weights: Array) -> float:
        total = 0.0
        for cosines, priors, right in tables:
            logits = np.nan_to_num(weights[0] * cosines + weights[1] * priors, nan=-np.inf)
            total -= np.log((softmax(logits) * right).sum(axis=1) + 1e-12).mean()
        return total / len(tables)

    best = minimize(loss, [20.0, 1.0], method="Nelder-Mead")
    return Calibration(float(best.fun), *(round(float(weight), 2) for weight in best.x))


def _table(data_set: Sequence[Case], counts: Mapping[str, float]) -> Array:
    """Return the cosines, log priors and rightness of each case's senses, padded."""
    table = np.zeros((3, len(data_set), max(len(case.senses) for case in data_set)))
    table[0] = np.nan
    for row, (senses, cosines, right) in enumerate(data_set):
        table[:, row, : len(senses)] = cosines, np.log(sense_weights(senses, counts)), right
    return table
