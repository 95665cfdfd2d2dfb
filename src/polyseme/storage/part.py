"""One part of a model, and where a model finds each of its parts."""

import hashlib
import io
import json
import mmap
import os
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyseme.errors import ModelError

REMEDY = "Copy, build or install the model again."


class ListedFile:
    """A model's file, with the size and the hash that its manifest gives."""

    def __init__(self, path: Path, size: int, sha256: str) -> None:
        self.path = path
        self.size = size
        self.sha256 = sha256
        self._is_checked = False

    def read_bytes(self) -> bytes:
        content = self._read()
        if len(content) != self.size or not (self._is_checked or digest(content) == self.sha256):
            raise ModelError(f"{self.path}: the file is damaged (its hash differs). {REMEDY}")
        self._is_checked = True
        return content

    def _read(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""


class HeldFile(ListedFile):
    """It is held open, so that it can still be read after a writer has replaced the model."""

    def __init__(self, path: Path, size: int, sha256: str) -> None:
        super().__init__(path, size, sha256)
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        if not size or os.fstat(self._descriptor).st_size != size:
            raise ModelError(f"{path}: the file is truncated. {REMEDY}")

    def _read(self) -> bytes:
        # A map has a position of its own, which neither threads nor forked processes share.
        size = os.fstat(self._descriptor).st_size
        return mmap.mmap(self._descriptor, size, access=mmap.ACCESS_READ).read() if size else b""


@dataclass(frozen=True)
class Part:
    """One thing that a model has learned: its files by name, and facts about how it was made."""

    files: Mapping[str, bytes | Path | ListedFile]
    facts: Mapping[str, Any]

    def read(self, name: str) -> bytes:
        file = self.files[name]
        return file if isinstance(file, bytes) else file.read_bytes()

    def open(self, name: str) -> io.BytesIO:
        return io.BytesIO(self.read(name))

    @property
    def fingerprint(self) -> str:
        """A short hash of the files."""
        hashes = {
            name: file.sha256 if isinstance(file, ListedFile) else digest(self.read(name))
            for name, file in self.files.items()
        }
        return short_hash(hashes)

    @property
    def signature(self) -> str:
        """A short hash of the files and the facts, among which is an encoder's calibration."""
        return short_hash([self.fingerprint, self.facts])


@dataclass(frozen=True)
class Shelf:
    """A model's own parts, and the default model's, which supply the rest."""

    own: Mapping[str, Part]
    default: Mapping[str, Part]

    def __getitem__(self, name: str) -> Part:
        if found := self.both(name):
            return found[0]
        raise ModelError(f"The default model has no {name}. Install Polyseme again.")

    def both(self, name: str) -> list[Part]:
        """Return the model's own part if it has one, and then the default's."""
        return [parts[name] for parts in (self.own, self.default) if name in parts]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def short_hash(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())[:12]
