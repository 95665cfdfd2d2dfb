"""Make a sense's vector from its definition, so that it can compete with the trained ones."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from polyseme.algebra import Array, unit
from polyseme.inventory.base import Inventory
from polyseme.parts.encoder import Encoder
from polyseme.storage import arrays
from polyseme.storage.cache import cached
from polyseme.storage.part import Part, short_hash

FILE = "definer.npz"
LONGEST = 220  # Characters of a definition that are read.
TEXTS_A_RUN = 500


def as_use(word: str, definition: str, examples: Sequence[str] = ()) -> tuple[str, int]:
    """Return "word: definition", which the encoder reads as a use of it, and the word's length."""
    text = "; ".join([definition, *examples[:1]])[:LONGEST]
    return f"{word.replace('_', ' ')}: {text}", len(word)


def of_synset(inventory: Inventory, row: int) -> tuple[str, int]:
    return as_use(inventory.members(row)[0], inventory.definition(row), inventory.examples(row))


def features(encoder: Encoder, uses: Sequence[tuple[str, int]]) -> tuple[Array, Array]:
    """Return for each use its word's state beside its definition's, and its definition's topic."""
    states, topics = [], []
    for start in range(0, len(uses), TEXTS_A_RUN):
        some = uses[start : start + TEXTS_A_RUN]
        read = encoder.read_many([(text, [(0, len(text))]) for text, _ in some])
        for its, (_, length) in zip(read, some, strict=True):
            size = max(int(its.offsets[:, 0].searchsorted(length)), 1)
            states.append(np.hstack([its.pieces[:size].mean(0), its.pieces[size:].mean(0)]))
            topics.append(its.topics[size:].sum(0, dtype=np.float32))
    return np.array(states), unit(np.array(topics))


class Definer:
    """A small network over the encoder's reading of a definition."""

    def __init__(self, part: Part, encoder: Encoder) -> None:
        self._weights = {k: v.astype(np.float32) for k, v in arrays.load(part.open(FILE)).items()}
        self._encoder = encoder

    def __call__(self, uses: Sequence[tuple[str, int]]) -> tuple[Array, Array]:
        """Return the unit vectors of the senses, and of their topics."""
        (states, topics), weights = features(self._encoder, uses), self._weights
        hidden = np.maximum(states @ weights["hidden"] + weights["hidden_bias"], 0)
        return unit(np.hstack([states, hidden]) @ weights["out"] + weights["out_bias"]), topics


def of_synsets(
    definer: Callable[[], Definer], fingerprint: str, inventory: Inventory, rows: Array
) -> Array:
    """Return synsets' vectors as they are stored. They are made once, and kept in the cache."""
    uses = [of_synset(inventory, row) for row in rows.tolist()]

    def make(folder: Path) -> None:
        vectors = np.rint(np.hstack(definer()(uses)) * 127).astype(np.int8)
        arrays.save(folder / "vectors.npz", {"vectors": vectors})

    def is_whole(folder: Path) -> bool:
        return arrays.is_whole(folder / "vectors.npz")

    name = f"vectors-{short_hash([fingerprint, uses])}"
    folder = cached(name, f"The vectors of {inventory.name}", make, is_whole)
    return arrays.load(folder / "vectors.npz")["vectors"]
