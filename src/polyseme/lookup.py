"""What a model can say about a word out of context."""

import itertools
from dataclasses import dataclass

import numpy as np

from polyseme.contents import Contents
from polyseme.document import part_of_speech
from polyseme.errors import InputError
from polyseme.methods.predominant import Predominant
from polyseme.text.relations import GROUPS
from polyseme.text.targets import Target
from polyseme.thesaurus.database import Collocate, Neighbour
from polyseme.wordnet.inventory import PARTS_OF_SPEECH, Sense, wordnet
from polyseme.wordnet.morphology import fold, lemmas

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
        if own := contents.examples.lexicon.senses(lemma, part):
            ranked += [RankedSense(sense) for sense in own]
        else:
            ranked += _ranked(contents, Target(0, 0, lemma, part, wordnet().senses(lemma, part)))
    unlisted = contents.examples.lexicon.senses(word, part_of_speech(pos) or "NOUN")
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
        contents.database.collocates(" ".join(entry), role, limit)
        for entry in entries(contents, word, pos)[:1]
        for role in GROUPS["all"]
    ]
    groups.sort(key=lambda group: -sum(collocate.count for collocate in group))
    return list(itertools.chain.from_iterable(groups))


def entries(contents: Contents, word: str, pos: str | None) -> list[tuple[str, str]]:
    """Return a word's lemma in each part of speech that it has, the commonest first."""
    pos = part_of_speech(pos)
    if pos not in (None, *PARTS_OF_SPEECH):
        raise InputError(f"{pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
    numbers, form = contents.database.numbers, fold(word)
    found = [
        (lemma, part)
        for part in ([pos] if pos else PARTS_OF_SPEECH)
        for lemma in lemmas(form, part, False)[:1] or [form] * (f"{form} {part}" in numbers)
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
