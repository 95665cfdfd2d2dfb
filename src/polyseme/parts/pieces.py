"""Word pieces, and which of them a span of text covers."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from polyseme.storage.arrays import Array
from polyseme.text.passages import without_tags

CASES = LOWER, CAPITAL, CAPITALS = range(3)
_PLAIN = str.maketrans(
    "\u2018\u2019\u02bc\u201c\u201d\u2010\u2011" + "".join(map(chr, range(0xD800, 0xE000))),
    "'''\"\"--" + " " * 0x800,
)


def split(tokenizer: Tokenizer, text: str) -> tuple[Array, Array]:
    """Return the text's piece ids, and where each piece starts and ends."""
    encoding = tokenizer.encode(without_tags(text).translate(_PLAIN), add_special_tokens=False)
    return np.array(encoding.ids, np.int64), np.array(encoding.offsets, np.int64).reshape(-1, 2)


def cases(text: str, offsets: Array) -> Array:
    """The pieces are in lower case, so the encoder is told apart which had capitals."""
    pieces = (text[start:end] for start, end in offsets.tolist())
    found = (
        (CAPITALS if p[1:].isupper() else CAPITAL) if p[:1].isupper() else LOWER for p in pieces
    )
    return np.fromiter(found, np.int64, len(offsets))


def covered(offsets: Array, spans: Sequence[tuple[int, int]] | Array) -> Array:
    """Return the first and the past-the-last piece of each span."""
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    firsts = np.searchsorted(offsets[:, 1], starts, side="right")
    lasts = np.searchsorted(offsets[:, 0], ends, side="left")
    return np.stack([firsts, lasts], axis=1)
