"""The one word that a reader points at."""

import re

from polyseme.document import Document, Reason, Word
from polyseme.errors import InputError
from polyseme.inventory.morphology import fold
from polyseme.tagger import Tagger
from polyseme.targets.blocks import Block
from polyseme.threads import no_fork

REACH = 350  # Characters that are read on each side.


@no_fork()
def word_at(tagger: Tagger, text: str, offset: int) -> Word | None:
    if not 0 <= offset < len(text):
        raise InputError(
            f"the offset {offset} is outside the text, which has {len(text)} characters. "
            "Offsets count code points from 0."
        )
    if text[offset].isspace():
        return None
    start, end = max(offset - REACH, 0), offset + REACH
    if start and (gap := re.search(r"\s", text[start:offset])):
        start += gap.end()
    if end < len(text) and (gap := re.match(r"(?s).*\s", text[offset:end])):
        end = offset + gap.end()
    near, place = text[start:end], offset - start
    block = Block(Document(near), 0, len(near), None, tagger.contents)
    if (word := tagger.word_at(block, place)) is None:
        return _plain(text, offset, tagger.methods[-1].name)
    return word.moved(lambda first, last: (first + start, last + start), text)


def _plain(text: str, offset: int, method: str) -> Word:
    """Describe what the tagger passed over: a mark, an address, or a word that a parse left."""
    start = max(offset - REACH, 0)
    runs = re.compile(r"\w+|\S").finditer(text, start, offset + REACH)
    run = next(run for run in runs if run.end() > offset)
    reason = f"{method} finds no word with a sense here" if run[0].isalpha() else Reason.NO_WORD
    return Word(*run.span(), run[0], fold(run[0]), None, reason=reason)
