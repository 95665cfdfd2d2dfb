"""Find a word in a sentence, as someone who labels that sentence means it."""

import re

from polyseme.wordnet.inventory import PARTS_OF_SPEECH
from polyseme.wordnet.morphology import fold, lemmas, stems

_PART = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+|[^\s_\u2010\u2011-]")


def occurrences(text: str, word: str) -> list[tuple[int, int]]:
    """Return the spans of a word or phrase, or if it never stands as given, of its inflections."""
    wanted = [fold(part) for part in _PART.findall(word)]
    parts = list(_PART.finditer(text))
    runs = [parts[n : n + len(wanted)] for n in range(len(parts) - len(wanted) + 1) if wanted]
    exact = [run for run in runs if [fold(part[0]) for part in run] == wanted]
    found = exact or [
        run for run in runs if all(map(_inflects, (fold(part[0]) for part in run), wanted))
    ]
    return [(run[0].start(), run[-1].end()) for run in found]


def _inflects(form: str, lemma: str) -> bool:
    return form == lemma or any(
        lemma in lemmas(form, pos, True) or lemma in stems(form, pos) for pos in PARTS_OF_SPEECH
    )
