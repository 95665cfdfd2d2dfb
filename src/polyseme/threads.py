"""How many threads tag at once, and how a fork waits for them."""

import functools
import logging  # noqa: F401  # Its fork handler takes a lock, so it must be registered before ours.
import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

MOST_THREADS = 4  # The work outside the encoder runs on one at a time.


@functools.cache
def thread_count() -> int:
    from loky import cpu_count  # It heeds CPU affinity and a container's limit.

    return min(int(cpu_count()), MOST_THREADS)


class _ForkGate:
    """A forked child has no other threads, so a lock that one of them held would never open."""

    def __init__(self) -> None:
        self._busy: Counter[int] = Counter()
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._close, after_in_parent=self._open, after_in_child=self._reset
            )

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """Mark work during which no other thread may fork."""
        thread = threading.get_ident()
        with self._changed:
            self._changed.wait_for(lambda: not self._forks or thread in self._busy)
            self._busy[thread] += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy -= Counter([thread])
                self._changed.notify_all()

    def _close(self) -> None:
        with self._changed:
            self._forks += 1
            self._changed.wait_for(lambda: self._busy.keys() <= {threading.get_ident()})

    def _open(self) -> None:
        with self._changed:
            self._forks -= 1
            self._changed.notify_all()

    def _reset(self) -> None:
        self._changed = threading.Condition()
        self._forks = 0


no_fork = _ForkGate()
