"""For the writers that show a text itself: a marked-up document as its prose."""

from collections.abc import Iterable

from polyseme.document import Document, Word


def as_prose(document: Document, words: Iterable[Word]) -> tuple[Document, Iterable[Word]]:
    plain, prose = document.without_markup(), document.prose
    if plain is document or prose is None:
        return document, words
    return plain, (word.moved(prose.from_file, plain.text) for word in words)
