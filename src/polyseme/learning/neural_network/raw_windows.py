"""Raw text in windows, with a question on every word, for a teacher and its student to answer."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.random import Generator
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.packing import deal
from polyseme.parts.decision import Question
from polyseme.parts.pieces import cases, covered, split
from polyseme.storage.part import short_hash
from polyseme.targets.outcomes import OutcomeLister
from polyseme.text.word_tokens import word_tokens

CHUNK = 1200  # Characters.
CHARACTERS_A_PIECE = 4.7
SHORT_SHARE = 0.45  # Of the windows that are cut from long text: as short as a sentence.
SHORT_LENGTHS = 2, 4, 8, 14, 22, 30, 40, 60
RECASED = {str.lower: 0.04, str.title: 0.02, str.upper: 0.01}


class RawWindows:
    """Each source gives text by the root of its size, and so does each of its texts.

    So no book drowns the articles, and no large corpus the small ones that are named beside it.
    """

    def __init__(
        self, sources: Sequence[Iterable[str]], tokenizer: Tokenizer, lister: OutcomeLister
    ) -> None:
        self._tokenizer, self._lister = tokenizer, lister
        random = np.random.default_rng(0)
        chunks = [texts for source in sources if (texts := list(_chunks(source, random)))]
        if not chunks:
            raise InputError("the corpus has no words. Name files or folders of English text.")
        self._texts = [text for texts in chunks for text in texts]
        weights = [sum(map(len, texts)) ** -0.5 for texts in chunks]
        self._limits = np.repeat(weights, list(map(len, chunks))).cumsum()
        self.signature = short_hash(chunks)

    def text(self, random: Generator) -> str:
        return self._texts[int(self._limits.searchsorted(random.random() * self._limits[-1]))]

    def windows(
        self, pieces: int, longest: int, random: Generator
    ) -> Iterator[tuple[Array, list[Question]]]:
        """Yield windows of that many pieces in all: their ids and cases, and their questions."""
        while pieces > 0:
            text = _cut(self.text(random), longest, random)
            ids, offsets = (column[:longest] for column in split(self._tokenizer, text))
            if len(ids) and (questions := list(self._questions(text[: offsets[-1, 1]], offsets))):
                pieces -= len(ids)
                yield np.stack([ids, cases(text, offsets)]), questions

    def batches(
        self, pieces: int, longest: int, batch_pieces: int, random: Generator
    ) -> list[Batch]:
        windows = list(self.windows(pieces, longest, random))
        dealt = deal([window.shape[1] for window, _ in windows], batch_pieces)
        return [Batch.of([[windows[n] for n in row] for row in batch]) for batch in dealt]

    def _questions(self, text: str, offsets: Array) -> Iterator[Question]:
        tokens = word_tokens(text, 0, len(text))
        ranges = covered(offsets, [token[:2] for token in tokens]).tolist()
        if all(first < end for first, end in ranges):
            of_tokens, phrases = self._lister.survey(text, tokens)
            for row, lemmas in enumerate(of_tokens):
                yield self._lister.question(lemmas, phrases.get(row, ()), ranges, row)


def _cut(text: str, longest: int, random: Generator) -> str:
    if len(text) > CHUNK / 4 and random.random() < SHORT_SHARE:
        longest = SHORT_LENGTHS[random.integers(len(SHORT_LENGTHS))]
    size = int(longest * CHARACTERS_A_PIECE)
    start = int(random.integers(max(len(text) - size, 0) + 1))
    text = _between_spaces(text, start, start + size)
    for recase, share in RECASED.items():
        text = recase(text) if random.random() < share else text
    return text


def _chunks(texts: Iterable[str], random: Generator) -> Iterator[str]:
    for text in texts:
        starts = range(0, len(text), CHUNK)
        most = 4 * math.isqrt(len(starts))
        chosen = random.choice(starts, most, replace=False) if most < len(starts) else starts
        chunks = (_between_spaces(text, start, start + CHUNK) for start in chosen)
        yield from (chunk for chunk in chunks if any(map(str.isalpha, chunk)))


def _between_spaces(text: str, start: int, end: int) -> str:
    """Take in the whole of the words at both ends, if a space is near."""
    first, last = text.rfind(" ", max(start - 30, 0), start), text.find(" ", end, end + 30)
    return text[first + 1 if first >= 0 else start : max(last, end)]
