"""A model on disk: a JSON manifest that lists parts, and the files of those parts.

A file's name holds its hash, so new files never overwrite old ones, and replacing the manifest
changes the whole model in one step.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polyseme.atomic import writing
from polyseme.errors import InputError, ModelError

FORMAT = 1
MANIFEST = "polyseme.json"
DEFAULT_MODEL = Path(__file__).with_name("default_model")
_FILE_NAME = re.compile(r"[\w+-]+\.[0-9a-f]{12}\.[\w.]+")
_REMEDY = "Copy, build or install the model again."


@dataclass(frozen=True)
class Part:
    """One thing that a model has learned: its files by name, and facts about how it was made."""

    files: Mapping[str, Path]
    facts: Mapping[str, Any]
    hashes: Mapping[str, str] = field(default_factory=dict)  # Of the files that are yet to check.

    def file(self, name: str) -> Path:
        """Return a file's path, after checking that its content is what was stored."""
        path = self.files[name]
        if name in self.hashes and _sha256(path) != self.hashes[name]:
            raise ModelError(f"{path}: the file is damaged (its hash differs). {_REMEDY}")
        return path

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.hashes, sort_keys=True).encode()).hexdigest()[:12]


def read_parts(folder: Path) -> dict[str, Part]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder}: not a model, since it has no {MANIFEST}. Name the --out folder of "
            "`polyseme build` or `polyseme train`."
        )
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"{path}: the model has format {manifest['format']}, and this Polyseme reads up "
                f"to format {FORMAT}. Upgrade Polyseme."
            )
        return {name: _read_part(folder, entry) for name, entry in manifest["parts"].items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: the manifest is damaged ({error!r}). {_REMEDY}") from error


def check_destination(folder: Path) -> None:
    """Refuse, before any work is done, a folder that a model must not be written to."""
    if (folder / MANIFEST).is_file():
        _kept_entries(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists and is not a model. Name a new or empty folder.")


def write_parts(folder: Path, parts: Mapping[str, Part], *, keep_others: bool = True) -> None:
    """Store these parts. By default, a model that is already in the folder keeps its others."""
    from filelock import FileLock

    check_destination(folder)
    if not (folder / MANIFEST).is_file():
        with writing(folder.resolve()) as draft:
            draft.mkdir()
            _write(draft, parts, {})
        return
    with FileLock(folder / ".lock"):
        before = _kept_entries(folder)
        after = _write(folder, parts, before if keep_others else {})
        for name in _file_names(before) - _file_names(after):
            (folder / name).unlink(missing_ok=True)


def _read_part(folder: Path, entry: Mapping[str, Any]) -> Part:
    files, hashes = {}, {}
    for name, listed in entry["files"].items():
        if not _FILE_NAME.fullmatch(listed["name"]):
            raise ValueError(f"{listed['name']} is not the name of a model's file")
        files[name], hashes[name] = folder / listed["name"], listed["sha256"]
        if not files[name].is_file() or files[name].stat().st_size != listed["bytes"]:
            raise ModelError(f"{files[name]}: the file is missing or truncated. {_REMEDY}")
    return Part(files, entry["facts"], hashes)


def _kept_entries(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] <= FORMAT and all(
            map(_FILE_NAME.fullmatch, _file_names(manifest["parts"]))
        ):
            return dict(manifest["parts"])
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        f"{folder / MANIFEST}: damaged, or from a newer Polyseme, so this folder is left as it "
        "is. Name another, or delete it yourself."
    )


def _write(folder: Path, parts: Mapping[str, Part], kept: dict[str, Any]) -> dict[str, Any]:
    entries = dict(kept)
    for part_name, part in parts.items():
        files = {}
        for name in part.files:
            source = part.file(name)
            digest = _sha256(source)
            stored = name.replace(".", f".{digest[:12]}.", 1)
            with writing(folder / stored) as draft:
                shutil.copyfile(source, draft)
            files[name] = {"name": stored, "bytes": source.stat().st_size, "sha256": digest}
        entries[part_name] = {"facts": part.facts, "files": files}
    with writing(folder / MANIFEST) as draft:
        manifest = {"format": FORMAT, "wordnet": "3.0", "parts": entries}
        draft.write_text(json.dumps(manifest, indent=2, sort_keys=True) + "\n", encoding="utf-8")
    return entries


def _file_names(entries: Mapping[str, Any]) -> set[str]:
    return {file["name"] for entry in entries.values() for file in entry["files"].values()}


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
