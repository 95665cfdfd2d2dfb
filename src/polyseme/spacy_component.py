"""`nlp.add_pipe("polyseme")`. spaCy imports this for every pipeline, so it imports little."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

import polyseme
from polyseme import spacy_spans

if TYPE_CHECKING:
    from polyseme import Document, Model


class SenseTagger:
    """Fills `doc.spans["senses"]`."""

    def __init__(
        self, model: str | None, method: str, threshold: float, inventory: str | None = None
    ) -> None:
        self._path = Path(model).resolve() if model else None
        self._inventory = inventory
        self._method = method
        self._threshold = threshold
        self._packed: bytes | None = None  # A model that came from `from_bytes`.
        self._model: Model | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_model": None}

    def _open(self) -> "Model":
        """Wait until it is needed: `from_disk` may yet name another folder."""
        if self._model is None:
            self._model = (
                _unpack(self._packed)
                if self._packed
                else polyseme.load(self._path, self._inventory)
            )
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        docs, ahead = itertools.tee(docs)
        tagged = self._open().tag_many(
            map(_document, ahead), self._method, threshold=self._threshold
        )
        for words, doc in zip(tagged, docs, strict=True):
            spacy_spans.annotate(doc, words, self._open().contents.inventory)
            yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy a user's model in, so that the saved pipeline needs no other folder."""
        from polyseme.storage.updating import update

        parts = self._open().contents.shelf.own
        update(Path(path), lambda held: parts)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._path, self._packed, self._model = Path(path).resolve(), None, None
        self._inventory = None  # The stored model has it.
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        parts = self._open().contents.shelf.own
        stored = {n: ({file: p.read(file) for file in p.files}, p.facts) for n, p in parts.items()}
        return bytes(srsly.msgpack_dumps(stored))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._packed, self._model = data, None
        return self


def _unpack(data: bytes) -> "Model":
    from polyseme.model import with_parts
    from polyseme.storage.part import Part

    return with_parts({name: Part(*stored) for name, stored in srsly.msgpack_loads(data).items()})


@Language.factory(
    "polyseme",
    default_config={"model": None, "method": "auto", "threshold": 0.0, "inventory": None},
    assigns=["doc.spans", "token._.sense", "token._.sense_confidence"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    method: str,
    threshold: float,
    inventory: str | None,
) -> SenseTagger:
    if nlp.lang != "en":
        raise polyseme.InputError(f"Polyseme tags English, and this pipeline is for {nlp.lang!r}.")
    return SenseTagger(model, method, threshold, inventory)


def _document(doc: Doc) -> "Document":
    from polyseme.parse import AlignedParse
    from polyseme.syntax.parser import columns

    # A method that needs a parse makes its own where this one is lacking, or has merged words.
    if (
        not doc.has_annotation("TAG")
        or not doc.has_annotation("DEP")
        or any(len(token.text.split()) > 1 for token in doc)
        or not len(doc)
    ):
        return polyseme.Document(doc.text)
    parse, starts = columns(doc), doc.to_array("IDX").astype(int)
    return polyseme.Document(doc.text, parsed=AlignedParse(parse, starts, starts + parse.lengths()))


for _kind in (Token, Span):
    for _name, _getter in (
        ("sense", spacy_spans.sense),
        ("sense_confidence", spacy_spans.confidence),
    ):
        if not _kind.has_extension(_name):
            _kind.set_extension(_name, getter=_getter)
