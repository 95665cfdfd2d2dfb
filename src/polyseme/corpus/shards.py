"""Cut a corpus into shards, each named after its content, so that adding a file costs only that."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from polyseme import formats
from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.formats import conllu, ngrams, plain
from polyseme.formats.source import Source
from polyseme.formats.walking import Paths, as_paths, sources
from polyseme.inventory.base import Inventory
from polyseme.parse import Parse
from polyseme.storage import arrays
from polyseme.storage.part import short_hash
from polyseme.text.passages import passages, tidy

SHARD_CHARACTERS = 600_000
Filling = TypeVar("Filling")

log = logging.getLogger(__name__)


class CorpusTooSmall(InputError):
    pass


@dataclass
class Shards:
    text: list[Path] = field(default_factory=list)
    parses: dict[Path, Path] = field(default_factory=dict)  # Of the text that came parsed.
    ngrams: dict[int, list[Path]] = field(default_factory=dict)  # By n.
    sizes: list[int] = field(default_factory=list)  # The words in each shard of text.

    @property
    def words(self) -> int:
        return sum(self.sizes)

    @property
    def signature(self) -> str:
        """A short hash of the corpus."""
        ngrams = (path for paths in self.ngrams.values() for path in paths)
        return short_hash(sorted(path.name for path in (*self.text, *ngrams)))


class _Filler(Generic[Filling]):
    def __init__(self, save: Callable[[list[Filling]], None]) -> None:
        self._save = save
        self._items: list[Filling] = []
        self._size = 0

    def add(self, item: Filling, size: int) -> None:
        self._items.append(item)
        self._size += size
        self.flush(SHARD_CHARACTERS)

    def flush(self, at_least: int = 1) -> None:
        if self._size >= at_least:
            self._save(self._items)
            self._items, self._size = [], 0


def make_shards(
    corpus: Paths, format: str | None, encoding: str | None, work: Path, inventory: Inventory
) -> Shards:
    """Read the whole corpus once, so that bad input is found before the long stages start."""
    shards = Shards()

    def save_text(lines: list[str]) -> None:
        shards.text.append(_store(work / "text", {"passages": arrays.pack(lines)}))
        shards.sizes.append(sum(line.count(" ") + 1 for line in lines))

    def save_parses(parses: list[Parse]) -> None:
        save_text([parse.text().strip() for parse in parses])
        joined = Parse.join(parses)
        name = _digest(
            [
                arrays.pack(joined.words),
                joined.tags,
                joined.labels,
                joined.heads,
                joined.spaces,
                joined.sentence_starts,
            ]
        )
        shards.parses[shards.text[-1]] = work / "given_parses" / name
        joined.save(work / "given_parses" / name)

    def save_ngrams(counted: list[tuple[list[str], int]]) -> None:
        for n in sorted({len(words) for words, _ in counted}):
            lines, counts = zip(*((" ".join(w), c) for w, c in counted if len(w) == n), strict=True)
            columns = {"passages": arrays.pack(lines), "counts": np.array(counts, np.int64)}
            shards.ngrams.setdefault(n, []).append(_store(work / "ngrams", columns))

    texts, trees, counts = _Filler(save_text), _Filler(save_parses), _Filler(save_ngrams)
    named = set(map(str, as_paths(corpus)))
    for source, kind in sources(corpus, format, encoding, [*formats.document_formats(), "ngrams"]):
        size = 0
        if kind == "conllu":
            for size, parse in enumerate(conllu.parses(source), 1):  # noqa: B007
                trees.add(parse, 5 * len(parse))
        elif kind == "ngrams":
            for size, ngram in enumerate(ngrams.read(source), 1):  # noqa: B007
                counts.add(ngram, len(ngram[0]))
        else:
            for size, passage in enumerate(_passages(source, kind, inventory), 1):  # noqa: B007
                texts.add(passage, len(passage))
        if not size and source.name in named:
            raise InputError(f"{source.name}: holds no text. Name a file that does.")
        if not size:
            log.warning("%s: holds no text.", source.name)
        # Ending a shard with its file keeps the later shards the same when one file changes.
        texts.flush(SHARD_CHARACTERS // 4)
    for filler in (texts, trees, counts):
        filler.flush()
    return shards


def _passages(source: Source, kind: str, inventory: Inventory) -> Iterator[str]:
    read = plain.read_in_pieces if kind == "text" else formats.reader(kind)
    for document in read(source, inventory):
        text = document.without_markup().text
        tidied = (tidy(text[start:end]) for start, end in passages(text))
        yield from filter(None, tidied)


def _store(folder: Path, columns: Mapping[str, Array]) -> Path:
    path = folder / _digest(columns.values())
    if not arrays.is_whole(path):
        arrays.save(path, columns)
    return path


def _digest(columns: Iterable[Array]) -> str:
    digest = hashlib.sha256()
    for column in columns:
        digest.update(column.tobytes())
    return f"{digest.hexdigest()[:24]}.npz"
