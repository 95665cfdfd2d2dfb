"""A classifier for a user's own senses, over the encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from polyseme.arrays import Array, softmax, unit

SHARPNESS = 12.0
PENALTY = 0.02


class OwnSenses:
    """Logistic regression that starts from, and is drawn back to, each sense's mean vector.

    With one example or one definition a sense it is a nearest-centroid classifier, and with
    thousands the pull no longer matters.
    """

    def __init__(self, examples: Sequence[Array]) -> None:
        from scipy.optimize import minimize

        features = np.vstack(examples).astype(float)
        right = np.repeat(np.eye(len(examples)), list(map(len, examples)), axis=0)
        start = SHARPNESS * unit(np.array([group.mean(axis=0) for group in examples], float)).T

        def loss(flat: Array) -> tuple[float, Array]:
            change = flat.reshape(start.shape)
            shares = softmax(features @ (start + change))
            cost = -np.log((shares * right).sum(axis=1)).sum() + PENALTY * (flat @ flat) / 2
            return cost, (features.T @ (shares - right) + PENALTY * change).ravel()

        best = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B")
        self._weights = start + best.x.reshape(start.shape)

    def scores(self, features: Array) -> Array:
        scores: Array = features @ self._weights
        return scores - float(scores.mean())
