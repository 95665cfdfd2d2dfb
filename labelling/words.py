"""The words that get labels: their order, their forms, and how their senses are shown."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import polyseme
from polyseme import Sense
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import CONTRACTIONS, fold, stems
from polyseme.inventory.princeton import princeton
from polyseme.inventory.sense import PARTS_OF_SPEECH

WORDNET = princeton()
LETTERS = dict(zip(PARTS_OF_SPEECH, "nvar", strict=True))
_DOUBLED = re.compile(r"(.*([^aeiou]))\2(?:ed|ing|er|est)")
_GAP = re.compile(r"[_-]")


class Entry(NamedTuple):
    lemma: str
    pos: str

    @property
    def senses(self) -> tuple[Sense, ...]:
        return WORDNET.senses(*self)


def by_frequency() -> list[Entry]:
    """Return WordNet's words in the order of their frequency in the default model's corpus."""
    names = polyseme.load().contents.database.entries
    entries = (Entry(*name.rsplit(" ", 1)) for name in names)
    return [entry for entry in entries if entry.senses]


@functools.cache
def bases(form: str) -> frozenset[str]:
    """Return all that a folded form could be an inflection of, in WordNet or not."""
    found = {form, CONTRACTIONS.get(form, form)}
    for pos in PARTS_OF_SPEECH:
        found.update(WORDNET.morphology.exceptions.get((form, pos), ()), stems(form, pos))
    if doubled := _DOUBLED.fullmatch(form):
        found.add(doubled[1])
    if form.endswith(("ied", "ier", "iest")):
        found.add(form.rpartition("i")[0] + "y")
    if form.endswith("oes"):
        found.add(form.removesuffix("es"))
    return frozenset(found)


def is_form(text: str, lemma: str) -> bool:
    """Tell whether a text spells a lemma. Any part may inflect, and gaps and stops may vary."""
    form, lemma = fold(text).replace(".", ""), lemma.replace(".", "")
    parts, wanted = _GAP.split(form), _GAP.split(lemma)
    if len(parts) == len(wanted) and all(w in bases(p) for p, w in zip(parts, wanted, strict=True)):
        return True
    return lemma in bases(form) or "".join(wanted) in bases("".join(parts))


def numbered(lemma: str, inventory: Inventory = WORDNET) -> Iterator[tuple[str, Sense]]:
    """Yield a lemma's senses in every part of speech, under short names such as `n2`."""
    for pos, letter in LETTERS.items():
        for number, sense in enumerate(inventory.senses(lemma, pos), 1):
            yield f"{letter}{number}", sense


def describe(sense: Sense, *, example: bool = True) -> str:
    """Say a sense in one line: three synonyms, the definition, and one example."""
    synonyms = sense.synonyms[:3] or [f"a kind of {h.lemma}" for h in sense.hypernyms[:1]]
    line = f"({', '.join(synonyms)}) " if synonyms else ""
    line += sense.definition or ""
    if example and sense.examples:
        stem = sense.lemma[:3]
        line += f' "{min(sense.examples, key=lambda text: stem not in text.lower())}"'
    return line.replace("_", " ")
