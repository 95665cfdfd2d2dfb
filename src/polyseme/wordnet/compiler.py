"""Turn WordNet's database files (see wndb(5WN)) into arrays that open in milliseconds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from polyseme import arrays
from polyseme.arrays import Array
from polyseme.wordnet.stopwords import STOPWORDS

FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
POS_OF_TYPE = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
POS_OF_KEY = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
LONGEST_OVERLAP = 4


def compile_wordnet(source: Path, out: Path) -> None:
    synsets = [line.partition(" | ") for name in FILES.values() for line in _data(source, name)]
    fields = [record.split() for record, _, _ in synsets]
    rows = {(int(f[0]), POS_OF_TYPE[f[2]]): row for row, f in enumerate(fields)}
    glosses = [gloss.strip() for _, _, gloss in synsets]

    members, pointers, symbols = [], [], []
    for f in fields:
        end = 4 + 2 * int(f[3], 16)
        members.append(" ".join(re.sub(r"\([a-z]+\)$", "", word) for word in f[4:end:2]))
        at = range(end + 1, end + 1 + 4 * int(f[end]), 4)
        pointers.append([rows[int(f[i + 1]), POS_OF_TYPE[f[i + 2]]] for i in at])
        symbols.append([f[i] for i in at])
    parents = [
        [row for row, symbol in zip(targets, kinds, strict=True) if symbol[0] == "@"]
        for targets, kinds in zip(pointers, symbols, strict=True)
    ]

    senses = []
    for line in _lines(source / "index.sense"):
        key, offset, number, _ = line.split()
        lemma, _, lexical = key.partition("%")
        pos = POS_OF_KEY[lexical[0]]
        senses.append((f"{lemma} {pos}", int(number), key, rows[int(offset), pos]))
    senses.sort()
    entries, first_senses = np.unique([sense[0] for sense in senses], return_index=True)

    counts = np.zeros(len(fields))
    for line in list(_lines(source / "ic-bnc.dat"))[1:]:
        synset, count, *_ = line.split()
        counts[rows[int(synset[:-1]), POS_OF_TYPE[synset[-1]]]] = float(count)

    exceptions = (
        f"{pos} {line}" for pos, name in FILES.items() for line in _lines(source / f"{name}.exc")
    )
    inventory = {
        "entries": arrays.pack(entries.tolist()),
        "first_senses": np.append(first_senses, len(senses)).astype(np.int32),
        "keys": arrays.pack(sense[2] for sense in senses),
        "sense_synsets": np.array([sense[3] for sense in senses], np.int32),
        "ids": arrays.pack(f"{f[0]}-{f[2]}" for f in fields),
        "lexfiles": np.array([int(f[1]) for f in fields], np.uint8),
        "lexnames": arrays.pack(line.split()[1] for line in _lines(source / "lexnames")),
        "members": arrays.pack(members),
        "glosses": arrays.pack(glosses),
        "exceptions": arrays.pack(exceptions),
    }
    graph = {
        "bnc_counts": counts,
        **_ragged("parents", parents),
        **_ragged("relatives", [sorted(set(targets)) for targets in pointers]),
        **_ragged("ancestors", [ancestors(row, parents) for row in range(len(parents))]),
        **_gloss_phrases(members, glosses),
    }
    arrays.save(out / "wordnet.npz", inventory | graph)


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


def _data(source: Path, name: str) -> Iterator[str]:
    return (line for line in _lines(source / f"data.{name}") if line[0] != " ")  # The licence.


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").split("\n") if line)
