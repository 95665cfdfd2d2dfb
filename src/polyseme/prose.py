"""The prose of a marked-up file, and where each piece of it stands in the file."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple


class _Piece(NamedTuple):
    start: int
    end: int


class Prose:
    """It is built piece by piece. Gaps, such as that after a paragraph, stand nowhere."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._here: list[_Piece] = []
        self._in_file: list[_Piece] = []

    @property
    def text(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def add(self, text: str, start: int, end: int) -> None:
        """Append what the file spells from `start` to `end`: the same text, or an entity."""
        if text:
            self._here.append(_Piece(self._length, self._length + len(text)))
            self._in_file.append(_Piece(start, end))
            self.add_gap(text)

    def add_gap(self, text: str) -> None:
        if not text or (text == "\n\n" and (not self._parts or self._parts[-1] == text)):
            return
        self._parts.append(text)
        self._length += len(text)

    def to_file(self, start: int, end: int) -> tuple[int, int]:
        return _carry(start, end, self._here, self._in_file)

    def from_file(self, start: int, end: int) -> tuple[int, int]:
        return _carry(start, end, self._in_file, self._here)


def _carry(start: int, end: int, source: list[_Piece], target: list[_Piece]) -> tuple[int, int]:
    """An offset inside an entity goes to the entity's edge."""
    first = bisect_right(source, start, key=lambda piece: piece.end)
    last = bisect_left(source, end, key=lambda piece: piece.start) - 1

    def is_literal(n: int) -> bool:
        return source[n].end - source[n].start == target[n].end - target[n].start

    inward = max(start - source[first].start, 0) if is_literal(first) else 0
    backward = max(source[last].end - end, 0) if is_literal(last) else 0
    return target[first].start + inward, target[last].end - backward
