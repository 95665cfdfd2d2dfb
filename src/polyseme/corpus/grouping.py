"""Group a word's uses by their contexts: one sense for each cluster of them (Ji 2010)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array, unit

USES_A_CLUSTER, MOST_CLUSTERS, ROUNDS = 8, 40, 12
LEAST_USES, LEAST_SHARE = 3, 0.02  # Of a group.
REACH = 0.1  # A cluster's say in another's verdict falls by e at this distance, as 1 - cosine.
SAME_ABOVE = 0.55  # Two new clusters whose centres have this cosine are one sense.
LEAST_EVIDENCE = 3.0  # For a new group: its mean log odds, times the root of its size.


class Bunch(NamedTuple):
    members: Array
    sense: int | None  # The nearest known one, as a column of `shares`.
    is_new: bool


def clusters(
    contexts: Array, shares: Array, novelty: Callable[[Sequence[Array]], Array]
) -> list[Bunch]:
    """Cut the uses into many small clusters, and join those that have one meaning.

    `contexts` has a unit vector for each use, and `shares` the probability of each known sense.
    `novelty` gives the log odds that each of some clusters is new. So the number of groups follows
    from the uses. The largest comes first.
    """

    def sense_of(members: Array) -> int | None:
        return int(shares[members].sum(axis=0).argmax()) if shares.shape[1] else None

    small = _k_means(contexts, min(len(contexts) // USES_A_CLUSTER + 1, MOST_CLUSTERS))
    centres, odds = _centres(contexts, small), np.zeros(len(contexts))
    says = np.exp((centres @ centres.T - 1) / REACH) * list(map(len, small))
    for members, its in zip(small, says @ novelty(small) / says.sum(axis=1), strict=True):
        odds[members] = its
    groups = [
        Bunch(members, sense_of(members), True)
        for members in _joined([members for members in small if odds[members[0]] > 0], contexts)
        if odds[members].sum() / len(members) ** 0.5 >= LEAST_EVIDENCE
    ]
    taken = {row for group in groups for row in group.members.tolist()}
    known: dict[int | None, list[Array]] = {}
    for members in (members for members in small if members[0] not in taken):
        known.setdefault(sense_of(members), []).append(members)
    groups += [Bunch(np.concatenate(its), sense, False) for sense, its in known.items()]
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
        distances = np.maximum(1 - (contexts @ centres.T).max(axis=1), 0).astype(float) + 1e-12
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
