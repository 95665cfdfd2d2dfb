"""Senseval's lexical samples, which are seldom well-formed: TWA has HTML entities and no root."""

import html
import html.entities
import re
from collections.abc import Iterator

from polyseme.document import Document, Span, part_of_speech
from polyseme.errors import InputError
from polyseme.formats.keys import gold_beside, read_keys
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory
from polyseme.inventory.language import require_english
from polyseme.inventory.morphology import fold

_OPENING = re.compile(r"<(corpus|lexelt|instance)\b([^>]*)>")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ANSWER = re.compile(r"<answer\b([^>]*)>")
_CONTEXT = re.compile(r"(?s)<context\b[^>]*>(.*?)<head\b([^>]*)>(.*?)</head>(.*)</context>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_CDATA = re.compile(r"(?s)<!\[CDATA\[(.*?)\]\]>")
_SATELLITE = re.compile(r"(?s)<sat\b([^>]*)>(.*?)</sat>")
# Senseval-2 has the BNC's elements in square brackets, and some entities that HTML lacks.
_BNC_BLOCK = re.compile(r"\[/?(p|div\d?|head|caption|item|list|poem|quote|u|sp|spkr|note|salute)\]")
_BNC_INLINE = re.compile(
    r"\[/?(hi|pb|ptr|gap|l|lb|label|corr|reg|unclear|pause|loc|shift|sic|vocal|bibl|trunc|event|align|stage)\]"
)
_BNC_ENTITIES = {"bquo": '"', "equo": '"', "rehy": "-", "ft": "'", "ins": '"', "shilling": "/-"}
_ENDING = re.compile(r"(e?s|e?d|ing)\b")


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    content = _COMMENT.sub(
        lambda comment: "\n" * comment[0].count("\n"), source.as_declared().text()
    )
    content = _CDATA.sub(lambda section: html.escape(section[1]), content)
    openings = list(_OPENING.finditer(content))
    ids = {_attributes(opening[2]).get("id", "") for opening in openings}
    gold = read_keys(keys, ids) if (keys := gold_beside(source)) else {}
    item, line, position = "", 1, 0
    for opening, following in zip(openings, [*openings[1:], None], strict=False):
        line, position = line + content.count("\n", position, opening.start()), opening.start()
        attributes = _attributes(opening[2])
        if opening[1] != "instance":
            require_english(attributes.get("lang"), source.name)
            item = attributes.get("item", "")
            item += (
                f".{attributes['pos']}"
                if attributes.get("pos") in ("n", "v", "a") and "." not in item
                else ""
            )
            continue
        body = content[position : following.start() if following else None]
        context, identifier = _CONTEXT.search(body), attributes.get("id")
        if not context or not identifier or not _text(context[3]).strip():
            raise InputError(
                f"{source.name}:{line}: an <instance> needs an id, and a <context> that marks "
                "its word with <head>. Mend that instance."
            )
        before, head, after = map(_text, context.group(1, 3, 4))
        if head[-1].isalpha() and after[:1].isalnum() and not _ENDING.match(after):
            after = f" {after}"  # Senseval-2 lost the space after a fifth of its heads.
        before += head[: len(head) - len(head.lstrip())]
        text = before.lstrip() + head.lstrip() + after
        start = len(before.lstrip())
        answers = list(_ANSWER.finditer(body))
        senses = tuple(filter(None, (_attributes(a[1]).get("senseid") for a in answers)))
        senses = senses or tuple(gold.get(identifier, ()))
        label_line = line + (body.count("\n", 0, answers[0].start()) if answers else 0)
        lemma, pos = _word(item, identifier, head)
        lemma = _with_satellites(lemma, pos, _attributes(context[2]), body, inventory)
        place = f"{source.name}:{label_line}"
        span = Span(start, start + len(head.strip()), lemma, pos, senses, identifier, place=place)
        yield Document(text.rstrip(), identifier, (span,))


def _word(item: str, identifier: str, head: str) -> tuple[str | None, str | None]:
    """Read the word from an item such as `bank.n`, or else from an id such as `bass.1000000`."""
    if match := re.fullmatch(r"(.+?)(?:[.-]([nvar]))?", item):
        return match[1], part_of_speech(match[2])
    lemma = identifier.partition(".")[0]
    return (lemma if len(lemma) > 1 and head.strip().lower().startswith(lemma) else None), None


def _with_satellites(
    lemma: str | None, pos: str | None, head: dict[str, str], body: str, inventory: Inventory
) -> str | None:
    """Return the multiword that a head makes with its satellites, whose ids may spell it too."""
    if not lemma or not (ids := head.get("sats", "").split()):
        return lemma
    words = {_attributes(tag).get("id"): _text(word) for tag, word in _SATELLITE.findall(body)}
    phrases = (
        fold(" ".join([lemma, *(words.get(name, "") for name in ids)])),
        ids[0].partition(".")[0],
    )
    return next((phrase for phrase in phrases if inventory.has(phrase, pos or "VERB")), lemma)


def _attributes(markup: str) -> dict[str, str]:
    return {key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(markup)}


def _text(markup: str) -> str:
    bare = _BNC_INLINE.sub(" ", _TAG.sub("", markup))
    known = re.sub(r"&(\w+);", _entity, bare)
    paragraphs = (re.sub(r"\s+", " ", part) for part in _BNC_BLOCK.split(known)[::2])
    return re.sub(r"\s*\n\s*", "\n\n", html.unescape("\n".join(paragraphs)))


def _entity(match: re.Match[str]) -> str:
    """Leave those that HTML has, and drop the unknown ones, such as Greek letters."""
    return match[0] if f"{match[1]};" in html.entities.html5 else _BNC_ENTITIES.get(match[1], " ")
