"""From the paths that a user names to sources and their documents."""

import dataclasses
import logging
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePath
from typing import TypeAlias

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats import INPUTS, containers, document_formats, keys, reader
from polyseme.formats.sniffing import format_of
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.princeton import princeton

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

log = logging.getLogger(__name__)


def read(
    paths: Paths,
    format: str | None = None,
    *,
    encoding: str | None = None,
    lines: bool = False,
    inventory: Inventory | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders and archives. `-` is standard input.

    With `lines`, each line of plain text is a document. `inventory` knows the forms of the words
    that a file names, and is by default WordNet 3.0.
    """
    for source, kind in sources(paths, format, encoding, document_formats()):
        yield from _documents(source, kind, inventory or princeton(), lines=lines)


def of_string(
    text: str, format: str | None, inventory: Inventory, *, lines: bool = False
) -> Iterator[Document]:
    _check_format(format, document_formats())
    if format in (None, "text") and not lines:
        return iter([Document(text)])
    source = Source.of_bytes("<text>", text.encode(errors="surrogateescape"))
    return _documents(source, format or "text", inventory, lines=lines)


def _documents(
    source: Source, kind: str, inventory: Inventory, *, lines: bool
) -> Iterator[Document]:
    for document in reader("lines" if lines and kind == "text" else kind)(source, inventory):
        yield dataclasses.replace(document, file=source.name)


def sources(
    paths: Paths, format: str | None, encoding: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    """Yield each input with its format. Of a folder or an archive, only usable files count."""
    _check_format(format, usable)
    # All are listed before any is read, since the output may be among them.
    listed = [(path, _listed(path, encoding)) for path in as_paths(paths)]
    for path, found in listed:
        if isinstance(found, list):
            yield from _usable(str(path), found, format, usable)
        elif found.suffix in containers.ARCHIVES:
            yield from _usable(found.name, containers.in_archive(found), format, usable)
        elif (kind := format or format_of(found) or "text") in usable:
            yield found, kind
        else:
            found.head()  # A missing file should be reported as that.
            remedy = "Use" if kind in INPUTS else "Convert it to one of"
            raise InputError(
                f"{found.name}: this is {kind}, which cannot be read here. {remedy} "
                f"{', '.join(usable)}. If it is one of those, name it with --input-format."
            )


def _check_format(format: str | None, usable: Collection[str]) -> None:
    if format is not None and format not in usable:
        raise InputError(f"{format!r} is not an input format here. Use {', '.join(usable)}.")


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def are_several(paths: Paths) -> bool:
    """Tell whether these paths may hold more than one file."""
    first, *others = as_paths(paths)
    return (
        bool(others)
        or first.is_dir()
        or containers.file_source(first).suffix in containers.ARCHIVES
    )


def _listed(path: Path, encoding: str | None) -> Source | list[tuple[PurePath, Source]]:
    if str(path) == "-":
        return Source.stdin(encoding)
    if path.is_dir():
        return containers.in_folder(path, encoding)
    if containers.is_output(path) and path.stat().st_size:
        raise InputError(f"{path}: is the output too. Write the output to another file.")
    return containers.file_source(path, encoding)


def _usable(
    name: str, files: Iterable[tuple[PurePath, Source]], format: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    used, skipped = 0, defaultdict(list)
    for inner, source in files:
        if containers.is_litter(inner, source) or keys.is_gold(
            source.name
        ):  # It goes with its data.
            continue
        if containers.is_hidden(inner) or source.is_pipe:
            skipped["hidden or special"].append(inner)
        elif (kind := format or format_of(source) or "an unknown format") in usable:
            used += 1
            yield source, kind
        else:
            skipped[kind].append(inner)
    summary = "; ".join(
        f"{found[0]}{f' and {len(found) - 1:,} more' if found[1:] else ''} ({kind})"
        for kind, found in skipped.items()
    )
    if not used:
        only = f", only {summary}" if skipped else ""
        raise InputError(f"{name}: holds no file to read{only}. Use {', '.join(usable)}.")
    if skipped:
        log.warning("%s: skipped %s.", name, summary)
