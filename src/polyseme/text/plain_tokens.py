"""The plain tokens that phrases are made of. They need no parser."""

import re

from polyseme.inventory.stopwords import STOPWORDS

BREAK = "."  # No phrase, and no window of a build, crosses it.
MAX_PHRASE = 3
_TOKEN = re.compile(r"[^\W\d_]+|[.!?;](?!\w)|[,:()\"]|\d+")
_MARKS = dict.fromkeys(".!?;", BREAK) | dict.fromkeys(',:()"', ",")


def tokenise(text: str) -> list[str]:
    """Return the words in lower case, `BREAK` at a sentence's end, and `,` for other marks."""
    return [_MARKS.get(token, token) for token in _TOKEN.findall(text.lower())]


def is_content(token: str) -> bool:
    return len(token) > 1 and token.isalpha() and token not in STOPWORDS
