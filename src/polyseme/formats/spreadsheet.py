"""A spreadsheet's rows as texts, labelled examples or a glossary."""

import logging
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.grids import Row, csv_rows, xlsx_rows
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.text.occurrences import occurrences

LONGEST_ACRONYM = 4
ROWS = {"csv": csv_rows, "xlsx": xlsx_rows}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GlossaryRow:
    word: str
    sense: str
    definition: str
    pos: str | None = None
    example: str | None = None
    place: str = ""


def read_csv(source: Source, inventory: Inventory) -> Iterator[Document]:
    return (as_document(row, inventory) for row in csv_rows(source, "text"))


def read_xlsx(source: Source, inventory: Inventory) -> Iterator[Document]:
    return (as_document(row, inventory) for row in xlsx_rows(source, "text"))


def as_document(row: Row, inventory: Inventory) -> Document:
    """Read a `text` column. With a `word` column, that word is the row's one target."""
    # A record has `words` of its own, so a column of that name keeps its capital.
    cells = {"Words" if name == "words" else name: cell for name, cell in row.cells.items()}
    text, identifier = cells.pop("text"), cells.pop("id", None)
    if "word" not in cells:
        return Document(text, identifier, extra=cells)
    word, sense, pos, start = (
        cells.pop(name, "").strip() for name in ("word", "sense", "pos", "start")
    )
    place = locate(text, word, start, row.place, inventory)
    part, senses = part_of_speech(pos), (sense,) if sense else ()
    span = Span(*place, _lemma(word, part, inventory), part, senses, place=row.place)
    return Document(text, identifier, (span,), cells)


def with_groups_named(rows: Iterable[Row]) -> Iterator[Row]:
    """In a draft from `discover`, a name in one row of a group stands for its blank rows too."""
    listed = list(rows)
    names: dict[tuple[str, ...], str] = {}
    for row in listed:
        if {"group", "nearest", "word"} <= row.cells.keys() and row.cells.get("sense", "").strip():
            names.setdefault(_group(row), row.cells["sense"])
    for row in listed:
        name = names.get(_group(row))
        if name and not row.cells.get("sense", "").strip():
            row = Row(row.place, {**row.cells, "sense": name})
        yield row


def _group(row: Row) -> tuple[str, ...]:
    cells = (row.cells.get(name, "") for name in ("word", "group"))
    return tuple(unicodedata.normalize("NFKC", cell).strip().casefold() for cell in cells)


def as_glossary_row(row: Row) -> GlossaryRow:
    names = "word", "sense", "definition", "pos", "example"
    word, sense, definition, pos, example = (row.cells.get(name, "").strip() for name in names)
    if not (word and sense and definition):
        raise InputError(
            f"{row.place}: a glossary needs a word, a sense and a definition in each row, and "
            "labelled examples need text, word and sense. Fill those columns."
        )
    return GlossaryRow(word, sense, definition, part_of_speech(pos), example or None, row.place)


def locate(text: str, word: str, start: str, place: str, inventory: Inventory) -> tuple[int, int]:
    """Find a row's word in its text: at the offset `start`, or if that is empty, the first."""
    found = occurrences(text, word, inventory.morphology)
    if not (found := [span for span in found if start.removesuffix(".0") in ("", str(span[0]))]):
        where = f" at offset {start}" if start else ""
        raise InputError(f"{place}: the word {word!r} is not in its text{where}. Mend that row.")
    if len(found) > 1:
        log.warning(
            "%s: %r occurs %d times in its text, and the one at offset %d is taken. A `start` "
            "column can name another.",
            *(place, word, len(found), found[0][0]),
        )
    return found[0]


def _lemma(word: str, pos: str | None, inventory: Inventory) -> str:
    """People copy the word from its sentence, as "cranes". A name such as "iOS" is no plural."""
    form, parts = fold(word), [pos] if pos in PARTS_OF_SPEECH else ["NOUN", "VERB"]
    listed = parts if pos in PARTS_OF_SPEECH else PARTS_OF_SPEECH
    senses = [sense for part in listed for sense in inventory.senses(form, part or "")]
    # In lower case, "banks" is not Sir Joseph Banks.
    is_own_word = any(word[:1].isupper() or not inventory.is_name(sense) for sense in senses)
    is_shouted = word.isupper() and len(word) > LONGEST_ACRONYM
    if is_own_word or not (word[1:].islower() or is_shouted):
        return word
    bases = (base for part in parts for base in inventory.morphology.lemmas(form, part or "", True))
    return next(bases, word)
