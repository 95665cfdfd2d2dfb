"""The unified XML of Raganato et al. 2017, with its gold keys if they lie beside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.keys import read_keys
from polyseme.formats.source import DECOMPRESSORS, Source
from polyseme.inventory.base import Inventory
from polyseme.text.detokeniser import TextBuilder


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    gold = _gold_keys(source)
    with source.binary() as file:
        try:
            for _, text in etree.iterparse(file, tag="text", resolve_entities="internal"):
                yield _document(text, gold, source.name)
                text.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{source.name}:{error.lineno}: broken XML ({error.msg}). Mend that line."
            ) from error


def _document(text: etree._Element, gold: dict[str, tuple[str, ...]], name: str) -> Document:
    builder = TextBuilder()
    spans = []
    for sentence in text.iter("sentence"):
        for token in sentence.iter("wf", "instance"):
            start, end = builder.add(str(token.xpath("string()")).strip())
            if token.tag == "instance":
                identifier, pos = token.get("id"), part_of_speech(token.get("pos"))
                senses, place = gold.get(identifier or "", ()), f"{name}:{token.sourceline}"
                spans.append(
                    Span(start, end, token.get("lemma"), pos, senses, identifier, place=place)
                )
        builder.end_paragraph()
    return Document(builder.text(), text.get("id"), tuple(spans))


def _gold_keys(source: Source) -> dict[str, tuple[str, ...]]:
    stem = re.sub(r"(\.data)?\.xml(\.\w+)?$", "", source.name, flags=re.IGNORECASE)
    paths = (Path(f"{stem}.gold.key.txt{suffix}") for suffix in ("", *DECOMPRESSORS))
    return next((read_keys(Source.file(path)) for path in paths if path.is_file()), {})
