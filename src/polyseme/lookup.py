"""What a model can say about a word out of context."""

import dataclasses
import itertools
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array
from polyseme.document import part_of_speech
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense
from polyseme.methods.predominant import Predominant
from polyseme.parts.contents import Contents
from polyseme.parts.domain import general_shares
from polyseme.parts.thesaurus.database import Collocate, Neighbour
from polyseme.syntax.relations import GROUPS
from polyseme.targets.claims import claim_of
from polyseme.targets.target import Target

NEIGHBOURS_SHOWN = 6


@dataclass(frozen=True, slots=True)
class RankedSense:
    """`share` is how often the model expects the sense, among those of its lemma.

    `uses` is the evidence for that: the sense's uses in a built model's tagged sample, or a user's
    examples of an own sense. `prevalence` is its share of the thesaurus's votes (equation 11),
    which is no frequency, or None if the corpus lacks the word.
    """

    sense: Sense
    share: float
    uses: int | None = None
    prevalence: float | None = None
    neighbours: tuple[str, ...] = ()


def senses(contents: Contents, word: str, pos: str | None) -> list[RankedSense]:
    ranked = []
    for lemma, part in entries(contents, word, pos):
        own, listed = contents.overlay.added(lemma, part), contents.inventory.senses(lemma, part)
        ranked += _by_examples(contents, own)
        claim = claim_of(contents, own) if own and listed else None
        if listed and (claim or not own):
            found = _by_corpus(contents, Target(0, 0, lemma, part, listed))
            ranked += [item for item in found if not (claim and item.sense in claim.taken)]
    unlisted = contents.overlay.added(word, part_of_speech(pos) or "NOUN")
    return list(dict.fromkeys(ranked + _by_examples(contents, unlisted)))


def similar(
    contents: Contents, word: str, pos: str | None, thesaurus: str | None
) -> list[Neighbour]:
    database = contents.database
    names = (" ".join(entry) for entry in entries(contents, word, pos))
    found = (database.similar(name, thesaurus or database.thesauri[0]) for name in names)
    return next(filter(None, found), [])


def sketch(contents: Contents, word: str, pos: str | None, limit: int) -> list[Collocate]:
    groups = [
        contents.database.collocates(" ".join(entry), slot, limit)
        for entry in entries(contents, word, pos)[:1]
        for slot in GROUPS["all"]
    ]
    groups.sort(key=lambda group: -sum(collocate.count for collocate in group))
    return list(itertools.chain.from_iterable(groups))


def distribution(contents: Contents, senses: tuple[Sense, ...]) -> Array:
    """Return how often the model expects each sense of a word, before it sees any context."""
    general, domain = general_shares(contents.prior.logs(senses)), contents.domain
    return domain.shares(senses, general) if domain else general


def entries(contents: Contents, word: str, pos: str | None) -> list[tuple[str, str]]:
    """Return a word's lemmas in each part of speech: the word itself first, then the commonest."""
    pos = part_of_speech(pos)
    if pos not in (None, *PARTS_OF_SPEECH):
        raise InputError(f"{pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
    numbers, form = contents.database.numbers, fold(word)
    unlisted = ((form, part) for part in PARTS_OF_SPEECH if f"{form} {part}" in numbers)
    listed = listed_entries(contents.inventory, word)
    parts = {part for _, part in listed}
    found = [*listed, *(entry for entry in unlisted if entry[1] not in parts)]

    def order(entry: tuple[str, str]) -> tuple[object, ...]:
        number = numbers.get(" ".join(entry))
        return number is None, entry[0] != form, number, entry

    return sorted((entry for entry in found if pos in (None, entry[1])), key=order)


def listed_entries(inventory: Inventory, word: str) -> list[tuple[str, str]]:
    """A form may be a word itself, as "stocks" is, and still another's. But "boss" is no plural."""
    form, lemmas = fold(word), inventory.morphology.lemmas
    may_inflect = len(form) > 2 and not form.endswith("ss")
    return [
        (lemma, pos)
        for pos in PARTS_OF_SPEECH
        for lemma in dict.fromkeys(lemmas(form, pos, False) + lemmas(form, pos, may_inflect))
    ]


def _by_examples(contents: Contents, own: tuple[Sense, ...]) -> list[RankedSense]:
    counts = {sense: len(contents.examples.of(sense)) for sense in own}
    ranked = [
        RankedSense(s, count / max(sum(counts.values()), 1), count) for s, count in counts.items()
    ]
    return sorted(ranked, key=lambda item: -item.share)


def _by_corpus(contents: Contents, target: Target) -> list[RankedSense]:
    shares, domain = distribution(contents, target.senses).tolist(), contents.domain
    ranked = [
        RankedSense(sense, share, round(domain.counts.get(sense.key, 0)) if domain else None)
        for sense, share in zip(target.senses, shares, strict=True)
    ]
    if scores := Predominant(contents).prevalence(target):
        _, names, votes = zip(*scores.terms(), strict=True)
        weights = np.array(votes)
        favourites = weights.argmax(axis=1)
        for n, item in enumerate(ranked):
            rows = np.argsort(-weights[:, n], kind="stable")
            behind = tuple(names[row] for row in rows if favourites[row] == n)[:NEIGHBOURS_SHOWN]
            ranked[n] = dataclasses.replace(
                item, prevalence=float(scores.shares[n]), neighbours=behind
            )
    return sorted(ranked, key=lambda item: -item.share)
