"""What a network reads in one step: packed text, and the questions about it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array
from polyseme.learning.neural_network.exercises import UNKNOWN, Exercise
from polyseme.learning.neural_network.packing import Packed, deal
from polyseme.parts.decision import LISTED, PADDING, Question, Table


class Batch(NamedTuple):
    text: Packed
    table: Table

    @classmethod
    def of(cls, rows: Sequence[Sequence[tuple[Array, Sequence[Question]]]]) -> "Batch":
        text = Packed.of([[pieces for pieces, _ in row] for row in rows])
        asked = [questions for row in rows for _, questions in row]
        table = Table.of([question for questions in asked for question in questions])
        spans = [sum(len(question.pieces) for question in questions) for questions in asked]
        table.spans += np.repeat(np.flatnonzero(text.places == 0) + 1, spans)[:, None]
        return cls(text, table)


class Labelled(NamedTuple):
    batch: Batch
    roles: Array  # Of each piece.
    right: Array  # For each outcome.

    @classmethod
    def of(cls, rows: Sequence[Sequence[Exercise]]) -> "Labelled":
        batch = Batch.of(
            [[(e.pieces, [p.question for p in e.problems]) for e in row] for row in rows]
        )
        exercises, table = [exercise for row in rows for exercise in row], batch.table
        problems = [problem for exercise in exercises for problem in exercise.problems]
        right = np.concatenate([problem.right for problem in problems])
        table.kind[~np.concatenate([problem.allowed for problem in problems])] = PADDING
        is_counted = np.repeat([problem.is_counted for problem in problems], table.sizes)
        table.count[right & is_counted & (table.kind == LISTED) & (table.count > 1.5)] -= 1
        frame = np.array([UNKNOWN])
        roles = np.concatenate([part for e in exercises for part in (frame, e.pieces[2], frame)])
        return cls(batch, roles, right)


def labelled(exercises: Sequence[Exercise], batch_pieces: int, seed: int = 0) -> list[Labelled]:
    dealt = deal([exercise.size for exercise in exercises], batch_pieces, seed)
    batches = ([[exercises[n] for n in row] for row in batch] for batch in dealt)
    return [Labelled.of(b) for b in batches if any(e.problems for row in b for e in row)]


def for_testing(exercises: Iterable[Exercise], longest: int) -> list[Exercise]:
    """Cut exercises into windows that do not overlap: a quick check, lower than the tagger's."""
    windows = (e.window(n, n + longest) for e in exercises for n in range(0, e.size, longest))
    return [window for window in windows if window.problems]
