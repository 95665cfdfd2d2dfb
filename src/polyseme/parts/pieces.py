"""Word pieces, and which of them a span of text covers."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.text.passages import PLAIN_MARKS, without_tags

CASES = LOWER, CAPITAL, CAPITALS = range(3)
_PLAIN = PLAIN_MARKS | dict.fromkeys(range(0xD800, 0xE000), ord(" "))  # And lone surrogates.
_FANCY = re.compile(f"[{''.join(map(chr, _PLAIN))}]+")


def split(tokenizer: Tokenizer, text: str) -> tuple[Array, Array]:
    """Return the text's piece ids, and where each piece starts and ends."""
    plain = without_tags(_FANCY.sub(lambda found: found[0].translate(_PLAIN), text))
    encoding = tokenizer.encode(plain, add_special_tokens=False)
    return np.array(encoding.ids, np.int64), _matrix(encoding.offsets)


def cases(text: str, offsets: Array) -> Array:
    """The pieces are in lower case, so the encoder is told apart which had capitals."""
    if not len(offsets):
        return np.zeros(0, np.int64)
    encoded = text[offsets[0, 0] : offsets[-1, 1]].encode("utf-32-le", "surrogatepass")
    letters = np.frombuffer(encoded, "<U1")
    starts, ends = (offsets - offsets[0, 0]).T
    is_upper = np.strings.isupper(letters)
    uppers, lowers = np.cumsum([is_upper, np.strings.islower(letters)], axis=1)
    is_shouted = (uppers[ends - 1] > uppers[starts]) & (lowers[ends - 1] == lowers[starts])
    return np.where(is_upper[starts], np.where(is_shouted, CAPITALS, CAPITAL), LOWER)


def covered(offsets: Array, spans: Iterable[Sequence[int]]) -> Array:
    """Return the first and the past-the-last piece of each span."""
    starts, ends = _matrix(spans).T
    firsts = np.searchsorted(offsets[:, 1], starts, side="right")
    lasts = np.searchsorted(offsets[:, 0], ends, side="left")
    return np.stack([firsts, lasts], axis=1)


def _matrix(pairs: Iterable[Sequence[int]]) -> Array:
    return np.fromiter(itertools.chain.from_iterable(pairs), np.int64).reshape(-1, 2)
