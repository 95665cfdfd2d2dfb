"""The targets of running text as the encoder finds them, with no parse."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from polyseme.inventory.morphology import fold
from polyseme.targets.blocks import Block
from polyseme.targets.outcomes import Phrase
from polyseme.targets.target import Odds, Target, TargetFinder
from polyseme.targets.weighing import Scales, Verdict
from polyseme.text.word_tokens import WordToken, word_tokens

SURELY_FUNCTION = 0.99  # Such a word is not weighed further, unless it may start a multiword.
_MARKS = "!#$%&*+./?@"


class EncoderTargets(TargetFinder):
    def __call__(self, block: Block) -> list[Target]:
        text, tokens = block.document.text, _tokens(block)
        if not tokens:
            return []
        scales = Scales(block)
        lister, ranges = scales.lister, scales.pieces([token[:2] for token in tokens])
        # For each token, the probability that no other word has taken it in.
        free = [float(first < end) for first, end in ranges]
        targets = list(self._added(text, tokens, scales, ranges, free))

        asked, questions = [], []
        is_function = (scales.roles[:, 0] > SURELY_FUNCTION).tolist()
        for row, token in enumerate(tokens):
            phrases = [
                p for p in lister.phrases(text, tokens, row) if all(free[n] for n in _rows(row, p))
            ]
            lemmas = lister.lemmas(text, token)
            if free[row] and (phrases or (lemmas and not is_function[ranges[row][0]])):
                asked.append((row, phrases))
                questions.append(lister.question(lemmas, phrases, ranges, row))

        for (row, phrases), verdict in zip(asked, scales.weigh(questions), strict=True):
            if not (weight := free[row]):
                continue
            option = _cover(row, phrases, verdict, free) if phrases else 0
            senses, shares, no_sense = verdict.of_option(option)
            if not senses:
                continue
            best = senses[shares.argmax()]
            # A user's examples may yet tip the balance.
            if shares.max() > no_sense or any(map(block.contents.examples.of, senses)):
                phrase = phrases[option - 1] if option else None
                end = tokens[phrase.last if phrase and not phrase.is_separated else row].end
                if best.lemma.endswith(".") and text[end - 1] != "." == text[end : end + 1]:
                    end += 1
                odds = Odds(weight * shares, weight * no_sense)
                targets.append(
                    Target(tokens[row].start, end, best.lemma, best.pos, senses, odds=odds)
                )
        return sorted(targets, key=lambda target: target.start)

    def _added(
        self,
        text: str,
        tokens: Sequence[WordToken],
        scales: Scales,
        ranges: list[list[int]],
        free: list[float],
    ) -> Iterator[Target]:
        """A user's words come before all others, the longest first."""
        for first in range(len(tokens) if self.overlay.longest else 0):
            lasts = range(first, min(first + self.overlay.longest, len(tokens)))
            # A noun's head comes last, and a verb's first.
            options = (
                (start, end, last, scales.part_of_speech(ranges[head][0]))
                for last in reversed(lasts if free[first] else ())
                for start, end in _with_marks(text, tokens[first].start, tokens[last].end)
                for head in dict.fromkeys((last, first))
            )
            for start, end, last, pos in options:
                if senses := self.overlay.added(text[start:end], pos):
                    free[first : last + 1] = [0.0] * (last + 1 - first)
                    yield Target(start, end, senses[0].lemma, pos, senses)
                    break


def _with_marks(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A term may begin or end with marks, as ".NET" and "C++" do."""
    starts = [start - 1, start] if start and text[start - 1] in _MARKS else [start]
    extra = 2 - len(text[end : end + 2].ljust(2).lstrip(_MARKS))
    return [(a, b) for a in starts for b in range(end + extra, end - 1, -1)]


def _tokens(block: Block) -> list[WordToken]:
    text, given = block.document.text, block.document.tokens
    if given is None:
        return word_tokens(text, block.start, block.end)
    inside = given[bisect_left(given, (block.start,)) : bisect_left(given, (block.end,))]
    return [WordToken(start, end, fold(text[start:end])) for start, end in inside if start < end]


def _rows(first: int, phrase: Phrase) -> Sequence[int]:
    return (first, phrase.last) if phrase.is_separated else range(first, phrase.last + 1)


def _cover(row: int, phrases: Sequence[Phrase], verdict: Verdict, free: list[float]) -> int:
    """Return the likeliest option. It takes its words, and the others cast doubt on theirs."""
    masses = [
        shares.sum() + rest for _, shares, rest in map(verdict.of_option, range(len(phrases) + 1))
    ]
    open_ = [0, *(n for n, p in enumerate(phrases, 1) if all(free[r] for r in _rows(row, p)))]
    chosen = max(open_, key=masses.__getitem__)
    for option, phrase in enumerate(phrases, 1):
        for other in _rows(row, phrase)[1:]:
            free[other] *= 0.0 if option == chosen else max(1 - masses[option], 0.01)
    return chosen
