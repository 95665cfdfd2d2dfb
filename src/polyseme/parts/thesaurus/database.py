"""What `polyseme build` learned from the parses: words, relations and neighbours."""

import functools
import io
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import ModelError
from polyseme.parts.thesaurus.information import Pairs
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.syntax.relations import Slot

SIMILARITY_STEPS = 2000  # Similarities are stored as whole multiples of one over this.


@dataclass(frozen=True, slots=True)
class Neighbour:
    lemma: str
    pos: str
    similarity: float


@dataclass(frozen=True, slots=True)
class Collocate:
    """A word that stands in a relation to another. `relation` reads like "object of X"."""

    relation: str
    lemma: str
    pos: str
    count: int
    pmi: float


class Database:
    """Words are entries such as `bank NOUN`, numbered from the most frequent down."""

    def __init__(self, part: Part) -> None:
        self._part = part
        vocabulary = arrays.load(part.open("vocabulary.npz"))
        self.entries = arrays.unpack(vocabulary["entries"])
        self.frequencies = arrays.expand(vocabulary["frequencies"])
        self.numbers = {entry: number for number, entry in enumerate(self.entries)}
        self.relations: list[str] = part.facts["relations"]
        self.thesauri: list[str] = part.facts["thesauri"]
        self._pairs: dict[str, Pairs] = {}
        self._thesauri: dict[str, tuple[Array, Array, Array]] = {}

    def pairs(self, relation: str) -> Pairs:
        if relation not in self.relations:
            raise ModelError(
                "This model has no proximity counts. Build it with `--thesaurus proximity` too."
            )
        if relation not in self._pairs:
            self._pairs[relation] = Pairs.load(io.BytesIO(self._relations_file), relation)
        return self._pairs[relation]

    def neighbours(self, entry: str, thesaurus: str) -> tuple[Array, Array]:
        """Return the numbers and the similarities of a word's neighbours, the nearest first."""
        words, neighbours, similarities = self._thesaurus(thesaurus)
        number = self.numbers.get(entry, -1)
        row = words.searchsorted(number)
        if row == len(words) or words[row] != number:
            return np.zeros(0, np.int64), np.zeros(0)
        size = np.count_nonzero(similarities[row])
        return neighbours[row, :size].astype(np.int64), similarities[row, :size] / SIMILARITY_STEPS

    def similar(self, entry: str, thesaurus: str) -> list[Neighbour]:
        pairs = zip(*(column.tolist() for column in self.neighbours(entry, thesaurus)), strict=True)
        return [Neighbour(*self.word(number), similarity) for number, similarity in pairs]

    def collocates(self, entry: str, slot: Slot, limit: int) -> list[Collocate]:
        """Return a word's strongest partners in a slot, by PMI times the log of the count."""
        pairs = self.pairs(slot.relation)
        sides = pairs.words()
        places = np.flatnonzero(sides[slot.side] == self.numbers.get(entry, -1))
        counts, information = pairs.counts[places].astype(int), pairs.information(places)
        best = np.argsort(-information * np.log(counts + 0.5), kind="stable")[:limit]
        others = sides[1 - slot.side][places]
        return [
            Collocate(str(slot), *self.word(others[n]), int(counts[n]), float(information[n]))
            for n in best
        ]

    def word(self, number: int) -> tuple[str, str]:
        lemma, _, pos = self.entries[number].rpartition(" ")
        return lemma, pos

    @functools.cached_property
    def _relations_file(self) -> bytes:
        return self._part.read("relations.npz")

    def _thesaurus(self, name: str) -> tuple[Array, Array, Array]:
        if name not in self.thesauri:
            raise ModelError(
                f"This model has no thesaurus {name!r}, only {', '.join(self.thesauri)}. "
                f"Build it with `--thesaurus {name}`."
            )
        if name not in self._thesauri:
            stored = arrays.load(self._part.open(f"thesaurus-{name}.npz"))
            words, neighbours, gaps = (
                arrays.expand(stored[column]) for column in ("words", "neighbours", "gaps")
            )
            similarities = np.cumsum(gaps[::-1], axis=0, dtype=np.uint16)[::-1].T
            self._thesauri[name] = words.astype(np.int64), neighbours, similarities
        return self._thesauri[name]


def thesaurus_arrays(words: Array, neighbours: Array, similarities: Array) -> dict[str, Array]:
    """Lay a thesaurus out for storage: each similarity as its gap to the next, rank by rank."""
    order = np.argsort(words)
    steps = np.ceil(similarities[order] * SIMILARITY_STEPS - 1e-6).astype(np.int64)
    columns = {
        "words": words[order],
        "neighbours": neighbours[order],
        "gaps": -np.diff(steps, axis=1, append=0).T,
    }
    return {name: arrays.squeeze(column) for name, column in columns.items()}
