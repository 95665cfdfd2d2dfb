"""One relation's counts, and the mutual information I(w, r, x) that follows from them."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

import numpy as np

from polyseme.algebra import Array
from polyseme.storage import arrays
from polyseme.syntax.relations import HEAD

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Pairs:
    """The pairs of one relation that are worth keeping, and its totals over all pairs."""

    keys: Array  # head * vocabulary size + dependent, ascending.
    counts: Array
    totals: Array  # One row for the heads and one for the dependents.

    @classmethod
    def informative(cls, matrix: "csr_array", min_count: int, min_pmi: float) -> Self:
        """Keep the entries of a head-by-dependent matrix that pass both thresholds."""
        matrix.sort_indices()
        totals = np.stack([matrix.sum(axis=1), matrix.sum(axis=0)]).astype(np.int64)
        kept = np.flatnonzero(matrix.data >= min_count)
        heads = matrix.indptr.searchsorted(kept, "right") - 1
        pairs = cls(heads * matrix.shape[0] + matrix.indices[kept], matrix.data[kept], totals)
        passing = pairs.information() > min_pmi
        return cls(pairs.keys[passing], pairs.counts[passing], totals)

    def information(self, places: Array | slice = slice(None)) -> Array:
        """Lin 1998: I(w, r, x) = log(P(x | w, r) / P(x | r)). It is the same from either side."""
        heads, dependents = self.words(places)
        expected = self.totals[0, heads].astype(float) * self.totals[1, dependents]
        information: Array = np.log(self.counts[places] * self._total / expected)
        return information

    @functools.cached_property
    def _total(self) -> float:
        return float(self.totals[0].sum())

    def words(self, places: Array | slice = slice(None)) -> tuple[Array, Array]:
        return np.divmod(self.keys[places].astype(np.int64), self.totals.shape[1])

    def look_up(self, words: Array, side: int, other: int) -> Array:
        """Return I for each word on this side of the relation, and 0 where it is not kept."""
        size, words = self.totals.shape[1], words.astype(np.int64)
        wanted = words * size + other if side == HEAD else other * size + words
        places = self.keys.searchsorted(wanted)
        found = places < len(self.keys)
        found[found] = self.keys[places[found]] == wanted[found]
        information = np.zeros(len(words))
        information[found] = self.information(places[found])
        return information

    def to_arrays(self, relation: str) -> dict[str, Array]:
        heads, dependents = self.words()
        steps = np.diff(dependents, prepend=0)
        columns = {
            "sizes": np.bincount(heads, minlength=self.totals.shape[1]),
            "steps": np.where(np.diff(heads, prepend=-1) > 0, dependents, steps),
            "counts": self.counts,
            "totals": self.totals,
        }
        return {f"{relation}.{name}": arrays.squeeze(column) for name, column in columns.items()}

    @classmethod
    def load(cls, path: Path | IO[bytes], relation: str) -> Self:
        names = (f"{relation}.{name}" for name in ("sizes", "steps", "counts", "totals"))
        sizes, steps, counts, totals = map(arrays.expand, arrays.load(path, *names).values())
        sizes = sizes.astype(np.int64)
        walked = np.concatenate([[0], np.cumsum(steps, dtype=np.int64)])
        bases = np.arange(len(sizes)) * len(sizes) - walked[np.cumsum(sizes) - sizes]
        return cls(np.repeat(bases, sizes) + walked[1:], counts, totals.astype(np.int64))
