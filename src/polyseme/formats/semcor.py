"""SemCor's tagfiles: the original SGML, and NLTK's XML copy."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from polyseme.document import Document, Span
from polyseme.errors import InputError
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.princeton import pos_of_key, sense_key
from polyseme.text.detokeniser import TextBuilder

# The original has unquoted attributes and bare ampersands, which no XML parser accepts.
_ELEMENT = re.compile(r"<(wf|punc)\b([^>]*)>([^<]*)</\1>|</s>")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^'\s]*)'(?!\S)|(\S+))""")


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    content = source.as_declared().text()
    if "</contextfile>" not in content:
        raise InputError(f"{source.name}: has no </contextfile>. Use a whole SemCor tagfile.")
    name = Path(source.name).name.partition(".")[0]
    builder = TextBuilder()
    spans: list[Span] = []
    line, position = 1, 0
    for element in _ELEMENT.finditer(content):
        line, position = line + content.count("\n", position, element.start()), element.start()
        if not element[1]:
            builder.end_paragraph()  # So that the parser keeps SemCor's sentences.
            continue
        start, end = builder.add(html.unescape(element[3]).strip())
        if "lexsn" in element[2]:
            attributes = {key: "".join(value) for key, *value in _ATTRIBUTE.findall(element[2])}
            lemma = html.unescape(attributes.get("lemma", "")).lower()
            senses = tuple(sense_key(lemma, sense) for sense in attributes["lexsn"].split(";"))
            pos = pos_of_key(senses[0])
            identifier, place = f"{name}.t{len(spans):04}", f"{source.name}:{line}"
            spans.append(
                Span(start, end, lemma, pos, senses, identifier, "pn" in attributes, place)
            )
    yield Document(builder.text(), name, tuple(spans))
