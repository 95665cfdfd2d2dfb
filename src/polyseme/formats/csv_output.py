"""CSV as output: a row for each word."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from polyseme.formats import Style, Tagged
from polyseme.formats.jsonl import word_record

_OF_WORD = "start end text lemma pos sense synset supersense definition confidence method".split()
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    others = [
        f"{name}_{n + 2}" for n in range(style.alternatives) for name in ("sense", "confidence")
    ]
    write_rows(out, ["file", "id", *_OF_WORD, "word_id", "reason", *others], _rows(tagged, style))


def write_rows(out: TextIO, header: Sequence[str], table: Iterable[Sequence[object]]) -> None:
    """Write CSV in which a spreadsheet takes no text for a formula."""
    writer = csv.writer(out)
    for row in itertools.chain([header], table):
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _rows(tagged: Tagged, style: Style) -> Iterator[Sequence[object]]:
    for number, (document, words) in enumerate(tagged, 1):
        name = number if document.id is None else document.id
        place = document.file, name if isinstance(name, int) else str(name)
        blanks = [None] * 2 * style.alternatives
        if document.reason:
            yield *place, *(None for _ in _OF_WORD), None, document.reason, *blanks
        for word in words:
            record = word_record(word, style.alternatives)
            others = [
                o[name] for o in record.get("alternatives", ()) for name in ("sense", "confidence")
            ]
            cells = *map(record.get, _OF_WORD), word.id, word.reason
            yield *place, *cells, *others, *blanks[len(others) :]
