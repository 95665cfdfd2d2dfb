"""A parser's parts of speech, for the words on which the labels are silent."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.document import Document
from polyseme.learning.neural_network.lessons import Lesson
from polyseme.syntax.analyser import Analyser
from polyseme.syntax.roles import NAME

LESSONS_A_PARSE = 200


def parsed(lessons: Sequence[Lesson], analyser: Analyser) -> Iterator[Lesson]:
    """It is no judge of names and numerals, nor of whether a word before "to" is a modal."""
    for first in range(0, len(lessons), LESSONS_A_PARSE):
        some = lessons[first : first + LESSONS_A_PARSE]
        joined = "".join(f"{lesson.text}\n\n" for lesson in some)
        tokens, readings = analyser(Document(joined), 0, len(joined))
        known = (readings.pos != NAME) & ~tokens.parse.tagged("CD", "RP", "FW")
        known &= ~np.roll(tokens.parse.tagged("TO"), -1)
        roles = list(zip(tokens.starts[known].tolist(), readings.pos[known].tolist(), strict=True))
        start = 0
        for lesson in some:
            end = start + len(lesson.text) + 2
            inside = roles[bisect_left(roles, (start,)) : bisect_left(roles, (end,))]
            yield lesson._replace(rest="parsed", roles=[(n - start, role) for n, role in inside])
            start = end
