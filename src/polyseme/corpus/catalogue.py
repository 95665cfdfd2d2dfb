"""One pass over a corpus: a row for each document, and the texts that are still to be tagged."""

import hashlib
import itertools
import json
import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.corpus import tables
from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.parts.encoder import CONTEXT_CHARACTERS
from polyseme.storage.atomic import writing
from polyseme.targets.blocks import cuts

TASK_CHARACTERS, TASKS_A_BATCH = 100_000, 16
FILE_CHARACTERS = 4_000_000  # Of a file of documents.
MOST_FIELDS = 500
OURS = "document", "number", "id", "file", "text"


class Untagged(NamedTuple):
    """Whole documents, and the files of their blocks: one for each task."""

    keys: list[int]
    tasks: list[Path]


class _Pile:
    """JSON Lines in files of about one size, each named after its content."""

    def __init__(self, folder: Path, size: int) -> None:
        self.paths: list[Path] = []
        self._folder, self._limit = folder, size
        self._lines: list[str] = []
        self._size = 0

    def add(self, row: Mapping[str, Any]) -> None:
        self._lines.append(tables.storable(json.dumps(row, ensure_ascii=False)) + "\n")
        self._size += len(self._lines[-1])
        if self._size >= self._limit:
            self._flush()

    def take(self) -> list[Path]:
        """Return the files so far, with all that was added, and begin again."""
        self._flush()
        paths, self.paths = self.paths, []
        return paths

    def _flush(self) -> None:
        if content := "".join(self._lines).encode():
            self.paths.append(self._folder / f"{hashlib.sha256(content).hexdigest()[:24]}.jsonl")
            with writing(self.paths[-1]) as draft:
                draft.write_bytes(content)
        self._lines, self._size = [], 0


class Catalogue:
    """A document's key is a hash of its text, so only a change of that has it tagged again."""

    def __init__(self, documents: Iterable[Document], known: Container[int], work: Path) -> None:
        self.keys: set[int] = set()
        self.untagged = [Untagged([], [])]
        self._fields: dict[str, str] = {}  # Each one's name in our own files.
        self._types: dict[str, set[type]] = {"id": set()}
        self._repeats: Counter[int] = Counter()
        rows = _Pile(work / "documents", FILE_CHARACTERS)
        texts = _Pile(work / "texts", TASK_CHARACTERS)
        for number, document in enumerate(documents, 1):
            text = (document.prose or document).text
            key = self._key(text)
            row = {"document": key, "number": number, "file": document.file, "text": text}
            rows.add(row | self._cells(document))
            if key not in known:
                self.untagged[-1].keys.append(key)
                for block in _blocks(text):
                    texts.add({"document": key, **block})
                if len(texts.paths) >= TASKS_A_BATCH:
                    self.untagged[-1].tasks.extend(texts.take())
                    self.untagged.append(Untagged([], []))
        self.untagged[-1].tasks.extend(texts.take())
        self._rows = rows.take()

    def queries(self) -> Iterator[str]:
        """Yield the SQL that reads each file of rows. All have the same columns."""
        types = {"document": "BIGINT", "number": "BIGINT", "file": "VARCHAR", "text": "VARCHAR"}
        types |= {name: _sql_type(found) for name, found in self._types.items()}
        columns, taken = list(OURS), set(OURS)
        for name, ours in self._fields.items():
            name = tables.storable(name).replace("\0", "")
            while not name or name.lower() in taken:  # DuckDB's names have no capitals.
                name += "_"
            taken.add(name.lower())
            columns.append(f"{ours} AS {tables.quoted(name)}")
        for path in self._rows:
            yield f"SELECT {', '.join(columns)} FROM {tables.json_lines(path, types)}"

    def _key(self, text: str) -> int:
        """The nth copy of a text has the nth key after the first copy's."""
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        key = first = int.from_bytes(digest[:8]) >> 2
        if first in self.keys:
            self._repeats[first] += 1
            key += self._repeats[first]
        self.keys.add(key)
        return key

    def _cells(self, document: Document) -> dict[str, Any]:
        cells = {"id": document.id}
        for name, value in document.extra.items():
            cells[self._fields.setdefault(name, f"field{len(self._fields)}")] = value
        if len(self._fields) > MOST_FIELDS:
            raise InputError(
                f"{document.file}: the documents have over {MOST_FIELDS} different fields, which "
                "is the limit. Nest some in one field, or leave them out."
            )
        for name, value in cells.items():
            found = self._types.setdefault(name, set())
            if isinstance(value, int) and not -(2**63) <= value < 2**63:
                cells[name] = value = str(value)
            if isinstance(value, float) and not math.isfinite(value):  # As pandas writes none.
                cells[name] = value = None
            found.update(() if value is None else [type(value)])
        return cells


def _blocks(text: str) -> Iterator[dict[str, Any]]:
    """Cut a text as the tagger does. Each block has the text around it that the encoder reads."""
    for start, end in itertools.pairwise([0, *cuts(Document(text))]):
        shift = max(start - CONTEXT_CHARACTERS, 0)
        around = text[shift : end + CONTEXT_CHARACTERS]
        yield {"text": around, "shift": shift, "start": start - shift, "end": end - shift}


def _sql_type(found: set[type]) -> str:
    """A field of mixed kinds, or a nested one, is kept as text."""
    kinds = ({bool}, "BOOLEAN"), ({int}, "BIGINT"), ({int, float}, "DOUBLE")
    return next((name for types, name in kinds if found and found <= types), "VARCHAR")
