"""Undo the capitals of headlines, which the tagger would take for names."""

import re
from collections.abc import Mapping

from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.inventory.stopwords import STOPWORDS

_WORD = re.compile(r"\b[A-Za-z]+\b")
_SHOUTING = re.compile(r"\b[A-Z]+(?:[ ',:-]+[A-Z]+\b)+|\b[A-Z]{4,}\b")


def truecase(passage: str, names: Mapping[str, str], inventory: Inventory) -> str:
    """Lower the case of common words in titles and in capitals. The length stays the same.

    `names` gives the usual spelling of the common words that are more often names, like "Smith".
    """

    def usual(match: re.Match[str]) -> str:
        word = match[0].lower()
        is_known = word in STOPWORDS or word in names or is_common(word, inventory)
        return names.get(word, word) if is_known and match[0] != "I" else match[0]

    if _is_title(passage):
        return _WORD.sub(usual, passage)
    return _SHOUTING.sub(lambda run: _WORD.sub(usual, run[0]), passage)


def is_common(form: str, inventory: Inventory) -> bool:
    """Tell whether the inventory lists a word in some sense that is not a name."""
    return any(
        not inventory.is_name(sense)
        for pos in PARTS_OF_SPEECH
        for lemma in inventory.morphology.lemmas(form, pos, True)
        for sense in inventory.senses(lemma, pos)
    )


def _is_title(passage: str) -> bool:
    if any(w[0].islower() and w[0] not in STOPWORDS for w in _WORD.finditer(passage)):
        return False
    words = _WORD.findall(passage)
    if not passage.rstrip("\"')").endswith((".", "!", "?")):
        return True
    # "It was Bill." is a sentence, and "The Price Of Oil." is not.
    return len(words) > 2 and all(word[0].isupper() for word in words)
