"""The stages from parses to the relation database: count in groups, then merge by relation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array

from polyseme.algebra import Array, sum_sparse
from polyseme.inventory.base import Inventory
from polyseme.parse import Parse
from polyseme.parts.thesaurus.information import Pairs
from polyseme.storage import arrays
from polyseme.syntax.readings import Lemmatiser, mid_sentence
from polyseme.syntax.relations import GRAMMATICAL, SYMMETRIC, extract
from polyseme.syntax.roles import NAME, NONE
from polyseme.text.casing import is_common

MIN_OCCURRENCES = 3  # A rarer word is almost always a misprint.
NAME_SHARE = 0.8
# Nearness is common and noisy, so only its clear cases are kept.
PROXIMITY_MIN_COUNT, PROXIMITY_MIN_PMI = 8, 1.0


def count_relations(
    inventory: Inventory, parses: Sequence[Path], proximity: bool, out: Path
) -> None:
    """Count one group's words and pairs, under word numbers of its own."""
    numbers: dict[str | None, int] = {None: 0}
    found: dict[str, list[Array]] = defaultdict(list)
    occurrences = []
    spellings: Counter[str] = Counter()
    lemmatise = Lemmatiser(inventory)
    for path in parses:
        parse = Parse.load(path)
        readings = lemmatise(parse)
        kinds = [numbers.setdefault(reading.entry, len(numbers)) for reading in readings.distinct]
        entries = np.array(kinds, np.int32)[readings.kinds]
        occurrences.append(entries[(readings.pos != NONE) & (readings.pos != NAME)])
        for relation, heads, dependents in extract(parse, readings.pos, proximity=proximity):
            found[relation].append(np.stack([entries[heads], entries[dependents]]))
        spellings.update(
            np.array(parse.words, object)[mid_sentence(parse) & (readings.pos != NONE)]
        )

    result = {
        "entries": arrays.pack(entry or "" for entry in numbers),
        "frequencies": np.bincount(np.concatenate(occurrences), minlength=len(numbers)),
        "spellings": arrays.pack(spellings),
        "spelling_counts": np.array(list(spellings.values()), np.int64),
    }
    for relation in (*GRAMMATICAL, "near"):
        pairs = np.hstack([np.zeros((2, 0), np.int64), *found[relation]])
        keys, counts = np.unique(pairs[0] * len(numbers) + pairs[1], return_counts=True)
        result[relation] = np.stack([*np.divmod(keys, len(numbers)), counts]).astype(np.int32)
    arrays.save(out, result)


def merge_vocabulary(inventory: Inventory, groups: Sequence[Path], out: Path) -> None:
    """Number the words of the whole corpus, and find the common words that are usually names."""
    frequencies: Counter[str] = Counter()
    spellings: Counter[str] = Counter()
    for group in groups:
        frequencies.update(arrays.load_table(group, "entries", "frequencies"))
        spellings.update(arrays.load_table(group, "spellings", "spelling_counts"))
    entries = [entry for entry, count in frequencies.items() if entry and count >= MIN_OCCURRENCES]
    entries.sort(key=lambda entry: (-frequencies[entry], entry))
    names = {
        word.lower(): word
        for word, count in reversed(spellings.most_common())
        if count >= 5
        and word.isascii()
        and count > NAME_SHARE * (count + spellings[word.lower()])
        and is_common(word.lower(), inventory)
    }
    result = {
        "entries": arrays.pack(entries),
        "frequencies": np.array([frequencies[entry] for entry in entries], np.int64),
        "names": arrays.pack(sorted(names.values())),
    }
    numbers = {entry: number for number, entry in enumerate(entries)}
    for place, group in enumerate(groups):
        theirs = arrays.load_strings(group, "entries")
        result[f"group.{place}"] = np.array([numbers.get(entry, -1) for entry in theirs], np.int32)
    arrays.save(out, result)


def merge_relation(groups: Sequence[Path], vocabulary: Path, relation: str, out: Path) -> None:
    """Sum one relation over the groups, and keep the pairs whose I is positive."""
    size = len(arrays.load(vocabulary, "frequencies")["frequencies"])

    def matrix(place: int) -> csr_array:
        (numbers,) = arrays.load(vocabulary, f"group.{place}").values()
        heads, dependents, counts = arrays.load(groups[place], relation)[relation]
        heads, dependents = numbers[heads], numbers[dependents]
        known = (heads >= 0) & (dependents >= 0)
        return coo_array((counts[known], (heads[known], dependents[known])), (size, size)).tocsr()

    total = sum_sparse(map(matrix, range(len(groups))))
    if relation in SYMMETRIC:
        total = (total + total.T).tocsr()
    thresholds = (PROXIMITY_MIN_COUNT, PROXIMITY_MIN_PMI) if relation == "near" else (1, 0.0)
    arrays.save(out, Pairs.informative(total, *thresholds).to_arrays(relation))
