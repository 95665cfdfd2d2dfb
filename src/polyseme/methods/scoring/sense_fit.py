"""Score the inventory's senses: how well each fits the context, and how common it is."""

import functools

from polyseme.inventory.sense import Sense
from polyseme.methods.base import Term
from polyseme.parts.contents import Contents
from polyseme.storage.arrays import Array


class SenseFit:
    def __init__(self, contents: Contents, *, with_domain: bool) -> None:
        self._contents = contents
        self._with_domain = with_domain
        self._word = functools.lru_cache(maxsize=8000)(self._constants)

    def terms(self, senses: tuple[Sense, ...], vector: Array) -> list[Term]:
        vectors, constant = self._word(senses)
        context = self._contents.sense_vectors.scale * (vectors @ vector)
        return [Term("context", "fit of the context", context - context.mean()), *constant]

    def _constants(self, senses: tuple[Sense, ...]) -> tuple[Array, list[Term]]:
        """Return a word's sense vectors, and the terms of its score that no context changes."""
        prior = self._contents.prior
        logs = prior.logs(senses)
        terms = [Term("prior", "frequency in general text", prior.weight * logs)]
        if self._with_domain and (domain := self._contents.domain):
            counts, thesaurus = domain.shifts(senses, logs)
            terms.append(Term("domain", "frequency in the domain", counts))
            terms.append(Term("domain", "prevalence in the domain's thesaurus", thesaurus))
        return self._contents.sense_vectors.of(senses), terms
