"""Find the words of the context that decided an answer, by leaving each one out."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence

from polyseme.document import Cue, Document, Span, Word
from polyseme.text.passages import MAX_SENTENCE, sentences
from polyseme.text.word_tokens import word_tokens

MOST_CUES = 5
LEAST_WEIGHT = 0.1

Tag = Callable[[Sequence[Document]], Sequence[Sequence[Word]]]


def with_cues(text: str, start: int, end: int, words: Sequence[Word], tag: Tag) -> list[Word]:
    """Each sentence is tagged again, alone and then once without each of its words.

    `words` are in the order of their starts, which lie from `start` to `end`.
    """
    explained, n = list(words), 0
    for first, stop in sentences(text, start, end):
        places = []
        while n < len(words) and words[n].start < stop:
            if words[n].sense and len(words[n].ranking) > 1 and len(words[n].text) < MAX_SENTENCE:
                places.append(n)
            n += 1
        if places:
            last = max(stop, *(words[place].end for place in places))
            found = _cues(text, first, last, [words[place] for place in places], tag)
            for place, cues in zip(places, found, strict=True):
                explained[place] = dataclasses.replace(words[place], cues=cues)
    return explained


def _cues(
    text: str, start: int, end: int, words: Sequence[Word], tag: Tag
) -> Iterator[tuple[Cue, ...]]:
    sentence, tokens = text[start:end], word_tokens(text, start, end)
    spans = tuple(_span(word, start) for word in words)
    without = (text[start:a] + " " * (b - a) + text[b:end] for a, b, _ in tokens)
    whole, *others = tag([Document(each, spans=spans) for each in (sentence, *without)])
    for n, word in enumerate(words):
        cues = [
            Cue(a, b, text[a:b], _log_odds(word, whole[n]) - _log_odds(word, other[n]))
            for (a, b, _), other in zip(tokens, others, strict=True)
            if b <= word.start or a >= word.end
        ]
        strong = (cue for cue in cues if cue.weight >= LEAST_WEIGHT)
        yield tuple(sorted(strong, key=lambda cue: -cue.weight)[:MOST_CUES])


def _span(word: Word, shift: int) -> Span:
    """Say as much of a word as its answer and its rival have in common."""
    (best, _), (rival, _) = word.ranking[:2]
    lemma = best.lemma if best.lemma == rival.lemma else None
    return Span(
        word.start - shift, word.end - shift, lemma, word.pos if best.pos == rival.pos else None
    )


def _log_odds(word: Word, again: Word) -> float:
    shares = dict(again.ranking)
    best, rival = (shares.get(sense, 0.0) for sense, _ in word.ranking[:2])
    return math.log(best / rival) if best and rival else math.nan
