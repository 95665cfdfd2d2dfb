"""Get a system's answer for each item: from a method, across folds, or from a key file."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme.document import Document, Word
from polyseme.errors import InputError
from polyseme.evaluation.items import Answer, Item, as_documents
from polyseme.formats.keys import read_keys
from polyseme.formats.source import Source
from polyseme.learning.from_examples.labels import examples_of, warn_of
from polyseme.methods import method_class
from polyseme.model import Model
from polyseme.parts.examples import Example, Examples
from polyseme.storage.arrays import Array
from polyseme.storage.progress import bar


@dataclass
class Run:
    """With `raw`, an item's answer is that of the word, found by the tagger, that it starts in."""

    model: Model
    documents: Sequence[Document]
    items: Sequence[Item]
    raw: bool
    progress: bool

    def answers(self, method: str, folds: Array) -> list[Answer]:
        learns = folds.any() and (method == "auto" or method_class(method).learns)
        answers: dict[int, Answer] = {}
        with bar(f"Tagging with {method}", len(self.items), show=self.progress) as advance:
            for fold in np.unique(folds):
                places = np.flatnonzero(folds == fold).tolist()
                items = [self.items[n] for n in places]
                model = self._trained_without(items) if learns else self.model
                found: list[Answer] = []
                for words in self._tag(model, method, items):
                    found += map(Answer.of, words)
                    advance(len(words))
                answers |= zip(places, found, strict=True)
        return [answers[n] for n in range(len(self.items))]

    def from_keys(self, path: Path) -> list[Answer]:
        keys = read_keys(Source.file(path))
        known = {span.id for document in self.documents for span in document.spans or ()}
        if not known & keys.keys():
            raise InputError(f"{path}: none of its ids is in the labelled data. Check both files.")
        warn_of(
            [(str(path), f"the id {key} is not in the data") for key in keys if key not in known], 1
        )
        return [Answer(keys.get(item.span.id or "", ())) for item in self.items]

    def _tag(
        self, model: Model, method: str, items: Sequence[Item]
    ) -> Iterator[Sequence[Word | None]]:
        documents = as_documents(self.documents, items)
        if not self.raw:
            yield from model.tag_many(documents, method)
            return
        texts = (document.text for document in documents)
        for document, words in zip(documents, model.tag_many(texts, method), strict=True):
            covering = {place: word for word in words for place in range(word.start, word.end)}
            yield [covering.get(span.start) for span in document.spans or ()]

    def _trained_without(self, held_out: Sequence[Item]) -> Model:
        selected = {(item.text, item.span.start, item.span.end) for item in self.items}
        training = selected - {(item.text, item.span.start, item.span.end) for item in held_out}
        examples = Examples([example for example in self._examples if example[:3] in training], [])
        return Model(self.model.contents.trained_on(examples))

    @functools.cached_property
    def _examples(self) -> list[Example]:
        return examples_of(self.documents, self.model.contents.inventory)
