"""The words to which a user has given senses of their own."""

from collections.abc import Iterable

from polyseme.wordnet.inventory import PARTS_OF_SPEECH, Sense
from polyseme.wordnet.morphology import fold, lemmas, stems


def spelling(text: str) -> str:
    return fold(text).replace("-", "_")


class Lexicon:
    """Senses by lemma and part of speech. With `None` for the latter they apply to any."""

    def __init__(self) -> None:
        self._words: dict[tuple[str, str | None], tuple[Sense, ...]] = {}
        self._lemmas: dict[str, str] = {}
        self.longest = 0  # In tokens, at most.

    def add(
        self, lemma: str, pos: str | None, senses: Iterable[Sense], forms: Iterable[str]
    ) -> None:
        self._words[lemma, pos] = tuple(senses)
        for form in map(spelling, forms):
            self._lemmas.setdefault(form, lemma)
        self._lemmas[spelling(lemma)] = lemma
        self.longest = max(self.longest, 1 + 2 * sum(not c.isalnum() for c in lemma))

    def needs_no_pos(self, lemma: str) -> bool:
        """Tell whether a word has the same senses of the user's in every part of speech."""
        specific = any((lemma, pos) in self._words for pos in PARTS_OF_SPEECH)
        return (lemma, None) in self._words and not specific

    def senses(self, text: str, pos: str | None) -> tuple[Sense, ...]:
        """Return the user's senses for a word or phrase, which may be inflected."""
        if not self._words:
            return ()
        form = spelling(text)
        guesses = [pos] if pos in PARTS_OF_SPEECH else []
        known = [lemma for guess in guesses if guess for lemma in lemmas(form, guess, True)]
        for base in [form, *(known or [*stems(form, "NOUN"), *stems(form, "VERB")])]:
            lemma = self._lemmas.get(base, "")
            if senses := self._words.get((lemma, pos)) or self._words.get((lemma, None)):
                return senses
        return ()
