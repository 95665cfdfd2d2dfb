"""Ji 2010: Naive Bayes over the clusters of the words around a target, for trained words."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.arrays import Array, softmax
from polyseme.clusters.features import FeatureExtractor, Settings
from polyseme.clusters.naive_bayes import NaiveBayes
from polyseme.contents import Contents
from polyseme.errors import ModelError
from polyseme.methods.base import Method, Scores, Term
from polyseme.text.blocks import Block
from polyseme.text.targets import Target
from polyseme.wordnet.inventory import Sense

_PAPER = Settings(
    window=3, content_only=False, decay=0.0, k=300, lexical=0.0, contrast=0.0, smoothing=1.0
)


class Clusters(Method[Settings]):
    name = "clusters"
    learns = True
    presets = {
        "default": Settings(),
        "paper": _PAPER,
        "wordnet": dataclasses.replace(_PAPER, features="wordnet"),
        "words": dataclasses.replace(_PAPER, features="words"),
        "majority": dataclasses.replace(_PAPER, features="words", window=0),
    }

    def __init__(self, contents: Contents, options: str = "") -> None:
        super().__init__(contents, options)
        tables = contents.clusters if self.settings.features == "clusters" else []
        self._context = FeatureExtractor(tables, self.settings)
        self._classifier = functools.cache(self._fit)

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        if not self.contents.examples:
            raise ModelError(
                "The method clusters needs labelled examples. Make a model with `polyseme train "
                "--method clusters`, and name it with --model."
            )
        return [self._score(block.document.text, target) for target in targets]

    def likelihoods(self, text: str, target: Target) -> Array:
        """Return the log likelihood of a trained word's context under each sense, centred on 0."""
        classifier, _ = self._classifier(target.senses, target.own)
        _, logs = classifier.evidence(self._context(text, target.start, target.end).weights)
        total: Array = logs.sum(axis=0)
        return total

    def _score(self, text: str, target: Target) -> Scores | None:
        if not any(map(self.contents.examples.of, target.senses)):
            return None
        classifier, prior = self._classifier(target.senses, target.own)
        context = self._context(text, target.start, target.end)
        features, logs = classifier.evidence(context.weights)

        def terms() -> Iterator[Term]:
            yield Term("prior", "share of the examples", prior)
            for feature, weights in zip(features, logs, strict=True):
                source = "" if feature.kind == "word" else f", for {context.sources[feature]}"
                yield Term(feature.kind, feature.name + source, weights)

        return Scores(softmax(prior + logs.sum(axis=0)), terms)

    def _fit(self, senses: tuple[Sense, ...], own: bool) -> tuple[NaiveBayes, Array]:
        examples = [self.contents.examples.of(sense) for sense in senses]
        contexts = [
            [self._context(e.text, e.start, e.end).weights for e in group] for group in examples
        ]
        counts = np.array([len(group) for group in examples], float)
        if not own:
            # WordNet's glosses and order stand in for examples, to keep every sense reachable.
            counts += 1 / np.arange(1, len(senses) + 1)
            for group, sense in zip(contexts, senses, strict=True):
                glosses = [sense.definition or "", ", ".join(sense.synonyms), *sense.examples]
                group += [self._context(gloss, 0, 0).weights for gloss in glosses]
        classifier = NaiveBayes(contexts, self.settings.smoothing, self.settings.contrast)
        return classifier, np.log(counts / counts.sum())
