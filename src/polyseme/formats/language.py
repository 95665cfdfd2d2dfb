"""Refuse a corpus that says it is not English."""

import re

from polyseme.errors import InputError

_ENGLISH = re.compile(r"(?i)en|eng|english|en[-_].*|")


def require_english(language: str | None, name: str) -> None:
    if not _ENGLISH.fullmatch((language or "").strip()):
        raise InputError(f"{name}: its language is {language!r}, and Polyseme knows English only.")
