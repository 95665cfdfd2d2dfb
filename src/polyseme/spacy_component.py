"""`nlp.add_pipe("polyseme")`. spaCy imports this for every pipeline, so it imports little."""

import bisect
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

import polyseme

if TYPE_CHECKING:
    from polyseme import Document, Model, Sense, Word

KEY = "senses"


class SenseTagger:
    """Fills `doc.spans["senses"]`. That alone holds the results, so they survive DocBin."""

    def __init__(self, model: str | None, method: str, threshold: float) -> None:
        self._path = Path(model).resolve() if model else None
        self._method = method
        self._threshold = threshold
        self._model: Model | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_model": None}

    def _open(self) -> "Model":
        """Wait until it is needed: `from_disk` may yet name another folder."""
        self._model = self._model or polyseme.load(self._path)
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        docs, ahead = itertools.tee(docs)
        tagged = self._open().tag_many(
            map(_document, ahead), self._method, threshold=self._threshold
        )
        for words, doc in zip(tagged, docs, strict=True):
            _annotate(doc, words)
            yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy a user's model in, so that the saved pipeline needs no other folder."""
        from polyseme.storage.manifest import write_parts

        write_parts(Path(path), self._open().contents.shelf.own, keep_others=False)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._path, self._model = Path(path).resolve(), None
        return self


@Language.factory(
    "polyseme",
    default_config={"model": None, "method": "auto", "threshold": 0.0},
    requires=["token.tag"],
    assigns=["doc.spans", "token._.sense", "token._.sense_confidence"],
)
def make_component(
    nlp: Language, name: str, model: str | None, method: str, threshold: float
) -> SenseTagger:
    if nlp.lang != "en":
        raise polyseme.InputError(f"Polyseme tags English, and this pipeline is for {nlp.lang!r}.")
    return SenseTagger(model, method, threshold)


def _document(doc: Doc) -> "Document":
    from polyseme.parse import AlignedParse
    from polyseme.syntax.parser import columns

    if not len(doc):
        return polyseme.Document("")
    if not doc.has_annotation("TAG"):
        raise polyseme.InputError(
            "the polyseme component needs part-of-speech tags, and no tagger runs before it. Add "
            "it after the tagger of a trained pipeline, such as en_core_web_sm."
        )
    if not doc.has_annotation("DEP"):
        return polyseme.Document(doc.text)  # Our own parser then finds auxiliaries and particles.
    parse, starts = columns(doc), doc.to_array("IDX").astype(int)
    return polyseme.Document(doc.text, parsed=AlignedParse(parse, starts, starts + parse.lengths()))


def _annotate(doc: Doc, words: list["Word"]) -> None:
    spans, scores, definitions = [], [], {}
    for word in words:
        if not word.sense:
            continue
        label, key = word.sense.supersense or "", word.sense.key
        span = doc.char_span(word.start, word.end, label, key, alignment_mode="expand")
        if span is not None:
            span.id_ = word.lemma
            spans.append(span)
            scores.append(word.confidence)
            if not word.sense.synset:
                definitions[f"{word.lemma} {key}"] = word.sense.definition
    attributes = {"scores": scores, "definitions": definitions}
    doc.spans[KEY] = SpanGroup(doc, name=KEY, attrs=attributes, spans=spans)


def _place(item: Token | Span) -> int | None:
    """Find the sense that covers a token or a span."""
    first, last = (item.i, item.i + 1) if isinstance(item, Token) else (item.start, item.end)
    spans = item.doc.spans.get(KEY, [])
    place = bisect.bisect_right(spans, first, key=lambda span: span.start) - 1
    return place if place >= 0 and spans[place].end >= last else None


def _sense(item: Token | Span) -> "Sense | None":

    from polyseme.inventory.princeton import princeton

    if (place := _place(item)) is None:
        return None
    group = item.doc.spans[KEY]
    key, lemma = group[place].kb_id_, group[place].id_
    definition = group.attrs["definitions"].get(f"{lemma} {key}")
    return princeton().sense(key) or polyseme.Sense(key, lemma, definition=definition)


def _confidence(item: Token | Span) -> float | None:
    place = _place(item)
    return None if place is None else float(item.doc.spans[KEY].attrs["scores"][place])


for _kind in (Token, Span):
    for _name, _getter in (("sense", _sense), ("sense_confidence", _confidence)):
        if not _kind.has_extension(_name):
            _kind.set_extension(_name, getter=_getter)
