"""Deal the labelled text into rounds of batches, in windows that differ in each epoch."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tokenizers import Tokenizer

from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.batches import Labelled, labelled
from polyseme.learning.neural_network.exercises import UNKNOWN, Exercise, Setter
from polyseme.learning.neural_network.lessons import Lesson, count_senses
from polyseme.learning.neural_network.syllabus import Syllabus
from polyseme.parts.pieces import CAPITAL, CAPITALS, LOWER

# Lengths in pieces, and how often each is drawn: for a document, and around a single label. The
# shortest stand for a lone word and a query.
DOCUMENT_WINDOWS = {254: 0.35, 126: 0.45, 62: 0.2}
LABEL_WINDOWS = {1: 0.015, 4: 0.025, 16: 0.4, 28: 0.4, 78: 0.16}
DEFINITION_SHARE = 0.3  # Of the definitions, in each epoch.
LIKE_USERS_TEXT = 2  # How often such sentences come in each epoch.
STRESSED, AS_WRITTEN = -1, -2  # The first is one word in capitals.
# As in a query, a title, a headline and a shout.
RECASED = {LOWER: 0.04, CAPITAL: 0.03, CAPITALS: 0.015, STRESSED: 0.004}
LESSONS_A_ROUND = 8000


class _Source(NamedTuple):
    lessons: Sequence[Lesson]
    setter: Setter
    cut: Callable[[Exercise, Generator], Iterable[Exercise]]
    times: float = 1  # That each is read in an epoch.


class Course:
    """Each source's own sense counts are part of its scores (the logit-adjusted loss).

    So glosses and written sentences teach rare senses, without teaching that they are common.
    """

    def __init__(self, syllabus: Syllabus, inventory: Inventory, tokenizer: Tokenizer) -> None:
        def counted(lessons: Sequence[Lesson]) -> tuple[Sequence[Lesson], Setter]:
            return lessons, Setter(inventory, tokenizer, count_senses(lessons))

        even = Setter(inventory, tokenizer, None)
        self._sources = [
            _Source(*counted(syllabus.semcor), _windows),
            _Source(*counted(syllabus.labels), _around),
            _Source(syllabus.sentences, even, _whole),
            _Source(*counted(syllabus.definitions), _whole, DEFINITION_SHARE),
            _Source(*counted(syllabus.all_words), _whole, LIKE_USERS_TEXT),
            _Source(syllabus.modern, even, _whole, LIKE_USERS_TEXT),
        ]
        size = sum(len(source.lessons) * source.times for source in self._sources)
        self.rounds_an_epoch = int(-(-size // LESSONS_A_ROUND))

    def round(self, number: int, seed: int, batch_pieces: int) -> list[Labelled]:
        """The rounds take turns through each source, so all its lessons are seen equally often."""
        random, exercises = np.random.default_rng([seed, number]), []
        for lessons, setter, cut, times in self._sources:
            step = len(lessons) * times / self.rounds_an_epoch
            turns = np.arange(np.ceil(number * step), np.ceil((number + 1) * step), dtype=int)
            laps, places = np.divmod(turns, len(lessons))
            for lap in np.unique(laps).tolist():
                order = np.random.default_rng([seed, lap, len(lessons)]).permutation(len(lessons))
                for exercise in setter([lessons[n] for n in order[places[laps == lap]]]):
                    exercises += [each for each in cut(exercise, random) if each.size]
        styles = {**RECASED, AS_WRITTEN: 1 - sum(RECASED.values())}
        exercises = [_recased(exercise, _draw(styles, random)) for exercise in exercises]
        return labelled(exercises, batch_pieces, number)


def _draw(shares: Mapping[int, float], random: Generator) -> int:
    left = random.random()
    return next((key for key, share in shares.items() if (left := left - share) < 0), max(shares))


def _windows(document: Exercise, random: Generator) -> Iterator[Exercise]:
    """Cut a document with no regard for its sentences."""
    length = _draw(DOCUMENT_WINDOWS, random)
    for start in range(-int(random.integers(length)), document.size, length):
        if (window := document.window(max(start, 0), start + length)).problems:
            yield window


def _whole(sentence: Exercise, random: Generator) -> Iterable[Exercise]:
    return _windows(sentence, random) if sentence.size > max(DOCUMENT_WINDOWS) else [sentence]


def _around(exercise: Exercise, random: Generator) -> Iterator[Exercise]:
    """A label has more text than a window takes."""
    for first, end in (problem.extent for problem in exercise.problems[:1]):
        length = max(_draw(LABEL_WINDOWS, random), end - first)
        start = first - round((length - (end - first)) * random.uniform(0.3, 0.7))
        start = max(min(start, exercise.size - length), 0)
        yield exercise.window(start, start + length)


def _recased(exercise: Exercise, case: int) -> Exercise:
    if case == AS_WRITTEN:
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
