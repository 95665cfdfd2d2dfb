"""A model's part `inventory`: which one it has, if not WordNet 3.0. It holds a file's copy."""

import os
from collections.abc import Mapping
from pathlib import Path

from polyseme.errors import InputError, ModelError
from polyseme.inventory import modern, princeton
from polyseme.inventory.base import Inventory
from polyseme.inventory.lmf import OPENERS, lmf
from polyseme.storage.part import Part

NAME = "inventory"


def with_inventory(parts: Mapping[str, Part], choice: str | os.PathLike[str]) -> Mapping[str, Part]:
    """A model of WordNet 3.0 takes any inventory. Another's examples may need their own."""
    chosen, held = _part(os.fspath(choice)), parts.get(NAME)
    if held and identity(held) != identity(chosen):
        raise InputError(
            f"this model was stored with the inventory {held.facts['name']}, so it cannot have "
            f"{os.fspath(choice)}. Leave --inventory out, or train a model with it."
        )
    return {**parts, NAME: chosen} if chosen else parts


def identity(part: Part | None) -> str:
    if part is None:
        return princeton.NAME
    return part.fingerprint if part.files else str(part.facts["name"])


def open_inventory(part: Part | None) -> Inventory:
    if part is None:
        return princeton.princeton()
    if file := next(iter(part.files), None):
        suffix = file.removeprefix("wordnet")
        return lmf(part.facts["name"], suffix, part.fingerprint, lambda: part.read(file))
    if part.facts["name"] != modern.NAME:
        raise ModelError(
            f"the model has the inventory {part.facts['name']!r}, which this Polyseme lacks. "
            "Use the release that made the model."
        )
    return modern.modern()


def _part(choice: str) -> Part | None:
    if choice in (princeton.NAME, modern.NAME):
        return Part({}, {"name": choice}) if choice == modern.NAME else None
    suffix = next((suffix for suffix in OPENERS if choice.lower().endswith(suffix)), None)
    if suffix is None:
        raise InputError(
            f"{choice!r} is not an inventory. Use {princeton.NAME}, {modern.NAME}, or a WN-LMF "
            f"file whose name ends in {', '.join(OPENERS)}."
        )
    try:
        return Part({f"wordnet{suffix}": Path(choice).read_bytes()}, {"name": Path(choice).name})
    except OSError as error:
        raise InputError(f"{choice}: {error.strerror}. Name a wordnet's file.") from error
