"""How a word's neighbours share their votes among its senses (McCarthy et al. 2004)."""

import functools
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.inventory.similarity import ExtendedLesk, Jcn, Measure, synset_counts
from polyseme.parts.thesaurus.database import Database
from polyseme.parts.thesaurus.keyness import Keyness


@dataclass(frozen=True)
class Votes:
    """A word's neighbours, their similarity dss, and a row of shares among the senses for each.

    The shares are wnss(ws_i, n_j) / sum of wnss(ws_i', n_j), the fraction in equations 11 and 15.
    Where keyness counts, it scales each neighbour's dss and each sense's column of shares.
    """

    neighbours: Array
    dss: Array
    shares: Array

    def prevalence(self) -> Array:
        """Equation 11 of Koeling and McCarthy 2008."""
        scores: Array = self.dss @ self.shares
        return scores


class Ranking:
    """`similarity` is `jcn`, `jcn-corpus`, `lesk`, or `both` for the mean of their shares.

    Adjectives and adverbs have no taxonomy, so they always use Lesk. `keyness` says what is
    typical of the corpus, and how much that weighs.
    """

    def __init__(
        self,
        inventory: Inventory,
        database: Database,
        thesaurus: str,
        similarity: str,
        keyness: tuple[Keyness, float] | None = None,
    ) -> None:
        self._inventory = inventory
        self.database = database
        self._thesaurus = thesaurus
        self._similarity = similarity
        self._keyness = keyness
        self._cached_votes = functools.lru_cache(maxsize=30_000)(self._votes)

    def votes(self, entry: str, senses: tuple[Sense, ...]) -> Votes | None:
        """Return the votes for a word's senses, or None if it has no neighbour that can vote."""
        return self._cached_votes(entry, tuple(sense.row for sense in senses))

    def _votes(self, entry: str, synsets: tuple[int, ...]) -> Votes | None:
        neighbours, dss = self.database.neighbours(entry, self._thesaurus)
        theirs = [self._inventory.synsets(self.database.entries[n]) for n in neighbours.tolist()]
        sizes = np.array([len(rows) for rows in theirs], int)
        if not sizes.any():
            return None
        known = sizes > 0
        if len(synsets) == 1:
            return Votes(neighbours[known], dss[known], np.ones((known.sum(), 1)))
        similarity = self._similarity if entry.endswith(("NOUN", "VERB")) else "lesk"
        measures = [] if similarity == "lesk" else [self._jcn]
        if similarity in ("lesk", "both"):
            measures.append(self._lesk)
        # In a fixed order, so that not even a rounding error depends on WordNet's order of senses.
        ours, back = np.unique(synsets, return_inverse=True)
        firsts = (np.cumsum(sizes) - sizes)[known]
        shares = np.zeros((len(ours), len(firsts)))
        for measure in measures:
            wnss = np.maximum.reduceat(measure(ours, np.concatenate(theirs)), firsts, axis=1)
            shares += wnss / np.maximum(wnss.sum(axis=0), 1e-30) / len(measures)
        if not (voting := shares.any(axis=0)).any():
            return None
        if self._keyness:
            keyness, weight = self._keyness
            entries = (self.database.entries[n] for n in neighbours.tolist())
            dss = dss * np.exp(weight * np.fromiter(map(keyness.of_entry, entries), float))
            shares *= np.exp(weight * keyness.of_senses(entry.rpartition(" ")[0], ours))[:, None]
        return Votes(neighbours[known][voting], dss[known][voting], shares[back].T[voting])

    @functools.cached_property
    def _jcn(self) -> Measure:
        if self._similarity == "jcn-corpus":
            frequencies = zip(
                self.database.entries, self.database.frequencies.tolist(), strict=True
            )
            return Jcn(self._inventory, synset_counts(self._inventory, dict(frequencies)))
        return Jcn(self._inventory, self._inventory.array("bnc_counts"))

    @functools.cached_property
    def _lesk(self) -> Measure:
        return ExtendedLesk(self._inventory)
