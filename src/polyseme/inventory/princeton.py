"""Princeton's WordNet 3.0: its database files (see wndb(5WN)), and the syntax of its sense keys."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.compiler import POS_OF_TYPE, Listing, Synset, Wordnet, compile_inventory
from polyseme.inventory.princeton_files import fetch_files
from polyseme.storage import arrays
from polyseme.storage.cache import cached

NAME = "3.0"
FOLDER = "wordnet-3.0-v1"  # The suffix is the version of the compiled form.
_COMPILED = Path("wordnet.npz")
_FILES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_SYNSETS = {"NOUN": 82_115, "VERB": 13_767, "ADJ": 18_156, "ADV": 3_621}
_POS_OF_KEY = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d?:\S*")
_SUPPLEMENT_KEY = re.compile(r"%[1-4]:\d\d:[5-9]\d::$")
_NLTK_NAME = re.compile(r"(\S+)\.([nvasr])\.(\d\d)(?:\.(\S+))?")
_SYNSET_ID = re.compile(r"(?:omw-en-|wn:)?(\d{8})-?([nvasr])")


class Princeton(Inventory):
    """The default inventory. It is fetched and compiled when something first reads it."""

    title = "WordNet 3.0"
    _remedy = "Run `polyseme download` to mend it."

    def __reduce__(self) -> tuple[object, ...]:
        return princeton, ()

    def locate(self) -> Path:
        return cached(FOLDER, "WordNet 3.0", _install, is_download=True) / self._path

    def download(self) -> Path:
        """Return the cache's folder, after fetching WordNet if that is absent or damaged."""
        return cached(
            FOLDER,
            "WordNet 3.0",
            _install,
            lambda folder: arrays.is_whole(folder / self._path),
            is_download=True,
        )

    def is_key(self, label: str) -> bool:
        return any(pattern.fullmatch(label) for pattern in (_KEY, _NLTK_NAME, _SYNSET_ID))

    def resolve(self, label: str, word: str) -> str:
        """Read a key as others write it, or a synset's NLTK name or id, as the key meant."""
        if _KEY.fullmatch(label):
            spellings = label, label.lower(), label.lower().replace("%3", "%5")
            return next(filter(self.sense, spellings), label)
        if name := _NLTK_NAME.fullmatch(label):
            head, kind, number, member = name.groups()
            rows = self._numbered(head.lower(), kind)[int(number) - 1 : int(number)]
            word = member or word
        elif synset := _SYNSET_ID.fullmatch(label):
            kinds = "as" if synset[2] in "as" else synset[2]
            rows = [
                row for kind in kinds if (row := self._rows.get(f"{synset[1]}-{kind}")) is not None
            ]
        else:
            rows = []
        return self.sense_of(rows[0], word).key if rows else label

    def nltk_name(self, row: int) -> str | None:
        first, kind = self.first_member(row), self.ids[row][-1]
        return f"{first.lemma}.{kind}.{self._numbered(first.lemma, kind).index(row) + 1:02}"

    def wn_id(self, row: int) -> str | None:
        return f"omw-en-{self.ids[row]}"

    @functools.cached_property
    def ilis(self) -> Array:
        return interlingual_numbers()

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {synset: row for row, synset in enumerate(self.ids)}

    def _numbered(self, lemma: str, kind: str) -> list[int]:
        """Return a lemma's synsets as NLTK numbers them: satellite adjectives among themselves."""
        rows = self.synsets(f"{lemma} {POS_OF_TYPE[kind]}").tolist()
        return [row for row in rows if kind != "s" or self.ids[row][-1] == "s"]


@functools.cache
def princeton() -> Princeton:
    """Return the one copy that the models of a process share."""
    return Princeton(NAME, _COMPILED)


def interlingual_numbers() -> Array:
    """The index numbers WordNet 3.0's adjectives, adverbs, verbs and nouns, each by offset."""
    order = "ADJ", "ADV", "VERB", "NOUN"
    edges = np.cumsum([1, *(_SYNSETS[pos] for pos in order)])
    numbers = {pos: np.arange(*edges[n : n + 2]) for n, pos in enumerate(order)}
    return np.concatenate([numbers[pos] for pos in _FILES])


def is_supplement_key(key: str) -> bool:
    """The supplement numbers a word's senses from 50, and WordNet's go up to 15."""
    return bool(_SUPPLEMENT_KEY.search(key))


def sense_key(lemma: str, lexical: str) -> str:
    """Join the two halves of a key, which SemCor stores apart."""
    return f"{lemma}%{lexical}"


def entry_of_key(key: str) -> str:
    return f"{key.partition('%')[0]} {pos_of_key(key)}"


def pos_of_key(key: str) -> str | None:
    return _POS_OF_KEY.get(key.partition("%")[2][:1])


def _install(folder: Path) -> None:
    fetch_files(folder / "dict")
    compile_inventory(read_files(folder / "dict"), folder / _COMPILED)


def read_files(source: Path) -> Wordnet:
    records = [line.partition(" | ") for name in _FILES.values() for line in _data(source, name)]
    fields = [record.split() for record, _, _ in records]
    rows = {(int(f[0]), POS_OF_TYPE[f[2]]): row for row, f in enumerate(fields)}
    lexnames = [line.split()[1] for line in _lines(source / "lexnames")]
    frequencies = [0.0] * len(fields)
    for line in list(_lines(source / "ic-bnc.dat"))[1:]:
        synset, count, *_ = line.split()
        frequencies[rows[int(synset[:-1]), POS_OF_TYPE[synset[-1]]]] = float(count)

    synsets = []
    for f, (_, _, gloss), ili, frequency in zip(
        fields, records, interlingual_numbers().tolist(), frequencies, strict=True
    ):
        end = 4 + 2 * int(f[3], 16)
        at = range(end + 1, end + 1 + 4 * int(f[end]), 4)
        pointers = [(f[i], rows[int(f[i + 1]), POS_OF_TYPE[f[i + 2]]]) for i in at]
        synsets.append(
            Synset(
                id=f"{f[0]}-{f[2]}",
                ili=ili,
                supersense=lexnames[int(f[1])],
                members=[re.sub(r"\([a-z]+\)$", "", word) for word in f[4:end:2]],
                gloss=gloss.strip(),
                parents=[row for symbol, row in pointers if symbol[0] == "@"],
                relatives=[row for _, row in pointers],
                frequency=frequency,
            )
        )

    listings = []
    for line in _lines(source / "index.sense"):
        key, offset, rank, _ = line.split()
        row = rows[int(offset), pos_of_key(key) or ""]
        listings.append(Listing(entry_of_key(key), int(rank), key, row))
    exceptions = [
        f"{pos} {line}" for pos, name in _FILES.items() for line in _lines(source / f"{name}.exc")
    ]
    return Wordnet(synsets, listings, lexnames, exceptions)


def _data(source: Path, name: str) -> Iterator[str]:
    return (line for line in _lines(source / f"data.{name}") if line[0] != " ")  # The licence.


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").split("\n") if line)
