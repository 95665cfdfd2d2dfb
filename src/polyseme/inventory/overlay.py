"""A user's own senses, laid over another inventory."""

from collections.abc import Iterable

from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold, stems
from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense


class Overlay:
    """Where it is closed, a word that was added has only the senses that it was added with."""

    def __init__(self, base: Inventory, is_closed: bool = False) -> None:
        self.base = base
        self.is_closed = is_closed
        self.needs_capitals: set[str] = set()  # Lemmas such as "IT", which "it" is not.
        self.longest = 0  # Of the added words, in tokens, at most.
        self._words: dict[tuple[str, str | None], tuple[Sense, ...]] = {}
        self._lemmas: dict[str, str] = {}

    def add(
        self, lemma: str, pos: str | None, senses: Iterable[Sense], forms: Iterable[str]
    ) -> None:
        """With `None` as their part of speech, the senses apply to any."""
        self._words[lemma, pos] = tuple(senses)
        for form in map(_spelling, forms):
            self._lemmas.setdefault(form, lemma)
        self._lemmas[_spelling(lemma)] = lemma
        self.longest = max(self.longest, 1 + 2 * sum(not c.isalnum() for c in lemma))

    def words(self) -> list[tuple[Sense, ...]]:
        """Return the senses of each added word."""
        return list(self._words.values())

    def added(self, text: str, pos: str | None) -> tuple[Sense, ...]:
        """Return the user's senses for a word or phrase, which may be inflected."""
        if not self._words:
            return ()
        form = _spelling(text)
        known = self.base.morphology.lemmas(form, pos, True) if pos in PARTS_OF_SPEECH else ()
        for stem in [form, *(known or [*stems(form, "NOUN"), *stems(form, "VERB")])]:
            lemma = self._lemmas.get(stem, "")
            if senses := self._words.get((lemma, pos)) or self._words.get((lemma, None)):
                return senses
        return ()

    def at(self, text: str, start: int, end: int, pos: str | None) -> tuple[Sense, ...]:
        """The same for a span of running text, where capitals count."""
        senses = self.added(text[start:end], pos)
        is_other = senses and senses[0].lemma in self.needs_capitals
        return () if is_other and not is_in_capitals(text, start, end) else senses

    def needs_no_pos(self, lemma: str) -> bool:
        """Tell whether a word has the same senses of the user's in every part of speech."""
        specific = any((lemma, pos) in self._words for pos in PARTS_OF_SPEECH)
        return (lemma, None) in self._words and not specific


def is_in_capitals(text: str, start: int, end: int) -> bool:
    """Tell whether a word of several letters is in capitals, but for a plural's "s"."""
    word = text[start:end].removesuffix("s")
    return word.isupper() and sum(map(str.isalpha, word)) > 1


def stands_out(text: str, start: int, end: int) -> bool:
    """Tell whether the text around a word is not all in capitals, as a headline may be."""
    return not text[max(start - 20, 0) : end + 20].isupper()


def are_own(senses: Iterable[Sense]) -> bool:
    """Tell whether a word's senses are a user's. Some of their labels may be the base's keys."""
    return any(sense.synset is None for sense in senses)


def _spelling(text: str) -> str:
    return fold(text).replace("-", "_")
