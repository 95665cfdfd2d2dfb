"""How common each sense of a word is before its context is seen."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyseme.arrays import Array
from polyseme.wordnet.inventory import Sense


def sense_weights(senses: Sequence[Sense], counts: Mapping[str, int]) -> Array:
    """Smooth the labelled counts of one lemma's senses, which come in WordNet's order."""
    return np.array([counts.get(s.key, 0) + 0.5 + 0.5 / rank for rank, s in enumerate(senses, 1)])
