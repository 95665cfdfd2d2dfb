"""From the paths that a user names to sources and their documents."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats import document_formats, reader
from polyseme.formats.sniffing import format_of
from polyseme.formats.source import Source
from polyseme.inventory.princeton import princeton

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

log = logging.getLogger(__name__)


def read(paths: Paths, format: str | None = None) -> Iterator[Document]:
    """Stream the documents of files, folders and archives. `-` is standard input."""
    for source, kind in sources(paths, format, document_formats()):
        yield from reader(kind)(source, princeton())


def sources(
    paths: Paths, format: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    """Yield each input with its format. Of a folder or an archive, only usable files count."""
    if format is not None and format not in usable:
        raise InputError(f"{format!r} is not an input format here. Use {', '.join(usable)}.")
    for path in as_paths(paths):
        source = Source.stdin() if str(path) == "-" else Source.file(path)
        if path.is_dir():
            yield from _contents(source.name, _files(path), format, usable)
        elif source.suffix in (".tar", ".tgz", ".zip"):
            yield from _contents(source.name, source.members(), format, usable)
        elif (kind := format or format_of(source, "ngrams" in usable) or "text") in usable:
            yield source, kind
        else:
            with source.binary():  # A missing file should be reported as that.
                raise InputError(
                    f"{source.name}: by its name this is {kind}, which cannot be used here. Use "
                    f"{', '.join(usable)}; --input-format overrides the name."
                )


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def _files(folder: Path) -> Iterator[Source]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.suffix == ".work":
            continue
        if not path.is_dir():
            yield Source.file(path)
        elif not (path / "polyseme.json").exists():
            yield from _files(path)


def _contents(
    name: str, files: Iterable[Source], format: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    used, skipped = 0, []
    for source in files:
        if Path(source.name).name.startswith("._"):  # What macOS adds to an archive.
            continue
        if (kind := format or format_of(source, "ngrams" in usable)) and kind in usable:
            used += 1
            yield source, kind
        elif kind != "text" and "README" not in source.name:  # Nor are key files worth a word.
            skipped.append(source.name)
    if not used:
        raise InputError(f"{name}: holds no file to read. Use {', '.join(usable)}.")
    if skipped:
        log.warning(
            "%s: skipped %d file(s) of other formats, such as %s.", name, len(skipped), skipped[0]
        )
