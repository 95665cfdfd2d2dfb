"""One distribution over all that a word could be, as the tagger and its trainer both compute it.

A word is the start of a multiword, or it stands alone. Alone, it is a function word, a name that
the inventory lacks, or some part of speech: in a listed sense of any of its lemmas, or in another.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polyseme.algebra import Array, steady_product
from polyseme.inventory.sense import Sense

KINDS = PADDING, LISTED, MISSING, UNLISTED_NAME, FUNCTION_WORD = range(5)
# What the head reads off a word's first piece. The first five are the roles: none, and each part
# of speech. OPENS and CLOSES are for a multiword's first word and for its last.
WORD_CLASSES = 5
HEADS = IS_MISSING, IS_NAME, IS_INFLECTED, OPENS, CLOSES, IS_PROPER = range(WORD_CLASSES, 11)
USUAL_COSINE = 0.5
IMPOSSIBLE = -1e9
flatten = itertools.chain.from_iterable


class Outcomes(NamedTuple):
    """What one word could be, in `rows`: an outcome's values for the first fields of a `Table`."""

    senses: tuple[Sense | None, ...]
    rows: Array
    options: Sequence[tuple[Sense, ...]]  # The senses with which each option's outcomes begin.

    @property
    def kinds(self) -> Array:
        return self.rows[:, 0].astype(int)

    @property
    def synsets(self) -> Array:
        return self.rows[:, 3].astype(int)


class Question(NamedTuple):
    """A word in its text. For each option: the pieces of its vector, and its last word's first."""

    outcomes: Outcomes
    pieces: Sequence[tuple[int, int, int]]


@dataclass
class Table:
    """The outcomes of many questions, end to end. The trainer's are tensors."""

    kind: Any
    option: Any  # 0 for the word alone, and n for its nth multiword.
    role: Any
    synset: Any
    is_offered: Any  # As an answer. A sense of the supplement may only be a rival.
    inflected: Any
    proper: Any  # Whether the sense is written with a capital.
    count: Any  # Smoothed, of the sense,
    total: Any  # and of its lemma.
    span: Any  # Of `spans`.
    spans: Any  # Each option's `pieces`.
    sizes: Any  # Of each question.

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "Table":
        rows = [question.outcomes.rows for question in questions]
        pieces = [question.pieces for question in questions]
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        columns = np.ascontiguousarray(np.concatenate(rows).T)
        kind, option, role, synset = columns[:4].astype(np.int64)
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        span = option + np.repeat(np.cumsum(counts) - counts, sizes)
        spans = np.fromiter(flatten(flatten(pieces)), np.int64).reshape(-1, 3)
        return cls(kind, option, role, synset, columns[4] > 0, *columns[5:], span, spans, sizes)  # type: ignore[call-arg]

    def log_sum(self, scores: Array) -> Array:
        """Give each outcome the log of the sum of exponentials over its question."""
        starts = np.cumsum(self.sizes) - self.sizes
        most = np.repeat(np.maximum.reduceat(scores, starts), self.sizes)
        sums = np.add.reduceat(np.exp(scores - most), starts)
        total: Array = most + np.repeat(np.log(sums), self.sizes)
        return total


class Weights(NamedTuple):
    scale: Any  # Of a cosine.
    prior_weight: Any  # Of the log of a sense's share of its lemma.
    lemma_weight: Any  # Of the log of the lemma's count.
    missing_bias: Any = 0.0
    name_bias: Any = 0.0
    multiword_bias: Any = 0.0
    supplement_bias: Any = 0.0
    topic_weight: Any = 0.0
    defined_bias: Any = 0.0  # For a sense whose vector was made from its definition.
    missing_multiword_bias: Any = 0.0  # In place of `missing_bias`.


class Likenesses(NamedTuple):
    """For each outcome: the cosine of its sense with the word, and that of their topics."""

    cosine: Any
    topic: Any = 0.0
    is_supplement: Any = 0.0
    is_defined: Any = 0.0


def log_shares(
    table: Table,
    heads: Any,
    likenesses: Likenesses,
    weights: Weights,
    xp: Any,
    log_sum: Callable[[Any], Any],
) -> Any:
    """Return each outcome's log probability. `heads` has a row for each piece.

    `xp` is NumPy or PyTorch, and `log_sum` its log of the sum of exponentials over each question.
    """
    own, span, is_joined = heads[table.spans[:, 0]], table.span, table.option > 0
    odds = xp.exp(own[:, :WORD_CLASSES])
    roles = own[:, :WORD_CLASSES] - xp.log(odds.sum(1))[:, None]
    has_role = xp.log(odds[:, 1:].sum(1) / odds.sum(1))
    listed = (
        weights.scale * (likenesses.cosine - USUAL_COSINE)
        + weights.topic_weight * likenesses.topic
        + weights.supplement_bias * likenesses.is_supplement
        + weights.defined_bias * likenesses.is_defined
        + weights.prior_weight * xp.log(table.count / table.total)
        + weights.lemma_weight * xp.log(table.total)
        + table.proper * own[span, IS_PROPER]
    )
    missing = own[span, IS_MISSING]
    missing = xp.where(
        is_joined, missing + weights.missing_multiword_bias, missing + weights.missing_bias
    )
    fit = xp.where(table.kind == LISTED, listed, missing)

    alone = fit + roles[span, table.role] + table.inflected * own[span, IS_INFLECTED]
    alone = xp.where(table.kind == UNLISTED_NAME, own[span, IS_NAME] + weights.name_bias, alone)
    is_content = (table.kind != PADDING) & (table.kind != FUNCTION_WORD) & ~is_joined
    alone = alone - log_sum(xp.where(is_content, alone, IMPOSSIBLE)) + has_role[span]
    alone = xp.where(table.kind == FUNCTION_WORD, roles[span, 0], alone)

    # The word alone has a mass of 1, so a multiword's score is its odds against that.
    binding = own[:, OPENS] + heads[table.spans[:, 2], CLOSES] + weights.multiword_bias
    scores = xp.where(is_joined, fit + binding[span], alone)
    scores = xp.where(table.kind == PADDING, IMPOSSIBLE, scores)
    return scores - log_sum(scores)


class Terms(NamedTuple):
    """All that the encoder says to some questions, before it is weighed."""

    table: Table
    heads: Array
    likenesses: Likenesses

    def logs(self, weights: Weights) -> Array:
        logs: Array = log_shares(*self, weights, np, self.table.log_sum)
        return logs


class DecisionHead:
    def __init__(self, matrix: Array, bias: Array, facts: Mapping[str, Any]) -> None:
        self.weights = Weights(*(facts[name] for name in Weights._fields))
        self._matrix, self._bias = matrix, bias

    def __call__(self, states: Array) -> Array:
        heads: Array = steady_product(states, self._matrix) + self._bias
        return heads
