"""The rows of a CSV, TSV or xlsx file, each as its cells by the names in the header."""

import csv
import io
import itertools
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.formats.source import MAX_RECORD, Source

HEADER_LINES = 20  # A title may stand above the header.
MAX_WORKBOOK = 10 * MAX_RECORD  # Bytes, unpacked.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]|"")*+\Z')

log = logging.getLogger(__name__)


class Row(NamedTuple):
    place: str
    cells: dict[str, str]


class _Line(NamedTuple):
    number: int
    cells: Sequence[str]


def csv_rows(source: Source, *wanted: str) -> Iterator[Row]:
    """Yield the rows below the first header that has one of the wanted columns."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = source.lines()
    first = list(itertools.islice(lines, HEADER_LINES))

    def header_place(delimiter: str) -> int:
        split = (next(csv.reader([line[:10_000]], delimiter=delimiter), []) for _, line in first)
        return next((n for n, cells in enumerate(split) if _is_header(cells, wanted)), len(first))

    delimiter = min("\t,;|" if source.suffix in (".tsv", ".tab") else ",;\t|", key=header_place)
    place = header_place(delimiter)
    above = [
        _Line(n, next(csv.reader([line], delimiter=delimiter), [])) for n, line in first[:place]
    ]
    rest = itertools.chain(first[place:], lines)
    below = _tabbed(source, rest) if delimiter == "\t" else _quoted(source, rest, delimiter)
    found = _named(source.name, itertools.chain(above, below), wanted)
    if found is None:
        raise _no_header(source, wanted)
    yield from found


def xlsx_rows(source: Source, *wanted: str) -> Iterator[Row]:
    """Yield the rows of every sheet that has such a header. A formula gives its stored value."""
    import openpyxl

    with source.binary() as file:
        content = io.BytesIO(file.read(MAX_WORKBOOK))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_WORKBOOK:
            raise InputError(f"{source.name}: unpacks to over {MAX_WORKBOOK:,} bytes. Split it.")
        with warnings.catch_warnings(action="ignore"):  # They are of styles that it drops.
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
        passed_over = []
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs write them wrong.
            values = enumerate(sheet.iter_rows(values_only=True), 1)
            lines = (_Line(number, list(map(_as_text, row))) for number, row in values)
            found = _named(f"{source.name}[{sheet.title}]", lines, wanted)
            if found is None:
                passed_over.append(sheet)
            yield from found or ()
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(
            f"{source.name}: not a workbook, or damaged or encrypted ({error}). Save it again."
        ) from error
    if len(passed_over) == len(sheets):
        raise _no_header(source, wanted)
    for sheet in passed_over:
        if any(map(any, sheet.iter_rows(values_only=True))):
            log.warning("%s: skipped the sheet %r, for its header.", source.name, sheet.title)


def _as_text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    return "" if value is None else unescape(str(value))


def _quoted(source: Source, lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[_Line]:
    for number, line in lines:
        record = itertools.chain([line], (following for _, following in lines))
        try:
            yield _Line(number, next(csv.reader(record, delimiter=delimiter, strict=True), []))
        except csv.Error as error:
            raise InputError(
                f"{source.name}:{number}: broken CSV ({error}). Close the row's quotes, and double "
                "any quote inside them."
            ) from error


def _tabbed(source: Source, lines: Iterator[tuple[int, str]]) -> Iterator[_Line]:
    """A row is a line, and a quote is text, but where a spreadsheet has clearly quoted a cell."""
    ahead: list[tuple[int, str]] = []

    def remaining() -> Iterator[tuple[int, str]]:
        while line := ahead.pop(0) if ahead else next(lines, None):
            yield line

    def next_is_row(width: int) -> bool:
        while not any(line.strip() for _, line in ahead) and (following := next(lines, None)):
            ahead.append(following)
        after = ahead[-1][1] if ahead else ""
        if width == tabs:
            return not after.strip() or after.count("\t") == tabs
        return 0 < width == after.count("\t") < tabs and '"\t' not in after  # Both omit last cells.

    tabs = -1
    for number, line in remaining():
        tabs = line.count("\t") if tabs < 0 else tabs
        width = line.count("\t")
        is_quoted = (
            not next_is_row(width) if _OPEN_QUOTE.search(line) else width > tabs and '"' in line
        )
        if not is_quoted:
            cells = line.rstrip("\r\n").split("\t")
            yield _Line(
                number, [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
            )
        else:
            yield next(_quoted(source, itertools.chain([(number, line)], remaining()), "\t"))


def _named(name: str, lines: Iterator[_Line], wanted: Sequence[str]) -> Iterator[Row] | None:
    """Find the header, and return the rows below it."""
    widest = _Line(0, ())
    for line in itertools.islice(lines, HEADER_LINES):
        filled = _filled(line.cells)
        if _is_header(line.cells, wanted):
            # A title may have commas, but then with a space after each.
            is_title = widest.number == line.number - 1 and all(
                c[0] == " " for c in widest.cells[1:]
            )
            if len(widest.cells) >= max(len(filled), 2) and not is_title:
                raise InputError(
                    f"{name}:{widest.number}: this header has no column named "
                    f"{' or '.join(map(repr, wanted))}. Rename one. If it is a title, put an empty "
                    "row below it."
                )
            if len(set(_names(filled))) < len(filled):
                raise InputError(f"{name}:{line.number}: two columns have one name. Rename one.")
            return _rows(name, _names(line.cells), lines)
        if not filled or len(filled) > len(widest.cells):
            widest = _Line(line.number, filled)
    return None


def _rows(name: str, columns: list[str], lines: Iterator[_Line]) -> Iterator[Row]:
    for number, cells in lines:
        if _filled(cells[len(columns) :]):
            raise InputError(
                f"{name}:{number}: the row has {len(cells)} cells and the header {len(columns)}. "
                "Name every column, and in CSV put a text with the separator in double quotes."
            )
        if _filled(cells) and (_names(cells) != columns or len(columns) == 1):
            pairs = itertools.zip_longest(columns, cells, fillvalue="")
            yield Row(f"{name}:{number}", {column: cell for column, cell in pairs if column})


def _is_header(cells: Iterable[str], wanted: Sequence[str]) -> bool:
    return not set(wanted).isdisjoint(_names(cells))


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _no_header(source: Source, wanted: Sequence[str]) -> InputError:
    return InputError(
        f"{source.name}: no header in the first {HEADER_LINES} lines has a column named "
        f"{' or '.join(map(repr, wanted))}. Add or rename that column."
    )
