"""A word's context as a weighted bag of clusters, synsets or words."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.cluster_table import ClusterTable
from polyseme.text.plain_tokens import MAX_PHRASE, is_content, tokenise


@dataclass(frozen=True)
class BagSettings:
    features: Literal["clusters", "wordnet", "words"] = "clusters"
    window: int = 25  # Words on each side.
    content_only: bool = True  # Whether the window passes over function words.
    decay: float = 0.5  # A word at distance d weighs d to the minus this.
    k: int = 0  # Use only the K nearest to this, with hard membership. 0: every K, soft.
    lexical: float = 1.0  # The weight of the words and phrases themselves, beside their clusters.
    contrast: float = 2.0  # How much evidence a feature needs that it tells the senses apart.
    smoothing: float = 0.03


class Feature(NamedTuple):
    kind: str  # "cluster", "synset" or "word".
    name: str


class Context(NamedTuple):
    weights: dict[Feature, float]
    sources: dict[Feature, str]  # The nearest word or phrase that gave each.


class FeatureExtractor:
    def __init__(
        self, inventory: Inventory, tables: Sequence[ClusterTable], settings: BagSettings
    ) -> None:
        self._inventory = inventory
        self._tables = tables[:1] if settings.k else tables
        self._settings = settings
        self._of_phrase = functools.lru_cache(maxsize=100_000)(self._phrase_features)

    def __call__(self, text: str, start: int, end: int) -> Context:
        reach = 40 * self._settings.window
        sides = (
            tokenise(text[max(start - reach, 0) : start])[::-1],
            tokenise(text[end : end + reach]),
        )
        context = Context(defaultdict(float), {})
        for step, tokens in zip((-1, 1), sides, strict=True):
            for phrase, weight in self._nearby(tokens, step):
                for feature, share in self._of_phrase(phrase):
                    context.weights[feature] += weight * share
                    context.sources.setdefault(feature, phrase)
            if self._settings.lexical and tokens:
                beside = f"_ {tokens[0]}" if step > 0 else f"{tokens[0]} _"
                context.weights[Feature("word", beside)] += self._settings.lexical
                context.sources[Feature("word", beside)] = tokens[0]
        return context

    def _nearby(self, tokens: list[str], step: int) -> Iterator[tuple[str, float]]:
        """Yield the words of one side from the target outward, and the phrases that they start."""
        settings, distance = self._settings, 0
        for place, token in enumerate(tokens):
            if not (is_content(token) if settings.content_only else token.isalnum()):
                continue
            if (distance := distance + 1) > settings.window:
                return
            yield token, distance**-settings.decay
            for end in range(place + 2, min(place + MAX_PHRASE, len(tokens)) + 1):
                phrase = " ".join(tokens[place:end][::step])
                if not settings.k and any(table.memberships(phrase) for table in self._tables):
                    yield phrase, distance**-settings.decay

    def _phrase_features(self, phrase: str) -> list[tuple[Feature, float]]:
        found = []
        if self._settings.features == "wordnet":
            lemmas = self._inventory.morphology.lemmas
            entries = (
                f"{lemma} {p}" for p in PARTS_OF_SPEECH for lemma in lemmas(phrase, p, False)
            )
            rows = [self._inventory.synsets(entry)[0] for entry in entries]
            found = [(Feature("synset", self._inventory.ids[row]), 1.0) for row in rows[:1]]
        for number, table in enumerate(self._tables):
            memberships = table.memberships(phrase)
            if wanted := self._settings.k:
                size = min(table.sizes, key=lambda k: abs(k - wanted))
                memberships = [(k, cluster, 1.0) for k, cluster, _ in memberships if k == size][:1]
            origin = " (general)" if number else ""
            found += [
                (Feature("cluster", f"{c} of {k}{origin}"), share) for k, c, share in memberships
            ]
        # As in the paper, a word that is in no cluster is a cluster of its own.
        if weight := (self._settings.lexical if found else 1.0):
            found.append((Feature("word", phrase), weight))
        return found
