"""A model on disk: a JSON manifest that lists parts, and the files of those parts.

A file's name holds its hash, so new files never overwrite old ones, and replacing the manifest
changes the whole model in one step.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, ModelError
from polyseme.storage.atomic import writing
from polyseme.storage.migration import FORMAT, migrate
from polyseme.storage.part import REMEDY, HeldFile, Part, digest

MANIFEST = "polyseme.json"
WORDNET = "3.0"  # The inventory whose keys a stored model's parts hold.
DEFAULT_MODEL = Path(__file__).parent.with_name("default_model")
_LISTED = {"name", "bytes", "sha256"}
_FILE_NAME = re.compile(r"[\w+-]+\.[0-9a-f]{12}\.[\w.]+")


def read_parts(folder: Path) -> dict[str, Part]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder}: not a model, since it has no {MANIFEST}. Name the --out folder of "
            "`polyseme build` or `polyseme train`."
        )
    entries = _entries(path)
    try:
        return {name: _hold(folder, entry) for name, entry in entries.items()}
    except FileNotFoundError as error:
        if _entries(path) != entries:  # A writer has replaced the model meanwhile.
            return read_parts(folder)
        raise ModelError(f"{error.filename}: the file is missing. {REMEDY}") from error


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


def _entries(path: Path) -> dict[str, Any]:
    """Return what a manifest says of each part, in the present format."""
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"{path}: the model has format {manifest['format']}, and this Polyseme reads up "
                f"to format {FORMAT}. Upgrade Polyseme."
            )
        if manifest["wordnet"] != WORDNET:
            raise ModelError(
                f"{path}: the model's senses are those of the wordnet {manifest['wordnet']!r}, "
                f"and this Polyseme has WordNet {WORDNET}. Use the release that made the model."
            )
        migrate(manifest)
        for entry in manifest["parts"].values():
            for listed in entry["files"].values():
                if not _FILE_NAME.fullmatch(listed["name"]) or _LISTED - listed.keys():
                    raise ValueError(f"{listed['name']} is not listed as a model's file is")
        return {
            name: {"facts": entry["facts"], "files": entry["files"]}
            for name, entry in manifest["parts"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: the manifest is damaged ({error!r}). {REMEDY}") from error


def _hold(folder: Path, entry: Mapping[str, Any]) -> Part:
    files = {
        name: HeldFile(folder / listed["name"], listed["bytes"], listed["sha256"])
        for name, listed in entry["files"].items()
    }
    return Part(files, entry["facts"])


def _kept_entries(folder: Path) -> dict[str, Any]:
    try:
        return _entries(folder / MANIFEST)
    except ModelError as error:
        raise InputError(
            f"{folder / MANIFEST}: damaged, or from another Polyseme, so this folder is left as "
            "it is. Name another, or delete it yourself."
        ) from error


def _write(folder: Path, parts: Mapping[str, Part], kept: dict[str, Any]) -> dict[str, Any]:
    entries = dict(kept)
    for part_name, part in parts.items():
        files = {}
        for name in part.files:
            content = part.read(name)
            sha256 = digest(content)
            stored = name.replace(".", f".{sha256[:12]}.", 1)
            with writing(folder / stored) as draft:
                draft.write_bytes(content)
            files[name] = {"name": stored, "bytes": len(content), "sha256": sha256}
        entries[part_name] = {"facts": part.facts, "files": files}
    with writing(folder / MANIFEST) as draft:
        manifest = {"format": FORMAT, "wordnet": WORDNET, "parts": entries}
        draft.write_text(json.dumps(manifest, indent=2, sort_keys=True) + "\n", encoding="utf-8")
    return entries


def _file_names(entries: Mapping[str, Any]) -> set[str]:
    return {file["name"] for entry in entries.values() for file in entry["files"].values()}
