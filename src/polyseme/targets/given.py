"""Targets that the input names. The text is parsed only if the input leaves a doubt."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.document import Span
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.syntax import multiwords
from polyseme.syntax.analyser import Analysis
from polyseme.syntax.roles import NAME
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target, TargetFinder, candidates


class _Guess(NamedTuple):
    pos: str | None
    is_name: bool
    tried: tuple[str | None, ...]  # The parts of speech to look the word up in, in turn.
    lemmas: tuple[str, ...] = ()


class GivenTargets(TargetFinder):
    def __call__(self, blocks: Sequence[Block]) -> list[list[Target]]:
        return [[self._complete(block, span) for span in block.spans or ()] for block in blocks]

    def _complete(self, block: Block, span: Span) -> Target:
        form, lemma = fold(block.document.text[span.start : span.end]), fold(span.lemma or "")
        is_name = span.pos == "PROPN"
        guess = _Guess(span.pos, is_name, ("NOUN" if is_name else span.pos,))
        if not (span.lemma and (span.pos or self.overlay.needs_no_pos(lemma))):
            guess = self._from_parse(block.analysis(), span, guess)

        if senses := self.overlay.added(lemma or form, "NOUN" if guess.is_name else guess.pos):
            return Target(span.start, span.end, senses[0].lemma, guess.pos, senses, span.id)
        lemmas_of = self.inventory.morphology.lemmas
        for pos in guess.tried:
            if pos is not None and pos in PARTS_OF_SPEECH:
                found = guess.lemmas or lemmas_of(form, pos, True)
                senses = candidates(
                    self.inventory, lemmas_of(lemma, pos, False) if lemma else found, pos
                )
                if guess.is_name:
                    senses = tuple(filter(self.inventory.is_name, senses))
                if senses:
                    return Target(span.start, span.end, senses[0].lemma, pos, senses, span.id)
        return Target(span.start, span.end, lemma or form, guess.pos, (), span.id)

    def _from_parse(self, analysis: Analysis, span: Span, guess: _Guess) -> _Guess:
        tokens, readings = analysis
        if not (rows := tokens.covering(span.start, span.end)):
            return guess
        head = tokens.head(rows)
        if not guess.pos:
            pos = readings.part_of_speech(head)
            tried = (pos, *PARTS_OF_SPEECH) if pos or span.lemma or len(rows) > 1 else ()
            guess = _Guess(pos, readings.pos[head] == NAME and not span.lemma, tried)
        if (tokens.starts[rows[0]], tokens.ends[rows[-1]]) != (span.start, span.end):
            return guess
        if len(rows) == 1 and readings[head].pos == guess.pos:
            return guess._replace(lemmas=readings[head].lemmas)
        phrases = multiwords.matches(self.inventory, analysis, rows[0])
        return guess._replace(lemmas=tuple(m.lemma for m in phrases if m.rows == rows))
