"""The targets of running text, as the parse sees them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from polyseme.document import Reason
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import Sense
from polyseme.parse import LABEL_IDS
from polyseme.syntax import multiwords
from polyseme.syntax.analyser import Analysis
from polyseme.syntax.multiwords import Multiword
from polyseme.syntax.roles import NAME, NONE
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target, TargetFinder, candidates


class _Option(NamedTuple):
    rows: range
    senses: tuple[Sense, ...]
    pos: str | None
    particle: int | None = None  # Its row, if it stands apart.


class ParseTargets(TargetFinder):
    def __call__(self, blocks: Sequence[Block]) -> list[list[Target]]:
        return list(map(self._find, blocks))

    def _find(self, block: Block) -> list[Target]:
        """A user's words come first, then the longest multiword, and then the word alone."""
        analysis = block.analysis()
        starts, ends = analysis.tokens.starts.tolist(), analysis.tokens.ends.tolist()
        taken = [False] * len(starts)
        targets = []

        def is_one_word(multiword: Multiword) -> bool:
            by_parse = not multiwords.is_doubtful(analysis.tokens, multiword)
            is_usual = block.contents.idioms.get(multiword.entry, by_parse)
            return is_usual and multiwords.fits(self.inventory, analysis, multiword)

        def take_first(options: Iterator[_Option]) -> None:
            for rows, senses, pos, particle in options:
                if senses and not any(taken[rows.start : rows.stop]):
                    place = starts[rows[0]], ends[rows[-1]]
                    apart = None if particle is None else (starts[particle], ends[particle])
                    targets.append(Target(*place, senses[0].lemma, pos, senses, particle=apart))
                    if particle is not None:
                        taken[particle] = True
                    taken[rows.start : rows.stop] = [True] * len(rows)
                    return

        for row in range(len(starts) if self.overlay.longest else 0):
            if not taken[row]:
                take_first(self._added(block.document.text, analysis, row))
        for row in range(len(starts)):
            if not taken[row]:
                take_first(self._listed(analysis, row, is_one_word))
        for row in range(len(starts) if self.every_word else 0):
            if not taken[row] and any(map(str.isalnum, word := analysis.tokens.parse.words[row])):
                pos, reason = analysis.readings.part_of_speech(row), _reason(analysis, row)
                targets.append(Target(starts[row], ends[row], fold(word), pos, (), reason=reason))
        return sorted(targets, key=lambda target: target.start)

    def _added(self, text: str, analysis: Analysis, first: int) -> Iterator[_Option]:
        tokens, readings = analysis
        for last in reversed(range(first, min(first + self.overlay.longest, len(tokens.starts)))):
            rows = range(first, last + 1)
            pos = readings.part_of_speech(tokens.head(rows))
            senses = self.overlay.at(text, tokens.starts[first], tokens.ends[last], pos)
            yield _Option(rows, senses, pos)

    def _listed(
        self, analysis: Analysis, row: int, is_one_word: Callable[[Multiword], bool]
    ) -> Iterator[_Option]:
        for found in filter(is_one_word, multiwords.matches(self.inventory, analysis, row)):
            yield self._option(analysis, found.rows, (found.lemma,), found.pos)
        readings = analysis.readings
        if readings.pos[row] != NONE and (pos := readings[row].pos):
            # A particle that stands apart, as in "gave it up", stays outside the verb's span.
            particle = int(readings.particles[row])
            end = row + 2 if particle == row + 1 else row + 1
            option = self._option(analysis, range(row, end), readings[row].lemmas, pos)
            yield option._replace(particle=particle) if particle >= end else option

    def _option(
        self, analysis: Analysis, rows: range, lemmas: tuple[str, ...], pos: str
    ) -> _Option:
        """A name keeps the senses that are names. Part of a longer one, like "Smith", has none."""
        tokens, readings = analysis
        senses = candidates(self.inventory, lemmas, pos)
        if readings.pos[tokens.head(rows)] != NAME:
            return _Option(rows, senses, pos)
        for left in (rows[0] - 1, rows[-1]):
            pair = readings.pos[max(left, 0) : left + 2].tolist()
            if pair == [NAME, NAME] and tokens.parse.labels[left] == LABEL_IDS["compound"]:
                return _Option(rows, (), pos)
        return _Option(rows, tuple(filter(self.inventory.is_name, senses)), pos)


def _reason(analysis: Analysis, row: int) -> str:
    if not any(map(str.isalpha, analysis.tokens.parse.words[row])):
        return Reason.NO_WORD
    reasons = {NAME: Reason.NAME, NONE: Reason.FUNCTION}
    return reasons.get(analysis.readings.pos[row], Reason.UNKNOWN)
