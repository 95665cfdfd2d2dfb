"""The words of raw text, found without a parser."""

import functools
import re
from typing import NamedTuple

from polyseme.inventory.morphology import fold
from polyseme.text.passages import without_tags

_INNER = r"[\u0300-\u036f\u00ad\u200c\u200d\u2060]"  # Accents, soft hyphens and joiners.
_CLITIC = r"(?i:n't|'(?:s|re|m|ve|d|ll))\b"
_TOKEN = re.compile(
    rf"""(?P<other>\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{{1,64}}@\w[\w.-]*)
    | (?:[A-Za-z]\.){{2,}}
    | (?<=[^\W_]){_CLITIC}
    | [^\W_](?:(?!{_CLITIC})(?:[^\W_]|{_INNER}|'(?=[^\W\d_]))){{0,99}}""",
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans("\u2019\u02bc", "''")
_fold = functools.lru_cache(maxsize=30_000)(fold)


class WordToken(NamedTuple):
    start: int
    end: int
    form: str


def word_tokens(text: str, start: int, end: int) -> list[WordToken]:
    """Split "didn't" and "it's" in two, keep "U.S." whole, and pass over marks and addresses."""
    plain = without_tags(text[start:end]).translate(_APOSTROPHES)
    return [
        WordToken(start + match.start(), start + match.end(), _fold(match[0]))
        for match in _TOKEN.finditer(plain)
        if not match["other"]
    ]
