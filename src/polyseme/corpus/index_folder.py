"""An index on disk: a manifest, and the Parquet files that it lists in two folders."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import duckdb

from polyseme.corpus import tables
from polyseme.errors import InputError, ModelError
from polyseme.model import Location, Model, load
from polyseme.parts.chosen_inventory import identity
from polyseme.storage.atomic import writing
from polyseme.storage.manifest import INDEX_MANIFEST
from polyseme.storage.part import short_hash
from polyseme.threads import thread_count

FORMAT = 1
WORK = ".work"
TABLES = "documents", "words"
AGAIN = "Run the same `polyseme index` again."


@dataclass(frozen=True)
class Manifest:
    """`files` gives each table's files with their sizes. It is empty until the first run ends."""

    model: str | None
    inventory: str | None
    method: str
    senses: str  # A hash of the model's own parts. A later release's default model leaves it alone.
    tagger: str  # A hash of all that decides an answer.
    files: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / INDEX_MANIFEST
        if not path.is_file():
            raise InputError(
                f"{folder}: not an index, since it has no {INDEX_MANIFEST}. Name the --out "
                "folder of `polyseme index`."
            )
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise InputError(
                    f"{path}: the index has format {stored['format']}, and this Polyseme reads up "
                    f"to format {FORMAT}. Upgrade Polyseme."
                )
            manifest = cls(**stored)
            if any(Path(name).name != name for its in manifest.files.values() for name in its):
                raise ValueError("a file outside the index")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path}: the manifest is damaged. Delete {folder}, and index the corpus again."
            ) from error
        return manifest

    def write(self, folder: Path) -> None:
        with writing(folder / INDEX_MANIFEST) as draft:
            draft.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    def whole_files(self, folder: Path, table: str) -> list[Path]:
        sizes = {folder / table / name: size for name, size in self.files.get(table, {}).items()}
        return [p for p, size in sizes.items() if tables.is_whole(p) and p.stat().st_size == size]

    def open_model(self, folder: Path) -> Model:
        try:
            return load(self.model, self.inventory)
        except (ModelError, InputError) as error:
            raise InputError(
                f"{folder}: the model or inventory that made it does not open ({error}) If it has "
                "moved, name it with --model or --inventory."
            ) from error


def named_model(folder: Path, path: Path | None, inventory: str | None) -> Model | None:
    """Open the model that a command's options name. The index has whichever is left out."""
    if not (path or inventory):
        return None
    stored = Manifest.read(folder) if (folder / INDEX_MANIFEST).is_file() else None
    model = load(path or (stored and stored.model) or None, inventory)
    if (
        stored
        and stored.inventory
        and not inventory
        and "inventory" not in model.contents.shelf.own
    ):
        return model.with_inventory(stored.inventory)
    return model


def senses_hash(model: Model) -> str:
    own = dict(model.contents.shelf.own)
    inventory = identity(own.pop("inventory", None))
    return short_hash([inventory, {name: part.fingerprint for name, part in own.items()}])


class Index:
    """A finished index, with the model that made it."""

    def __init__(self, folder: Location, model: Model | None = None) -> None:
        self.folder = folder = Path(folder).resolve()
        self._named, self._manifest = model, (manifest := Manifest.read(folder))
        if not manifest.files:
            raise InputError(f"{folder}: the index is not finished. {AGAIN}")
        self.files = {table: manifest.whole_files(folder, table) for table in TABLES}
        if any(len(self.files[t]) < max(len(manifest.files.get(t, ())), 1) for t in TABLES):
            raise InputError(f"{folder}: a file of the index is missing or damaged. {AGAIN}")
        self.model, self.method = model or manifest.open_model(folder), manifest.method
        if senses_hash(self.model) != manifest.senses:
            made_by = manifest.model or "the default"
            raise InputError(
                f"{folder}: another model made this index ({made_by}, as it was then). Name that "
                "one, or run `polyseme index` again with this one."
            )

    def current(self) -> "Index":
        """Return the index as it is now, which is another if it has been written again."""
        is_same = Manifest.read(self.folder) == self._manifest
        return self if is_same else Index(self.folder, self._named)

    @contextmanager
    def database(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Yield a connection that has the views `documents` and `words`."""
        try:
            with tables.connection(thread_count()) as database:
                for table, paths in self.files.items():
                    database.execute(f"CREATE VIEW {table} AS FROM {tables.parquet(paths)}")
                yield database
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self.folder}: the index cannot be read ({cause}). Unless it was just being "
                "rewritten, delete it, and index the corpus again."
            ) from error
