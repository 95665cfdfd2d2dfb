"""The space in which a word in its context is compared with senses."""

from collections.abc import Sequence

import numpy as np

from polyseme.inventory.base import Inventory
from polyseme.inventory.princeton import interlingual_numbers
from polyseme.inventory.sense import Sense
from polyseme.parts.decision import LISTED, USUAL_COSINE, Table
from polyseme.storage import arrays
from polyseme.storage.arrays import Array, unit
from polyseme.storage.part import Part


class SenseVectors:
    """The vectors are stored by interlingual id, so they serve any inventory that has those."""

    def __init__(self, part: Part, inventory: Inventory) -> None:
        stored = arrays.load(part.open("senses.npz"))
        self.scale: float = part.facts["scale"]  # A score is this times a cosine.
        self._projection, self._bias = stored["projection"], stored["bias"]
        self._vectors = stored["vectors"]  # Row 0 is zero, for synsets that have none.
        # Format 1 marked those of WordNet 3.0's rows that have a vector.
        ilis = stored["ilis"] if "ilis" in stored else interlingual_numbers()[stored["has_vector"]]
        places = np.zeros(max(ilis.max(), inventory.ilis.max()) + 1, np.int32)
        places[ilis] = np.arange(1, len(ilis) + 1)
        self._places = places[inventory.ilis]

    def project(self, states: Array) -> Array:
        """Carry words' states into the space of the senses."""
        # Not a BLAS product, whose rounding would depend on how many rows it is given.
        return unit(np.einsum("ij,jk->ik", states, self._projection) + self._bias)

    def of(self, senses: Sequence[Sense]) -> Array:
        """Return the unit vectors of the inventory's senses."""
        return self.of_rows(np.array([sense.row for sense in senses]))

    def of_rows(self, rows: Array) -> Array:
        return unit(self._vectors[self._places[rows]].astype(np.float32))

    def cosines(self, table: Table, states: Array) -> Array:
        """Compare each listed outcome's sense with its span, given the spans' mean states."""
        vectors = unit(states @ self._projection + self._bias)
        places = np.where(table.kind == LISTED, self._places[table.synset], 0)
        distinct, senses = np.unique(places[places > 0], return_inverse=True)
        ours = unit(self._vectors[distinct].astype(np.float32))[senses]
        cosines = np.full(places.shape, USUAL_COSINE, np.float32)
        cosines[places > 0] = np.einsum("ij,ij->i", ours, vectors[table.span[places > 0]])
        return cosines
