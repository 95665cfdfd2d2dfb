"""Score the inventory's senses: how well each fits the context, and how common it is."""

import functools

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.sense import Sense
from polyseme.methods.base import Term
from polyseme.parts.contents import Contents
from polyseme.targets.target import Odds


class SenseFit:
    def __init__(self, contents: Contents, *, with_domain: bool) -> None:
        self._contents = contents
        self._with_domain = with_domain
        self._word = functools.lru_cache(maxsize=8000)(self._constants)
        self.domain_factors = functools.lru_cache(maxsize=30_000)(self._factors)

    def terms(self, senses: tuple[Sense, ...], vector: Array) -> list[Term]:
        scale = self._contents.shelf["encoder"].facts["scale"]
        return self._with_context(
            senses, scale * (self._contents.sense_vectors.of(senses) @ vector)
        )

    def terms_of(self, senses: tuple[Sense, ...], odds: Odds) -> list[Term]:
        """Return the terms behind the odds that the encoder gave when it found the word."""
        prior, *_ = self._word(senses)
        return self._with_context(senses, np.log(np.maximum(odds.shares, 1e-300)) - prior.weights)

    def _factors(self, senses: tuple[Sense, ...]) -> Array:
        _, *shifts = self._word(senses)
        factors: Array = np.exp(sum(term.weights for term in shifts))
        return factors

    def _with_context(self, senses: tuple[Sense, ...], context: Array) -> list[Term]:
        return [
            Term("context", "fit of the context", context - context.mean()),
            *self._word(senses),
        ]

    def _constants(self, senses: tuple[Sense, ...]) -> list[Term]:
        """Return the terms of a word's score that no context changes."""
        prior = self._contents.prior
        terms = [Term("prior", "frequency in general text", prior.weight * prior.logs(senses))]
        if self._with_domain and (domain := self._contents.domain):
            terms.append(Term("domain", "frequency in the domain", domain.shifts(senses)))
        return terms
