"""An English wordnet from a WN-LMF file, such as Open English WordNet."""

import functools
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, cast

from polyseme.errors import InputError
from polyseme.inventory.base import Inventory, Value
from polyseme.inventory.compiler import Wordnet, compile_inventory
from polyseme.inventory.princeton import is_supplement_key, princeton
from polyseme.storage import arrays
from polyseme.storage.cache import cached
from polyseme.storage.progress import bar

VERSION = 1  # Of the compiled form.
OPENERS: dict[str, Callable[[IO[bytes]], object]] = {
    ".xml": lambda file: file,
    ".xml.gz": gzip.open,
    ".xml.xz": lzma.open,
}


class Lmf(Inventory):
    """A synset's id is stored with a space and the letter of its part of speech after it."""

    def synset_id(self, row: int) -> str:
        return self.ids[row][:-2]

    def wn_id(self, row: int) -> str:
        return self.synset_id(row)

    def is_key(self, label: str) -> bool:
        return super().is_key(label) or princeton().is_key(label)

    def resolve(self, label: str, word: str) -> str:
        """Read a synset's id, or anything that names a sense of WordNet 3.0, as the key meant."""
        if self.sense(label):
            return label
        if (row := self._rows.get(label)) is None:
            return self._key_of_base.get(princeton().resolve(label, word), label)
        return self.sense_of(row, word).key

    def rekeyed(self, table: Mapping[str, Value]) -> Mapping[str, Value]:
        ours = self._key_of_base
        return {
            ours.get(key, key): value
            for key, value in table.items()
            if key in ours or is_supplement_key(key)
        }

    @functools.cached_property
    def _key_of_base(self) -> dict[str, str]:
        """For each key of WordNet 3.0, ours for the same word in the same interlingual synset."""
        theirs = arrays.load_strings(self._path.with_name("links.npz"), "base_keys")
        return dict(zip(theirs, self.keys, strict=True))

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {synset[:-2]: row for row, synset in enumerate(self.ids)}


def lmf(name: str, suffix: str, fingerprint: str, read: Callable[[], bytes]) -> Lmf:
    """Open a wordnet from the cache. Only if it is not there is the file read."""
    princeton().locate()  # Before the cache is locked for us.

    def install(folder: Path) -> None:
        with bar(f"Compiling {name}, once", None):
            title, wordnet = _parse(name, suffix, read())
            compile_inventory(wordnet, folder / "wordnet.npz")
            linked = _base_keys(Lmf(title, folder / "wordnet.npz"))
            links = {"title": arrays.pack([title]), "base_keys": arrays.pack(linked)}
            arrays.save(folder / "links.npz", links)

    def is_whole(folder: Path) -> bool:
        return (folder / "wordnet.npz").is_file() and arrays.is_whole(folder / "links.npz")

    folder = cached(f"lmf-{fingerprint}-v{VERSION}", name, install, is_whole)
    return Lmf(arrays.load_strings(folder / "links.npz", "title")[0], folder / "wordnet.npz")


def _parse(name: str, suffix: str, content: bytes) -> tuple[str, Wordnet]:
    from lxml.etree import XMLSyntaxError

    from polyseme.inventory.lmf_reader import Lexicons

    try:
        lexicons = Lexicons(cast(IO[bytes], OPENERS[suffix](io.BytesIO(content))))
        return " and ".join(lexicons.names), lexicons.wordnet(princeton())
    except (XMLSyntaxError, EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(
            f"{name}: the wordnet is damaged ({error}). Download or export it again."
        ) from error
    except ValueError as error:
        raise InputError(
            f"{name}: cannot be an inventory, since {error}. Name an English wordnet in WN-LMF."
        ) from error


def _base_keys(inventory: Inventory) -> list[str]:
    theirs = dict(zip(_identities(princeton()), princeton().keys, strict=True))
    return [theirs.get(identity, "") for identity in _identities(inventory)]


def _identities(inventory: Inventory) -> list[tuple[str, int]]:
    """Return each sense's entry, with the interlingual number of its synset."""
    ilis = inventory.ilis[inventory.sense_synsets].tolist()
    return list(zip(inventory.entry_of_each_sense(), ilis, strict=True))
