"""The words of raw text, found without a parser."""

import functools
import itertools
import re
from typing import NamedTuple

from polyseme.algebra import as_tuples
from polyseme.inventory.morphology import fold
from polyseme.text.passages import without_tags

_INNER = r"[\u0300-\u036f\u00ad\u200c\u200d\u2060]"  # Accents, soft hyphens and joiners.
_CLITIC = r"(?i:n't|'(?:s|re|m|ve|d|ll))\b"
_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@\w[\w.-]*")
_TOKEN = re.compile(
    rf"""( [A-Za-z]{{1,100}}+(?=[ ,])  # Most words, quickly.
    | (?:[A-Za-z]\.){{2,}}
    | (?<=[^\W_]){_CLITIC}
    | [^\W_](?:(?!{_CLITIC})(?:[^\W_]|{_INNER}|'(?=[^\W\d_]))){{0,99}} )""",
    re.VERBOSE,
)
_fold = functools.lru_cache(maxsize=30_000)(fold)


class WordToken(NamedTuple):
    start: int
    end: int
    form: str


def word_tokens(text: str, start: int, end: int) -> list[WordToken]:
    """Split "didn't" and "it's" in two, keep "U.S." whole, and pass over marks and addresses."""
    plain = without_tags(text[start:end]).replace("\u2019", "'").replace("\u02bc", "'")
    if any(sign in plain for sign in ("://", "www.", "@")):
        plain = _ADDRESS.sub(lambda address: " " * len(address[0]), plain)
    parts = _TOKEN.split(plain)
    edges = list(itertools.accumulate(map(len, parts), initial=start))
    return as_tuples(WordToken, edges[1:-1:2], edges[2::2], map(_fold, parts[1::2]))
