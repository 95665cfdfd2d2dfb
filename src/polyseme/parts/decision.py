"""One distribution over all that a word could be, as the tagger and its trainer both compute it.

A word is the start of a multiword, or it stands alone. Alone, it is a function word, a name that
the inventory lacks, or some part of speech: in a listed sense of any of its lemmas, or in another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polyseme.inventory.sense import Sense
from polyseme.storage import arrays
from polyseme.storage.arrays import Array
from polyseme.storage.part import Part

KINDS = PADDING, LISTED, MISSING, UNLISTED_NAME, FUNCTION_WORD = range(5)
# What the head reads off a word's first piece. The first five are the roles: none, and each part
# of speech. OPENS and CLOSES are for a multiword's first word and for its last.
WORD_CLASSES = 5
HEADS = IS_MISSING, IS_NAME, IS_INFLECTED, OPENS, CLOSES, IS_PROPER = range(WORD_CLASSES, 11)
USUAL_COSINE = 0.5
IMPOSSIBLE = -1e9


class Outcomes(NamedTuple):
    """What one word could be. Each row of `columns` has a value for each outcome.

    The rows are the kind, the option (0 for the word alone, and n for its nth multiword), the role,
    the synset, whether the form is inflected, whether the sense is written with a capital, and the
    smoothed counts of the sense and its lemma.
    """

    senses: tuple[Sense | None, ...]
    columns: Array
    options: Sequence[tuple[tuple[Sense, ...], slice, slice]]  # Senses, their places, the others'.


class Question(NamedTuple):
    """A word in its text. For each option: the pieces of its vector, and its last word's first."""

    outcomes: Outcomes
    pieces: Sequence[tuple[int, int, int]]


@dataclass
class Table:
    """Questions as padded arrays, a row for each. The trainer turns the arrays into tensors."""

    kind: Any
    joined: Any
    role: Any
    synset: Any
    inflected: Any
    proper: Any
    count: Any
    total: Any
    span: Any  # Of `spans`.
    spans: Any

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "Table":
        sizes = np.array([len(question.outcomes.senses) for question in questions])
        padded = np.zeros((8, len(sizes), sizes.max()), np.float32)
        padded[-2:] = 1
        filled = np.arange(sizes.max()) < sizes[:, None]
        padded[:, filled] = np.hstack([question.outcomes.columns for question in questions])
        kind, option, role, synset = padded[:4].astype(np.int64)
        firsts = np.cumsum([0, *(len(question.pieces) for question in questions[:-1])])
        spans = np.array([span for question in questions for span in question.pieces], np.int64)
        return cls(kind, option > 0, role, synset, *padded[4:], option + firsts[:, None], spans)  # type: ignore[call-arg]


class Weights(NamedTuple):
    scale: Any  # Of a cosine.
    prior_weight: Any  # Of the log of a sense's share of its lemma.
    lemma_weight: Any  # Of the log of the lemma's count.
    missing_bias: Any = 0.0
    name_bias: Any = 0.0
    multiword_bias: Any = 0.0


def log_shares(
    table: Table, heads: Any, cosines: Any, weights: Weights, xp: Any, log_sum: Callable[[Any], Any]
) -> Any:
    """Return each outcome's log probability. `heads` has a row for each piece.

    `xp` is NumPy or PyTorch, and `log_sum` its log of the sum of exponentials along each row.
    """
    own = heads[table.spans[table.span[:, 0], 0]]
    roles = own[:, :WORD_CLASSES] - log_sum(own[:, :WORD_CLASSES])
    prior = weights.prior_weight * xp.log(table.count / table.total)
    listed = (
        weights.scale * (cosines - USUAL_COSINE)
        + prior
        + weights.lemma_weight * xp.log(table.total)
        + table.proper * own[:, IS_PROPER, None]
    )
    fit = xp.where(table.kind == LISTED, listed, own[:, IS_MISSING, None] + weights.missing_bias)

    alone = (
        fit
        + roles[xp.arange(len(own))[:, None], table.role]
        + table.inflected * own[:, IS_INFLECTED, None]
    )
    alone = xp.where(table.kind == UNLISTED_NAME, own[:, IS_NAME, None] + weights.name_bias, alone)
    is_content = (table.kind != PADDING) & (table.kind != FUNCTION_WORD) & ~table.joined
    alone = alone - log_sum(xp.where(is_content, alone, IMPOSSIBLE)) + log_sum(roles[:, 1:])
    alone = xp.where(table.kind == FUNCTION_WORD, roles[:, :1], alone)

    # The word alone has a mass of 1, so a multiword's score is its odds against that.
    binding = (
        own[:, OPENS, None] + heads[table.spans[table.span, 2], CLOSES] + weights.multiword_bias
    )
    scores = xp.where(
        table.kind == PADDING, IMPOSSIBLE, xp.where(table.joined, fit + binding, alone)
    )
    return scores - log_sum(scores)


def row_log_sum(scores: Array) -> Array:
    most = scores.max(axis=1, keepdims=True)
    total: Array = most + np.log(np.exp(scores - most).sum(axis=1, keepdims=True))
    return total


class DecisionHead:
    def __init__(self, part: Part) -> None:
        self.weights = Weights(*(part.facts[name] for name in Weights._fields))
        self._matrix, self._bias = arrays.load(
            part.open("senses.npz"), "heads", "heads_bias"
        ).values()

    def __call__(self, states: Array) -> Array:
        heads: Array = states @ self._matrix + self._bias
        heads = np.pad(heads, ((0, 0), (0, 11 - heads.shape[1])))  # INTERIM
        return heads
