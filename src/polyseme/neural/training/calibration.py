"""Fit the two numbers that turn cosines and counts into probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from polyseme.arrays import Array, softmax
from polyseme.document import Document
from polyseme.neural.encoder import Encoder
from polyseme.wordnet.inventory import wordnet


def calibrate(encoder: Encoder, data_sets: Sequence[Sequence[Document]]) -> tuple[float, float]:
    """Return the likeliest scale and prior weight. Each data set weighs the same."""
    tables = [_table(encoder, documents) for documents in data_sets]

    def loss(weights: Array) -> float:
        total = 0.0
        for cosines, priors, right in tables:
            logits = np.nan_to_num(weights[0] * cosines + weights[1] * priors, nan=-np.inf)
            total -= np.log((softmax(logits) * right).sum(axis=1) + 1e-12).mean()
        return total

    scale, prior_weight = minimize(loss, [encoder.scale, 1.0], method="Nelder-Mead").x
    return round(float(scale), 2), round(float(prior_weight), 2)


def _table(encoder: Encoder, documents: Sequence[Document]) -> Array:
    """Return the cosines, log priors and rightness of each ambiguous item's senses, padded."""
    rows = []
    for document in documents:
        items = [
            (span, senses)
            for span in document.spans or ()
            for senses in [wordnet().senses(span.lemma or "", span.pos or "")]
            if len(senses) > 1 and not span.is_name and any(s.key in span.senses for s in senses)
        ]
        if items:
            encoded = encoder.encode(document.text, [(span.start, span.end) for span, _ in items])
            for (span, senses), vector in zip(items, encoder.project(encoded.words), strict=True):
                vectors, prior = encoder.candidates(senses)
                rows.append([vectors @ vector, prior, [s.key in span.senses for s in senses]])
    table = np.zeros((3, len(rows), max(len(row[0]) for row in rows)))
    table[0] = np.nan
    for number, row in enumerate(rows):
        table[:, number, : len(row[0])] = row
    return table
