"""Turn a wordnet, however it was published, into arrays that open in milliseconds."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.stopwords import STOPWORDS
from polyseme.storage import arrays

POS_OF_TYPE = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
LONGEST_OVERLAP = 4


class Synset(NamedTuple):
    """`parents` and `relatives` are rows, and the id ends in a letter of `POS_OF_TYPE`."""

    id: str
    ili: int
    supersense: str
    members: Sequence[str]
    gloss: str  # A definition, and any examples in double quotes.
    parents: Sequence[int] = ()
    relatives: Sequence[int] = ()
    frequency: float = 0.0  # In general text, with that of all the synsets below it.


class Listing(NamedTuple):
    """That an entry such as `bank NOUN` has the synset in `row` as its sense of this rank."""

    entry: str
    rank: int
    key: str
    row: int


class Wordnet(NamedTuple):
    synsets: list[Synset]
    listings: list[Listing]
    lexnames: list[str]  # The supersenses.
    exceptions: list[str]  # Each reads like `NOUN mice mouse`.


def compile_inventory(wordnet: Wordnet, out: Path) -> None:
    synsets, listings, lexnames, exceptions = wordnet
    senses = sorted(listings)
    entries, first_senses = np.unique([sense.entry for sense in senses], return_index=True)
    members = [" ".join(synset.members) for synset in synsets]
    glosses = [synset.gloss for synset in synsets]
    parents = [synset.parents for synset in synsets]
    words = {
        "entries": arrays.pack(entries.tolist()),
        "first_senses": np.append(first_senses, len(senses)).astype(np.int32),
        "keys": arrays.pack(sense.key for sense in senses),
        "sense_synsets": np.array([sense.row for sense in senses], np.int32),
        "ids": arrays.pack(synset.id for synset in synsets),
        "ilis": np.array([synset.ili for synset in synsets], np.int32),
        "lexfiles": np.array([lexnames.index(s.supersense) for s in synsets], np.uint8),
        "lexnames": arrays.pack(lexnames),
        "members": arrays.pack(members),
        "glosses": arrays.pack(glosses),
        "exceptions": arrays.pack(exceptions),
    }
    graph = {
        "bnc_counts": np.array([synset.frequency for synset in synsets]),
        **_ragged("parents", parents),
        **_ragged("relatives", [sorted(set(synset.relatives)) for synset in synsets]),
        **_ragged("ancestors", [ancestors(row, parents) for row in range(len(parents))]),
        **_gloss_phrases(members, glosses),
    }
    arrays.save(out, words | graph)


def ancestors(synset: int, parents: Sequence[Sequence[int]]) -> list[int]:
    """Return a synset and all above it. A cycle in the taxonomy does no harm."""
    found, pending = {synset}, [synset]
    while pending:
        fresh = set(parents[pending.pop()]) - found
        found |= fresh
        pending.extend(fresh)
    return sorted(found)


def _gloss_phrases(members: list[str], glosses: list[str]) -> dict[str, Array]:
    """Number each gloss's runs of content words, for extended Lesk."""
    numbers: dict[tuple[str, ...], int] = {}
    phrases = []
    for names, gloss in zip(members, glosses, strict=True):
        found = set()
        for clause in [*names.split(), *gloss.split(";")]:
            words = [w for w in re.findall("[a-z]+", clause.lower()) if w not in STOPWORDS]
            for start in range(len(words)):
                for end in range(start + 1, min(start + LONGEST_OVERLAP, len(words)) + 1):
                    found.add(numbers.setdefault(tuple(words[start:end]), len(numbers)))
        phrases.append(sorted(found))
    lengths = np.array([len(phrase) for phrase in numbers], np.uint8)
    return {**_ragged("phrases", phrases), "phrase_lengths": lengths}


def _ragged(name: str, rows: Sequence[Sequence[int]]) -> dict[str, Array]:
    return {
        name: np.array([item for row in rows for item in row], np.int32),
        f"{name}_starts": np.cumsum([0, *map(len, rows)], dtype=np.int32),
    }
