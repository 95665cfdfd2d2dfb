"""Put questions about a block's words to the encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense
from polyseme.parts.decision import (
    FUNCTION_WORD,
    MISSING,
    UNLISTED_NAME,
    WORD_CLASSES,
    Outcomes,
    Question,
    Table,
    log_shares,
    row_log_sum,
)
from polyseme.parts.pieces import covered
from polyseme.parts.states import span_means
from polyseme.storage.arrays import Array, softmax
from polyseme.targets.blocks import Block
from polyseme.targets.outcomes import OutcomeLister

_REASONS = {
    MISSING: "WordNet lacks the meaning that it has here",
    UNLISTED_NAME: "it is a name that WordNet does not list",
    FUNCTION_WORD: "it is a function word here",
}


class Verdict(NamedTuple):
    """The probability of each of a word's outcomes."""

    outcomes: Outcomes
    shares: Array

    def of_option(self, option: int) -> tuple[tuple[Sense, ...], Array, float]:
        """Return one option's senses, their probabilities, and that of its other outcomes."""
        senses, listed, others = self.outcomes.options[option]
        return senses, self.shares[listed], float(self.shares[others].sum())

    def why_no_sense(self) -> str:
        kinds = self.outcomes.columns[0]
        return _REASONS[max(_REASONS, key=lambda kind: self.shares[kinds == kind].sum())]


class Scales:
    """The encoder's view of one block."""

    def __init__(self, block: Block) -> None:
        self._contents = contents = block.contents
        states = block.states()
        self._offsets = states.offsets
        self._states = np.pad(states.pieces, ((0, 1), (0, 0)))  # For a span after the last piece.
        self._heads = contents.decision_head(self._states)
        self.roles = softmax(self._heads[:, :WORD_CLASSES])
        self.lister = contents.once(
            "lister", lambda: OutcomeLister(contents.inventory, contents.prior.counts)
        )

    def pieces(self, spans: Sequence[tuple[int, int]]) -> list[list[int]]:
        ranges: list[list[int]] = covered(self._offsets, spans).tolist()
        return ranges

    def part_of_speech(self, piece: int) -> str | None:
        return (None, *PARTS_OF_SPEECH)[self.roles[piece].argmax()]

    def weigh(self, questions: Sequence[Question]) -> list[Verdict]:
        if not questions:
            return []
        table = Table.of(questions)
        cosines = self._contents.sense_vectors.cosines(
            table, span_means(self._states, *table.spans.T[:2])
        )
        weights = self._contents.decision_head.weights
        shares = np.exp(
            log_shares(table, self._heads, cosines, weights, np, row_log_sum), dtype=float
        )
        return [
            Verdict(q.outcomes, row[: len(q.outcomes.senses)])
            for q, row in zip(questions, shares, strict=True)
        ]
