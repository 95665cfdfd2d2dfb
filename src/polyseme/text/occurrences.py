"""Find a word in a sentence, as someone who labels that sentence means it."""

import difflib
import re

from polyseme.inventory.morphology import Morphology, fold

_PART = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+|[^\s_\u2010\u2011-]")
# Lemmas that corpora give, and WordNet's lists of irregular forms lack.
_SUPPLETIVE = {
    "person": "people",
    "much": "more most",
    "many": "more most",
    "little": "less least lesser",
    "bad": "worse worst",
    "badly": "worse worst",
    "ill": "worse worst",
    "old": "elder eldest",
    "far": "further furthest",
    "pound": "lb lbs",
    "ounce": "oz",
    "will": "wo would ll",
}


def occurrences(text: str, word: str, morphology: Morphology) -> list[tuple[int, int]]:
    """Return the spans of a word or phrase and of its inflections, in the order of the text.

    A guess from the ending alone, as "googled" for a noun, counts only if nothing else is there.
    """
    wanted = [fold(part) for part in _PART.findall(word)]
    parts = list(_PART.finditer(text))
    runs = [parts[n : n + len(wanted)] for n in range(len(parts) - len(wanted) + 1) if wanted]
    for fits in morphology.inflects, morphology.could_inflect:
        if found := [run for run in runs if all(map(fits, (fold(p[0]) for p in run), wanted))]:
            return [(run[0].start(), run[-1].end()) for run in found]
    return []


def could_be(text: str, lemma: str, morphology: Morphology) -> bool:
    """Tell whether a span could hold a lemma, by any stretch: inflected, shortened or respelled."""
    forms, parts = ([fold(part) for part in _PART.findall(each)] for each in (text, lemma))
    if any(morphology.could_inflect(form, part) for form in [fold(text), *forms] for part in parts):
        return True
    spelled, wanted = "".join(filter(str.isalnum, forms)), "".join(filter(str.isalnum, parts))
    if not (spelled.isalpha() and wanted.isalpha()):  # Such as "%" for "percent", or "2" for "two".
        return bool(text.strip())
    shorter, longer = sorted((spelled, wanted), key=len)
    letters = iter(longer)  # "Mr" is in "mister", and "color" in "colour".
    is_shortened = shorter[0] == longer[0] and all(letter in letters for letter in shorter)
    is_respelled = (
        spelled[:3] == wanted[:3] or difflib.SequenceMatcher(None, spelled, wanted).ratio() > 0.8
    )
    return is_shortened or is_respelled or spelled in _SUPPLETIVE.get(wanted, "").split()
