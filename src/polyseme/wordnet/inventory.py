"""WordNet's words, senses and synsets."""

import functools
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme import arrays
from polyseme.arrays import Array
from polyseme.errors import ResourceError
from polyseme.resources.wordnet_data import wordnet_folder
from polyseme.wordnet.compiler import POS_OF_KEY, POS_OF_TYPE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")
SENSE_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d?:\S*")
_FIRST_EXAMPLE = re.compile(r'[;:]\s*"')


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning of a word. A user's own sense has a label as its `key`, and no synset."""

    key: str
    lemma: str
    pos: str | None = None
    definition: str | None = None
    synset: str | None = None
    supersense: str | None = None
    row: int = field(default=-1, repr=False)  # The synset's place in WordNet's arrays.

    def __str__(self) -> str:
        return self.key

    @property
    def synonyms(self) -> tuple[str, ...]:
        """The other words that can have this meaning."""
        members = wordnet().members(self.row) if self.synset else []
        return tuple(word.replace("_", " ") for word in members if word.lower() != self.lemma)

    @property
    def examples(self) -> tuple[str, ...]:
        return wordnet().examples(self.row) if self.synset else ()

    @property
    def hypernyms(self) -> tuple["Sense", ...]:
        """The meanings directly above this one, each as the sense of its synset's first word."""
        if not self.synset:
            return ()
        return tuple(map(wordnet().first_member, wordnet().links("parents")[[self.row]].indices))

    @property
    def nltk_name(self) -> str | None:
        """The name that opens this synset in NLTK, as in `wordnet.synset("body.n.02")`."""
        if not self.synset:
            return None
        first = wordnet().first_member(self.row)
        kind = self.synset[-1]
        senses = wordnet().senses(first.lemma, POS_OF_TYPE[kind])
        # NLTK numbers satellite adjectives among themselves.
        peers = [sense for sense in senses if kind != "s" or "%5" in sense.key]
        return f"{first.lemma}.{kind}.{peers.index(first) + 1:02}"

    @property
    def wn_id(self) -> str | None:
        """The id that opens this synset in the `wn` library's `omw-en` lexicon."""
        return f"omw-en-{self.synset}" if self.synset else None


class WordNet:
    """The compiled database. It never changes, so threads may share it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries = {entry: n for n, entry in enumerate(self._strings("entries"))}
        self.keys = self._strings("keys")
        self.ids = self._strings("ids")
        self.sense_synsets = self.array("sense_synsets")
        self.lexfiles = self.array("lexfiles")
        self._first_senses = self.array("first_senses")
        self._lexnames = self._strings("lexnames")
        self._members = self._strings("members")
        self._glosses = self._strings("glosses")
        self._senses: dict[int, tuple[Sense, ...]] = {}
        self._links: dict[str, csr_array] = {}

    def has(self, lemma: str, pos: str) -> bool:
        return f"{lemma} {pos}" in self.entries

    def senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """Return a lemma's senses in WordNet's order, which comes from SemCor."""
        entry = self.entries.get(f"{lemma} {pos}")
        if entry is None:
            return ()
        if entry not in self._senses:
            numbers = range(*self._first_senses[entry : entry + 2])
            self._senses[entry] = tuple(self._sense(number, lemma, pos) for number in numbers)
        return self._senses[entry]

    def synsets(self, entry: str) -> Array:
        """Return the synset rows of an entry such as `bank NOUN`, without making its senses."""
        number = self.entries.get(entry)
        first, last = (0, 0) if number is None else self._first_senses[number : number + 2]
        return self.sense_synsets[first:last]

    def sense(self, key: str) -> Sense | None:
        lemma, _, lexical = key.partition("%")
        senses = self.senses(lemma, POS_OF_KEY.get(lexical[:1], ""))
        return next((sense for sense in senses if sense.key == key), None)

    def members(self, row: int) -> list[str]:
        """Return a synset's words, with their capitals."""
        return self._members[row].split()

    def first_member(self, row: int) -> Sense:
        senses = self.senses(self.members(row)[0].lower(), POS_OF_TYPE[self.ids[row][-1]])
        return next(sense for sense in senses if sense.row == row)

    def is_name(self, sense: Sense) -> bool:
        """Tell whether WordNet writes the word with a capital in this sense."""
        return any(w.lower() == sense.lemma != w for w in self.members(sense.row))

    def definition(self, row: int) -> str:
        return _FIRST_EXAMPLE.split(self._glosses[row])[0].strip("; ")

    def examples(self, row: int) -> tuple[str, ...]:
        return tuple(re.findall(r'"([^"]+)"', self._glosses[row][len(self.definition(row)) :]))

    def links(self, name: str) -> "csr_array":
        """Return each synset's `parents`, `ancestors`, `relatives` or gloss `phrases` as a row."""
        from scipy.sparse import csr_array

        if name not in self._links:
            columns = self.array(name)
            shape = len(self.ids), max(len(self.ids), columns.max() + 1)
            ones = np.ones(len(columns), np.float32)
            self._links[name] = csr_array((ones, columns, self.array(f"{name}_starts")), shape)
        return self._links[name]

    @functools.cached_property
    def exceptions(self) -> dict[tuple[str, str], list[str]]:
        """The base forms of irregular inflections, by form and part of speech."""
        bases: dict[tuple[str, str], list[str]] = {}
        for line in self._strings("exceptions"):
            pos, form, *lemmas = line.split()
            bases.setdefault((form, pos), []).extend(lemmas)
        return bases

    def array(self, name: str) -> Array:
        try:
            return arrays.load(self._path, name)[name]
        except (OSError, EOFError, ValueError, zipfile.BadZipFile) as error:
            raise ResourceError(
                f"{self._path} is damaged. Delete its folder and run `polyseme download`."
            ) from error

    def _strings(self, name: str) -> list[str]:
        return arrays.unpack(self.array(name))

    def _sense(self, number: int, lemma: str, pos: str) -> Sense:
        row = int(self.sense_synsets[number])
        supersense = self._lexnames[self.lexfiles[row]]
        return Sense(
            self.keys[number], lemma, pos, self.definition(row), self.ids[row], supersense, row
        )


@functools.cache
def wordnet() -> WordNet:
    """Open WordNet, after fetching it if this is the first use."""
    return WordNet(wordnet_folder() / "wordnet.npz")
