"""Context and senses in one vector space: one encoder pass scores all of a window's targets."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array, softmax
from polyseme.inventory.overlay import are_own
from polyseme.inventory.sense import Sense
from polyseme.methods.base import Method, Scores, Term
from polyseme.methods.scoring.likeness import Likeness
from polyseme.methods.scoring.own_senses import OwnSenses
from polyseme.methods.scoring.sense_fit import SenseFit
from polyseme.parts.contents import Contents
from polyseme.targets.blocks import Block
from polyseme.targets.target import Odds, Target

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
        self._has_domain = self.settings.domain and contents.domain is not None
        self._likeness = Likeness(contents)
        self._own = OwnSenses(contents, self._likeness)

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        examples = self.contents.examples or None
        # The words that need their vectors: a user's, and those that come without odds.
        needy = [
            n
            for n, target in enumerate(targets)
            if (len(target.senses) > 1 and not target.odds)
            or (examples and target.odds and any(map(examples.of, target.senses)))
        ]
        views: dict[int, tuple[Array, Array]] = {}
        if needy:
            encoded = block.states().of([(targets[n].start, targets[n].end) for n in needy])
            vectors = self.contents.sense_vectors.project(encoded.words)
            features = self._likeness.features(encoded) if examples else vectors
            views = dict(zip(needy, zip(vectors, features, strict=True), strict=True))
        return [self._score(block, target, views.get(n)) for n, target in enumerate(targets)]

    def _score(
        self, block: Block, target: Target, view: tuple[Array, Array] | None
    ) -> Scores | None:
        senses = target.senses
        liked = self._likeness.terms(senses, view[1]) if view and not are_own(senses) else []
        if target.odds:
            return self._within_odds(senses, target.odds, liked)
        if view is None:
            return _CERTAIN
        if are_own(senses):
            terms = self._own.terms(block.document.text, target, view[1])
        else:
            terms = self._fit.terms(senses, view[0]) + liked
        return Scores(softmax(_total(terms)), terms.copy)

    def _within_odds(
        self, senses: tuple[Sense, ...], odds: Odds, liked: list[Term]
    ) -> Scores | None:
        """A domain moves probability among the senses. Examples also win it from "no sense"."""

        def terms() -> list[Term]:
            return self._fit.terms_of(senses, odds)

        shares = odds.shares
        if self._has_domain and len(senses) > 1:
            shares = shares * self._fit.domain_factors(senses)
            shares *= odds.shares.sum() / max(shares.sum(), 1e-300)
        if not liked:
            return Scores(shares, terms)
        mass = shares.sum()
        shares = shares * np.exp(_total(liked))
        if shares.max() < odds.no_sense:
            return None
        return Scores(shares / (shares.sum() + max(1 - mass, 0)), lambda: terms() + liked)


def _total(terms: Sequence[Term]) -> Array:
    total: Array = functools.reduce(np.add, (term.weights for term in terms))
    return total
