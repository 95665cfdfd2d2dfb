"""Tell how likely it is that a cluster of uses has a meaning that no known sense fits.

The tagger alone is too ready to give such uses the nearest sense. But a cluster's centre lies
among the senses of other words, and those show whether that one belongs there.
"""

from collections.abc import Sequence

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.sense import Sense
from polyseme.parts.contents import Contents

# A logistic regression, fitted on clusters of 179 words with one coarse sense hidden, or none.
KNOWN_WEIGHT, SENSE_WEIGHT, OTHERS_WEIGHT, KIND_WEIGHT, BIAS = -0.92, -11.4, 20.6, -1.8, -3.1
NEAREST, NEAR = 10, 20  # Of other words' senses: for their cosine, and for their supersense.
CERTAIN = 10.0


def log_odds(contents: Contents, senses: Sequence[Sense], centres: Array, shares: Array) -> Array:
    """A cluster has the unit mean of its uses' vectors, and the mean share of each sense."""
    if not senses:
        return np.full(len(centres), CERTAIN)
    rows, kinds = np.array([sense.row for sense in senses]), contents.inventory.lexfiles
    best = rows[shares.argmax(axis=1)]
    known = shares.sum(axis=1).clip(0.01, 0.995)
    others, cosines = contents.sense_vectors.nearest(centres, NEAR, but=rows[rows >= 0].tolist())
    odds = (
        KNOWN_WEIGHT * np.log(known / (1 - known))
        + SENSE_WEIGHT * (centres * contents.sense_vectors.of_rows(best)).sum(axis=1)
        + OTHERS_WEIGHT * cosines[:, :NEAREST].mean(axis=1)
        + KIND_WEIGHT * (kinds[others] == kinds[best, None]).mean(axis=1)
        + BIAS
    )
    return np.where(best >= 0, odds, -CERTAIN)  # A user's own sense has no row.
