"""CSV in and out: texts, labelled examples and glossaries."""

import csv
import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.source import MAX_RECORD, Source
from polyseme.inventory.base import Inventory
from polyseme.text.occurrences import occurrences

HEADER_LINES = 20  # A title may stand above the header.
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GlossaryRow:
    word: str
    sense: str
    definition: str
    pos: str | None = None
    example: str | None = None
    place: str = ""


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    """Read a `text` column. With a `word` column, that word is the row's one target."""
    for place, row in rows(source, "text"):
        text, identifier = row.pop("text"), row.pop("id", None)
        if "word" not in row:
            row.pop("words", None)
            yield Document(text, identifier, extra=row)
            continue
        span = _span(text, row, place, inventory)
        extra = {
            k: v for k, v in row.items() if k not in ("word", "words", "sense", "pos", "start")
        }
        yield Document(text, identifier, (span,), extra)


def is_glossary(source: Source) -> bool:
    columns = _header(source, source.lines(), "word", "text")[0]
    return "text" not in columns


def read_glossary(source: Source) -> Iterator[GlossaryRow]:
    for place, row in rows(source, "word"):
        word, sense, definition = (row.get(k, "").strip() for k in ("word", "sense", "definition"))
        if not (word and sense and definition):
            raise InputError(
                f"{place}: a glossary needs a word, a sense and a definition in each row, and "
                "labelled examples need text, word and sense. Fill those columns."
            )
        example = row.get("example", "").strip() or None
        yield GlossaryRow(word, sense, definition, part_of_speech(row.get("pos")), example, place)


def rows(source: Source, column: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the place and the cells of each row below the header that has this column."""
    lines = source.lines()
    columns, delimiter, above = _header(source, lines, column)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    reader = csv.reader((line for _, line in lines), delimiter=delimiter, strict=True)
    number = above + 1
    try:
        for cells in reader:
            place, number = f"{source.name}:{number}", above + reader.line_num + 1
            if not any(cell.strip() for cell in cells) or _names(cells) == columns:
                continue
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise InputError(
                    f"{place}: the row has {len(cells)} cells and the header {len(columns)}. "
                    f"Put a text that holds {delimiter!r} in double quotes."
                )
            pairs = itertools.zip_longest(columns, cells, fillvalue="")
            yield place, {name: cell for name, cell in pairs if name}
    except csv.Error as error:
        raise InputError(
            f"{source.name}:{number}: broken CSV ({error}). Close the row's quotes, and double "
            "any quote inside them."
        ) from error


def write_rows(out: TextIO, header: Sequence[str], table: Iterable[Sequence[object]]) -> None:
    """Write CSV in which a spreadsheet takes no text for a formula."""
    writer = csv.writer(out)
    for row in itertools.chain([header], table):
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)


def _header(
    source: Source, lines: Iterator[tuple[int, str]], *wanted: str
) -> tuple[list[str], str, int]:
    for number, line in itertools.islice(lines, HEADER_LINES):
        splits = ((_names(next(csv.reader([line[:10_000]], delimiter=d), [])), d) for d in ",;\t|")
        for columns, delimiter in splits:
            if set(wanted) & set(columns):
                if len(set(named := list(filter(None, columns)))) < len(named):
                    raise InputError(
                        f"{source.name}:{number}: two columns have one name. Rename one."
                    )
                return columns, delimiter, number
    raise InputError(
        f"{source.name}: no header in the first {HEADER_LINES} lines has a column named "
        f"{' or '.join(map(repr, wanted))}. Add or rename that column."
    )


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _span(text: str, row: dict[str, str], place: str, inventory: Inventory) -> Span:
    word, sense, start = (row.get(name, "").strip() for name in ("word", "sense", "start"))
    found = [
        span
        for span in occurrences(text, word, inventory.morphology)
        if start in ("", str(span[0]))
    ]
    if not found:
        where = f" at offset {start}" if start else ""
        raise InputError(f"{place}: the word {word!r} is not in its text{where}. Mend that row.")
    if len(found) > 1:
        log.warning(
            "%s: %r occurs %d times in its text, and the one at offset %d is taken. A `start` "
            "column can name another.",
            *(place, word, len(found), found[0][0]),
        )
    senses = (sense,) if sense else ()
    return Span(*found[0], word, part_of_speech(row.get("pos")), senses, row.get("id"), place=place)
