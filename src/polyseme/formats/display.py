"""For the writers that show a text itself: a marked-up document as its prose."""

import dataclasses
from collections.abc import Iterable

from polyseme.document import Document, Word


def as_prose(document: Document, words: Iterable[Word]) -> tuple[Document, Iterable[Word]]:
    plain, prose = document.without_markup(), document.prose
    if plain is document or prose is None:
        return document, words

    def moved(word: Word) -> Word:
        start, end = prose.from_file(word.start, word.end)
        return dataclasses.replace(word, start=start, end=end, text=plain.text[start:end])

    return plain, map(moved, words)
