"""Context and senses in one vector space: one encoder pass scores all of a window's targets."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.inventory.overlay import are_own
from polyseme.methods.base import Method, Scores
from polyseme.methods.scoring.likeness import Likeness
from polyseme.methods.scoring.own_senses import OwnSenses
from polyseme.methods.scoring.sense_fit import SenseFit
from polyseme.parts.contents import Contents
from polyseme.storage.arrays import softmax
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target

_CERTAIN = Scores(np.ones(1))


@dataclass(frozen=True)
class NeuralSettings:
    domain: bool = True  # Whether a built model's own sense distributions count.


class Neural(Method[NeuralSettings]):
    name = "neural"
    learns = uses_encoder = True
    presets = {"default": NeuralSettings()}

    def __init__(self, contents: Contents, options: str = "") -> None:
        super().__init__(contents, options)
        self._fit = SenseFit(contents, with_domain=self.settings.domain)
        self._likeness = Likeness(contents)
        self._own = OwnSenses(contents, self._likeness)

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        results: list[Scores | None] = [_CERTAIN] * len(targets)
        ambiguous = [n for n, target in enumerate(targets) if len(target.senses) > 1]
        if not ambiguous:
            return results
        encoded = block.encoded([(targets[n].start, targets[n].end) for n in ambiguous])
        vectors = self.contents.sense_vectors.project(encoded.words)
        is_trained = bool(self.contents.examples)
        features = self._likeness.features(encoded) if is_trained else vectors
        for n, vector, its_features in zip(ambiguous, vectors, features, strict=True):
            senses = targets[n].senses
            if is_trained and are_own(senses):
                terms = self._own.terms(block.document.text, targets[n], its_features)
            else:
                terms = self._fit.terms(senses, vector)
                terms += self._likeness.terms(senses, its_features) if is_trained else []
            total = functools.reduce(np.add, (term.weights for term in terms))
            results[n] = Scores(softmax(total), terms.copy)
        return results
