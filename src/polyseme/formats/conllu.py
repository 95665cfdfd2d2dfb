"""CoNLL-U. Senses go into the MISC column, and all else in a given file stays as it is."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import TextIO
from urllib.parse import quote

import numpy as np

from polyseme.algebra import Array
from polyseme.document import Document, Word
from polyseme.errors import InputError
from polyseme.formats import Style, Tagged
from polyseme.formats.display import as_prose
from polyseme.formats.source import Source
from polyseme.formats.table import printable
from polyseme.inventory.base import Inventory
from polyseme.parse import AlignedParse, Parse
from polyseme.syntax.universal import FORM, HEAD, MISC, to_parse

MAX_SENTENCE = 10_000  # Tokens.
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*\S))?")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_TOKEN = re.compile(r"[0-9]+\t")
_PLAIN_TOKEN = re.compile(r"\w+(?:['\u2019.,]\w+)*|[^\s\x00\ud800-\udfff]")
_SENTENCE_END = re.compile(r"[.!?]\s+[^\sa-z]|.[^\S\n]*\n[^\S\n]*\n")
_OURS = ("Sense=", "SenseConfidence=", "SenseTokens=")


def sentences(source: Source) -> Iterator[tuple[list[str], list[list[str]]]]:
    """Yield each sentence's lines, with the blank ones after it, and the rows of its words."""
    lines: list[str] = []
    rows: list[list[str]] = []
    first = 1
    for number, line in source.lines():
        if rows and lines[-1].isspace() and not line.isspace():
            yield lines, _checked(rows, f"{source.name}:{first}")
            lines, rows, first = [], [], number
        lines.append(line)
        if len(rows) > MAX_SENTENCE or len(lines) > 10 * MAX_SENTENCE:
            raise InputError(
                f"{source.name}:{first}: a sentence is over the limit of {MAX_SENTENCE:,} tokens."
            )
        if line.isspace() or line.startswith("#"):
            continue
        cells = line.rstrip().split("\t")
        if len(cells) != 10 or not all(map(str.strip, cells)):
            raise InputError(
                f"{source.name}:{number}: CoNLL-U has 10 columns apart by tabs, and this line has "
                f"{len(list(filter(str.strip, cells)))}. Write _ for an empty one."
            )
        if _TOKEN.match(line):
            rows.append(cells)
        elif not re.fullmatch(r"\d+[-.]\d+", cells[0]):  # A range of tokens, or an empty node.
            raise InputError(f"{source.name}:{number}: {cells[0]!r} is not a token's ID. Mend it.")
    if lines:
        yield lines, _checked(rows, f"{source.name}:{first}")


def parses(source: Source) -> Iterator[Parse]:
    for _, rows in sentences(source):
        if not _is_parsed(rows):
            raise InputError(f"{source.name}: a sentence has no heads. Parse it, or give its text.")
        if rows:
            yield to_parse(rows)


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    """Yield a document for each `# newdoc`. Its own parse is used, if it has one."""
    pending: list[tuple[list[str], list[list[str]]]] = []
    size = 0
    for sentence in sentences(source):
        if pending and any(map(_NEW_DOCUMENT.match, sentence[0])):
            yield _document(pending, source.name)
            pending, size = [], 0
        pending.append(sentence)
        source.check_size(size := size + sum(map(len, sentence[0])))
    if pending:
        yield _document(pending, source.name)


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    missing = ""  # The end of a file's last sentence, which must be there if another follows.
    for number, (document, found) in enumerate(itertools.starmap(as_prose, tagged), 1):
        words = list(found)
        lines, starts, ends = (
            _given(document) if document.conllu else _tokenised(document, words, number)
        )
        marks = {}
        for word in words:
            rows = range(ends.searchsorted(word.start, "right"), starts.searchsorted(word.end))
            if word.sense and rows:
                marks[rows[0]] = [
                    f"Sense={quote(word.sense.key, safe='%:' + chr(39))}",
                    f"SenseConfidence={word.confidence:.4f}",
                    *([f"SenseTokens={len(rows)}"] if len(rows) > 1 else []),
                ]
        numbers = itertools.count()
        out.write(missing)
        for line in lines:
            if _TOKEN.match(line):
                cells = line.rstrip().split("\t")
                kept = [m for m in cells[MISC].split("|") if m != "_" and not m.startswith(_OURS)]
                cells[MISC] = "|".join(kept + marks.get(next(numbers), [])) or "_"
                line = "\t".join(cells) + line[len(line.rstrip()) :]
            out.write(line)
        missing = (
            "" if not lines or lines[-1].isspace() else "\n" if lines[-1][-1] in "\r\n" else "\n\n"
        )


def _checked(rows: list[list[str]], place: str) -> list[list[str]]:
    allowed = {"_", *map(str, range(len(rows) + 1))}
    if any(row[0] != str(n) or row[HEAD] not in allowed for n, row in enumerate(rows, 1)):
        raise InputError(
            f"{place}: this sentence's IDs do not count from 1, or a HEAD is not among them. "
            "End each sentence with an empty line."
        )
    return rows


def _is_parsed(rows: Sequence[Sequence[str]]) -> bool:
    return all(row[HEAD] != "_" for row in rows)


def _document(content: Sequence[tuple[list[str], list[list[str]]]], name: str) -> Document:
    lines = tuple(line for sentence, _ in content for line in sentence)
    names = (match[1] for line in content[0][0] if (match := _NEW_DOCUMENT.match(line)))
    parse = _parse(content)
    # Each `# newpar` is an empty line, which is one character more than a sentence's space.
    worded = [(comments, len(rows)) for comments, rows in content if rows]
    opens = [n > 0 and any(map(_NEW_PARAGRAPH.match, its)) for n, (its, _) in enumerate(worded)]
    sizes = [size for _, size in worded]
    offsets = parse.offsets()
    cuts = [0, *offsets[parse.sentence_starts][np.array(opens, bool)].tolist(), None]
    running = parse.text()
    text = "\n\n".join(running[a:b].removesuffix(" ") for a, b in itertools.pairwise(cuts))
    starts = offsets + np.repeat(np.cumsum(opens, dtype=np.int64), sizes)
    is_parsed = all(_is_parsed(rows) for _, rows in content)
    parsed = AlignedParse(parse, starts, starts + parse.lengths()) if is_parsed else None
    return Document(text, next(names, None) or name, parsed=parsed, conllu=lines)


def _parse(content: Sequence[tuple[list[str], list[list[str]]]]) -> Parse:
    joined = [Parse.empty()]
    for lines, rows in content:
        if rows:
            rooted = [[*row[:HEAD], row[HEAD].replace("_", "0"), *row[HEAD + 1 :]] for row in rows]
            parse = to_parse(rooted)
            for line in lines:  # The parts of a token such as "don't" have no space between them.
                if span := re.match(r"(\d+)-(\d+)\t", line):
                    end = int(span[2]) if "SpaceAfter=No" in line else int(span[2]) - 1
                    parse.spaces[int(span[1]) - 1 : end] = False
            joined.append(parse)
    return Parse.join(joined)


def _given(document: Document) -> tuple[Sequence[str], Array, Array]:
    forms = (line.split("\t")[FORM] for line in document.conllu if _TOKEN.match(line))
    starts, ends = [], [0]
    for form in forms:
        starts.append(start if (start := document.text.find(form, ends[-1])) >= 0 else ends[-1])
        ends.append(starts[-1] + len(form))
    return document.conllu, np.array(starts), np.array(ends[1:])


def _tokenised(
    document: Document, words: Sequence[Word], number: int
) -> tuple[list[str], Array, Array]:
    """Write plain text as rows. A target's edges are always those of tokens."""
    text = document.text
    edges = sorted({0, len(text), *(w.start for w in words), *(w.end for w in words)})
    spans = [(a, b) for a, b in document.tokens or () if text[a:b].strip()] or [
        m.span() for a, b in itertools.pairwise(edges) for m in _PLAIN_TOKEN.finditer(text, a, b)
    ]
    by_start = {word.start: word for word in words}
    lines, first, counter = [], 0, itertools.count(1)
    if spans:
        name = printable(document.id)
        lines.append("# newdoc\n" if document.id is None else f"# newdoc id = {name}\n")
    for last, (_, end) in enumerate(spans, 1):
        if last < len(spans) and not _SENTENCE_END.match(text, end - 1) and last - first < 1000:
            continue
        forms = (text[a:b] + ("" if text[b : b + 1].strip() else " ") for a, b in spans[first:last])
        if not first or _PARAGRAPH_BREAK.search(text, spans[first - 1][1], spans[first][0]):
            lines.append("# newpar\n")
        lines.append(f"# sent_id = {number}-{next(counter)}\n")
        lines.append(f"# text = {''.join(forms).rstrip()}\n")
        for place, (a, b) in enumerate(spans[first:last], 1):
            word = by_start.get(a)
            lemma, pos = (word.lemma, word.pos) if word and word.end == b else (None, None)
            misc = "SpaceAfter=No" if text[b : b + 1].strip() else "_"
            cells = [str(place), text[a:b], lemma or "_", pos or "_", *"_____", misc]
            lines.append("\t".join(cells) + "\n")
        lines.append("\n")
        first = last
    starts, ends = np.array(spans, int).reshape(-1, 2).T
    return lines, starts, ends
