"""Write a model. Writers take turns, and each sees what the one before it left."""

import contextlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from polyseme.errors import InputError, ModelError
from polyseme.storage.atomic import DRAFTS, remove_drafts, writing
from polyseme.storage.manifest import MANIFEST, STORED_NAME, WORDNET, listed_parts
from polyseme.storage.migration import FORMAT
from polyseme.storage.part import ListedFile, Part, digest

Parts: TypeAlias = Mapping[str, Part]
LOCK = ".lock"


def check_destination(folder: Path) -> dict[str, Part]:
    """Return the parts that a folder holds, or refuse one that a model must not be written to."""
    if folder.exists() and not (folder / MANIFEST).is_file():
        is_empty = folder.is_dir() and all(map(_is_left_over, folder.iterdir()))
        if not is_empty and not (folder / MANIFEST).is_file():  # Another writer may just have won.
            raise InputError(f"{folder}: exists and is not a model. Name a new or empty folder.")
    try:
        return listed_parts(folder)
    except ModelError as error:
        raise InputError(
            f"{folder / MANIFEST}: damaged, or from another Polyseme, so this folder is left as "
            "it is. Name another, or delete it yourself."
        ) from error


def write_parts(folder: Path, parts: Parts) -> None:
    """Store these parts. A model that is already in the folder keeps its others."""
    update(folder, lambda held: {**held, **parts})


def update(folder: Path, change: Callable[[Parts], Parts]) -> None:
    """Replace a model in one step by what `change` makes of the parts that it holds."""
    from filelock import FileLock

    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        before = check_destination(folder)
        _tidy(folder, {})  # What a killed writer left may be what fills the disk.
        try:
            entries = {name: _store(folder, part) for name, part in change(before).items()}
            manifest = {"format": FORMAT, "wordnet": WORDNET, "parts": entries}
            _write(
                folder / MANIFEST, f"{json.dumps(manifest, indent=2, sort_keys=True)}\n".encode()
            )
        finally:
            _tidy(folder, before)


def _store(folder: Path, part: Part) -> dict[str, Any]:
    files: dict[str, ListedFile] = {}
    for name, file in part.files.items():
        if type(file) is ListedFile and file.path.parent == folder:
            files[name] = file
            continue
        content = part.read(name)
        sha256 = digest(content)
        path = folder / name.replace(".", f".{sha256[:12]}.", 1)
        _write(path, content)
        files[name] = ListedFile(path, len(content), sha256)
    listed = {
        name: {"name": file.path.name, "bytes": file.size, "sha256": file.sha256}
        for name, file in files.items()
    }
    return {"facts": part.facts, "files": listed}


def _write(path: Path, content: bytes) -> None:
    with writing(path) as draft, draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _tidy(folder: Path, replaced: Parts) -> None:
    """Delete the model's files that the manifest does not list. They may hold a user's text."""
    remove_drafts(folder)
    listed, old = _paths(listed_parts(folder)), _paths(replaced)
    for path in folder.iterdir():
        if path not in listed and (path in old or _is_stored(path)):
            with contextlib.suppress(PermissionError):  # Windows, while a reader holds it.
                path.unlink()


def _paths(parts: Parts) -> set[Path]:
    files = (file for part in parts.values() for file in part.files.values())
    return {file.path for file in files if isinstance(file, ListedFile)}


def _is_stored(path: Path) -> bool:
    """Tell whether a file is named after its content, as ours are and a user's own are not."""
    if not STORED_NAME.fullmatch(path.name) or not path.is_file():
        return False
    return digest(path.read_bytes()).startswith(path.name.split(".")[1])


def _is_left_over(path: Path) -> bool:
    return path.name in (LOCK, ".DS_Store") or path.match(DRAFTS) or _is_stored(path)
