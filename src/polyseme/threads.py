"""The threads that tag: how many, how they are fed, and how a fork waits for them."""

import functools
import itertools
import logging  # noqa: F401  # Its fork handler takes a lock, so it must be registered before ours.
import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
AHEAD = 3  # Batches for each worker.
GROWTH = 2  # Of each batch over the one before, so that a stream's first results come at once.


@functools.cache
def thread_count() -> int:
    from loky import cpu_count  # It heeds CPU affinity and a container's limit.

    return int(cpu_count())


def in_batches(
    work: Callable[[list[Item]], list[Result]],
    items: Iterator[Item],
    size: Callable[[Item], int],
    limit: int,
    workers: int | None,
) -> Iterator[Result]:
    """Work on batches of about `limit` in all, a few ahead, and yield the results in order.

    An error of `items` is raised after all that came before it is out.
    """
    failures: list[Exception] = []
    batches = _batches(items, size, limit, failures)
    opening = list(itertools.islice(batches, 2))
    count = 1 if len(opening) < 2 else workers or thread_count()
    if count == 1:
        for batch in itertools.chain(opening, batches):
            yield from work(batch)
    else:
        pool, pending = ThreadPoolExecutor(count), deque[Future[list[Result]]]()
        try:
            for batch in itertools.chain(opening, batches):
                pending.append(pool.submit(work, batch))
                while len(pending) >= AHEAD * count or (pending and pending[0].done()):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    if failures:
        raise failures[0]


def _batches(
    items: Iterator[Item], size: Callable[[Item], int], limit: int, failures: list[Exception]
) -> Iterator[list[Item]]:
    batch, total, wanted = [], 0, 1
    try:
        for item in items:
            batch.append(item)
            if (total := total + size(item)) >= limit or len(batch) >= wanted:
                yield batch
                batch, total, wanted = [], 0, min(wanted * GROWTH, limit)
    except Exception as error:
        failures.append(error)
    if batch:
        yield batch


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
_blas_lock = threading.Lock()


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """After a product, BLAS's other threads spin on the cores that the encoder needs.

    The limit is the whole process's, so callers take turns, and each puts back what it found.
    """
    with no_fork(), _blas_lock, _blas().limit(limits=1):
        yield
