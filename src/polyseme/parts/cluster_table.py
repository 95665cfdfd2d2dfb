"""The clusters of each phrase, at several values of K."""

from dataclasses import dataclass

import numpy as np

from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.text.plain_tokens import tokenise

MEMBERSHIPS = 3  # At most, for each phrase and K.
CONFIDENCE_STEPS = 20


@dataclass(frozen=True, slots=True)
class Cluster:
    """One cluster of a phrase: which of the `k`, how surely, and its most typical members."""

    k: int
    number: int
    confidence: float
    size: int
    members: tuple[str, ...]


class ClusterTable:
    def __init__(self, part: Part) -> None:
        stored = arrays.load(part.open("clusters.npz"))
        self.sizes: list[int] = part.facts["sizes"]
        self._phrases = arrays.unpack(stored["phrases"])
        self._rows = {phrase: row for row, phrase in enumerate(self._phrases)}
        self._rarity = stored["rarity"]
        self._clusters = arrays.expand(stored["clusters"]).T
        self._confidences = stored["confidences"].T

    def memberships(self, phrase: str) -> list[tuple[int, int, float]]:
        """Return the K, the cluster and the confidence of each, the nearest of a K first."""
        row = self._rows.get(phrase)
        if row is None:
            return []
        levels = zip(self._clusters[row].tolist(), self._confidences[row].tolist(), strict=True)
        return [
            (k, cluster, steps / CONFIDENCE_STEPS)
            for k, level in zip(self.sizes, levels, strict=True)
            for cluster, steps in zip(*level, strict=True)
            if steps
        ]

    def clusters(self, phrase: str, limit: int) -> list[Cluster]:
        found = []
        for k, number, confidence in self.memberships(" ".join(tokenise(phrase))):
            level = self.sizes.index(k)
            confidences = self._confidences[:, level, 0]
            rows = np.flatnonzero((self._clusters[:, level, 0] == number) & (confidences > 0))
            typical = confidences[rows] / CONFIDENCE_STEPS - self._rarity[rows] / 8
            members = tuple(
                self._phrases[n] for n in rows[np.argsort(-typical, kind="stable")[:limit]]
            )
            found.append(Cluster(k, number, confidence, len(rows), members))
        return found
