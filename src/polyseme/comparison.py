"""The words whose senses differ most between two models."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme import arrays, lookup
from polyseme.arrays import Array
from polyseme.errors import ModelError
from polyseme.model import Model
from polyseme.neural.domain import PRIOR_COUNT, general_shares
from polyseme.wordnet.compiler import POS_OF_KEY
from polyseme.wordnet.inventory import Sense, wordnet


@dataclass(frozen=True, slots=True)
class Usage:
    """The sense that most sets one model apart: its share there, and its share in the other."""

    sense: Sense
    share: float
    other_share: float
    example: str | None


@dataclass(frozen=True, slots=True)
class Difference:
    lemma: str
    pos: str
    divergence: float  # Jensen-Shannon, in bits.
    first: Usage
    second: Usage


def compare(
    first: Model, second: Model, limit: int = 30, words: Iterable[str] = ()
) -> list[Difference]:
    """List the words whose sense distributions differ most, or just the given words.

    A model has examples if its build's work folder still lies beside it.
    """
    domains = [domain for model in (first, second) if (domain := model.contents.domain)]
    if not domains:
        raise ModelError("Neither model has learned a domain. Make one with `polyseme build`.")
    if words:
        entries = {entry for word in words for entry in lookup.entries(first.contents, word, None)}
    else:
        uses: Counter[tuple[str, str]] = Counter()
        for domain in domains:
            for key, count in domain.counts.items():
                lemma, _, lexical = key.partition("%")
                uses[lemma, POS_OF_KEY[lexical[0]]] += round(count)
        entries = {entry for entry, count in uses.items() if count >= PRIOR_COUNT}

    examples = _examples(first), _examples(second)
    differences = []
    for lemma, pos in sorted(entries):
        if len(senses := wordnet().senses(lemma, pos)) < 2:
            continue
        p, q = distribution(first, senses), distribution(second, senses)
        divergence = (p @ np.log2(2 * p / (p + q)) + q @ np.log2(2 * q / (p + q))) / 2
        usages = (
            Usage(senses[n], float(own[n]), float(other[n]), found.get(senses[n].key))
            for own, other, found in ((p, q, examples[0]), (q, p, examples[1]))
            for n in [int((own - other).argmax())]
        )
        differences.append(Difference(lemma, pos, float(divergence), *usages))
    return sorted(differences, key=lambda difference: -difference.divergence)[:limit]


def distribution(model: Model, senses: tuple[Sense, ...]) -> Array:
    """Return how often the model expects each sense of a word, before it sees any context."""
    _, prior = model.contents.encoder.candidates(senses)
    general, domain = general_shares(prior), model.contents.domain
    return domain.shares(senses, general) if domain else general


def _examples(model: Model) -> dict[str, str]:
    part = model.contents.own.get("domain")
    if not part or not (path := Path(f"{model.path}.work", part.facts["examples"])).is_file():
        return {}
    keys, sentences = map(arrays.unpack, arrays.load(path, "keys", "sentences").values())
    return dict(zip(keys, sentences, strict=True))
