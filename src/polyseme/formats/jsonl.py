"""Our JSON Lines record, which serves as output, as input with targets, and as labelled data."""

import dataclasses
import functools
import itertools
import json
import logging
import math
import operator
import re
from collections.abc import Iterator
from typing import Any, TextIO

from polyseme.document import Document, Span, Word, part_of_speech
from polyseme.errors import InputError
from polyseme.formats import Style, Tagged
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.text.occurrences import could_be

MAX_NESTING = 100
WORDS_A_WRITE = 500
_OPTIONAL = "id", "particle", "reason", "evidence", "cues"  # Of a word's record.
_optional_fields = operator.attrgetter(*_OPTIONAL)
NO_TEXT = "the text is null"
# Valid in a JSON string, but they would break a line, an encoder or a terminal.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode
_LETTER = "[A-Za-z\u00c0-\u024f]"
_INSIDE_WORD = re.compile(
    rf"(?<={_LETTER})(?!n['\u2019]t\b){_LETTER}"
)  # "did" of "didn't" is whole.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')

log = logging.getLogger(__name__)


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    nulls, first_null = 0, None
    for number, line in source.lines():
        if line.isspace():
            continue
        place = f"{source.name}:{number}"
        try:
            _check_nesting(line)
            record = json.loads(line)
        except ValueError as error:
            cause = (
                f"{error.msg}, column {error.pos + 1}"
                if isinstance(error, json.JSONDecodeError)
                else error
            )
            raise InputError(
                f"{place}: broken JSON ({cause}). Each line must be one whole object, such as "
                '{"text": "..."}.'
            ) from error
        document = from_record(record, place, inventory)
        if document.reason:
            nulls, first_null = nulls + 1, first_null or place
        yield document
    if nulls:
        log.warning(
            "%s: %s, in %d record(s) in all. They have no words.", first_null, NO_TEXT, nulls
        )


def from_record(record: object, place: str, inventory: Inventory) -> Document:
    text = record.get("text", ...) if isinstance(record, dict) else ...
    is_null = text is None or (isinstance(text, float) and math.isnan(text))  # As pandas has it.
    if not isinstance(record, dict) or not (is_null or isinstance(text, str)):
        raise InputError(f'{place}: not a record. Write an object whose "text" is a string.')
    extra = dict(record)
    text, identifier, words = extra.pop("text"), extra.pop("id", None), extra.pop("words", None)
    if is_null:
        return Document("", identifier, None, extra, reason=NO_TEXT)
    if words is None:
        return Document(text, identifier, None, extra)
    if not isinstance(words, list):
        raise InputError(f'{place}: "words" must be a list of objects with "start" and "end".')
    spans = tuple(_span(word, place) for word in words)
    document = Document(text, identifier, spans, extra)
    for word, span in zip(words, spans, strict=True):
        if problem := _staleness(text, span, word.get("text"), inventory):
            raise InputError(
                f"{place}: the span {span.start} to {span.end} holds "
                f"{text[span.start : span.end]!r}, {problem}. Mend the offsets, which count code "
                "points from 0."
            )
    return document


def _staleness(text: str, span: Span, spelled: object, inventory: Inventory) -> str | None:
    """Say why offsets cannot be meant. They go stale when a text is edited after its labels."""
    found = text[span.start : span.end]
    if spelled is not None:
        return None if spelled == found else f"not {spelled!r}"
    if any(_INSIDE_WORD.match(text, edge) for edge in (span.start, span.end)):
        return "which cuts a word"
    senses = filter(None, map(inventory.sense, () if span.lemma else span.senses))
    lemma = span.lemma or next((sense.lemma for sense in senses), None)
    if lemma and not could_be(found, lemma, inventory.morphology):
        return f"which cannot be {lemma!r}"
    return None


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    for document, words in tagged:
        named = {} if document.id is None else {"id": document.id}
        text = (
            {"text": None, "reason": document.reason}
            if document.reason
            else {"text": document.text}
        )
        # The words are written as they come, so that a long text's are never all in memory.
        out.write(dumps({**named, **text, **document.extra})[:-1] + ', "words": [')
        gap, records = "", (_written(word, style.alternatives) for word in words)
        while chunk := ", ".join(itertools.islice(records, WORDS_A_WRITE)):
            out.write(gap + chunk)
            gap = ", "
        out.write("]}\n")


def _written(word: Word, alternatives: int) -> str:
    """Most of a plain word's record is the same for each use of its sense, and is made once."""
    if alternatives or not (word.sense and word.confidence) or any(_optional_fields(word)):
        return dumps(word_record(word, alternatives))
    middle, end = _constant_fields(word.text, word.lemma, word.pos, word.sense, word.method)
    return f'{{"start": {word.start}, "end": {word.end}, {middle}{round(word.confidence, 4)}{end}'


@functools.lru_cache(maxsize=30_000)
def _constant_fields(
    text: str, lemma: str, pos: str | None, sense: Sense, method: str | None
) -> tuple[str, str]:
    """Return what stands in a record between its offsets and its confidence, and after that."""
    record = dumps(word_record(Word(0, 0, text, lemma, pos, sense, None, method), 0))
    before, name, after = record.rpartition('"confidence": ')
    return before.removeprefix('{"start": 0, "end": 0, ') + name, after.removeprefix("null")


def word_record(word: Word, alternatives: int) -> dict[str, Any]:
    sense = word.sense
    record: dict[str, Any] = {
        "start": word.start,
        "end": word.end,
        "text": word.text,
        "lemma": word.lemma,
        "pos": word.pos,
        "sense": sense and sense.key,
        "synset": sense and sense.synset,
        "supersense": sense and sense.supersense,
        "definition": sense and sense.definition,
        "confidence": word.confidence and round(word.confidence, 4),
        "method": word.method,
    }
    if alternatives:
        record["alternatives"] = [
            {"sense": other.key, "definition": other.definition, "confidence": round(share, 4)}
            for other, share in word.alternatives(alternatives)
        ]
    return record | {name: plain(value) for name in _OPTIONAL if (value := getattr(word, name))}


def plain(value: Any) -> Any:
    """Turn results into what JSON can hold. A sense becomes the fields that it has in a record."""
    if isinstance(value, Sense):
        names = "lemma", "pos", "synset", "supersense", "definition", "synonyms", "examples"
        links = {
            "hypernyms": [s.key for s in value.hypernyms],
            "ili": value.ili,
            "nltk_name": value.nltk_name,
            "wn_id": value.wn_id,
        }
        return {"sense": value.key, **{name: getattr(value, name) for name in names}, **links}
    if dataclasses.is_dataclass(value):
        fields = {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return (fields.pop("sense") if isinstance(fields.get("sense"), dict) else {}) | fields
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def dumps(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent) if indent else _encode(value)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _span(word: object, place: str) -> Span:
    if not isinstance(word, dict) or not all(_is_whole(word.get(k)) for k in ("start", "end")):
        raise InputError(f'{place}: each of "words" needs whole numbers as "start" and "end".')
    if not all(isinstance(word.get(name), str | None) for name in ("lemma", "pos", "sense")):
        raise InputError(f'{place}: a word\'s "lemma", "pos" and "sense" must be strings or null.')
    sense = (word.get("sense") or "").strip()
    return Span(
        int(word["start"]),
        int(word["end"]),
        word.get("lemma") or None,
        part_of_speech(word.get("pos")),
        (sense,) if sense else (),
        None if word.get("id") is None else str(word["id"]),
        place=place,
    )


def _is_whole(number: object) -> bool:
    return type(number) is int or (isinstance(number, float) and number.is_integer())


def _check_nesting(line: str) -> None:
    depth = 0
    if line.count("[") + line.count("{") > MAX_NESTING:
        for match in _STRING_OR_BRACKET.finditer(line):
            depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(match[0], 0)
            if depth > MAX_NESTING:
                raise ValueError(f"nested deeper than the limit of {MAX_NESTING}")
