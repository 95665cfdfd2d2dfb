"""Parquet files, written and queried with DuckDB."""

import glob
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from polyseme.corpus.workers import Kind
from polyseme.storage.atomic import writing

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAGIC = b"PAR1"


@contextmanager
def connection(threads: int = 1) -> Iterator[duckdb.DuckDBPyConnection]:
    """It never fetches an extension, nor spills a user's text into the current folder."""
    settings: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "temp_directory": "",
        "threads": threads,
    }
    with duckdb.connect(config=settings) as database:
        database.execute("SET enable_progress_bar = false")
        yield database


def storable(text: str) -> str:
    """Parquet holds only valid Unicode. The replacement keeps every offset."""
    return _SURROGATE.sub("\ufffd", text)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parquet(paths: Iterable[Path]) -> str:
    """Return the SQL that reads these files as one table."""
    return f"read_parquet([{', '.join(map(_pattern, paths))}], hive_partitioning = false)"


def json_lines(path: Path, types: Mapping[str, str]) -> str:
    columns = ", ".join(f"{_literal(name)}: '{kind}'" for name, kind in types.items())
    with path.open("rb") as file:
        largest = max(map(len, file), default=1)
    return (
        f"read_json({_pattern(path)}, format = 'newline_delimited', columns = {{{columns}}}, "
        f"maximum_object_size = {largest}, hive_partitioning = false)"
    )


def write(query: str, out: Path, keys: Sequence[int] | None = None) -> None:
    """`keys` is the query's one parameter. The footer keeps them, since some may have no row."""
    options = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 20000"
    options += "" if keys is None else f", KV_METADATA {{documents: '{json.dumps(keys)}'}}"
    with writing(out) as draft, connection() as database:
        try:
            statement = f"COPY ({query}) TO {_literal(str(draft))} ({options})"
            database.execute(statement, [] if keys is None else [keys])
        except duckdb.IOException as error:
            raise OSError(0, " ".join(str(error).split()), str(out)) from error


def keys(path: Path) -> list[int]:
    """Return the keys that a file was written with, or none if it cannot be read to its end."""
    with connection() as database, suppress(duckdb.Error, ValueError):
        database.execute(f"SELECT max(COLUMNS(*)) FROM {parquet([path])}")
        found = database.execute(f"SELECT value FROM parquet_kv_metadata({_pattern(path)})")
        return [key for (listed,) in found.fetchall() for key in json.loads(listed)]
    return []


def is_whole(path: Path) -> bool:
    """A Parquet file's footer is written last."""
    try:
        with path.open("rb") as file:
            file.seek(-len(_MAGIC), 2)
            return file.read() == _MAGIC
    except OSError:
        return False


def _pattern(path: Path) -> str:
    return _literal(glob.escape(str(path)))


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


PARQUET = Kind(".parquet", is_whole)
