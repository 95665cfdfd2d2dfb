"""Find a word in a sentence, as someone who labels that sentence means it."""

import re

from polyseme.inventory.morphology import Morphology, fold

_PART = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+|[^\s_\u2010\u2011-]")


def occurrences(text: str, word: str, morphology: Morphology) -> list[tuple[int, int]]:
    """Return the spans of a word or phrase, or if it never stands as given, of its inflections."""
    wanted = [fold(part) for part in _PART.findall(word)]
    parts = list(_PART.finditer(text))
    runs = [parts[n : n + len(wanted)] for n in range(len(parts) - len(wanted) + 1) if wanted]
    exact = [run for run in runs if [fold(part[0]) for part in run] == wanted]
    found = exact or [
        run
        for run in runs
        if all(morphology.inflects(fold(p[0]), w) for p, w in zip(run, wanted, strict=True))
    ]
    return [(run[0].start(), run[-1].end()) for run in found]
