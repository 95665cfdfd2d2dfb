"""A model on disk: a JSON manifest that lists parts, and the files of those parts.

A file's name holds its hash, so new files never overwrite old ones, and replacing the manifest
changes the whole model in one step.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from polyseme.errors import ModelError
from polyseme.storage.migration import FORMAT, migrate
from polyseme.storage.part import REMEDY, HeldFile, ListedFile, Part

MANIFEST = "polyseme.json"
INDEX_MANIFEST = "polyseme-index.json"
WORDNET = "3.0"  # Whose keys a model's counts have. Its part `inventory` may name another.
DEFAULT_MODEL = Path(__file__).parent.with_name("default_model")
_LISTED = {"name", "bytes", "sha256"}
STORED_NAME = re.compile(r"[\w+-]+\.[0-9a-f]{12}\.(npz|onnx|json|json\.xz|xml|xml\.gz|xml\.xz)")


def read_parts(folder: Path) -> dict[str, Part]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder}: not a model, since it has no {MANIFEST}. Name the --out folder of "
            "`polyseme build` or `polyseme train`."
        )
    entries = _entries(path)
    try:
        return _parts(folder, entries, HeldFile)
    except FileNotFoundError as error:
        if _entries(path) != entries:  # A writer has replaced the model meanwhile.
            return read_parts(folder)
        raise ModelError(f"{error.filename}: the file is missing. {REMEDY}") from error


def listed_parts(folder: Path) -> dict[str, Part]:
    """Return the parts without opening their files, for a writer who may be about to mend them."""
    path = folder / MANIFEST
    return _parts(folder, _entries(path), ListedFile) if path.is_file() else {}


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
                if not STORED_NAME.fullmatch(listed["name"]) or _LISTED - listed.keys():
                    raise ValueError(f"{listed['name']} is not listed as a model's file is")
        return {
            name: {"facts": entry["facts"], "files": entry["files"]}
            for name, entry in manifest["parts"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: the manifest is damaged ({error!r}). {REMEDY}") from error


def _parts(folder: Path, entries: Mapping[str, Any], kind: type[ListedFile]) -> dict[str, Part]:
    def files(entry: Mapping[str, Any]) -> dict[str, ListedFile]:
        listed = entry["files"].items()
        return {name: kind(folder / f["name"], f["bytes"], f["sha256"]) for name, f in listed}

    return {name: Part(files(entry), entry["facts"]) for name, entry in entries.items()}
