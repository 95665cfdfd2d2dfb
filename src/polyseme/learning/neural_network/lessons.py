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


def count_senses(lessons: Iterable[Lesson]) -> Counter[str]:
    return Counter(key for lesson in lessons for mark in lesson.marks for key in mark.senses[:1])


def random_counts(labels: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """Count the labels that were drawn at random, which alone say how common a sense is."""
    counts: dict[str, float] = defaultdict(float)
    for label in labels:
        for key in label["senses"] if label["draw"] in ("random", "multiword") else ():
            counts[key] += 1 / len(label["senses"])
    return counts


def records(folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.glob(f"{pattern}.jsonl*")):
        yield from (json.loads(line) for _, line in file_source(path).lines())


def written(data: Path, part: str) -> list[Lesson]:
    """Read the written sentences, but for those that a blind reading did not confirm."""
    return [
        Lesson(record["text"], [_mark(word, 0, [word["sense"]] if word["sense"] else [])])
        for record in records(data / "written", f"*.{part}")
        for word in record["words"]
        if word.get("confirmed", True)
    ]


def in_context(labels: Sequence[Mapping[str, Any]], corpus: Path) -> list[Lesson]:
    """Give each label the text around it, from the start of a sentence. They keep their order."""
    by_document = defaultdict(list)
    for number, label in enumerate(labels):
        by_document[label["id"]].append(number)
    lessons = {}
    for document in read(corpus) if labels else ():
        text = document.text
        for number in by_document.get(document.id, ()):
            start, end = labels[number]["start"], labels[number]["end"]
            if text_check(text, start, end) == labels[number]["check"]:
                first = max(start - CONTEXT, 0)
                opening = _SENTENCE_START.search(text, first, start) if first else None
                first = opening.end() if opening else first
                mark = _mark(labels[number], first, labels[number]["senses"])
                last = text.find(" ", end + CONTEXT)
                lessons[number] = Lesson(text[first : last if last > 0 else len(text)], [mark])
    if len(lessons) < len(labels):
        raise InputError(
            f"{corpus}: lacks the text of {len(labels) - len(lessons):,} label(s), or has another "
            "version of it. Name the corpus that they were made on."
        )
    return [lessons[number] for number in range(len(labels))]


def foreign(path: Path) -> Iterator[Lesson]:
    """Read lines of other languages, in which no word has a sense. An English file is left out."""
    for source, _ in sources(path, None, None, ["text"]):
        lines = [line.strip() for _, line in source.lines()]
        words = " ".join(lines).lower().split()
        if sum(word in STOPWORDS for word in words) < len(words) / 4:
            chosen = lines[:: max(len(lines) // FOREIGN_LINES, 1)]
            yield from (Lesson(line[:100].rpartition(" ")[0], [], "function") for line in chosen)


def _mark(label: Mapping[str, Any], shift: int, senses: Sequence[str]) -> Mark:
    place = label["start"] - shift, label["end"] - shift
    return Mark(*place, label["lemma"], tuple(senses), label.get("reason"), label["pos"])
