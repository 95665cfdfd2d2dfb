"""How common each sense of a word is before its context is seen."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.storage import arrays
from polyseme.storage.part import Part

FILE = "prior.npz"


class Prior:
    def __init__(self, part: Part, inventory: Inventory) -> None:
        self.weight: float = part.facts["prior_weight"]
        counts = arrays.load_table(part.open(FILE), "keys", "counts")
        self.counts: Mapping[str, float] = inventory.rekeyed(counts)
        self._inventory = inventory

    def logs(self, senses: Sequence[Sense]) -> Array:
        """Return the logs of the smoothed counts of one or more lemmas' senses, centred on 0."""
        weights: dict[Sense, float] = {}
        for lemma, pos in {(sense.lemma, sense.pos or "") for sense in senses}:
            word = self._inventory.senses(lemma, pos)
            weights |= dict(zip(word, sense_weights(map(str, word), self.counts), strict=True))
        logs: Array = np.log([weights[sense] for sense in senses])
        return logs - float(logs.mean())


def sense_weights(keys: Iterable[str], counts: Mapping[str, float]) -> list[float]:
    """Smooth the labelled counts of one lemma's senses, which come in their inventory's order."""
    return [counts.get(key, 0) + 0.5 + 0.5 / rank for rank, key in enumerate(keys, 1)]


def stored_counts(counts: Mapping[str, float]) -> bytes:
    keys = sorted(counts)
    columns = {"keys": arrays.pack(keys), "counts": np.array([counts[k] for k in keys], np.float32)}
    return arrays.to_bytes(columns, zipfile.ZIP_DEFLATED)
