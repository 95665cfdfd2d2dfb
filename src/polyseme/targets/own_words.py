"""Find the uses of a user's own senses in running text."""

from collections.abc import Sequence

from polyseme.inventory.overlay import Overlay
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target
from polyseme.targets.weighing import Scales
from polyseme.text.word_tokens import WordToken

_MARKS = "!#$%&*+./?@"


def own_targets(
    overlay: Overlay,
    scales: Scales,
    block: Block,
    tokens: Sequence[WordToken],
    ranges: list[list[int]],
    free: list[float],
) -> list[Target]:
    text, targets = block.document.text, []
    for first in range(len(tokens) if overlay.longest else 0):
        lasts = range(first, min(first + overlay.longest, len(tokens)))
        # A noun's head comes last, and a verb's first.
        options = (
            (start, end, last, scales.part_of_speech(ranges[head][0]))
            for last in reversed(lasts if free[first] else ())
            for start, end in _with_marks(text, tokens[first].start, tokens[last].end)
            for head in dict.fromkeys((last, first))
        )
        for start, end, last, pos in options:
            if senses := overlay.added(text[start:end], pos):
                free[first : last + 1] = [0.0] * (last + 1 - first)
                targets.append(Target(start, end, senses[0].lemma, pos, senses))
                break
    return targets


def _with_marks(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A term may begin or end with marks, as ".NET" and "C++" do."""
    starts = [start - 1, start] if start and text[start - 1] in _MARKS else [start]
    extra = 2 - len(text[end : end + 2].ljust(2).lstrip(_MARKS))
    return [(a, b) for a in starts for b in range(end + extra, end - 1, -1)]
