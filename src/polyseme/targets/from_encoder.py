"""The targets of running text as the encoder finds them, with no parse."""

import operator
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyseme.document import Reason
from polyseme.inventory.morphology import fold
from polyseme.parts.decision import Question
from polyseme.targets.blocks import Block
from polyseme.targets.outcomes import Phrase
from polyseme.targets.own_words import own_targets
from polyseme.targets.target import Odds, Target, TargetFinder
from polyseme.targets.weighing import Option, Scales, Verdicts
from polyseme.text.word_tokens import WordToken, word_tokens

SURELY_FUNCTION = 0.99  # Such a word is not weighed further, unless it may start a multiword.
_SPAN = operator.itemgetter(0, 1)


class _Page(NamedTuple):
    """One block, between its questions and their answers."""

    block: Block
    tokens: list[WordToken]
    ranges: list[list[int]]  # Each token's first and past-the-last piece.
    free: list[float]  # For each token, the probability that no other word has taken it in.
    asked: list[
        tuple[int, Sequence[Phrase], int]
    ]  # A token, its phrases, and its question's number.


class EncoderTargets(TargetFinder):
    def __call__(self, blocks: Sequence[Block]) -> list[list[Target]]:
        scales = Scales(blocks)
        is_function = (scales.roles[:, 0] > SURELY_FUNCTION).tolist()
        pages, found = [], []
        questions: list[Question] = []
        for number, block in enumerate(blocks):
            tokens = _tokens(block)
            ranges = scales.pieces(number, map(_SPAN, tokens))
            page = _Page(block, tokens, ranges, [float(a < b) for a, b in ranges], [])
            found.append(own_targets(self.overlay, scales, block, tokens, ranges, page.free))
            _ask(page, scales, is_function, questions)
            pages.append(page)
        verdicts = scales.weigh(questions)
        for page, targets in zip(pages, found, strict=True):
            is_in_order = not (targets or self.every_word)
            targets += self._answers(page, questions, verdicts)
            targets += _unasked(page, scales) if self.every_word else ()
            if not is_in_order:
                targets.sort(key=lambda target: target.start)
        return found

    def _answers(
        self, page: _Page, questions: Sequence[Question], verdicts: Verdicts
    ) -> Iterator[Target]:
        text, tokens, free = page.block.document.text, page.tokens, page.free
        examples = page.block.contents.examples or None
        for row, phrases, number in page.asked:
            if not (weight := free[row]):
                continue
            options, outcomes = verdicts.of(number), questions[number].outcomes
            chosen = _cover(row, phrases, options, free) if phrases else 0
            senses, (first, _, best, no_sense) = outcomes.options[chosen], options[chosen]
            fits = best > no_sense
            # A user's examples may yet tip the balance.
            is_open = fits or (examples and any(map(examples.of, senses)))
            if not (is_open or (self.every_word and (senses or chosen))):
                continue
            (start, end, form), particle = tokens[row], None
            if chosen and phrases[chosen - 1].is_separated:
                particle = tokens[phrases[chosen - 1].last][:2]
            elif chosen:
                end = tokens[phrases[chosen - 1].last].end
            shares = verdicts.shares[first : first + len(senses)]
            sense = senses[shares.argmax()] if senses else None
            lemma, pos = (sense.lemma, sense.pos) if sense else (fold(text[start:end]), None)
            if lemma.endswith(".") and text[end - 1 : end + 1].find(".") == 1:
                end += 1
            free[row], reason = 0.0, None
            if not fits:
                reason = Reason.MISSING if chosen else verdicts.why_no_sense(number, outcomes)
            if is_open:
                odds = Odds(shares if weight == 1 else weight * shares, weight * no_sense)
                yield Target(start, end, lemma, pos, senses, None, odds, reason, particle)
            else:
                word = (lemma, pos) if reason == Reason.MISSING else (form, None)
                yield Target(start, end, *word, (), reason=reason, particle=particle)


def _ask(page: _Page, scales: Scales, is_function: list[bool], questions: list[Question]) -> None:
    text, lister = page.block.document.text, scales.lister
    _, tokens, ranges, free, asked = page
    of_tokens, starting = lister.survey(text, tokens)
    for row, lemmas in enumerate(of_tokens):
        if phrases := starting.get(row, ()):
            phrases = [p for p in phrases if all(free[n] for n in _rows(row, p))]
        if free[row] and (phrases or (lemmas and not is_function[ranges[row][0]])):
            asked.append((row, phrases, len(questions)))
            questions.append(lister.question(lemmas, phrases, ranges, row))


def _unasked(page: _Page, scales: Scales) -> Iterator[Target]:
    """Yield the words that nothing has taken: function words, and those that WordNet lacks."""
    for (start, end, form), (piece, _), free in zip(
        page.tokens, page.ranges, page.free, strict=True
    ):
        if free:
            pos = scales.part_of_speech(piece)
            reason = Reason.UNKNOWN if pos else Reason.FUNCTION
            if not any(map(str.isalpha, form)):
                pos, reason = None, Reason.NO_WORD
            yield Target(start, end, form, pos, (), reason=reason)


def _tokens(block: Block) -> list[WordToken]:
    text, given = block.document.text, block.document.tokens
    if given is None:
        return word_tokens(text, block.start, block.end)
    inside = given[bisect_left(given, (block.start,)) : bisect_left(given, (block.end,))]
    return [WordToken(start, end, fold(text[start:end])) for start, end in inside if start < end]


def _rows(first: int, phrase: Phrase) -> Sequence[int]:
    return (first, phrase.last) if phrase.is_separated else range(first, phrase.last + 1)


def _cover(
    row: int, phrases: Sequence[Phrase], options: Sequence[Option], free: list[float]
) -> int:
    """Return the likeliest option. It takes its words, and the others cast doubt on theirs."""
    masses = [option.mass for option in options]
    open_ = [0, *(n for n, p in enumerate(phrases, 1) if all(free[r] for r in _rows(row, p)))]
    chosen = max(open_, key=masses.__getitem__)
    for option, phrase in enumerate(phrases, 1):
        for other in _rows(row, phrase)[1:]:
            free[other] *= 0.0 if option == chosen else max(1 - masses[option], 0.01)
    return chosen
