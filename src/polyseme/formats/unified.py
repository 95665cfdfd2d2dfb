"""The unified XML of Raganato et al. 2017, with its gold keys if they lie beside it."""

from collections.abc import Iterator

from lxml import etree

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.keys import Keys, gold_beside, read_keys
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.language import require_english
from polyseme.text.detokeniser import TextBuilder

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    gold = read_keys(keys) if (keys := gold_beside(source)) else {}
    if source.encoding and not source.declared_encoding:
        source = Source.of_bytes(source.plain_name, source.text().encode())
    with source.binary() as file:
        try:
            texts = etree.iterparse(file, tag="text", resolve_entities="internal")
            for _, text in texts:
                for element in text, *text.iterancestors():
                    require_english(element.get("lang") or element.get(_XML_LANG), source.name)
                yield _document(text, gold, source.name)
                text.clear()
            if (
                texts.root is not None
                and texts.root.tag != "text"
                and texts.root.find(".//text") is None
            ):
                raise InputError(f"{source.name}: has no <text>, so it is not unified XML.")
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{source.name}:{error.lineno}: broken XML ({error.msg}). Mend that line."
            ) from error


def _document(text: etree._Element, gold: Keys, name: str) -> Document:
    builder = TextBuilder()
    spans = []
    for sentence in text.iter("sentence"):
        for token in sentence.iter("wf", "instance"):
            start, end = builder.add(str(token.xpath("string()")).strip())
            if token.tag == "instance":
                identifier, pos = token.get("id"), part_of_speech(token.get("pos"))
                senses, place = tuple(gold.get(identifier or "", ())), f"{name}:{token.sourceline}"
                spans.append(
                    Span(start, end, token.get("lemma"), pos, senses, identifier, place=place)
                )
        builder.end_paragraph()
    if not builder.text() and str(text.xpath("string()")).strip():
        raise InputError(
            f"{name}:{text.sourceline}: this <text> has no <wf>, so it is not unified XML."
        )
    return Document(builder.text(), text.get("id"), tuple(spans))
