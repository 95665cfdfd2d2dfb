"""Get a system's answer for each item: from a method, across folds, or from a key file."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme.algebra import Array
from polyseme.document import Document, Word
from polyseme.errors import InputError
from polyseme.evaluation.items import Answer, Item, as_documents
from polyseme.formats.containers import file_source
from polyseme.formats.keys import read_keys
from polyseme.learning.from_examples.doubts import warn_of
from polyseme.learning.from_examples.headwords import merged
from polyseme.learning.from_examples.labels import LabelReader, examples_of
from polyseme.methods import method_class
from polyseme.model import Model
from polyseme.parts.examples import Definition, Example, Examples
from polyseme.storage.progress import bar


@dataclass
class Run:
    """With `raw`, an item's answer is that of the word, found by the tagger, that it starts in."""

    model: Model
    reader: LabelReader
    documents: Sequence[Document]
    glossary: Sequence[Definition]
    items: Sequence[Item]
    raw: bool
    progress: bool

    def answers(self, method: str, folds: Array) -> list[Answer]:
        learns = bool(folds.any()) and (method == "auto" or method_class(method).learns)
        self._check_labels(learns)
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
        ids = Counter(span.id for document in self.documents for span in document.spans or ())
        if repeated := next((id for id, count in ids.items() if id and count > 1), None):
            raise InputError(
                f"{path}: the id {repeated} names several of the labelled items, so its answer "
                "fits none. Score one labelled file at a time."
            )
        known = set(ids)
        keys = read_keys(file_source(path, self.reader.encoding), known)
        if not known & keys.keys():
            raise InputError(f"{path}: none of its ids is in the labelled data. Check both files.")
        warn_of(
            [(str(path), f"the id {key} is not in the data") for key in keys if key not in known], 1
        )
        answers = [
            Answer(
                tuple(self.reader.label(s, item.lemma) for s in senses),
                None,
                tuple(senses.values()),
            )
            for item in self.items
            for senses in [keys.get(item.span.id or "", {})]
        ]
        given = {sense for answer in answers for sense in answer.senses}
        if (
            given
            and not given & self._labels
            and not all(map(self._has_known, (given, self._labels)))
        ):
            raise InputError(
                f"{path}: its senses, such as {min(given)!r}, are not of the inventory of the "
                f"labels, such as {min(self._labels)!r}. Map one to the other."
            )
        return answers

    def _check_labels(self, learns: bool) -> None:
        if any(document.reason for document in self.documents if document.spans):
            raise InputError(
                "a key file has no text to tag. Name its XML too, or pass --predictions."
            )
        own = {example.sense for example in self.model.contents.examples.everything}
        if not (learns or own & self._labels or self._has_known(self._labels)):
            raise InputError(
                f"none of the labels, such as {min(self._labels)!r}, is a sense of "
                f"{self.model.contents.inventory.title} or of the model. Map them to its keys, "
                "name a model that was trained on them, or learn them with --folds."
            )

    def _has_known(self, labels: set[str]) -> bool:
        return any(map(self.model.contents.inventory.sense, labels))

    @functools.cached_property
    def _labels(self) -> set[str]:
        return {sense for item in self.items for sense in item.span.senses}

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
        contents = self.model.contents
        own = contents.examples  # The model keeps its method, and all but the items of this data.
        labelled = [e for e in own.labelled if e.place not in selected]
        labelled += [e for e in self._examples if e.place in training]
        glossary = list(dict.fromkeys([*own.glossary, *self.glossary]))
        examples = merged(Examples(labelled, glossary, own.method, own.closed), contents.inventory)
        return Model(self.model.contents.trained_on(examples))

    @functools.cached_property
    def _examples(self) -> list[Example]:
        return examples_of(self.documents, self.model.contents.inventory)
