"""Put questions about the words of some blocks to the encoder."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array, as_tuples, softmax
from polyseme.document import Reason
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.contents import Contents
from polyseme.parts.decision import (
    FUNCTION_WORD,
    KINDS,
    LISTED,
    MISSING,
    UNLISTED_NAME,
    WORD_CLASSES,
    Outcomes,
    Question,
    Table,
    Terms,
)
from polyseme.parts.pieces import covered
from polyseme.parts.states import TopicSums, span_means
from polyseme.targets.blocks import Block, encode
from polyseme.targets.outcomes import OutcomeLister

_KINDS = {
    Reason.MISSING: (MISSING, LISTED),
    Reason.NAME: (UNLISTED_NAME,),
    Reason.FUNCTION: (FUNCTION_WORD,),
}


class Option(NamedTuple):
    """How one option of a word fared: the word alone, or one of its multiwords."""

    first: int  # Of its outcomes, among all.
    mass: float
    best: float  # The probability of its likeliest sense,
    no_sense: float  # and of the outcomes that are no answer.


class Verdicts(NamedTuple):
    shares: Array  # The probability of each outcome of each question, end to end,
    cosines: Array  # and the cosine of its sense with its word.
    options: list[Option]  # Of each question, end to end,
    edges: list[int]  # and where one question's end and the next one's begin.

    def of(self, number: int) -> list[Option]:
        return self.options[self.edges[number] : self.edges[number + 1]]

    def why_no_sense(self, number: int, outcomes: Outcomes) -> str:
        first, is_answer = self.of(number)[0].first, [bool(s) for s in outcomes.senses]
        shares = np.where(is_answer, 0, self.shares[first : first + len(is_answer)])
        masses = np.bincount(outcomes.kinds, shares, len(KINDS)).tolist()
        return max(_KINDS, key=lambda reason: sum(masses[kind] for kind in _KINDS[reason]))


def lister_of(contents: Contents) -> OutcomeLister:
    def make() -> OutcomeLister:
        counts, rivals = contents.prior.counts, contents.sense_vectors.rivals
        return OutcomeLister(contents.inventory, counts, rivals)

    return contents.once("lister", make)


class Scales:
    """The encoder's view of some blocks. Their pieces are numbered end to end."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._contents = contents = blocks[0].contents
        self._read = encode(blocks)
        self._edges = np.cumsum([0, *(len(states.pieces) for states in self._read)])
        spare = np.zeros((1, self._read[0].pieces.shape[1]), np.float32)  # For a span after all.
        self._states = np.vstack([*(states.pieces for states in self._read), spare])
        self._topics = TopicSums(np.vstack([states.topics for states in self._read]), self._edges)
        self._heads = contents.decision_head(self._states)
        self.roles = softmax(self._heads[:, :WORD_CLASSES])
        self.lister = lister_of(contents)

    def pieces(self, block: int, spans: Iterable[Sequence[int]]) -> list[list[int]]:
        """A span that has no pieces gets the spare one, and not another block's."""
        ranges = covered(self._read[block].offsets, spans) + self._edges[block]
        ranges[ranges[:, 0] >= ranges[:, 1]] = self._edges[-1]
        listed: list[list[int]] = ranges.tolist()
        return listed

    def part_of_speech(self, piece: int) -> str | None:
        return (None, *PARTS_OF_SPEECH)[self.roles[piece].argmax()]

    def vectors(self, questions: Sequence[Question]) -> tuple[Array, Array]:
        """Return each option's vector in the space of the senses, and that of its topic."""
        return self._vectors(np.array([span for each in questions for span in each.pieces]))

    def terms(self, questions: Sequence[Question]) -> Terms:
        table = Table.of(questions)
        likenesses = self._contents.sense_vectors.likenesses(table, *self._vectors(table.spans))
        return Terms(table, self._heads, likenesses)

    def weigh(self, questions: Sequence[Question]) -> Verdicts:
        if not questions:
            return Verdicts(np.zeros(0), np.zeros(0), [], [0])
        table, _, likenesses = terms = self.terms(questions)
        shares = np.exp(terms.logs(self._contents.decision_head.weights), dtype=float)
        starts = np.flatnonzero(np.diff(table.span, prepend=-1))
        columns = (
            starts,
            np.add.reduceat(shares, starts),
            np.maximum.reduceat(np.where(table.is_offered, shares, 0), starts),
            np.add.reduceat(np.where(table.is_offered, 0, shares), starts),
        )
        options = as_tuples(Option, *(column.tolist() for column in columns))
        edges = [*np.flatnonzero(table.option[starts] == 0).tolist(), len(options)]
        return Verdicts(shares, likenesses.cosine, options, edges)

    def _vectors(self, spans: Array) -> tuple[Array, Array]:
        firsts, ends, _ = spans.T
        words = self._contents.sense_vectors.project(span_means(self._states, firsts, ends))
        return words, self._topics.around(firsts, ends)
