"""Targets that the input names, with whatever it leaves open decided by the encoder."""

from polyseme.document import Span
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.decision import Question
from polyseme.targets.blocks import Block
from polyseme.targets.outcomes import Lemmas, OutcomeLister
from polyseme.targets.target import Odds, Target, TargetFinder
from polyseme.targets.weighing import Scales, Verdict
from polyseme.text.word_tokens import WordToken, word_tokens


class GivenToEncoder(TargetFinder):
    def __call__(self, block: Block) -> list[Target]:
        if not block.spans:
            return []
        text, scales = block.document.text, Scales(block)
        ranges = scales.pieces([(span.start, span.end) for span in block.spans])
        questions = []
        for span, (first, end) in zip(block.spans, ranges, strict=True):
            lemmas, parts = self._lemmas(text, span, scales.lister), _parts(span)
            is_open = not (span.lemma or span.pos or " " in text[span.start : span.end].strip())
            listed = tuple(lemma for lemma in lemmas if lemma[1] in parts)
            outcomes = scales.lister.outcomes(
                listed, (), None if is_open else parts or PARTS_OF_SPEECH
            )
            questions.append(Question(outcomes, [(first, end, first)]))
        return [
            self._target(block, span, verdict, scales.part_of_speech(first))
            for span, verdict, (first, _) in zip(
                block.spans, scales.weigh(questions), ranges, strict=True
            )
        ]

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
        tokens = word_tokens(text, span.start, span.end)
        phrases = lister.phrases(text, tokens, 0) if tokens else []
        whole = (lemma for p in phrases if p.last == len(tokens) - 1 for lemma in p.lemmas)
        return *lister.lemmas(text, WordToken(span.start, span.end, form)), *whole

    def _target(self, block: Block, span: Span, verdict: Verdict, guess: str | None) -> Target:
        place = span.start, span.end
        word = fold(span.lemma or block.document.text[span.start : span.end])
        pos = span.pos or guess
        if own := self.overlay.added(word, "NOUN" if pos == "PROPN" else pos):
            return Target(*place, own[0].lemma, pos, own, span.id)
        senses, shares, no_sense = verdict.of_option(0)
        if span.pos == "PROPN":
            names = [n for n, sense in enumerate(senses) if self.inventory.is_name(sense)]
            senses, shares = tuple(senses[n] for n in names), shares[names]
        if not senses:
            return Target(*place, word, pos, (), span.id)
        is_vouched_for = span.lemma or span.pos or any(map(block.contents.examples.of, senses))
        if no_sense > shares.max() and not is_vouched_for:
            return Target(*place, word, pos, (), span.id, reason=verdict.why_no_sense())
        best = senses[shares.argmax()]
        # The input has said that the word has a sense, so it gets its best one, however doubtful.
        return Target(*place, best.lemma, best.pos, senses, span.id, Odds(shares, 0.0))


def _parts(span: Span) -> tuple[str, ...]:
    pos = "NOUN" if span.pos == "PROPN" else span.pos
    return tuple(part for part in PARTS_OF_SPEECH if pos in (None, part))
