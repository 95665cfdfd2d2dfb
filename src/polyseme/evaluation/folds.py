"""Stratified, seeded folds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.evaluation.items import Item
from polyseme.learning.from_examples.doubts import warn_of


def assign_folds(items: Sequence[Item], count: int, seed: int) -> Array:
    """Deal each sense's items round the folds. Copies of one context stay together."""
    if not 2 <= count <= len(items):
        raise InputError(
            f"cannot make {count} folds of {len(items)} items. Use from 2 to that many."
        )
    copies = defaultdict(list)
    for number, item in enumerate(items):
        before, after = item.text[: item.span.start], item.text[item.span.end :]
        copies[item.lemma, "".join(before[-200:].split()), "".join(after[:200].split())].append(
            number
        )
    strata = defaultdict(list)
    for group in copies.values():
        strata[items[group[0]].lemma, items[group[0]].span.senses[0]].append(group)
    random = np.random.default_rng(seed)
    folds, dealt = np.zeros(len(items), int), 0
    for _, groups in sorted(strata.items()):
        for n in random.permutation(len(groups)):
            folds[groups[n]], dealt = dealt % count, dealt + 1
    return folds


def warn_of_rare_senses(items: Sequence[Item], count: int) -> None:
    places = defaultdict(list)
    for item in items:
        places[item.lemma, item.span.senses[0]].append(item.span.place)
    warn_of(
        [
            (found[0], f"{sense!r} has {len(found)} example(s) for {count} folds, and is kept")
            for (_, sense), found in places.items()
            if len(found) < count
        ]
    )
