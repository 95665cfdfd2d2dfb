"""Sequences of any length, packed into rows of one length so that little time goes to padding."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array

ROW = 256  # Pieces, with the two that frame each sequence.


class Packed(NamedTuple):
    """Framed sequences, end to end. Each field has a value for each piece."""

    pieces: Array  # A frame's is 0.
    cases: Array
    places: Array  # In its sequence,
    slots: Array  # and in the rows.

    @classmethod
    def of(cls, rows: Sequence[Sequence[Array]]) -> "Packed":
        """A sequence is a matrix that begins with a row of ids and one of cases."""
        frame = np.zeros((2, 1), np.int64)
        pieces, cases = np.hstack([p for row in rows for s in row for p in (frame, s[:2], frame)])
        sizes = [[sequence.shape[1] + 2 for sequence in row] for row in rows]
        places = np.concatenate([np.arange(size) for row in sizes for size in row])
        slots = np.concatenate([n * ROW + np.arange(sum(row)) for n, row in enumerate(sizes)])
        return cls(pieces, cases, places, slots)


def deal(sizes: Sequence[int], batch_pieces: int, seed: int = 0) -> list[list[list[int]]]:
    """Deal sequences' numbers into shuffled batches of rows. Each goes where it fits best."""
    rows: list[list[int]] = []
    rooms: list[tuple[int, int]] = []  # What is free in each row, in order.
    for number in np.argsort(np.negative(sizes), kind="stable").tolist():
        place = bisect_left(rooms, (size := sizes[number] + 2, 0))
        room, row = rooms.pop(place) if place < len(rooms) else (ROW, len(rows))
        rows += [[]] if row == len(rows) else []
        rows[row].append(number)
        insort(rooms, (room - size, row))
    order = np.random.default_rng(seed).permutation(len(rows))
    batches = np.array_split(order, -(-len(rows) * ROW // batch_pieces) or 1)
    return [[rows[row] for row in batch] for batch in batches if len(batch)]
