"""Senseval's lexical samples, which are seldom well-formed: TWA has HTML entities and no root."""

import html
import re
from collections.abc import Iterator

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory

_OPENING = re.compile(r"<(lexelt|instance)\b([^>]*)>")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ANSWER = re.compile(r"<answer\b([^>]*)>")
_CONTEXT = re.compile(r"(?s)<context\b[^>]*>(.*?)<head\b[^>]*>(.*?)</head>(.*)</context>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_CDATA = re.compile(r"(?s)<!\[CDATA\[(.*?)\]\]>")


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    content = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text())
    content = _CDATA.sub(lambda section: html.escape(section[1]), content)
    openings = list(_OPENING.finditer(content))
    item, line, position = "", 1, 0
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        line, position = line + content.count("\n", position, opening.start()), opening.start()
        attributes = _attributes(opening[2])
        if opening[1] == "lexelt":
            item = attributes.get("item", "")
            continue
        body = content[position : following.start() if following else None]
        context, identifier = _CONTEXT.search(body), attributes.get("id")
        if not context or not identifier or not _text(context[2]).strip():
            raise InputError(
                f"{source.name}:{line}: an <instance> needs an id, and a <context> that marks "
                "its word with <head>. Mend that instance."
            )
        before, head, after = map(_text, context.groups())
        before += head[: len(head) - len(head.lstrip())]
        text = before.lstrip() + head.lstrip() + after
        start = len(before.lstrip())
        answers = list(_ANSWER.finditer(body))
        senses = tuple(filter(None, (_attributes(a[1]).get("senseid") for a in answers)))
        label_line = line + (body.count("\n", 0, answers[0].start()) if answers else 0)
        lemma, pos = _word(item, identifier, head)
        place = f"{source.name}:{label_line}"
        span = Span(start, start + len(head.strip()), lemma, pos, senses, identifier, place=place)
        yield Document(text.rstrip(), identifier, (span,))


def _word(item: str, identifier: str, head: str) -> tuple[str | None, str | None]:
    """Read the word from an item such as `bank.n`, or else from an id such as `bass.1000000`."""
    if match := re.fullmatch(r"(.+?)(?:[.-]([nvar]))?", item):
        return match[1], part_of_speech(match[2])
    lemma = identifier.partition(".")[0]
    return (lemma if len(lemma) > 1 and head.strip().lower().startswith(lemma) else None), None


def _attributes(markup: str) -> dict[str, str]:
    return {key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(markup)}


def _text(markup: str) -> str:
    return re.sub(r"\s+", " ", html.unescape(_TAG.sub("", markup)))
