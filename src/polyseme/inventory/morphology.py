"""From an inflected word to the lemmas that an inventory lists."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from polyseme.inventory.sense import PARTS_OF_SPEECH

# The rules of morphy(7WN). The first that gives a known word wins, so their order matters:
# "crosses" is not the plural of "crosse", nor "doses" of "dos", nor "hoping" a form of "hop".
ENDINGS = {
    "NOUN": "sses:ss ches:ch shes:sh xes:x s: ses:s zes:z ies:y men:man",
    "VERB": "s: ies:y es: ed:e ed: ing:e ing:",
    "ADJ": "er:e est:e er: est:",
    "ADV": "",
}
_RULES = {  # By part of speech and last letter.
    (pos, last): [rule.split(":") for rule in rules.split() if f"{last}:" in rule]
    for pos, rules in ENDINGS.items()
    for last in re.findall("(.):", rules)
}
CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
# These only look like the plurals of "specie", "physic" and the rest.
UNINFLECTED = frozenset({"species", "physics", "aids", "diabetes", "clothes", "data"})


def fold(word: str) -> str:
    """Spell a word or phrase as WordNet's index does: lower case, no accents, `_` for a space."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.replace("\u2019", "'"))
        word = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return "_".join(word.lower().split())


def stems(form: str, pos: str) -> Iterator[str]:
    """Yield what the regular endings allow, whether or not WordNet knows it."""
    for ending, replacement in _RULES.get((pos, form[-1:]), ()):
        if form.endswith(ending) and len(form) > len(ending):
            yield form.removesuffix(ending) + replacement


def regular_forms(base: str) -> Iterator[str]:
    """Yield a word, and the forms that it would have as a regular noun or verb."""
    yield from (base, f"{base}{base[-1:]}ed", f"{base}{base[-1:]}ing")
    for rule in f"{ENDINGS['NOUN']} {ENDINGS['VERB']}".split():
        ending, replacement = rule.split(":")
        if base.endswith(replacement):
            yield base.removesuffix(replacement) + ending


class Morphology:
    def __init__(self, has: Callable[[str, str], bool], exceptions: Iterable[str]) -> None:
        """`has` tells whether the inventory lists a lemma in a part of speech."""
        self._has = has
        self.exceptions: dict[tuple[str, str], list[str]] = {}  # By form and part of speech.
        for line in exceptions:
            pos, form, *lemmas = line.split()
            self.exceptions.setdefault((form, pos), []).extend(lemmas)
        self.lemmas = functools.lru_cache(maxsize=200_000)(self._lemmas)

    def every_lemma(self, form: str, pos: str) -> list[str]:
        """Return all the lemmas that a form allows, listed or not, for a caller who weighs them."""
        found = [form, *self.exceptions.get((form, pos), ()), *stems(form, pos)]
        if pos == "VERB":
            found.append(CONTRACTIONS.get(form, form))
        if pos == "NOUN" and form.endswith("ful"):  # As in morphy: "spoonsful".
            found += [f"{stem}ful" for stem in stems(form.removesuffix("ful"), pos)]
        return list(dict.fromkeys(found))

    def inflects(self, form: str, lemma: str) -> bool:
        """Tell whether a folded form is a lemma's, in a part of speech that the lemma has."""
        listed = [pos for pos in PARTS_OF_SPEECH if self._has(lemma, pos)] or ["NOUN", "VERB"]
        return form == lemma or any(self._could_be(form, lemma, pos) for pos in listed)

    def could_inflect(self, form: str, lemma: str) -> bool:
        """The same, in any part of speech."""
        return form == lemma or any(self._could_be(form, lemma, pos) for pos in PARTS_OF_SPEECH)

    def _could_be(self, form: str, lemma: str, pos: str) -> bool:
        irregular = *self.exceptions.get((form, pos), ()), CONTRACTIONS.get(form)
        doubled = form.startswith(lemma + lemma[-1:]) and form[len(lemma) + 1 :] in ("ed", "ing")
        return lemma in irregular or lemma in stems(form, pos) or (doubled and pos == "VERB")

    def _lemmas(self, form: str, pos: str, inflected: bool) -> tuple[str, ...]:
        """Return the listed lemmas of a folded form, the likeliest first.

        `inflected` is the tagger's opinion, which tells the past of "see" from the verb "saw". A
        plural or a comparative may have an entry of its own too, as "glasses" and "better" do.
        """
        itself = (form,) if self._has(form, pos) else ()
        if itself and (not inflected or (form in UNINFLECTED and pos == "NOUN")):
            return itself
        if pos == "VERB" and form in CONTRACTIONS:
            return (CONTRACTIONS[form],)
        bases = [base for base in self.exceptions.get((form, pos), ()) if self._has(base, pos)]
        bases = bases or [stem for stem in stems(form, pos) if self._has(stem, pos)][:1]
        if pos == "VERB" and bases:
            if form.endswith(("lled", "lling")) and self._has(f"{bases[0]}l", pos):
                return (f"{bases[0]}l",)  # WordNet's list of exceptions has only "instal".
            return tuple(dict.fromkeys(bases))
        return tuple(dict.fromkeys([*bases, *itself]))
