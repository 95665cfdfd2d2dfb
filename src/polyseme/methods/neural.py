"""Context and senses in one vector space: one encoder pass scores all of a window's targets."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from polyseme.arrays import Array, softmax, unit
from polyseme.contents import Contents
from polyseme.methods.base import Method, Scores, Term
from polyseme.methods.clusters import Clusters
from polyseme.neural.own_senses import OwnSenses
from polyseme.text.blocks import Block
from polyseme.text.targets import Target
from polyseme.wordnet.inventory import Sense

if TYPE_CHECKING:
    from polyseme.neural.states import Encoded

# A labelled WordNet sense gains this much in an identical context, and nothing below the cosine.
EXAMPLE_WEIGHT, EXAMPLE_COSINE = 12.0, 0.7
CLUSTERS_WEIGHT = 0.1  # For a user's own senses. Chosen on CoarseWSD's training data.
_CERTAIN = Scores(np.ones(1))


@dataclass(frozen=True)
class Settings:
    domain: bool = True  # Whether a built model's own sense distributions count.


class Neural(Method[Settings]):
    name = "neural"
    learns = True
    presets = {"default": Settings()}

    def __init__(self, contents: Contents, options: str = "") -> None:
        super().__init__(contents, options)
        self._classifier = functools.cache(self._fit)
        self._word = functools.lru_cache(maxsize=8000)(self._word_terms)
        self._examples = functools.lru_cache(maxsize=2000)(self._encode_examples)

    def roles(self, block: Block) -> Array | None:
        tokens, _ = block.analyse()
        if not len(tokens.starts) or not (encoder := self.contents.encoder).knows_roles:
            return None
        states = encoder.read(block.document.text, [(block.start, block.end)])
        block.notes[self.name] = states
        return encoder.roles(states.of_first_pieces(np.stack([tokens.starts, tokens.ends], 1)))

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        states = block.notes.pop(self.name, None)
        results: list[Scores | None] = [_CERTAIN] * len(targets)
        ambiguous = [n for n, target in enumerate(targets) if len(target.senses) > 1]
        if not ambiguous:
            return results
        encoder = self.contents.encoder
        spans = [(targets[n].start, targets[n].end) for n in ambiguous]
        encoded = states.of(spans) if states else encoder.encode(block.document.text, spans)
        vectors = encoder.project(encoded.words)
        features = self._features(encoded) if self.contents.examples else vectors
        for n, vector, own in zip(ambiguous, vectors, features, strict=True):
            senses = targets[n].senses
            if targets[n].own:
                terms = self._own_terms(block.document.text, targets[n], own)
            else:
                sense_vectors, fixed = self._word(senses)
                context = encoder.scale * (sense_vectors @ vector)
                terms = [Term("context", "fit of the context", context - context.mean()), *fixed]
                terms += self._example_terms(senses, own)
            results[n] = Scores(
                softmax(functools.reduce(np.add, (term.weights for term in terms))), terms.copy
            )
        return results

    def _own_terms(self, text: str, target: Target, features: Array) -> list[Term]:
        likeness = self._classifier(target.senses).scores(features)
        nearby = CLUSTERS_WEIGHT * self._clusters.likelihoods(text, target)
        return [
            Term("context", "likeness to your examples", likeness),
            Term("context", "words and clusters shared with your examples", nearby),
        ]

    @functools.cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self.contents)

    def _word_terms(self, senses: tuple[Sense, ...]) -> tuple[Array, list[Term]]:
        """Return a word's sense vectors, and the terms of its score that no context changes."""
        vectors, prior = self.contents.encoder.candidates(senses)
        terms = [
            Term("prior", "frequency in general text", self.contents.encoder.prior_weight * prior)
        ]
        if self.settings.domain and (domain := self.contents.domain):
            counts, thesaurus = domain.shifts(senses, prior)
            terms.append(Term("domain", "frequency in the domain", counts))
            terms.append(Term("domain", "prevalence in the domain's thesaurus", thesaurus))
        return vectors, terms

    def _example_terms(self, senses: tuple[Sense, ...], features: Array) -> list[Term]:
        if not self.contents.examples or not any(map(self.contents.examples.of, senses)):
            return []
        nearest = np.array([(group @ features).max(initial=0) for group in self._examples(senses)])
        closeness = np.maximum(nearest - EXAMPLE_COSINE, 0) / (1 - EXAMPLE_COSINE)
        return [Term("examples", "likeness to your examples", EXAMPLE_WEIGHT * closeness**2)]

    def _fit(self, senses: tuple[Sense, ...]) -> OwnSenses:
        return OwnSenses(self._examples(senses))

    def _encode_examples(self, senses: tuple[Sense, ...]) -> list[Array]:
        groups = [self.contents.examples.of(sense) for sense in senses]
        encoded = self.contents.example_vectors([example for group in groups for example in group])
        return np.split(self._features(encoded), np.cumsum(list(map(len, groups)))[:-1])

    def _features(self, encoded: "Encoded") -> Array:
        projected = self.contents.encoder.project(encoded.words)
        return unit(np.hstack([projected, unit(encoded.words), unit(encoded.topics)]))
