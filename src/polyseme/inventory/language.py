"""Refuse a corpus or a wordnet that says it is not English."""

import re

from polyseme.errors import InputError

_ENGLISH = re.compile(r"(?i)en|eng|english|en[-_].*|")


def is_english(language: str | None) -> bool:
    return bool(_ENGLISH.fullmatch((language or "").strip()))


def require_english(language: str | None, name: str) -> None:
    if not is_english(language):
        raise InputError(f"{name}: its language is {language!r}, and Polyseme knows English only.")
