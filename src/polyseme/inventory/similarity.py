"""How alike two synsets are. Each measure compares two lists of synset rows at once."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory

# At a distance of 0, jcn is infinite. The cap lets a synonym give its whole vote to one sense.
JCN_CAP = 1e7


class Measure(Protocol):
    def __call__(self, left: Array, right: Array) -> Array: ...


class Jcn:
    """Jiang and Conrath 1997: 1 / (IC(a) + IC(b) - 2 IC(lcs)), for nouns and for verbs."""

    def __init__(self, inventory: Inventory, counts: Array) -> None:
        """`counts` holds each synset's frequency, with that of all the synsets below it."""
        self._ancestors = inventory.links("ancestors")
        roots = np.diff(inventory.links("parents").indptr) == 0
        types = np.array([synset[-1] for synset in inventory.ids])
        self._content = np.zeros(len(counts))
        counts = np.maximum(counts, 1)  # The BNC file has none for 59 verbs.
        for members in (types == "n", types == "v"):
            self._content[members] = np.log(counts[members & roots].sum() / counts[members])

    def __call__(self, left: Array, right: Array) -> Array:
        above_left, above_right = self._ancestors[left], self._ancestors[right]
        subsumes_left = above_left[:, above_right.indices].toarray()
        subsumer = np.maximum.reduceat(
            subsumes_left * self._content[above_right.indices], above_right.indptr[:-1], axis=1
        )
        distance = self._content[left, None] + self._content[right] - 2 * subsumer
        similarity: Array = 1 / np.maximum(distance, 1 / JCN_CAP)
        return similarity


def synset_counts(inventory: Inventory, frequencies: Mapping[str, int]) -> Array:
    """Resnik 1995: share each word's count among its senses, add one, and sum up the taxonomy."""
    counts = np.ones(len(inventory.ids))
    for entry, frequency in frequencies.items():
        synsets = inventory.synsets(entry)
        counts[synsets] += frequency / max(len(synsets), 1)
    totals: Array = inventory.links("ancestors").T @ counts
    return totals


class ExtendedLesk:
    """Banerjee and Pedersen 2003: overlaps between the glosses of two synsets and their relatives.

    An overlap of n content words scores n squared. It holds n single words and n(n-1)/2 longer
    runs, so one point for each shared word and two for each shared run add up to that, and the
    measure becomes a sparse product. Runs of up to four words are indexed.
    """

    def __init__(self, inventory: Inventory) -> None:
        self._phrases = inventory.links("phrases")
        self._relatives = inventory.links("relatives")
        self._points = np.minimum(inventory.array("phrase_lengths"), 2)

    def __call__(self, left: Array, right: Array) -> Array:
        ours, theirs = self._extended_glosses(left), self._extended_glosses(right)
        phrases, columns = np.unique(ours.indices, return_inverse=True)
        points = np.zeros((len(phrases) + 1, len(left)))
        points[columns, np.repeat(range(len(left)), np.diff(ours.indptr))] = 1
        points[:-1] *= self._points[phrases, None]
        places = np.full(ours.shape[1], len(phrases), np.int32)
        places[phrases] = range(len(phrases))
        shared = np.ones(theirs.nnz), places[theirs.indices], theirs.indptr
        overlaps: Array = (csr_array(shared, (len(right), len(points))) @ points).T
        return overlaps

    def _extended_glosses(self, synsets: Array) -> csr_array:
        count = len(synsets)
        shape = count, self._relatives.shape[1]
        selves = csr_array((np.ones(count, np.float32), synsets, np.arange(count + 1)), shape)
        return (self._relatives[synsets] + selves) @ self._phrases
