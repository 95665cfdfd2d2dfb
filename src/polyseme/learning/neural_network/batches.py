"""Deal exercises into batches, in windows that differ in each epoch."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array
from polyseme.learning.neural_network.exercises import UNKNOWN, Exercise
from polyseme.parts.decision import LISTED, PADDING, Table
from polyseme.parts.pieces import CAPITAL, CAPITALS, LOWER

# Lengths in pieces, and how often each is drawn: for a document, and around a single label. The
# shortest stand for a lone word and a query.
DOCUMENT_WINDOWS = {254: 0.35, 126: 0.45, 62: 0.2}
LABEL_WINDOWS = {1: 0.015, 4: 0.025, 16: 0.5, 28: 0.4, 78: 0.06}
BUNDLE_PIECES = 256
DEFINITION_SHARE = 0.2  # Of the definitions, in each epoch.
STRESSED = -1  # One word in capitals.
# As in a query, a title, a headline and a shout.
RECASED = {LOWER: 0.04, CAPITAL: 0.03, CAPITALS: 0.015, STRESSED: 0.004}
CLOSING_REPEATS = 3


@dataclass(frozen=True)
class Batch:
    """`cases` and `roles` have a value for each piece, those of the frames included."""

    bundles: list[Array]
    cases: Array
    roles: Array
    table: Table
    right: Array

    @classmethod
    def of(cls, bundles: Sequence[Sequence[Exercise]]) -> "Batch":
        exercises = [exercise for bundle in bundles for exercise in bundle]
        starts = np.cumsum([1, *(exercise.size + 2 for exercise in exercises)]).tolist()
        problems = [
            p.shifted(start)
            for start, e in zip(starts, exercises, strict=False)
            for p in e.problems
        ]
        table = Table.of([problem.question for problem in problems])
        right = np.concatenate([problem.right for problem in problems])
        table.kind[~np.concatenate([problem.allowed for problem in problems])] = PADDING
        is_counted = np.repeat([problem.is_counted for problem in problems], table.sizes)
        own = right & is_counted & (table.kind == LISTED) & (table.count > 1.5)
        table.count[own] -= 1

        frame = np.array([[0], [LOWER], [UNKNOWN]])
        _, cases, roles = np.hstack([part for e in exercises for part in (frame, e.pieces, frame)])
        matrices = [np.stack([exercise.pieces[0] for exercise in bundle]) for bundle in bundles]
        return cls(matrices, cases, roles, table, right)

    def padded(self) -> "Batch":
        """Give the outcomes of each question a row. Its first one pads it, as no outcome."""
        sizes = self.table.sizes
        filled = np.arange(sizes.max()) < sizes[:, None]
        places = (np.cumsum(sizes) - sizes)[:, None] + np.arange(sizes.max()) * filled
        *columns, spans, _ = vars(self.table).values()
        table = Table(*(column[places] for column in columns), spans, sizes)  # type: ignore[call-arg]
        table.kind[~filled] = PADDING
        return dataclasses.replace(self, table=table, right=self.right[places] & filled)


@dataclass(frozen=True)
class Course:
    """All that is trained on."""

    documents: Sequence[Exercise]
    labels: Sequence[Exercise]  # Each has one problem, in more text than a window takes.
    sentences: Sequence[Exercise]
    definitions: Sequence[Exercise]
    closing: tuple[
        Exercise, ...
    ]  # Most like users' text. They join after the first of several epochs.

    def epoch(
        self, number: int, seed: int, batch_pieces: int, is_closing: bool
    ) -> list[list[list[Exercise]]]:
        """Deal an epoch into batches of bundles. The exercises of a bundle have one length."""
        random = np.random.default_rng([seed, number])
        # Epochs take turns through the definitions, so that all are seen equally often.
        order = np.random.default_rng(seed).permutation(len(self.definitions))
        share = -int(-len(order) * DEFINITION_SHARE // 1)
        lengths = _draw(LABEL_WINDOWS, random, len(self.labels))
        exercises = [
            *(window for document in self.documents for window in _windows(document, random)),
            *map(_around, self.labels, lengths, random.uniform(0.3, 0.7, len(lengths))),
            *(window for sentence in self.sentences for window in _fitted(sentence, random)),
            *(self.definitions[n] for n in np.roll(order, -number * share)[:share]),
            *(self.closing if is_closing else ()) * CLOSING_REPEATS,
        ]
        styles = _draw({**RECASED, -2: 1 - sum(RECASED.values())}, random, len(exercises))
        by_length = defaultdict(list)
        for n in random.permutation(len(exercises)).tolist():
            if exercises[n].size:
                by_length[exercises[n].size + 2].append(_recased(exercises[n], styles[n]))
        bundles = [
            alike[start : start + step]
            for length, alike in by_length.items()
            for step in [max(1, BUNDLE_PIECES // length)]
            for start in range(0, len(alike), step)
        ]
        shuffled = iter([bundles[n] for n in random.permutation(len(bundles))])
        size = max(1, batch_pieces // BUNDLE_PIECES)
        batches = iter(lambda: list(itertools.islice(shuffled, size)), [])
        return [b for b in batches if any(e.problems for bundle in b for e in bundle)]


def for_testing(exercises: Sequence[Exercise], longest: int) -> list[Exercise]:
    """Cut exercises into windows that do not overlap: a quick check, lower than the tagger's."""
    windows = (e.window(n, n + longest) for e in exercises for n in range(0, e.size, longest))
    return [window for window in windows if window.problems]


def _draw(shares: Mapping[int, float], random: np.random.Generator, count: int) -> list[int]:
    drawn: list[int] = random.choice(list(shares), count, p=list(shares.values())).tolist()
    return drawn


def _windows(document: Exercise, random: np.random.Generator) -> Iterator[Exercise]:
    """Cut a document with no regard for its sentences."""
    (length,) = _draw(DOCUMENT_WINDOWS, random, 1)
    for start in range(-int(random.integers(length)), document.size, length):
        if (window := document.window(max(start, 0), start + length)).problems:
            yield window


def _fitted(sentence: Exercise, random: np.random.Generator) -> Iterable[Exercise]:
    return _windows(sentence, random) if sentence.size > max(DOCUMENT_WINDOWS) else [sentence]


def _around(exercise: Exercise, length: int, share_before: float) -> Exercise:
    first, end = exercise.problems[0].extent
    length = max(length, end - first)
    start = first - round((length - (end - first)) * share_before)
    start = max(min(start, exercise.size - length), 0)
    return exercise.window(start, start + length)


def _recased(exercise: Exercise, case: int) -> Exercise:
    if case not in RECASED:
        return exercise
    pieces = exercise.pieces.copy()
    if case == STRESSED:
        for first, end, _ in (problem.question.pieces[0] for problem in exercise.problems[:1]):
            pieces[1, first:end] = CAPITALS
        return exercise._replace(pieces=pieces)
    # A piece with a role, or with a question, starts a word.
    starts = pieces[2] != UNKNOWN
    starts[[problem.extent[0] for problem in exercise.problems]] = True
    pieces[1, starts if case == CAPITAL else slice(None)] = case
    return exercise._replace(pieces=pieces)
