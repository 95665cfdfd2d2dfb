"""Group a word's uses by their contexts: one sense for each cluster of them (Ji 2010)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.storage.arrays import Array, unit

USES_A_CLUSTER, MOST_CLUSTERS, ROUNDS = 8, 40, 12
LEAST_USES, LEAST_SHARE = 3, 0.015  # Of a group.
NEW_BELOW = 0.5  # A cluster is new if less than this share of its uses have a known sense,
FAR_BELOW = 0.3  # or if their mean cosine with the nearest known sense is less than this.
SAME_ABOVE = 0.6  # Two new clusters whose centres have this cosine are one sense.


class Bunch(NamedTuple):
    members: Array
    sense: int | None  # The nearest known one, as a column of `shares`.
    is_new: bool


def clusters(contexts: Array, shares: Array, cosines: Array) -> list[Bunch]:
    """Cut the uses into many small clusters, and join those that have one meaning.

    `contexts` has a unit vector for each use. `shares` has the probability of each known sense, and
    `cosines` its likeness. So the number of groups follows from the uses. The largest comes first.
    """

    def judged(members: Array) -> Bunch:
        if not shares.shape[1]:
            return Bunch(members, None, True)
        sense = int(shares[members].sum(axis=0).argmax())
        is_unknown = shares[members].sum(axis=1).mean() < NEW_BELOW
        return Bunch(
            members, sense, bool(is_unknown or cosines[members].max(axis=1).mean() < FAR_BELOW)
        )

    small = list(
        map(judged, _k_means(contexts, min(len(contexts) // USES_A_CLUSTER + 1, MOST_CLUSTERS)))
    )
    known = [
        Bunch(np.concatenate([c.members for c in small if c[1:] == (sense, False)]), sense, False)
        for sense in sorted({cluster.sense or 0 for cluster in small if not cluster.is_new})
    ]
    new = _joined([cluster.members for cluster in small if cluster.is_new], contexts)
    groups = [*known, *(judged(members)._replace(is_new=True) for members in new)]
    groups.sort(key=lambda group: -len(group.members))
    least = max(LEAST_USES, LEAST_SHARE * len(contexts))
    kept = [group for group in groups if len(group.members) >= least] or groups[:1]
    centres = _centres(contexts, [group.members for group in kept])
    owners = (contexts @ centres.T).argmax(axis=1)
    for number, group in enumerate(kept):
        owners[group.members] = number
    whole = [g._replace(members=np.flatnonzero(owners == n)) for n, g in enumerate(kept)]
    return sorted(whole, key=lambda group: -len(group.members))


def _k_means(contexts: Array, count: int) -> list[Array]:
    """Spherical k-means, from seeds that are drawn far apart (Arthur and Vassilvitskii 2007)."""
    random = np.random.default_rng(0)
    centres = contexts[:1]
    while len(centres) < count:
        distances = np.maximum(1 - (contexts @ centres.T).max(axis=1), 0).astype(float) ** 2 + 1e-12
        seed = random.choice(len(contexts), p=distances / distances.sum())
        centres = np.vstack([centres, contexts[seed]])
    for _ in range(ROUNDS):
        owners = (contexts @ centres.T).argmax(axis=1)
        members = [np.flatnonzero(owners == number) for number in np.unique(owners)]
        centres = _centres(contexts, members)
    return members


def _joined(groups: list[Array], contexts: Array) -> list[Array]:
    while len(groups) > 1:
        centres = _centres(contexts, groups)
        likeness = np.triu(centres @ centres.T, 1)
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[first, second] < SAME_ABOVE:
            break
        groups[first] = np.concatenate([groups[first], groups.pop(second)])
    return groups


def _centres(contexts: Array, groups: Sequence[Array]) -> Array:
    return unit(np.array([contexts[members].mean(axis=0) for members in groups]))
