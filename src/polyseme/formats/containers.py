"""The files of a folder or an archive, as sources. One rule says which of them are looked at."""

import dataclasses
import functools
import io
import logging
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any

from polyseme.errors import InputError
from polyseme.formats.source import MAX_RECORD, Source
from polyseme.storage.manifest import INDEX_MANIFEST, MANIFEST, STORED_NAME

ARCHIVES = ".tar", ".tgz", ".zip"
_LITTER = re.compile(r"\.DS_Store|\._.*|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*|\.lock")
_STAGE = re.compile(r"\.work/(\w+/[0-9a-f]{24}\.npz|[0-9a-f]{12}/[\w.]+)$")

log = logging.getLogger(__name__)


class _AsListed(io.FileIO):
    """A file up to the size that it had, so that a run never reads what it has itself written."""

    def __init__(self, path: Path, size: int) -> None:
        super().__init__(path)
        self._size = size

    def readinto(self, buffer: Any) -> int | None:
        return super().readinto(memoryview(buffer)[: max(self._size - self.tell(), 0)])


def file_source(path: Path, encoding: str | None = None) -> Source:
    def beside(name: str) -> Source | None:
        return file_source(Path(name), encoding) if Path(name).is_file() else None

    size = path.stat().st_size if path.is_file() else None

    def open_stored() -> IO[bytes]:
        return path.open("rb") if size is None else io.BufferedReader(_AsListed(path, size))

    return Source(str(path), open_stored, encoding, beside, is_pipe=size is None and path.exists())


def is_output(path: Path) -> bool:
    """Tell whether this process's standard output goes to a file."""
    try:
        output = os.fstat(1)
        return stat.S_ISREG(output.st_mode) and os.path.samestat(output, path.stat())
    except OSError:
        return False


def is_litter(inner: PurePath, source: Source) -> bool:
    """Tell whether a file is what a system or Polyseme leaves about, and no one's text."""
    if inner.name == MANIFEST or _STAGE.search(inner.as_posix()):
        return True
    if STORED_NAME.fullmatch(inner.name):  # So is a user's "tweets.202401011200.json".
        return source.beside(source.name.removesuffix(inner.name) + MANIFEST) is not None
    return any(map(_LITTER.fullmatch, inner.parts))


def is_hidden(inner: PurePath) -> bool:
    return any(part.startswith(".") and part != ".." for part in inner.parts)


def in_folder(folder: Path, encoding: str | None) -> list[tuple[PurePath, Source]]:
    """List every file now, with its path inside the folder. A hidden folder counts as one."""

    def walk(path: Path, above: frozenset[Path]) -> Iterator[Path]:
        if not path.is_dir() or is_hidden(path.relative_to(folder)):
            yield path
        # A link may lead back up, and an index is no one's text.
        elif (real := path.resolve()) not in above and not (path / INDEX_MANIFEST).exists():
            for child in sorted(path.iterdir()):
                yield from walk(child, above | {real})

    paths = (path for path in walk(folder, frozenset()) if not is_output(path))
    return [(path.relative_to(folder), file_source(path, encoding)) for path in paths]


def in_archive(archive: Source) -> Iterator[tuple[PurePath, Source]]:
    """Yield the members of a tar or zip archive. Nothing is written to disk."""

    @functools.cache
    def names() -> set[str]:
        return {member.name for _, member in members()}

    def beside(name: str) -> Source | None:
        for _, member in members() if name in names() else ():
            if member.name == name:
                with member.open_stored() as file:
                    content = file.read(MAX_RECORD)
                return dataclasses.replace(
                    member, open_stored=functools.partial(io.BytesIO, content)
                )
        return None

    def members() -> Iterator[tuple[PurePath, Source]]:
        unpack = _zipped if archive.suffix == ".zip" else _tarred
        with archive.binary() as file:
            for name, open_stored in unpack(archive, file):
                inner = PurePath(name)
                path = f"{archive.name}/{inner}"
                yield inner, Source(path, open_stored, archive.encoding, beside)

    return members()


def _zipped(archive: Source, file: IO[bytes]) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    with zipfile.ZipFile(file) as zipped:
        for member in sorted(zipped.infolist(), key=lambda info: PurePath(info.filename)):
            if member.flag_bits & 1:
                raise InputError(f"{archive.name}: is encrypted. Unpack it first.")
            if not member.is_dir():
                yield member.filename, functools.partial(zipped.open, member)


def _tarred(archive: Source, file: IO[bytes]) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    with tarfile.open(fileobj=file, mode="r|*") as tarred:
        for member in tarred:
            if member.isfile() and (content := tarred.extractfile(member)):
                if member.size > MAX_RECORD:
                    raise InputError(
                        f"{archive.name}: {member.name} is over the limit of {MAX_RECORD:,} bytes "
                        "for a file in a tar archive. Unpack it first."
                    )
                yield member.name, functools.partial(io.BytesIO, content.read())
            elif not member.isdir():
                log.warning("%s: skipped %s (a link or special).", archive.name, member.name)
