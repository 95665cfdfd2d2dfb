"""Say how far a long run of `tag` has come. Its input may be a stream, so no total is known."""

import sys
import time
from collections.abc import Iterable, Iterator

from polyseme.document import Word
from polyseme.formats import Tagged

SECONDS_ON_A_TERMINAL, SECONDS_IN_A_LOG = 2, 30  # Between two reports.


def with_progress(tagged: Tagged) -> Tagged:
    is_terminal = sys.stderr.isatty()
    pause = SECONDS_ON_A_TERMINAL if is_terminal else SECONDS_IN_A_LOG
    started = shown = time.monotonic()
    texts = count = 0

    def counted(words: Iterable[Word]) -> Iterator[Word]:
        nonlocal count, shown
        for word in words:
            count += 1
            if not count % 100 and (now := time.monotonic()) > shown + pause:
                shown, rate = now, count / (now - started)
                line = f"Tagging text {texts:,}: {count:,} senses so far, {rate:,.0f} a second"
                print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
            yield word

    try:
        for document, words in tagged:
            texts += 1
            yield document, counted(words)
    finally:
        if is_terminal and shown > started:
            print(file=sys.stderr)
