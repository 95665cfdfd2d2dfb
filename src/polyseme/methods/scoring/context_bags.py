"""Naive Bayes over the bags of features around a trained word's examples."""

import functools
from collections.abc import Iterator
from itertools import compress

import numpy as np

from polyseme.algebra import Array, softmax
from polyseme.inventory.overlay import are_own
from polyseme.inventory.sense import Sense
from polyseme.methods.base import Scores, Term
from polyseme.methods.scoring.features import BagSettings, FeatureExtractor
from polyseme.methods.scoring.naive_bayes import NaiveBayes
from polyseme.parts.contents import Contents
from polyseme.targets.target import Target


class ContextBags:
    def __init__(self, contents: Contents, settings: BagSettings) -> None:
        tables = contents.clusters if settings.features == "clusters" else []
        self._examples = contents.examples
        self._settings = settings
        self._context = FeatureExtractor(contents.inventory, tables, settings)
        self._classifier = functools.cache(self._fit)

    def likelihoods(self, text: str, target: Target) -> Array:
        """Return the log likelihood of a trained word's context under each sense, centred on 0."""
        classifier, _ = self._classifier(target.senses)
        _, logs = classifier.evidence(self._context(text, target.start, target.end).weights)
        total: Array = logs.sum(axis=0)
        return total

    def score(self, text: str, target: Target) -> Scores | None:
        # An encoder's target has the senses of all its readings, of which one has won.
        is_read = [
            not target.odds or (s.lemma, s.pos) == (target.lemma, target.pos) for s in target.senses
        ]
        if target.reason or not any(map(self._examples.of, compress(target.senses, is_read))):
            return None
        classifier, prior = self._classifier(target.senses)
        context = self._context(text, target.start, target.end)
        features, logs = classifier.evidence(context.weights)

        def terms() -> Iterator[Term]:
            yield Term("prior", "share of the examples", prior)
            for feature, weights in zip(features, logs, strict=True):
                source = "" if feature.kind == "word" else f", for {context.sources[feature]}"
                yield Term(feature.kind, feature.name + source, weights)

        return Scores(softmax(np.where(is_read, prior + logs.sum(axis=0), -np.inf)), terms)

    def _fit(self, senses: tuple[Sense, ...]) -> tuple[NaiveBayes, Array]:
        examples = [self._examples.of(sense) for sense in senses]
        contexts = [
            [self._context(e.text, e.start, e.end).weights for e in group] for group in examples
        ]
        counts = np.array([len(group) for group in examples], float)
        if not are_own(senses):
            # WordNet's glosses and order stand in for examples, to keep every sense reachable.
            counts += 1 / np.arange(1, len(senses) + 1)
            for group, sense in zip(contexts, senses, strict=True):
                glosses = [sense.definition or "", ", ".join(sense.synonyms), *sense.examples]
                group += [self._context(gloss, 0, 0).weights for gloss in glosses]
        classifier = NaiveBayes(contexts, self._settings.smoothing, self._settings.contrast)
        return classifier, np.log(counts / counts.sum())
