"""One input, compressed or not, and its text."""

import bz2
import codecs
import dataclasses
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
from pathlib import PurePath
from typing import IO, Any, Self, cast

from polyseme.errors import InputError

MAX_RECORD = 100_000_000  # Characters in one line or one text.
HEAD = 100_000  # Bytes by which a format is told.
STDIN = "<stdin>"
DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_UNREADABLE = (
    *(OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile),
    NotImplementedError,  # From zipfile, for a kind of compression that it lacks.
)
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_DECLARATION = re.compile(r"""\W{0,4}<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")


@dataclass(frozen=True)
class Source:
    """A file, a member of an archive, or standard input."""

    name: str
    open_stored: Callable[[], AbstractContextManager[IO[bytes]]]
    encoding: str | None = None  # By default, UTF-8.
    beside: Callable[[str], "Source | None"] = lambda name: None  # Finds a file by its full name.
    is_pipe: bool = False  # It can be read only once.

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"{self.name}: {self.encoding!r} is not an encoding. Use a name such as utf-8, "
                "cp1252 or utf-16."
            ) from error

    @classmethod
    def stdin(cls, encoding: str | None) -> Self:
        return cls(STDIN, lambda: nullcontext(sys.stdin.buffer), encoding, is_pipe=True)

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: io.BytesIO(content))

    @property
    def plain_name(self) -> str:
        """The name without the suffix of any compression: `a.jsonl` for `a.jsonl.xz`."""
        suffix = PurePath(self.name).suffix
        return self.name.removesuffix(suffix) if suffix.lower() in DECOMPRESSORS else self.name

    @property
    def suffix(self) -> str:
        return PurePath(self.plain_name).suffix.lower()

    @property
    def declared_encoding(self) -> str | None:
        declared = _DECLARATION.match(self.head_text().lstrip("\xef\xbb\xbf\xff\xfe"))
        return declared[1] if declared else None

    def as_declared(self) -> Self:
        """Take the encoding that XML declares, if it does."""
        return dataclasses.replace(self, encoding=self.declared_encoding or self.encoding)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        decompress = DECOMPRESSORS.get(PurePath(self.name).suffix.lower(), nullcontext)
        try:
            with self.open_stored() as stored, decompress(stored) as file:
                yield file
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or f"{error} ".splitlines()[0].strip()
            raise InputError(
                f"{self.name}: cannot be read ({cause}). Check the path, and that the file is "
                "whole."
            ) from error

    def head(self) -> bytes:
        """Return the first bytes. Standard input shows what it has so far, and other pipes none."""
        if self.is_pipe:
            return (
                cast(io.BufferedReader, sys.stdin.buffer).peek(HEAD) if self.name == STDIN else b""
            )
        with self.binary() as file:
            return file.read(HEAD)

    def head_text(self) -> str:
        """Return the first characters, rightly where they are ASCII, whatever the encoding."""
        return self.head().replace(b"\0", b"").decode("latin-1")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line's number and its text, with the line ending that it has."""
        with self._decoded() as reader:
            for number, line in enumerate(iter(lambda: reader.readline(MAX_RECORD + 1), ""), 1):
                yield number, self._checked(line, number)

    def text(self) -> str:
        with self._decoded() as reader:
            return self._checked(reader.read(MAX_RECORD + 1), 1)

    def check_size(self, size: int, line: int = 1) -> None:
        if size > MAX_RECORD:
            raise InputError(
                f"{self.name}:{line}: one record is longer than the limit of {MAX_RECORD:,} "
                "characters. Split it into several."
            )

    @contextmanager
    def _decoded(self) -> Iterator[IO[str]]:
        is_utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
        is_utf8 = is_utf8 or self.head().startswith(codecs.BOM_UTF8)  # Whatever the others are.
        with self.binary() as file:
            encoding = "utf-8-sig" if is_utf8 else self.encoding
            reader = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
            try:
                yield reader
            except UnicodeError as error:
                raise self._not_text(self.name) from error
            finally:
                if not file.closed:
                    reader.detach()  # Or it would close standard input.

    def _checked(self, text: str, line: int) -> str:
        self.check_size(len(text), line)
        if bad := _NOT_TEXT.search(text):
            line += text.count("\n", 0, bad.start())
            raise self._not_text(f"{self.name}:{line}")
        return text.removeprefix("\ufeff") if line == 1 else text

    def _not_text(self, place: str) -> InputError:
        return InputError(
            f"{place}: this is not {self.encoding or 'UTF-8'} text. Name its encoding with "
            "--encoding, such as cp1252 (Excel's CSV) or utf-16 (Notepad's Unicode)."
        )
