"""Aligned columns for a terminal. They hold no markup, so a user's text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from polyseme.document import Word
from polyseme.formats import Style, Tagged

EVIDENCE_SHOWN = 8
CONTEXT_SHOWN = 45  # Characters on each side.
_WIDTHS = 18, 5, 30, 6
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    """Put a value on one line, with its control characters spelled out."""
    text = " ".join(str(value).split())
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def concordance_line(left: str, word: str, right: str) -> str:
    """Put a word in brackets amid its context, so that lines align on it."""
    line = printable(f"{left}[")[-CONTEXT_SHOWN:].rjust(CONTEXT_SHOWN, "\u00b7") + printable(word)
    return line + printable(f"]{right}")[:CONTEXT_SHOWN]


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [list(header), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    for number, (document, words) in enumerate(tagged):
        name = str(number + 1 if document.id is None else document.id)
        if style.names_files and not name.startswith(document.file or ""):
            name = f"{document.file}: {name}"
        if number or style.names_files or document.id not in (None, document.file):
            out.write(f"\n{printable(name)}\n" if number else f"{printable(name)}\n")
        out.write(_line("word", "pos", "sense", "conf.", "definition"))
        if document.reason:
            out.write(_line("-", "-", "-", "-", f"({document.reason})"))
        for word in words:
            out.writelines(_lines(word, style.alternatives))


def _lines(word: Word, alternatives: int) -> Iterator[str]:
    if word.sense:
        confidence = f"{word.confidence:.2f}"
        yield _line(word.text, word.pos or "-", word.sense, confidence, word.sense.definition or "")
    else:
        yield _line(word.text, word.pos or "-", "-", "-", f"({word.reason})")
    for sense, share in word.alternatives(alternatives):
        yield _line("", "", sense, f"{share:.2f}", sense.definition or "")
    for item in word.evidence[:EVIDENCE_SHOWN]:
        weights = f"{item.weight:+.2f} against {item.rival_weight:+.2f}"
        yield f"    {weights}  {item.kind}: {printable(item.name)}\n"
    if word.cues:
        cues = ", ".join(f"{printable(cue.text)} ({cue.weight:+.1f})" for cue in word.cues)
        yield f"    the words that favoured it: {cues}\n"


def _line(*cells: object) -> str:
    return " ".join(map(str.ljust, map(printable, cells), (*_WIDTHS, 0))).rstrip() + "\n"
