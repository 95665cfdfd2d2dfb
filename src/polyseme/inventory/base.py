"""An inventory: the words, senses and synsets of one wordnet."""

import functools
import itertools
import re
import zipfile
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import ResourceError
from polyseme.inventory.compiler import POS_OF_TYPE
from polyseme.inventory.morphology import Morphology, fold
from polyseme.inventory.sense import Sense
from polyseme.storage import arrays

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Value = TypeVar("Value")
_FIRST_EXAMPLE = re.compile(r'[;:]\s*"')


class MultiwordIndex(NamedTuple):
    """Some multiwords by their spelling with `_` for any gap, and every start of a spelling."""

    entries: dict[str, list[str]]
    starts: set[str]
    seconds: set[str]  # Their second words.


_NO_MULTIWORDS = MultiwordIndex({}, set(), set())


class Inventory:
    """Reads what `compile_inventory` wrote, each table when it is first needed.

    It never changes, so threads and models may share one. An entry is a lemma with its part of
    speech, as in `bank NOUN`, and a row is a synset's place in the arrays.
    """

    _remedy = "Delete its folder, and it is compiled again."

    def __init__(self, name: str, path: Path) -> None:
        self.name = name
        self._path = path
        self._senses: dict[int, tuple[Sense, ...]] = {}
        self._links: dict[str, csr_array] = {}
        self.multiwords = functools.lru_cache(maxsize=60_000)(self._multiwords)

    @property
    def title(self) -> str:
        """What messages call it."""
        return self.name

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.name, self._path)

    def has(self, lemma: str, pos: str) -> bool:
        return f"{lemma} {pos}" in self.entries

    def senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """Return a lemma's senses in the inventory's order, which in WordNet comes from SemCor."""
        entry = self.entries.get(f"{lemma} {pos}")
        if entry is None:
            return ()
        if entry not in self._senses:
            numbers = range(self.first_senses.item(entry), self.first_senses.item(entry + 1))
            self._senses[entry] = tuple([self._sense(number, lemma, pos) for number in numbers])
        return self._senses[entry]

    def synsets(self, entry: str) -> Array:
        """Return the rows of an entry's synsets, without making its senses."""
        number = self.entries.get(entry)
        first, last = (0, 0) if number is None else self.first_senses[number : number + 2]
        return self.sense_synsets[first:last]

    def sense(self, key: str) -> Sense | None:
        if (entry := self._entry_of_key.get(key)) is None:
            return None
        lemma, _, pos = entry.rpartition(" ")
        return next(sense for sense in self.senses(lemma, pos) if sense.key == key)

    def entry_of_each_sense(self) -> list[str]:
        """Return them in the order of `keys`."""
        return list(np.repeat(np.array(list(self.entries), object), np.diff(self.first_senses)))

    def competing_rows(self) -> Array:
        """Return the synsets that are one of several senses of some word."""
        sizes = np.diff(self.first_senses)
        return np.unique(self.sense_synsets[np.repeat(sizes > 1, sizes)])

    def is_key(self, label: str) -> bool:
        """Tell whether a label is meant as one of this inventory's, even if it names no sense."""
        return label in self._entry_of_key

    def resolve(self, label: str, word: str) -> str:
        """Return the key that a word's label stands for, or else the label itself."""
        return label

    def members(self, row: int) -> list[str]:
        """Return a synset's words, with their capitals."""
        return self._members[row].split()

    def synonyms(self, row: int, lemma: str) -> tuple[str, ...]:
        return tuple(word.replace("_", " ") for word in self.members(row) if fold(word) != lemma)

    def first_member(self, row: int) -> Sense:
        senses = self.senses(fold(self.members(row)[0]), POS_OF_TYPE[self.ids[row][-1]])
        return next(sense for sense in senses if sense.row == row)

    def sense_of(self, row: int, word: str) -> Sense:
        """Return a synset's sense for a word, which may be inflected, or else for its first."""
        form, members = fold(word), [fold(member) for member in self.members(row)]
        inflected = (member for member in members if self.morphology.inflects(form, member))
        lemma = form if form in members else next(inflected, members[0])
        return next(s for s in self.senses(lemma, POS_OF_TYPE[self.ids[row][-1]]) if s.row == row)

    def is_name(self, sense: Sense) -> bool:
        """Tell whether the word is written with a capital in this sense."""
        words = self._members[sense.row]
        return not words.islower() and any(
            w != w.lower() and fold(w) == sense.lemma for w in words.split()
        )

    def definition(self, row: int) -> str:
        gloss = self._glosses[row]
        example = (
            _FIRST_EXAMPLE.search(gloss, max(gloss.find('"') - 9, 0)) if '"' in gloss else None
        )
        return gloss[: example.start() if example else None].strip("; ")

    def examples(self, row: int) -> tuple[str, ...]:
        return tuple(re.findall(r'"([^"]+)"', self._glosses[row][len(self.definition(row)) :]))

    def hypernyms(self, row: int) -> tuple[Sense, ...]:
        return tuple(map(self.first_member, self.links("parents")[[row]].indices))

    def synset_id(self, row: int) -> str:
        return self.ids[row]

    def rekeyed(self, table: Mapping[str, Value]) -> Mapping[str, Value]:
        """Carry what a model knows of WordNet 3.0's keys over to this inventory's."""
        return table

    def ili(self, row: int) -> str | None:
        return f"i{self.ilis[row]}" if self.ilis[row] else None

    def nltk_name(self, row: int) -> str | None:
        return None

    def wn_id(self, row: int) -> str | None:
        return None

    def _multiwords(self, heads: tuple[str, ...]) -> MultiwordIndex:
        """Index the multiwords that start with any of these words."""
        index, entries = MultiwordIndex({}, set(), set()), self._sorted_entries
        for head in dict.fromkeys(head.partition("_")[0] for head in heads):
            starts = f"{head}'s", f"{head}-", f"{head}_"
            first = last = bisect_left(entries, starts[0])
            while last < len(entries) and entries[last] < f"{head}a":  # Marks sort before letters.
                last += 1
            for entry in entries[first:last]:
                if entry.startswith(starts) and ("_" in entry or "-" in entry):
                    spelling = entry.partition(" ")[0].replace("-", "_").replace("'s", "_'s")
                    index.entries.setdefault(spelling, []).append(entry)
                    index.seconds.add(spelling.split("_", 2)[1])
                    while spelling := spelling.rpartition("_")[0]:
                        index.starts.add(spelling)
        return index if index.entries else _NO_MULTIWORDS

    def links(self, name: str) -> "csr_array":
        """Return each synset's `parents`, `ancestors`, `relatives` or gloss `phrases` as a row."""
        from scipy.sparse import csr_array

        if name not in self._links:
            columns = self.array(name)
            shape = len(self.ids), max(len(self.ids), columns.max(initial=0) + 1)
            ones = np.ones(len(columns), np.float32)
            self._links[name] = csr_array((ones, columns, self.array(f"{name}_starts")), shape)
        return self._links[name]

    def array(self, name: str) -> Array:
        path = self.locate()
        try:
            return arrays.load(path, name)[name]
        except (OSError, EOFError, ValueError, zipfile.BadZipFile) as error:
            raise ResourceError(f"{path} is damaged. {self._remedy}") from error

    def locate(self) -> Path:
        """Return the compiled file."""
        return self._path

    @functools.cached_property
    def entries(self) -> dict[str, int]:
        return dict(zip(self._sorted_entries, itertools.count()))

    @functools.cached_property
    def keys(self) -> Sequence[str]:
        return arrays.Packed(self.array("keys"))

    @functools.cached_property
    def ids(self) -> Sequence[str]:
        return arrays.Packed(self.array("ids"))

    @functools.cached_property
    def ilis(self) -> Array:
        """Each synset's number in the interlingual index, or 0. It is the same in any wordnet."""
        return self.array("ilis")

    @functools.cached_property
    def first_senses(self) -> Array:
        """Where each entry's senses start in `keys` and `sense_synsets`, and where the last end."""
        return self.array("first_senses")

    @functools.cached_property
    def sense_synsets(self) -> Array:
        return self.array("sense_synsets")

    @functools.cached_property
    def lexfiles(self) -> Array:
        return self.array("lexfiles")

    @functools.cached_property
    def morphology(self) -> Morphology:
        return Morphology(self.has, self._strings("exceptions"))

    @functools.cached_property
    def _sorted_entries(self) -> list[str]:
        return self._strings("entries")

    @functools.cached_property
    def _entry_of_key(self) -> dict[str, str]:
        return dict(zip(self.keys, self.entry_of_each_sense(), strict=True))

    @functools.cached_property
    def _lexnames(self) -> list[str]:
        return self._strings("lexnames")

    @functools.cached_property
    def _members(self) -> Sequence[str]:
        return arrays.Packed(self.array("members"))

    @functools.cached_property
    def _glosses(self) -> Sequence[str]:
        return arrays.Packed(self.array("glosses"))

    def _strings(self, name: str) -> list[str]:
        return arrays.unpack(self.array(name))

    def _sense(self, number: int, lemma: str, pos: str) -> Sense:
        row = self.sense_synsets.item(number)
        key, supersense = self.keys[number], self._lexnames[self.lexfiles.item(row)] or None
        return Sense(
            key, lemma, pos, self.definition(row), self.synset_id(row), supersense, row, self
        )
