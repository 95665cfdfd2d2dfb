"""Read the sentences that a labeller wrote, with their targets in square brackets."""

import re
from collections.abc import Iterator

from labelling.words import is_form
from labelling.work import Batch, Reading, Record

MIN_WORDS = 4
SENTENCES_A_SENSE = 3
_TARGET = re.compile(r"\[([^\[\]]+)\]")


def add(reading: Reading, name: str, sentences: list[str], word: Record) -> None:
    for marked in sentences:
        try:
            reading.records.append(record(marked, word))
        except ValueError as error:
            reading.problems.append(f"{name}: {error}: {marked}")


def record(marked: str, word: Record) -> Record:
    """Make a record of the product's format. A second bracket is a separated particle."""
    marked = marked.strip()
    targets = list(_TARGET.finditer(marked))
    text = _TARGET.sub(r"\1", marked)
    if len(targets) not in (1, 2) or "[" in text or "]" in text:
        raise ValueError("mark the target once, in square brackets")
    if not is_form(" ".join(target[1] for target in targets), word["lemma"]):
        raise ValueError(f"the target is no form of {word['lemma']}")
    if len(text.split()) < MIN_WORDS:
        raise ValueError("too short")
    spans = [[t.start() - 2 * n, t.end() - 2 * n - 2] for n, t in enumerate(targets)]
    (start, end), *particle = spans
    if text[max(start - 1, 0) : start].isalpha() or text[end : end + 1].isalpha():
        raise ValueError("the brackets cut a word")
    place: Record = {"start": start, "end": end, "text": text[start:end]}
    if particle:
        word = word | {"particle": particle[0]}
    return {"text": text, "words": [place | word]}


def answer_lines(batch: Batch) -> Iterator[tuple[str, list[str]]]:
    """Yield each line's first field and the others. A later line replaces one of its name."""
    lines = (list(map(str.strip, line.split("|"))) for line in batch.answers())
    yield from {name: fields for name, *fields in lines}.items()


def read(batch: Batch) -> Reading:
    """Read the answers to a batch of rare senses. A dash says that no sentence can be written."""
    reading, answers = Reading(), dict(answer_lines(batch))
    for number, item in enumerate(batch.items(), 1):
        sentences = answers.get(str(number), [])
        if sentences != ["-"]:
            add(reading, str(number), sentences, item)
            if len(sentences) < SENTENCES_A_SENSE:
                reading.problems.append(f"{number}: has {len(sentences)} sentences")
    return reading
