"""Lessons as the network meets them: word pieces, their roles, and questions with right answers."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.lessons import Lesson, Mark
from polyseme.parts.decision import FUNCTION_WORD, LISTED, MISSING, UNLISTED_NAME, Question
from polyseme.parts.pieces import cases, covered, split
from polyseme.syntax.roles import NONE, POS_CODES
from polyseme.targets.outcomes import OutcomeLister, Phrase
from polyseme.text.word_tokens import WordToken, word_tokens

UNKNOWN = -100  # The role of a piece that nobody labelled.


class Problem(NamedTuple):
    question: Question
    right: Array
    allowed: Array  # A label on a word alone says nothing of the multiwords that it may start.
    is_counted: bool  # In its own prior, from which it must then be left out.

    def shifted(self, shift: int) -> "Problem":
        pieces = [(a + shift, b + shift, c + shift) for a, b, c in self.question.pieces]
        return self._replace(question=Question(self.question.outcomes, pieces))

    @property
    def extent(self) -> tuple[int, int]:
        pieces = self.question.pieces
        return pieces[0][0], max(max(end, last + 1) for _, end, last in pieces)


class Exercise(NamedTuple):
    """`pieces` has a row of ids, a row of cases and a row of roles."""

    pieces: Array
    problems: list[Problem]

    @property
    def size(self) -> int:
        return len(self.pieces[0])

    def window(self, start: int, end: int) -> "Exercise":
        inside = (p for p in self.problems if start <= p.extent[0] and p.extent[1] <= end)
        return Exercise(self.pieces[:, start:end], [problem.shifted(-start) for problem in inside])


class Setter:
    """Sets the exercises of one source. `counts` is that source's own sense distribution."""

    def __init__(
        self, inventory: Inventory, tokenizer: Tokenizer, counts: Mapping[str, float] | None
    ) -> None:
        self._inventory = inventory
        self._tokenizer = tokenizer
        self._is_counted = counts is not None
        self._lister = OutcomeLister(inventory, counts)

    def __call__(
        self, lessons: Sequence[Lesson], *, is_given: bool = False, is_held_out: bool = False
    ) -> Iterator[Exercise]:
        """With `is_given`, a word's lemma and part of speech are known, as in a test set."""
        for lesson in lessons:
            pieces, problems = self._exercise(lesson, is_given)
            yield Exercise(
                pieces,
                [p._replace(is_counted=False) for p in problems] if is_held_out else problems,
            )

    def _exercise(self, lesson: Lesson, is_given: bool) -> Exercise:
        text, parsed = lesson.text, dict(lesson.roles)
        ids, offsets = split(self._tokenizer, text)
        tokens = word_tokens(text, 0, len(text))
        ranges = covered(offsets, [token[:2] for token in tokens]).tolist()
        default = NONE if lesson.rest == "function" else UNKNOWN
        roles = np.full(len(ids) + 1, UNKNOWN)
        # In reverse, so that "did" and not "n't" has the piece that they share.
        for token, (first, _) in zip(tokens[::-1], ranges[::-1], strict=True):
            roles[first] = parsed.get(token.start, default)
        problems = []
        for mark in lesson.marks:
            rows = range(bisect_left(tokens, (mark.start,)), bisect_left(tokens, (mark.end,)))
            if (
                not rows
                or tokens[rows[0]].start != mark.start
                or any(a >= b for a, b in ranges[rows.start : rows.stop])
            ):
                continue
            role: int | None
            if mark.reason == "function":
                role = NONE
            elif (
                len(rows) == 1
                and "_" not in (mark.lemma or "")
                and mark.reason in (None, "missing")
            ):
                role = POS_CODES.get(mark.pos, UNKNOWN)
            else:
                role = None if lesson.rest == "parsed" and mark.reason == "literal" else UNKNOWN
            if role is not None and not text.startswith(("n't", "n\u2019t"), mark.start):
                roles[[ranges[row][0] for row in rows]] = role
            for row in rows if mark.reason == "person" else rows[:1]:
                if is_given:
                    problem = self._given(mark, ranges[rows[0]][0], ranges[rows[-1]][1])
                else:
                    problem = self._problem(lesson, mark, tokens, ranges, row)
                if problem and problem.right.any() and not problem.right[problem.allowed].all():
                    problems.append(problem)
        return Exercise(
            np.stack([ids, cases(text, offsets), roles[:-1]]).astype(np.int32), problems
        )

    def _given(self, mark: Mark, first: int, end: int) -> Problem | None:
        if not (mark.lemma and mark.pos and len(self._inventory.senses(mark.lemma, mark.pos)) > 1):
            return None
        outcomes = self._lister.outcomes(((mark.lemma, mark.pos, False),), (), (mark.pos,))
        right = np.array([str(sense) in mark.senses for sense in outcomes.senses])
        return Problem(Question(outcomes, [(first, end, first)]), right, np.ones_like(right), False)

    def _problem(
        self, lesson: Lesson, mark: Mark, tokens: list[WordToken], ranges: list[list[int]], row: int
    ) -> Problem | None:
        lemmas = self._lister.lemmas(lesson.text, tokens[row])
        phrases = self._lister.phrases(lesson.text, tokens, row)
        if not (lemmas or phrases) or mark.reason == "unknown":
            return None
        question = self._lister.question(lemmas, phrases, ranges, row)
        right = self._right(mark, question, phrases)
        alone = question.outcomes.rows[:, 1] == 0
        is_of_word = (
            right[alone].any() and not right[~alone].any() and "_" not in (mark.lemma or "")
        )
        allowed = alone if is_of_word and lesson.rest != "function" else np.ones_like(alone)
        return Problem(question, right, allowed, self._is_counted and bool(mark.senses))

    def _right(self, mark: Mark, question: Question, phrases: Sequence[Phrase]) -> Array:
        senses, (kind, option, _, synset, *_) = question.outcomes.senses, question.outcomes.rows.T
        # A labeller who found a meaning missing from WordNet may not have seen the supplement.
        is_lacking = (kind == MISSING) | (
            (kind == LISTED) & (self._inventory.ilis[synset.astype(int)] == 0)
        )
        right: Array
        if mark.senses:
            rows = [sense.row for key in mark.senses if (sense := self._inventory.sense(key))]
            right = (kind == LISTED) & (synset[:, None] == rows).any(axis=1)
        elif mark.reason == "person":
            right = np.array([bool(s and self._inventory.is_name(s)) for s in senses])
            right |= kind == UNLISTED_NAME
        elif "_" in (mark.lemma or ""):
            meant = [n for n, p in enumerate(phrases, 1) if mark.lemma in [e[0] for e in p.lemmas]]
            is_meant = (option[:, None] == meant).any(axis=1)
            right = is_meant & is_lacking if mark.reason == "missing" else ~is_meant
        elif mark.reason == "other":
            right = np.array([not sense or sense.lemma != mark.lemma for sense in senses])
        elif mark.reason == "missing":
            right = is_lacking & (option == 0)
        else:
            kinds = {"name": UNLISTED_NAME, "function": FUNCTION_WORD}
            right = (kind == kinds.get(mark.reason or "")) & (option == 0)
        return right
