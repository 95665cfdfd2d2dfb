"""What a model can say about a word out of context."""

import itertools
from dataclasses import dataclass

import numpy as np

from polyseme.document import part_of_speech
from polyseme.errors import InputError
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense
from polyseme.methods.predominant import Predominant
from polyseme.parts.contents import Contents
from polyseme.parts.domain import general_shares
from polyseme.parts.thesaurus.database import Collocate, Neighbour
from polyseme.storage.arrays import Array
from polyseme.syntax.relations import GROUPS
from polyseme.targets.target import Target

NEIGHBOURS_SHOWN = 6


@dataclass(frozen=True, slots=True)
class RankedSense:
    """`prevalence` is the sense's share of equation 11, or None if the corpus lacks the word."""

    sense: Sense
    prevalence: float | None = None
    neighbours: tuple[str, ...] = ()


def senses(contents: Contents, word: str, pos: str | None) -> list[RankedSense]:
    ranked = []
    for lemma, part in entries(contents, word, pos):
        if own := contents.overlay.added(lemma, part):
            ranked += [RankedSense(sense) for sense in own]
        else:
            ranked += _ranked(
                contents, Target(0, 0, lemma, part, contents.inventory.senses(lemma, part))
            )
    unlisted = contents.overlay.added(word, part_of_speech(pos) or "NOUN")
    return list(dict.fromkeys(ranked + [RankedSense(sense) for sense in unlisted]))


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
    """Return a word's lemma in each part of speech that it has, the commonest first."""
    pos = part_of_speech(pos)
    if pos not in (None, *PARTS_OF_SPEECH):
        raise InputError(f"{pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
    numbers, form = contents.database.numbers, fold(word)
    found = [
        (lemma, part)
        for part in ([pos] if pos else PARTS_OF_SPEECH)
        for lemma in contents.inventory.morphology.lemmas(form, part, False)[:1]
        or [form] * (f"{form} {part}" in numbers)
    ]
    return sorted(found, key=lambda e: (e[0] != form, numbers.get(" ".join(e), len(numbers))))


def _ranked(contents: Contents, target: Target) -> list[RankedSense]:
    method = Predominant(contents)
    if not target.senses or not (scores := method.prevalence(target)):
        return [RankedSense(sense) for sense in target.senses]
    _, names, votes = zip(*scores.terms(), strict=True)
    weights = np.array(votes)
    favourites = weights.argmax(axis=1)
    ranked = []
    for n, sense in enumerate(target.senses):
        behind = [
            names[row] for row in np.argsort(-weights[:, n], kind="stable") if favourites[row] == n
        ]
        ranked.append(RankedSense(sense, float(scores.shares[n]), tuple(behind[:NEIGHBOURS_SHOWN])))
    return sorted(ranked, key=lambda item: (-(item.prevalence or 0), item.sense.key))
