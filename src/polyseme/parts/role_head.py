"""The encoder's last layer for finding targets: what role each token has."""

import numpy as np

from polyseme.storage import arrays
from polyseme.storage.arrays import Array
from polyseme.storage.part import Part


class RoleHead:
    def __init__(self, part: Part) -> None:
        stored = arrays.load(part.open("senses.npz"), "roles", "roles_bias")
        self._weights, self._bias = stored.values()

    def __call__(self, states: Array) -> Array:
        """Return the log probability of each of `ROLES`, for the states of tokens' first pieces."""
        scores = np.einsum("ij,jk->ik", states, self._weights) + self._bias
        logs: Array = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return logs
