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


class HeldFile:
    """A model's file, held open, so that it can be read after a writer has replaced the model."""

    def __init__(self, path: Path, size: int, sha256: str) -> None:
        self.path = path
        self.sha256 = sha256
        self._descriptor = os.open(path, os.O_RDONLY)
        self._is_checked = False
        weakref.finalize(self, os.close, self._descriptor)
        if os.fstat(self._descriptor).st_size != size:
            raise ModelError(f"{path}: the file is truncated. {REMEDY}")

    def read_bytes(self) -> bytes:
        # A map has a position of its own, which neither threads nor forked processes share.
        size = os.fstat(self._descriptor).st_size
        content = size and mmap.mmap(self._descriptor, size, access=mmap.ACCESS_READ).read()
        if not content or not (self._is_checked or digest(content) == self.sha256):
            raise ModelError(f"{self.path}: the file is damaged (its hash differs). {REMEDY}")
        self._is_checked = True
        return content


@dataclass(frozen=True)
class Part:
    """One thing that a model has learned: its files by name, and facts about how it was made."""

    files: Mapping[str, Path | HeldFile]
    facts: Mapping[str, Any]

    def read(self, name: str) -> bytes:
        return self.files[name].read_bytes()

    def open(self, name: str) -> io.BytesIO:
        return io.BytesIO(self.read(name))

    @property
    def fingerprint(self) -> str:
        """A short hash of the files."""
        hashes = {
            name: file.sha256 if isinstance(file, HeldFile) else digest(file.read_bytes())
            for name, file in self.files.items()
        }
        return digest(json.dumps(hashes, sort_keys=True).encode())[:12]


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
