"""HTML as input. Only its prose is tagged, and the offsets are those of the file."""

import html
import logging
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from polyseme.document import Document
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.prose import Prose

OMITTED = " \u2026 "  # Stands for code in a sentence, so that the words around it stay apart.
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html label legend
    li main menu nav noscript ol optgroup option p pre section select summary table tbody td tfoot
    th thead title tr ul""".split()
)
_CODE = frozenset("code kbd math samp tt var".split())
_NO_PROSE = _CODE | {"iframe", "pre", "rp", "rt", "script", "style", "svg", "template", "textarea"}
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_SPACING = {"br": "\n", "img": " ", "input": " ", "sup": " "}
_ENTITY_OR_TEXT = re.compile(r"&#?[0-9A-Za-z]{1,32};?|&|[^&]+")
_LINE_BREAKS = str.maketrans("\r\n\u2029", "   ")

log = logging.getLogger(__name__)


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    flow = Flow(text := source.as_declared().text())
    flow.add_html(0, len(text))
    yield flow.document(source.name)


class Flow:
    """Lays text out as a browser would: blocks part paragraphs, and inline tags nothing."""

    def __init__(self, text: str) -> None:
        self.prose = Prose()
        self._text = text
        self._open: list[str] = []
        self._counts: Counter[str] = Counter()
        self._hiding = 0
        self._after_link = False
        self._unfinished: int | None = None

    def document(self, name: str) -> Document:
        if self._unfinished is not None:
            line = self._text.count("\n", 0, self._unfinished) + 1
            log.warning(
                "%s:%d: a tag or comment never ends, and what follows is not read.", name, line
            )
        elif self._text.strip() and not self.prose.text.strip():
            log.warning(
                "%s: has no prose, only markup or code. `--input-format text` reads all.", name
            )
        return Document(self._text, name, prose=self.prose)

    def add_html(self, start: int, end: int) -> None:
        # With no ampersand in its way, the parser hands each stretch of text over as it stands.
        rest = _Parser(self, start, self._text[start:end].replace("&", "_")).rawdata
        if rest.startswith("<") and len(rest.split()) > 1 and not self._hiding:
            self._unfinished = end - len(rest)

    def add_text(self, text: str, start: int, end: int) -> None:
        self._after_link &= not text
        if not self._hiding:
            self.prose.add(text.translate(_LINE_BREAKS), start, end)

    def add_escaped(self, start: int, end: int) -> None:
        for piece in _ENTITY_OR_TEXT.finditer(self._text, start, end):
            text, last = html.unescape(piece[0]), piece.end()
            # An entity may lack its semicolon, and so run into a word: "caf&eacutes".
            rest = text[1:] if text != piece[0] and piece[0].endswith(text[1:]) else ""
            self.add_text(text.removesuffix(rest), piece.start(), last - len(rest))
            self.add_text(rest, last - len(rest), last)

    def add_gap(self, text: str) -> None:
        if not self._hiding:
            self.prose.add_gap(text)

    def start(self, tag: str) -> None:
        if tag in _BLOCKS and not self._counts["pre"]:  # Code in a line cannot outlast it.
            for code in [code for code in _CODE if self._counts[code]]:
                self.end(code)
        if tag == "a" and self._after_link:  # As in a menu, whose style sets its links apart.
            self.add_gap(" ")
        self.add_gap(
            "\n\n" if tag in _BLOCKS else OMITTED if tag in _CODE else _SPACING.get(tag, "")
        )
        if tag not in _VOID:
            self._open.append(tag)
            self._counts[tag] += 1
            if tag in _NO_PROSE:
                self._hiding += 1

    def end(self, tag: str) -> None:
        """An end tag also closes what was left open inside its element."""
        self._after_link |= tag == "a"
        while self._counts[tag]:
            inner = self._open.pop()
            self._counts[inner] -= 1
            if inner in _NO_PROSE:
                self._hiding -= 1
            if inner == tag:
                break
        if tag in _BLOCKS:
            self.add_gap("\n\n")


class _Parser(HTMLParser):
    def __init__(self, flow: Flow, start: int, markup: str) -> None:
        super().__init__()
        self._flow = flow
        self._line_starts = [start, *(start + end.end() for end in re.finditer("\n", markup))]
        self.feed(markup)  # It is never closed, which would turn an unfinished tag into text.

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._flow.start(tag)

    def handle_endtag(self, tag: str) -> None:
        self._flow.end(tag)

    def handle_data(self, data: str) -> None:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        self._flow.add_escaped(start, start + len(data))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """To HTML, `<![...]>` is a comment. Older Pythons raise an error on most such."""
        return self.parse_bogus_comment(i)
