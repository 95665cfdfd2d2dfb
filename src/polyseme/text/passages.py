"""Cut a text into paragraphs and sentences, each of a bounded length."""

import re
from collections.abc import Iterator

import numpy as np

from polyseme.algebra import Array

MAX_PASSAGE, MAX_SENTENCE = 4000, 320  # Characters.
BLOCK_CHARACTERS = 16_000  # What is parsed and scored at one time.
_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|\u2029")
_CUTS = (re.compile(r"(?s).*[.!?][\"')\u201d\u2019]*\s"), re.compile(r"(?s).*\s"))
_SENTENCE = re.compile(
    rf"(?s).{{20,{MAX_SENTENCE}}}?(?:[.!?][\"')\u201d]*\s+(?=\W?[A-Z])|\n\s*\n|\Z)"
    rf"|.{{1,{MAX_SENTENCE}}}(?:\s|\Z)|.{{1,{MAX_SENTENCE}}}"
)

# spaCy's tokeniser is quadratic in the length of a run without spaces.
_CHUNK = re.compile(r"[^\s\x00-\x1f\x7f\u200b\ud800-\udfff]{1,100}")
# Soft hyphens and zero-width marks.
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u2060\ufeff]")
PLAIN_MARKS = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u2010\u2011", "'''\"\"--")
_TAG = re.compile(
    r"""</?[A-Za-z][\w:-]*+(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?>"""
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def without_tags(text: str) -> str:
    """Blank stray HTML tags and a terminal's colour codes, which would stick to words."""
    for pattern in _TAG, _COLOUR_CODE:
        text = pattern.sub(lambda tag: " " * len(tag[0]), text)
    return text


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of the paragraphs. A long one is cut after a sentence, or at a space."""
    start = 0
    while start < len(text):
        limit = min(start + MAX_PASSAGE, len(text))
        if paragraph_break := _PARAGRAPH_BREAK.search(text, start, limit):
            end = paragraph_break.end()
        elif limit == len(text):
            end = limit
        else:
            cuts = (cut.match(text, start, limit) for cut in _CUTS)
            end = next((cut.end() for cut in cuts if cut), limit)
        if _CHUNK.search(text, start, end):
            yield start, end
        start = end


def sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield spans that cover a stretch of text, cut where a capital follows a full stop."""
    return (match.span() for match in _SENTENCE.finditer(text, start, end))


def tidy(passage: str) -> str:
    """Return a passage as the parser was trained to see it: on one line, with plain quotes."""
    return " ".join(_CHUNK.findall(_INVISIBLE.sub("", without_tags(passage)))).translate(
        PLAIN_MARKS
    )


def tidy_offsets(passage: str) -> Array:
    """For each character of `tidy(passage)`, return its offset in the passage."""
    passage = without_tags(passage)
    visible = np.delete(
        np.arange(len(passage)), [n for m in _INVISIBLE.finditer(passage) for n in range(*m.span())]
    )
    offsets: list[int] = []
    for chunk in _CHUNK.finditer(_INVISIBLE.sub("", passage)):
        offsets.extend(range(chunk.start(), chunk.end() + 1))
    return visible[offsets[:-1]]
