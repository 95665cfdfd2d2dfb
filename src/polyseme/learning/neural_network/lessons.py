"""The labelled texts that the encoder learns from, whatever files they come in."""

import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats.containers import file_source
from polyseme.formats.walking import read, sources
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.inventory.stopwords import STOPWORDS

CHECKED = 30  # Characters on each side of a label, by which its text is known.
CONTEXT = 200  # Characters on each side of a label.
FOREIGN_LINES = 150  # Of each language.
_SENTENCE_START = re.compile(r"(?:[.!?][\"')]* +|\n)(?=\W?[A-Z])")


class Mark(NamedTuple):
    """A label. Without senses it has a reason, such as `missing`, as data/README.md lists them."""

    start: int
    end: int
    lemma: str | None
    senses: tuple[str, ...]
    reason: str | None = None
    pos: str | None = None


class Lesson(NamedTuple):
    """`rest` says what the words without a mark are: unknown, function words, or as parsed."""

    text: str
    marks: Sequence[Mark]
    rest: Literal["unknown", "function", "parsed"] = "unknown"
    roles: Sequence[tuple[int, int]] = ()  # The parser's, each after its word's offset.


def text_check(text: str, start: int, end: int) -> str:
    """Return the CRC-32 of a span and the characters around it."""
    return f"{zlib.crc32(text[max(start - CHECKED, 0) : end + CHECKED].encode()):08x}"


def is_fully_tagged(document: Document) -> bool:
    """In about half of SemCor only the verbs are tagged."""
    return any(span.pos == "NOUN" for span in document.spans or ())


def of_document(document: Document, opinions: Mapping[str, Sequence[str]] | None = None) -> Lesson:
    """Where a tag has a second opinion, under its check, either is taken to be right."""
    marks = []
    for span in document.spans or ():
        check = text_check(document.text, span.start, span.end) if opinions else ""
        senses = *span.senses, *(opinions or {}).get(check, ())
        if span.is_name:  # SemCor says only whether it is a person's, a place's or a group's.
            reason = "person" if span.lemma == "person" else "unknown"
            marks.append(Mark(span.start, span.end, None, (), reason))
        elif span.lemma in ("not", "n't"):
            marks.append(Mark(span.start, span.end, span.lemma, (), "function"))
        else:
            marks.append(Mark(span.start, span.end, span.lemma, senses, None, span.pos))
    return Lesson(document.text, marks)


def joined(lessons: Iterable[Lesson]) -> Lesson:
    """Put sentences one after another. Only their labels are kept."""
    text, marks = "", []
    for lesson in lessons:
        marks += moved(lesson.marks, len(text))
        text += f"{lesson.text} "
    return Lesson(text.rstrip(), marks)


def moved(marks: Sequence[Mark], shift: int) -> list[Mark]:
    return [mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in marks]


def count_senses(lessons: Iterable[Lesson]) -> Counter[str]:
    return Counter(key for lesson in lessons for mark in lesson.marks for key in mark.senses[:1])


def random_counts(labels: Iterable[Mapping[str, Any]], inventory: Inventory) -> dict[str, float]:
    """Count the labels that were drawn at random, which alone say how common a sense is.

    A meaning that WordNet lacks is taken for one of the supplement's, if the word has any.
    """
    counts: dict[str, float] = defaultdict(float)
    for label in labels:
        keys = label["senses"]
        if label.get("reason") == "missing":
            senses = (s for pos in PARTS_OF_SPEECH for s in inventory.senses(label["lemma"], pos))
            keys = [sense.key for sense in senses if not sense.ili]
        for key in keys if label["draw"] in ("random", "multiword") else ():
            counts[key] += 1 / len(keys)
    return counts


def records(folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob(f"{pattern}.jsonl*")):
        yield from (json.loads(line) for _, line in file_source(path).lines())


def written(data: Path, pattern: str) -> list[Lesson]:
    """Read written sentences, but for those that a blind reading did not confirm."""
    return [
        Lesson(record["text"], [_mark(word, 0) for word in record["words"]])
        for record in records(data / "written", pattern)
        if all(word.get("confirmed", True) for word in record["words"])
    ]


def in_context(labels: Sequence[Mapping[str, Any]], corpus: Path) -> list[Lesson]:
    """Give each label the text around it, from the start of a sentence. They keep their order."""
    lessons = []
    for label, text in zip(labels, _texts(labels, corpus), strict=True):
        first = max(label["start"] - CONTEXT, 0)
        opening = _SENTENCE_START.search(text, first, label["start"]) if first else None
        first = opening.end() if opening else first
        last = text.find(" ", label["end"] + CONTEXT)
        lessons.append(Lesson(text[first : last if last > 0 else len(text)], [_mark(label, first)]))
    return lessons


def in_sentences(labels: Sequence[Mapping[str, Any]], corpus: Path) -> list[Lesson]:
    """Make one lesson of each sentence, with all its labels."""
    lessons: dict[tuple[str, int], tuple[str, list[Mark]]] = {}
    for label, text in zip(labels, _texts(labels, corpus), strict=True):
        start, end = label["start"], label["end"]
        first = max(start - 2 * CONTEXT, 0)
        first = max([first, *(m.end() for m in _SENTENCE_START.finditer(text, first, start + 1))])
        closing = _SENTENCE_START.search(text, end, end + 2 * CONTEXT)
        sentence = text[first : closing.end() if closing else end + CONTEXT]
        known, marks = lessons.get((label["id"], first), ("", []))
        lessons[label["id"], first] = max(known, sentence, key=len), [*marks, _mark(label, first)]
    return [Lesson(text.rstrip(), marks) for text, marks in lessons.values()]


def _texts(labels: Sequence[Mapping[str, Any]], corpus: Path) -> list[str]:
    """Return the document that each label points into."""
    ids = {label["id"] for label in labels}
    found = {d.id: d.text for d in (read(corpus) if labels else ()) if d.id in ids}
    texts = [found.get(label["id"], "") for label in labels]
    lost = sum(
        text_check(text, label["start"], label["end"]) != label["check"]
        for label, text in zip(labels, texts, strict=True)
    )
    if lost:
        raise InputError(
            f"{corpus}: lacks the text of {lost:,} label(s), or has another version of it. "
            "Name the corpus that they were made on."
        )
    return texts


def foreign(path: Path) -> Iterator[Lesson]:
    """Read lines of other languages, in which no word has a sense. An English file is left out."""
    for source, _ in sources(path, None, None, ["text"]):
        lines = [line.strip() for _, line in source.lines()]
        words = " ".join(lines).lower().split()
        if sum(word in STOPWORDS for word in words) < len(words) / 4:
            chosen = lines[:: max(len(lines) // FOREIGN_LINES, 1)]
            yield from (Lesson(line[:100].rpartition(" ")[0], [], "function") for line in chosen)


def _mark(label: Mapping[str, Any], shift: int) -> Mark:
    """Lessons have the senses of the inventory `modern`, and so the supplement's."""
    place = label["start"] - shift, label["end"] - shift
    key = label.get("supplement") or label.get("sense")
    senses = (key,) if key else tuple(label.get("senses", ()))
    return Mark(*place, label["lemma"], senses, None if key else label.get("reason"), label["pos"])
