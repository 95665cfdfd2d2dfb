"""Open an input, compressed or not, and read it as UTF-8."""

import bz2
import functools
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from polyseme.errors import InputError

MAX_RECORD = 100_000_000  # Characters in one line or one text.
DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_UNREADABLE = OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


@dataclass(frozen=True)
class Source:
    """A file, a member of an archive, or standard input."""

    name: str
    _open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def file(cls, path: Path) -> Self:
        return cls(str(path), lambda: DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb"))

    @classmethod
    def stdin(cls) -> Self:
        return cls("<stdin>", lambda: nullcontext(sys.stdin.buffer))

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(content))

    @property
    def suffix(self) -> str:
        """The extension that gives the format: `.jsonl` for `a.jsonl.xz`."""
        path = Path(self.name.lower())
        return (path.with_suffix("") if path.suffix in DECOMPRESSORS else path).suffix

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self._open() as file:
                yield file
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
            raise InputError(
                f"{self.name}: cannot be read ({cause}). Check the path, and that the file is "
                "whole."
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line's number and its text, with the line ending that it has."""
        with self.binary() as file:
            reader = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
            try:
                for number, line in enumerate(iter(lambda: reader.readline(MAX_RECORD + 1), ""), 1):
                    if _NOT_TEXT.search(line):
                        raise InputError(
                            f"{self.name}:{number}: this is not UTF-8 text. If the file is text "
                            "in another encoding, save it as UTF-8."
                        )
                    self._check_size(len(line), number)
                    yield number, line
            finally:
                if not file.closed:
                    reader.detach()  # Or it would close standard input.

    def text(self) -> str:
        lines, size = [], 0
        for number, line in self.lines():
            self._check_size(size := size + len(line), number)
            lines.append(line)
        return "".join(lines)

    def members(self) -> Iterator["Source"]:
        """Yield the files of a tar or zip archive. Nothing is written to disk."""
        if self.suffix == ".zip":
            with self.binary() as file, zipfile.ZipFile(file) as zipped:
                for name in sorted(name for name in zipped.namelist() if name[-1] != "/"):
                    yield Source(f"{self.name}/{name}", functools.partial(zipped.open, name))
            return
        with self.binary() as file, tarfile.open(fileobj=file, mode="r|*") as archive:
            for member in archive:
                if member.isfile() and (content := archive.extractfile(member)):
                    self._check_size(member.size, 1)
                    yield Source.of_bytes(f"{self.name}/{member.name}", content.read())

    def _check_size(self, size: int, line: int) -> None:
        if size > MAX_RECORD:
            raise InputError(
                f"{self.name}:{line}: one record is longer than the limit of {MAX_RECORD:,} "
                "characters. Split it into several."
            )
