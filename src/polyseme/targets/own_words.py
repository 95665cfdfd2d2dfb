"""Find the uses of a user's own senses in running text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyseme.inventory.overlay import Overlay, stands_out
from polyseme.targets.blocks import Block
from polyseme.targets.claims import Share, claim_of
from polyseme.targets.target import Target
from polyseme.targets.uses import view
from polyseme.targets.weighing import Scales
from polyseme.text.word_tokens import WordToken

_MARKS = "!#$%&*+./?@"


class _Match(NamedTuple):
    rows: range  # Of its tokens.
    target: Target


def own_targets(
    overlay: Overlay,
    scales: Scales,
    block: Block,
    tokens: Sequence[WordToken],
    ranges: list[list[int]],
    free: list[float],
) -> list[Target]:
    """Return the uses that a user's senses take, the longest first, and mark them in `free`."""
    text, targets = block.document.text, []
    matches = list(_matches(overlay, scales, text, tokens, ranges)) if overlay.longest else []
    pieces = [(ranges[rows[0]][0], ranges[rows[-1]][1]) for rows, _ in matches]
    shares = own_shares(scales, block, [target for _, target in matches], pieces)
    for (rows, target), (share, wins) in zip(matches, shares, strict=True):
        if all(free[row] for row in rows):
            if wins:
                targets.append(target._replace(weight=share))
            for row in rows:
                free[row] *= 0.0 if wins else 1 - share
    return targets


def own_shares(
    scales: Scales, block: Block, targets: Sequence[Target], pieces: Sequence[Sequence[int]]
) -> list[Share]:
    """Weigh each target's own senses against its others."""
    contents, text = block.contents, block.document.text
    places = [(text, *target[:2], its) for target, its in zip(targets, pieces, strict=True)]
    shares = []
    for target, use in zip(targets, view(scales, places), strict=True):
        is_acronym = target.lemma in contents.overlay.needs_capitals and stands_out(
            text, *target[:2]
        )
        claim = claim_of(contents, target.senses) if use.senses else None
        shares.append(claim.share(use, is_acronym) if claim else Share(1.0, True))
    return shares


def _matches(
    overlay: Overlay,
    scales: Scales,
    text: str,
    tokens: Sequence[WordToken],
    ranges: list[list[int]],
) -> Iterator[_Match]:
    for first in range(len(tokens)):
        for last in reversed(range(first, min(first + overlay.longest, len(tokens)))):
            # A noun's head comes last, and a verb's first.
            options = (
                (start, end, scales.part_of_speech(ranges[head][0]))
                for start, end in _with_marks(text, tokens[first].start, tokens[last].end)
                for head in dict.fromkeys((last, first))
            )
            for start, end, pos in options:
                if senses := overlay.at(text, start, end, pos):
                    yield _Match(
                        range(first, last + 1), Target(start, end, senses[0].lemma, pos, senses)
                    )
                    break


def _with_marks(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A term may begin or end with marks, as ".NET" and "C++" do."""
    starts = [start - 1, start] if start and text[start - 1] in _MARKS else [start]
    extra = 2 - len(text[end : end + 2].ljust(2).lstrip(_MARKS))
    return [(a, b) for a in starts for b in range(end + extra, end - 1, -1)]
