"""How senses are kept in a spaCy `Doc`, and read back after the `Doc` has been changed.

Of a span group, only the spans' labels and knowledge-base ids pass through all of `DocBin`, JSON
and `Doc.from_docs`. So a second group, with the same spans, has the details in those two fields.
"""

import json
import re
import struct
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

import srsly
from spacy.tokens import Doc, Span, SpanGroup, Token

import polyseme

if TYPE_CHECKING:
    from polyseme import Sense, Word
    from polyseme.inventory.base import Inventory

KEY, DETAILS = "senses", "sense_details"
# A `Doc` can hold only an inventory's name. Where a file's is not open, a sense lacks its links.
_inventories: "WeakValueDictionary[str, Inventory]" = WeakValueDictionary()
_STORED_SPAN = struct.Struct(">QQQllll")  # As `SpanGroup.to_bytes` writes one.
_PREPOSITION = re.compile(r"\s+(of|in|for|on|at|to|from|with)\s")
_ENDING = re.compile(r"(['\u2019]s)?\W*")


class _Mark(NamedTuple):
    """A span by its characters, which no retokenising moves. Its strings are hashes."""

    start: int
    end: int
    label: int
    kb_id: int
    id: int


class _SelfMending(SpanGroup):
    """spaCy leaves a group's token numbers as they were when tokens are merged or split."""

    def __init__(self, doc: Doc, name: str, marks: Iterable[_Mark]) -> None:
        super().__init__(doc, name=name)
        self._place(marks)

    def __len__(self) -> int:
        self._mend()
        return super().__len__()

    def __getitem__(self, place: int) -> Span:
        self._mend()
        if not _is_in_place(super().__getitem__(place)):  # A merge and a split may cancel out.
            self._place(_marks(self))
        return super().__getitem__(place)

    def __iter__(self) -> Iterator[Span]:
        self._mend(thoroughly=True)
        return iter([SpanGroup.__getitem__(self, n) for n in range(super().__len__())])

    def to_bytes(self) -> bytes:
        self._mend(thoroughly=True)
        return super().to_bytes()

    def _mend(self, *, thoroughly: bool = False) -> None:
        spans = (SpanGroup.__getitem__(self, n) for n in range(SpanGroup.__len__(self)))
        if self._tokens != len(self.doc) or (thoroughly and not all(map(_is_in_place, spans))):
            self._place(_marks(self))

    def _place(self, marks: Iterable[_Mark]) -> None:
        """A token that holds several words gets that of its head: the last, or that before "of"."""
        doc, attrs, text = self.doc, self.attrs, self.doc.text
        spans: list[Span] = []
        for mark in sorted(marks):
            span = doc.char_span(
                mark.start, mark.end, mark.label, mark.kb_id, alignment_mode="expand"
            )
            if span is not None and _is_head(
                text[span.start_char : mark.start], text[mark.end : span.end_char]
            ):
                span.id = mark.id
                spans.append(span)
        self.from_bytes(SpanGroup(doc, name=self.name, attrs=attrs, spans=spans).to_bytes())
        self._tokens = len(doc)


def annotate(doc: Doc, words: Iterable["Word"], inventory: "Inventory") -> None:
    from polyseme.inventory.princeton import princeton

    _inventories[inventory.name] = inventory
    add = doc.vocab.strings.add
    marks, details = [], []
    for word in words:
        if sense := word.sense:
            place = word.start, word.end
            marks.append(
                _Mark(*place, add(sense.supersense or ""), add(sense.key), add(word.lemma))
            )
            is_usual = sense.synset and inventory is princeton()
            fields = sense.lemma, sense.pos, sense.definition, sense.synset, sense.supersense
            own = "" if is_usual else json.dumps([inventory.name, *fields])
            details.append(_Mark(*place, add(own), add(f"{word.confidence:.4f}"), 0))
    doc.spans[KEY] = _SelfMending(doc, KEY, marks)
    doc.spans[DETAILS] = _SelfMending(doc, DETAILS, details)


def sense(item: Token | Span) -> "Sense | None":
    from polyseme.inventory import modern
    from polyseme.inventory.princeton import princeton

    if (span := _covering(item, KEY)) is None:
        return None
    details = _covering(item, DETAILS)
    if details is None or not details.label_:
        return princeton().sense(span.kb_id_) or polyseme.Sense(span.kb_id_, span.id_)
    fields = json.loads(details.label_)
    inventory = modern.modern() if fields[0] == modern.NAME else _inventories.get(fields[0])
    return (inventory and inventory.sense(span.kb_id_)) or polyseme.Sense(span.kb_id_, *fields[1:])


def confidence(item: Token | Span) -> float | None:
    details = None if _covering(item, KEY) is None else _covering(item, DETAILS)
    return None if details is None else float(details.kb_id_)


def _covering(item: Token | Span, name: str) -> Span | None:
    doc = item.doc
    if name not in doc.spans:
        return None
    if not isinstance(group := doc.spans[name], _SelfMending):  # It was loaded, joined or filtered.
        attrs, group = group.attrs, _SelfMending(doc, name, _marks(group))
        doc.spans[name], group.attrs = group, attrs
    first, last = (item.i, item.i + 1) if isinstance(item, Token) else (item.start, item.end)
    place = bisect_right(group, first, key=lambda span: span.start) - 1
    return group[place] if place >= 0 and group[place].end >= last else None


def _marks(group: SpanGroup) -> list[_Mark]:
    """Read a group from its bytes, since a span past the last token cannot be taken out of it."""
    stored = map(_STORED_SPAN.unpack, srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"])
    return [_Mark(start, end, label, kb_id, id) for id, kb_id, label, _, _, start, end in stored]


def _is_in_place(span: Span) -> bool:
    return (span[0].idx, span[-1].idx + len(span[-1])) == (span.start_char, span.end_char)


def _is_head(before: str, after: str) -> bool:
    return not _PREPOSITION.search(before) and bool(
        _ENDING.fullmatch(after) or _PREPOSITION.match(after)
    )
