"""Bring the manifest of an earlier format up to date. The files on disk stay as they are."""

from typing import Any

FORMAT = 2

# What the code applied to every encoder of format 1.
_FORMAT_1_TUNING = {
    "first_piece": 101,
    "last_piece": 102,
    "window": 254,
    "overlap": 64,
    "example_weight": 12.0,
    "example_cosine": 0.7,
    "clusters_weight": 0.1,
}


def migrate(manifest: dict[str, Any]) -> None:
    if manifest["format"] == 1 and (encoder := manifest["parts"].get("encoder")):
        encoder["facts"]["tuning"] = _FORMAT_1_TUNING
        encoder["files"]["prior.npz"] = encoder["files"]["senses.npz"]  # It held the counts too.
    manifest["format"] = FORMAT
