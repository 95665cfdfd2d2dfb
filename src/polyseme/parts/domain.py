"""A domain's senses: what its raw text says of each, and how far that moves its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from polyseme.algebra import Array, softmax
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.storage import arrays
from polyseme.storage.part import Part

FILE = "domain.npz"
PRIOR_COUNT = 40.0  # The general distribution weighs as much as this many uses in the domain.
COUNTS_WEIGHT = 0.25  # Below 1, since the sentence itself already tells much of its domain.
EVEN_COUNT = 10.0  # Uses that are spread evenly over a lemma's senses, before its counts score.
GENERAL_SKEW = 0.7


@dataclass(frozen=True)
class Domain:
    """By sense key: its expected count in the tagged sample.

    A model of format 1 also holds the log of each sense's prevalence in its thesaurus over that
    in the general one.
    """

    counts: Mapping[str, float]
    prevalence: Mapping[str, float]

    @classmethod
    def load(cls, part: Part, inventory: Inventory) -> Self:
        stored = arrays.load(part.open(FILE))
        keys = arrays.unpack(stored["keys"])
        counts, ratios = (
            dict(zip(keys, stored[name].tolist(), strict=True)) if name in stored else {}
            for name in ("counts", "log_ratios")
        )
        return cls(inventory.rekeyed(counts), inventory.rekeyed(ratios))

    def shares(self, senses: Sequence[Sense], general: Array) -> Array:
        """Return the distribution of one lemma's senses in the domain."""
        return shrunk(np.array([self.counts.get(sense.key, 0.0) for sense in senses]), general)

    def shifts(self, senses: Sequence[Sense]) -> Array:
        """Return what the domain adds to each sense's score."""
        counts = np.array([self.counts.get(sense.key, 0.0) for sense in senses])
        ratios = np.array([self.prevalence.get(sense.key, 0.0) for sense in senses])
        shifts = np.zeros(len(senses))
        lemmas = np.array([f"{sense.lemma} {sense.pos}" for sense in senses])
        for lemma in set(lemmas):
            its = counts[lemmas == lemma]
            shares = (its + EVEN_COUNT / len(its)) / (its.sum() + EVEN_COUNT)
            shifts[lemmas == lemma] = np.log(shares * len(its))
        total: Array = COUNTS_WEIGHT * shifts + ratios
        return total


def general_shares(log_counts: Array) -> Array:
    """Return how often the tagger gives each sense in general text: flatter than its prior."""
    return softmax(GENERAL_SKEW * log_counts)


def shrunk(counts: Array, general: Array) -> Array:
    """Estimate a word's sense distribution. Thin evidence leaves it near the general one."""
    shares: Array = (counts + PRIOR_COUNT * general) / (counts.sum() + PRIOR_COUNT)
    return shares
