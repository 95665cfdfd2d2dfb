"""The space in which a word in its context is compared with senses."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array, steady_product, unit
from polyseme.inventory.base import Inventory
from polyseme.inventory.princeton import entry_of_key, interlingual_numbers
from polyseme.inventory.sense import Sense
from polyseme.parts.decision import LISTED, USUAL_COSINE, Likenesses, Table
from polyseme.storage import arrays

FILE = "senses.npz"
OUTCOMES_A_STEP = 400  # Their vectors stay in the processor's cache.
ROWS_A_STEP = 2000
SAME_MEANING = 0.5  # The cosine above which a defined sense is taken for one of the supplement's.


class Rival(NamedTuple):
    """A sense of the supplement that the inventory lacks. Where it wins, no sense fits."""

    key: str
    row: int  # After the inventory's own.


class SenseVectors:
    """WordNet's vectors are stored by interlingual id, so they serve any inventory that has those.

    The supplement's follow them, by key. A vector's last columns are those of its topic.
    """

    def __init__(
        self,
        stored: Mapping[str, Array],
        inventory: Inventory,
        define: Callable[[Array], Array] | None = None,
    ) -> None:
        """`define` makes the vectors of the inventory's other synsets, given their rows."""
        self._projection, self._bias = stored["projection"], stored["bias"]
        self._vectors = stored["vectors"]  # Row 0 is zero, for synsets that have none.
        self._width = len(self._bias)
        # Format 1 marked those of WordNet 3.0's rows that have a vector.
        ilis = stored["ilis"] if "ilis" in stored else interlingual_numbers()[stored["has_vector"]]
        places = np.zeros(max(ilis.max(), inventory.ilis.max()) + 1, np.int32)
        places[ilis] = np.arange(1, len(ilis) + 1)
        self._places = places[inventory.ilis]
        self._size = len(self._places)
        self._supplement = range(len(ilis) + 1, len(self._vectors))
        keys = arrays.unpack(stored["supplement"]) if "supplement" in stored else []
        spare = dict(zip(keys, self._supplement, strict=True))
        if not self._places.all():
            self._place_others(inventory, spare, define)
        self.rivals: dict[str, list[Rival]] = defaultdict(list)  # By entry.
        for row, key in enumerate(spare, self._size):
            self.rivals[entry_of_key(key)].append(Rival(key, row))
        self._places = np.append(self._places, np.array(list(spare.values()), np.int32))

    def project(self, states: Array) -> Array:
        """Carry words' states into the space of the senses."""
        return unit(steady_product(states, self._projection) + self._bias)

    def of(self, senses: Sequence[Sense]) -> Array:
        """Return the unit vectors of the inventory's senses."""
        return self.of_rows(np.array([sense.row for sense in senses]))

    def of_rows(self, rows: Array) -> Array:
        return unit(self._vectors[self._places[rows], : self._width].astype(np.float32))

    def every_vector(self) -> Array:
        """Return the unit vectors of the inventory's synsets, and then of their rivals."""
        return self.of_rows(np.arange(len(self._places)))

    def nearest(self, vectors: Array, count: int, but: Sequence[int] = ()) -> tuple[Array, Array]:
        """Return each unit vector's `count` nearest rows, `but` some, and their cosines."""
        steps = np.split(np.arange(self._size), range(ROWS_A_STEP, self._size, ROWS_A_STEP))
        cosines = np.hstack([vectors @ self.of_rows(rows).T for rows in steps])
        cosines[:, list(but)] = -1
        count = min(count, self._size)
        rows = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        rows = np.take_along_axis(rows, np.argsort(-np.take_along_axis(cosines, rows, 1), 1), 1)
        return rows, np.take_along_axis(cosines, rows, 1)

    def likenesses(self, table: Table, words: Array, topics: Array) -> Likenesses:
        """Compare each listed outcome's sense with its span, given the spans' two vectors."""
        places = np.where(table.kind == LISTED, self._places[table.synset], 0)
        known = np.flatnonzero(places)
        cosine = np.full(len(places), USUAL_COSINE, np.float32)
        topic, width = np.zeros_like(cosine), self._width
        for start in range(0, len(known), OUTCOMES_A_STEP):
            some = known[start : start + OUTCOMES_A_STEP]
            vectors, spans = self._vectors[places[some]].astype(np.float32), table.span[some]
            cosine[some] = _cosines(vectors[:, :width], words[spans])
            topic[some] = _cosines(vectors[:, width:], topics[spans])
        is_defined = places >= self._supplement.stop
        is_supplement = (places >= self._supplement.start) & ~is_defined
        return Likenesses(cosine, topic, is_supplement, is_defined)

    def _place_others(
        self, inventory: Inventory, spare: dict[str, int], define: Callable[[Array], Array] | None
    ) -> None:
        """Find vectors for the synsets that WordNet 3.0 lacks. Those used leave `spare`."""
        for key in list(spare):
            if sense := inventory.sense(key):
                self._places[sense.row] = spare.pop(key)
        rows = np.flatnonzero(self._places == 0)
        if not (define and len(rows)):
            return
        self._places[rows] = len(self._vectors) + np.arange(len(rows))
        self._vectors = np.vstack([self._vectors, define(rows)])
        for key, place in list(spare.items()):
            its = inventory.synsets(entry_of_key(key))
            if len(its := its[self._places[its] >= self._supplement.stop]):
                cosines = self.of_rows(its) @ unit(self._vectors[place, : self._width] * 1.0)
                if cosines.max() > SAME_MEANING:  # The trained vector is the better one.
                    self._places[its[cosines.argmax()]] = spare.pop(key)


def _cosines(vectors: Array, units: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    cosines: Array = np.einsum("ij,ij->i", vectors, units) / np.maximum(lengths, 1e-9)
    return cosines
