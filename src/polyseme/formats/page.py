"""Tagged text as one HTML file that needs nothing else."""

import itertools
from collections.abc import Sequence
from html import escape
from typing import TextIO

from polyseme.formats import Style, Tagged
from polyseme.formats.display import as_prose

UNCERTAIN = 0.6
_STYLE = """
p.text { white-space: pre-wrap; line-height: 2; }
.word { border-bottom: 2px solid #3b7dd8; position: relative; cursor: help; }
.uncertain { border-bottom: 2px dashed #c2660a; }
.word:is(:hover, :focus)::after { content: attr(data-sense); position: absolute; z-index: 1;
  left: 0; top: 1.7em; width: min(22rem, 60vw); padding: .5rem; white-space: pre-line;
  font-size: .85rem; line-height: 1.4; background: Canvas; border: 1px solid GrayText; }
"""


def opening(title: str, css: str) -> str:
    """Start a page that can run no script and load nothing."""
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>body {{ font-family: system-ui, sans-serif; max-width: 60rem; margin: 2rem auto;
  padding: 0 1rem; }}{css}</style>
<h1>{escape(title)}</h1>
"""


def table(rows: Sequence[Sequence[str]]) -> str:
    """Lay out cells that are already HTML. The first row is the header."""
    lines = ["".join(f"<th>{cell}</th>" for cell in rows[0])]
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in rows[1:]]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    out.write(opening("Word senses", _STYLE))
    out.write("<p>Point at a word, or tab to it. A dashed line marks an uncertain sense.</p>\n")
    for document, words in itertools.starmap(as_prose, tagged):
        if document.id is not None:
            out.write(f"<h2>{escape(str(document.id))}</h2>\n")
        out.write('<p class="text">')
        position = 0
        for word in sorted(words, key=lambda w: w.start) if document.spans else words:
            if word.sense and word.start >= position:
                senses = "\n".join(
                    f"{sense} ({share:.0%}) {sense.definition or ''}"
                    for sense, share in word.ranking[: 1 + style.alternatives]
                )
                kind = "word uncertain" if (word.confidence or 0) < UNCERTAIN else "word"
                out.write(
                    f'{escape(document.text[position : word.start])}<span class="{kind}" '
                    f'tabindex="0" data-sense="{escape(senses)}">{escape(word.text)}</span>'
                )
                position = word.end
        out.write(f"{escape(document.text[position:])}</p>\n")
    out.write("</html>\n")
