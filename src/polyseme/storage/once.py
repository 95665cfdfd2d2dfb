"""Open something when it is first needed, and only once, whichever threads ask."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from polyseme.threads import no_fork

Value = TypeVar("Value")


class Once:
    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def __call__(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if key not in self._values:
            with no_fork(), self._lock:
                if key not in self._values:
                    self._values[key] = make()
        value: Value = self._values[key]
        return value
