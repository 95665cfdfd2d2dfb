"""The inventory `modern`: WordNet 3.0, and after its synsets a supplement of today's senses."""

import functools
import json
import zlib
from pathlib import Path

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.compiler import Listing, Synset, compile_inventory
from polyseme.inventory.princeton import FOLDER, Princeton, princeton, read_files
from polyseme.storage.cache import cached

NAME = "modern"
SUPPLEMENT = Path(__file__).with_name("supplement.jsonl")
_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_FIRST_RANK = 100  # After any word's senses in WordNet.


class Modern(Princeton):
    """WordNet's synsets keep their rows. The supplement's have no id in any other resource."""

    title = "WordNet 3.0 with its supplement"
    _remedy = Inventory._remedy

    def __reduce__(self) -> tuple[object, ...]:
        return modern, ()

    def locate(self) -> Path:
        return cached(self._folder, "The inventory modern", self._install) / self._path

    def resolve(self, label: str, word: str) -> str:
        row = self._rows.get(label)
        return super().resolve(label, word) if row is None else self.sense_of(row, word).key

    def nltk_name(self, row: int) -> str | None:
        return princeton().nltk_name(row) if self.ilis[row] else None

    def wn_id(self, row: int) -> str | None:
        return princeton().wn_id(row) if self.ilis[row] else None

    @functools.cached_property
    def ilis(self) -> Array:
        return self.array("ilis")

    @functools.cached_property
    def _folder(self) -> str:
        princeton().locate()  # Before the cache is locked for us.
        return f"{FOLDER}-modern-{zlib.crc32(SUPPLEMENT.read_bytes()):08x}"

    def _install(self, folder: Path) -> None:
        wordnet = read_files(princeton().locate().parent / "dict")
        rows = {listing.key: listing.row for listing in wordnet.listings}
        for rank, line in enumerate(SUPPLEMENT.read_bytes().splitlines(), _FIRST_RANK):
            entry = json.loads(line)
            key, lemma, pos = entry["key"], entry["lemma"], entry["pos"]
            above = rows[entry["hypernym"]]
            wordnet.listings.append(Listing(f"{lemma} {pos}", rank, key, len(wordnet.synsets)))
            wordnet.synsets.append(
                Synset(
                    id=f"{lemma}-{''.join(key.split(':')[1:3])}-{_LETTERS[pos]}",
                    ili=0,
                    supersense=wordnet.synsets[above].supersense,
                    members=[lemma],
                    gloss=entry["definition"],
                    parents=[above],
                    relatives=[above],
                )
            )
        compile_inventory(wordnet, folder / self._path)


@functools.cache
def modern() -> Modern:
    return Modern(NAME, Path("wordnet.npz"))
