"""The words whose senses differ most between two models."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme import lookup
from polyseme.algebra import Array
from polyseme.errors import ModelError
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.model import Model
from polyseme.parts.domain import PRIOR_COUNT, Domain
from polyseme.storage import arrays

MIN_USES = 10  # In each corpus. With fewer, a word differs only by being absent from one.


@dataclass(frozen=True, slots=True)
class Usage:
    """The sense that most sets one model apart: its share there, and its share in the other.

    `uses` counts the word in the model's tagged sample, and is None for a model without one.
    """

    sense: Sense
    share: float
    other_share: float
    example: str | None
    uses: int | None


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
    inventory = first.contents.inventory
    words = [words] if isinstance(words, str) else list(words)
    if words:
        entries = {entry for word in words for entry in lookup.entries(first.contents, word, None)}
    else:
        uses = [_uses(domain, inventory) for domain in domains]
        entries = {
            entry
            for entry in uses[0]
            for counts in [[each[entry] for each in uses]]
            if sum(counts) >= PRIOR_COUNT and min(counts) >= MIN_USES
        }

    examples = _examples(first), _examples(second)
    differences = []
    for lemma, pos in sorted(entries):
        if len(senses := inventory.senses(lemma, pos)) < (1 if words else 2):
            continue
        p, q = (lookup.distribution(model.contents, senses) for model in (first, second))
        divergence = (p @ np.log2(2 * p / (p + q)) + q @ np.log2(2 * q / (p + q))) / 2
        usages = _usage(first, senses, p, q, examples[0]), _usage(second, senses, q, p, examples[1])
        differences.append(Difference(lemma, pos, float(divergence), *usages))
    return sorted(differences, key=lambda difference: -difference.divergence)[:limit]


def _uses(domain: Domain, inventory: Inventory) -> Counter[tuple[str, str]]:
    uses: Counter[tuple[str, str]] = Counter()
    for key, count in domain.counts.items():
        if (sense := inventory.sense(key)) and sense.pos:
            uses[sense.lemma, sense.pos] += round(count)
    return uses


def _usage(
    model: Model, senses: tuple[Sense, ...], own: Array, other: Array, examples: dict[str, str]
) -> Usage:
    uses, seen = None, own
    if domain := model.contents.domain:
        # A rare word's shares are mostly the general ones, so choose by what the corpus showed.
        counts = np.array([domain.counts.get(sense.key, 0.0) for sense in senses])
        uses = round(counts.sum())
        seen = counts / counts.sum() if uses else own
    n = int((seen - other).argmax())
    return Usage(senses[n], float(own[n]), float(other[n]), examples.get(senses[n].key), uses)


def _examples(model: Model) -> dict[str, str]:
    part = model.contents.shelf.own.get("domain")
    if not part or not arrays.is_whole(path := Path(f"{model.path}.work", part.facts["examples"])):
        return {}
    keys, sentences = map(arrays.unpack, arrays.load(path, "keys", "sentences").values())
    return dict(zip(keys, sentences, strict=True))
