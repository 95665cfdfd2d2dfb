"""Score a user's own senses, with a classifier over the encoder's vectors."""

import functools
from collections.abc import Sequence

import numpy as np

from polyseme.algebra import Array, softmax, unit
from polyseme.inventory.sense import Sense
from polyseme.methods.base import Term
from polyseme.methods.scoring.context_bags import ContextBags
from polyseme.methods.scoring.features import BagSettings
from polyseme.methods.scoring.likeness import Likeness
from polyseme.parts.contents import Contents
from polyseme.targets.target import Target

SHARPNESS = 12.0
PENALTY = 0.02


class OwnSenses:
    def __init__(self, contents: Contents, likeness: Likeness) -> None:
        self._contents = contents
        self._likeness = likeness
        self._regression = functools.cache(self._fit)

    def terms(self, text: str, target: Target, features: Array) -> list[Term]:
        likeness = self._regression(target.senses).scores(features)
        weight = self._contents.encoder.tuning.clusters_weight
        nearby = weight * self._bags.likelihoods(text, target)
        return [
            Term("context", "likeness to your examples", likeness),
            Term("context", "words and clusters shared with your examples", nearby),
        ]

    @functools.cached_property
    def _bags(self) -> ContextBags:
        return ContextBags(self._contents, BagSettings())

    def _fit(self, senses: tuple[Sense, ...]) -> "_Regression":
        return _Regression(self._likeness.examples(senses))


class _Regression:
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
