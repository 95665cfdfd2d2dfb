"""Targets that the input names, with whatever it leaves open decided by the encoder."""

import itertools
from collections.abc import Sequence

from polyseme.document import Span
from polyseme.inventory.morphology import fold
from polyseme.inventory.overlay import is_in_capitals
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.decision import Outcomes, Question
from polyseme.targets.blocks import Block
from polyseme.targets.outcomes import Lemmas, OutcomeLister
from polyseme.targets.own_words import own_shares
from polyseme.targets.target import Odds, Target, TargetFinder
from polyseme.targets.weighing import Scales, Verdicts


class GivenToEncoder(TargetFinder):
    def __call__(self, blocks: Sequence[Block]) -> list[list[Target]]:
        if not (some := [block for block in blocks if block.spans]):
            return [[] for _ in blocks]
        scales, asked, questions = Scales(some), [], []
        for number, block in enumerate(some):
            spans = block.spans or []
            ranges = scales.pieces(number, [(span.start, span.end) for span in spans])
            for span, (first, end) in zip(spans, ranges, strict=True):
                own = self._own(scales, block, span, (first, end))
                asked.append((block, span, scales.part_of_speech(first), own))
                outcomes = self._outcomes(block.document.text, span, scales.lister)
                questions.append(Question(outcomes, [(first, end, first)]))
        verdicts = scales.weigh(questions)
        targets = (
            self._target(*about, question.outcomes, verdicts, number)
            for number, (about, question) in enumerate(zip(asked, questions, strict=True))
        )
        return [list(itertools.islice(targets, len(block.spans or ()))) for block in blocks]

    def _own(
        self, scales: Scales, block: Block, span: Span, pieces: tuple[int, int]
    ) -> Target | None:
        """A word with several senses of the user's is answered from those. A lone one must fit.

        One that does not is returned with no senses, and with the share that it takes all the same.
        """
        text, pos = block.document.text, span.pos or scales.part_of_speech(pieces[0])
        word = span.lemma or text[span.start : span.end]
        if not (own := self.overlay.added(word, "NOUN" if pos == "PROPN" else pos)):
            return None
        target = Target(span.start, span.end, own[0].lemma, pos, own, span.id)
        if len(own) > 1:
            return target
        if own[0].lemma in self.overlay.needs_capitals and not is_in_capitals(text, *target[:2]):
            return None
        ((share, wins),) = own_shares(scales, block, [target], [pieces])
        return target._replace(senses=own if wins else (), weight=share)

    def _outcomes(self, text: str, span: Span, lister: OutcomeLister) -> Outcomes:
        parts = _parts(span)
        is_open = not (span.lemma or span.pos or " " in text[span.start : span.end].strip())
        listed = tuple(lemma for lemma in self._lemmas(text, span, lister) if lemma[1] in parts)
        return lister.outcomes(listed, (), None if is_open else parts or PARTS_OF_SPEECH)

    def _lemmas(self, text: str, span: Span, lister: OutcomeLister) -> Lemmas:
        form = fold(text[span.start : span.end])
        if span.lemma:
            of_lemma = self.inventory.morphology.lemmas
            found = (
                (lemma, pos)
                for pos in PARTS_OF_SPEECH
                for lemma in of_lemma(fold(span.lemma), pos, False)
            )
            return tuple((lemma, pos, lemma != form) for lemma, pos in found)
        return lister.of_span(text, span.start, span.end)

    def _target(
        self,
        block: Block,
        span: Span,
        guess: str | None,
        own: Target | None,
        outcomes: Outcomes,
        verdicts: Verdicts,
        number: int,
    ) -> Target:
        place = span.start, span.end
        word = fold(span.lemma or block.document.text[span.start : span.end])
        pos = span.pos or guess
        if own and own.senses:
            return own
        (senses,), ((first, _, _, no_sense),) = outcomes.options, verdicts.of(number)
        shares = verdicts.shares[first : first + len(senses)]
        if span.pos == "PROPN":
            names = [n for n, sense in enumerate(senses) if self.inventory.is_name(sense)]
            senses, shares = tuple(senses[n] for n in names), shares[names]
        if not senses:
            return Target(*place, word, pos, (), span.id)
        is_vouched_for = span.lemma or span.pos or any(map(block.contents.examples.of, senses))
        if no_sense > shares.max() and not is_vouched_for:
            return Target(
                *place, word, pos, (), span.id, reason=verdicts.why_no_sense(number, outcomes)
            )
        best = senses[shares.argmax()]
        weight = 1 - own.weight if own else 1.0
        # The input has said that the word has a sense, so it gets its best one, however doubtful.
        return Target(
            *place, best.lemma, best.pos, senses, span.id, Odds(shares, 0.0), weight=weight
        )


def _parts(span: Span) -> tuple[str, ...]:
    pos = "NOUN" if span.pos == "PROPN" else span.pos
    return tuple(part for part in PARTS_OF_SPEECH if pos in (None, part))
