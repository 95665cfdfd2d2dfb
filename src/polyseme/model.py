"""A model, as programs use it."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from polyseme import lookup
from polyseme.document import Document, Word
from polyseme.errors import InputError
from polyseme.lookup import RankedSense
from polyseme.methods import methods_for
from polyseme.parts import chosen_inventory
from polyseme.parts.cluster_table import Cluster
from polyseme.parts.contents import Contents
from polyseme.parts.thesaurus.database import Collocate, Neighbour
from polyseme.pointing import word_at
from polyseme.storage import manifest
from polyseme.storage.part import Part, Shelf
from polyseme.tagger import Tagger

Location: TypeAlias = str | os.PathLike[str]


class Model:
    """Tags text and looks words up. Threads may share one. Get it from `polyseme.load`."""

    def __init__(self, contents: Contents, path: Path | None = None) -> None:
        self.contents = contents
        self.path = path
        self.inventory: str | None = None  # If `load` was given one.
        self._stored = contents.shelf.own  # Before any inventory was chosen.
        self._methods = functools.lru_cache(maxsize=16)(lambda name: methods_for(name, contents))

    def __reduce__(self) -> tuple[object, ...]:
        return load, (self.path, self.inventory)

    def with_inventory(self, inventory: Location) -> "Model":
        """Return this model with the inventory that `load` would give it."""
        default = self.contents.shelf.default
        own = chosen_inventory.with_inventory(self._stored, inventory)
        part = own.get(chosen_inventory.NAME)
        contents = self.contents.on(Shelf(own, default), chosen_inventory.open_inventory(part))
        model = Model(contents, self.path)
        model._stored = self._stored
        model.inventory = str(Path(inventory).resolve() if part and part.files else inventory)
        return model

    def tag(
        self,
        text: str | Document,
        method: str = "auto",
        *,
        threshold: float = 0.0,
        explain: bool = False,
        every_word: bool = False,
        workers: int | None = None,
    ) -> list[Word]:
        """Return the words that got a sense, or for a document with spans, one word for each.

        `method` is a name, or a name with options, as in `local-context:paper`. An answer whose
        confidence is below `threshold` is withheld. With `every_word`, words with no sense come
        too, each with its reason. `workers` is by default the cores that the process may use.
        """
        return next(
            self.tag_many(
                [text],
                method,
                threshold=threshold,
                explain=explain,
                every_word=every_word,
                workers=workers,
            )
        )

    def tag_many(
        self,
        texts: Iterable[str | Document],
        method: str = "auto",
        *,
        threshold: float = 0.0,
        explain: bool = False,
        every_word: bool = False,
        workers: int | None = None,
    ) -> Iterator[list[Word]]:
        """Tag a stream of texts in batches, in order, reading only a few batches ahead."""
        tagged = self.stream(
            texts,
            method,
            threshold=threshold,
            explain=explain,
            every_word=every_word,
            workers=workers,
        )
        return (list(words) for _, words in tagged)

    def stream(
        self,
        texts: Iterable[str | Document],
        method: str = "auto",
        *,
        threshold: float = 0.0,
        explain: bool = False,
        every_word: bool = False,
        workers: int | None = None,
    ) -> Iterator[tuple[Document, Iterator[Word]]]:
        """Like `tag_many`, but a text's words come lazily, so a long text's are never all held."""
        if isinstance(texts, str | Document):
            raise TypeError("expected an iterable of texts; pass a single text to `tag`")
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold is {threshold}. Use a probability from 0 to 1.")
        if workers is not None and workers < 1:
            raise InputError(f"workers is {workers}. Use 1 or more.")
        tagger = Tagger(self._methods(method), threshold, explain, every_word, workers)
        return tagger.stream(map(_document, texts))

    def sense_at(
        self, text: str, offset: int, method: str = "auto", *, explain: bool = False
    ) -> Word | None:
        """Return the word or idiom that covers a character, or None on white space.

        Only the text near it is read. A word with no sense has its reason.
        """
        return word_at(Tagger(self._methods(method), 0.0, explain, True), text, offset)

    def senses(self, word: str, pos: str | None = None) -> list[RankedSense]:
        """Return a word's senses, the likeliest in this model's kind of text first."""
        return lookup.senses(self.contents, word, pos)

    def similar(
        self, word: str, pos: str | None = None, thesaurus: str | None = None
    ) -> list[Neighbour]:
        """Return a word's thesaurus entry. With no `pos`, its commonest part of speech is meant."""
        return lookup.similar(self.contents, word, pos, thesaurus)

    def sketch(self, word: str, pos: str | None = None, limit: int = 8) -> list[Collocate]:
        """Return up to `limit` partners in each of a word's relations, the busiest first."""
        return lookup.sketch(self.contents, word, pos, limit)

    def cluster(self, phrase: str, limit: int = 15) -> list[Cluster]:
        """Return a phrase's clusters at each K, with `limit` members of each."""
        return self.contents.clusters[0].clusters(phrase, limit)


def load(path: Location | None = None, inventory: Location | None = None) -> Model:
    """Open the default model, or the folder that `build` or `train` wrote.

    `inventory` is `modern`, or an English wordnet's file in WN-LMF. By default it is the one that
    the model was stored with, or else WordNet 3.0.
    """
    folder = None if path is None else Path(path).resolve()
    model = with_parts(manifest.read_parts(folder) if folder else {}, folder)
    return model if inventory is None else model.with_inventory(inventory)


def with_parts(own: Mapping[str, Part], folder: Path | None = None) -> Model:
    shelf = Shelf(own, manifest.read_parts(manifest.DEFAULT_MODEL))
    inventory = chosen_inventory.open_inventory(own.get(chosen_inventory.NAME))
    return Model(Contents(shelf, inventory), folder)


def _document(text: object) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    return Document(text) if isinstance(text, str) else text
