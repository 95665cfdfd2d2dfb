"""Score senses by how like a user's labelled examples the context is."""

import functools

import numpy as np

from polyseme.algebra import Array, unit
from polyseme.inventory.sense import Sense
from polyseme.methods.base import Term
from polyseme.parts.contents import Contents
from polyseme.parts.states import Encoded


class Likeness:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.examples = functools.lru_cache(maxsize=2000)(self._encode_examples)

    def features(self, encoded: Encoded) -> Array:
        """Return the unit vectors by which uses are compared: of sense, of form and of topic."""
        projected = self._contents.sense_vectors.project(encoded.words)
        return unit(np.hstack([projected, unit(encoded.words), unit(encoded.around)]))

    def terms(self, senses: tuple[Sense, ...], features: Array) -> list[Term]:
        """Favour an inventory's sense where the context is close to one of its examples."""
        if not any(map(self._contents.examples.of, senses)):
            return []
        tuning = self._contents.encoder.tuning
        nearest = np.array([(group @ features).max(initial=0) for group in self.examples(senses)])
        closeness = np.maximum(nearest - tuning.example_cosine, 0) / (1 - tuning.example_cosine)
        return [Term("examples", "likeness to your examples", tuning.example_weight * closeness**2)]

    def _encode_examples(self, senses: tuple[Sense, ...]) -> list[Array]:
        """Return the features of each sense's examples."""
        groups = [self._contents.examples.of(sense) for sense in senses]
        encoded = self._contents.example_vectors([e for group in groups for e in group])
        return np.split(self.features(encoded), np.cumsum(list(map(len, groups)))[:-1])
