"""From documents to words: find the targets of each block, and let the methods score them."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from polyseme.cues import with_cues
from polyseme.document import Document, Evidence, Unranked, Word
from polyseme.inventory.overlay import Overlay
from polyseme.methods.base import Method, Scores
from polyseme.parts.contents import Contents
from polyseme.targets.blocks import Block, blocks, encode
from polyseme.targets.from_encoder import EncoderTargets
from polyseme.targets.from_parse import ParseTargets
from polyseme.targets.given import GivenTargets
from polyseme.targets.given_to_encoder import GivenToEncoder
from polyseme.targets.target import Target, TargetFinder
from polyseme.text.passages import BLOCK_CHARACTERS
from polyseme.threads import in_batches, no_fork

BLOCK_COST = 20  # In characters, so that a batch of empty texts ends too.
_Part: TypeAlias = tuple[Document, Block]  # A block, and the document as it was given.


class _Tagged(NamedTuple):
    """What is kept of a block, whose parse and states are large."""

    document: Document
    is_last: bool
    words: list[Word]


@dataclass(frozen=True)
class Tagger:
    methods: Sequence[Method[Any]]
    threshold: float = 0.0
    explain: bool = False
    every_word: bool = False
    workers: int | None = None

    @property
    def contents(self) -> Contents:
        return self.methods[-1].contents

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Iterator[Word]]]:
        """A document's words come lazily. Those still unread at the next one are kept for later."""
        parts = (
            (d, block) for d in documents for block in blocks(d.without_markup(), self.contents)
        )
        results = self._results(parts)

        def rest(tagged: _Tagged) -> Iterator[Word]:
            yield from tagged.words
            while not tagged.is_last:
                tagged = next(results)
                yield from tagged.words

        for first in results:
            if first.is_last:
                yield first.document, _in_given_order(first.document, iter(first.words))
                continue
            source, unread = rest(first), deque[Word]()
            yield first.document, _in_given_order(first.document, _either(source, unread))
            unread.extend(source)

    def words(self, some: Sequence[Block]) -> list[list[Word]]:
        """Tag blocks together, on this thread."""
        groups = (list(group) for _, group in itertools.groupby(some, lambda b: b.spans is None))
        return [
            self._words(block, targets)
            for group in groups
            for block, targets in zip(group, self._finder(group[0])(group), strict=True)
        ]

    def word_at(self, block: Block, offset: int) -> Word | None:
        """Tag only the target of a block that covers an offset."""
        for target in self._finder(block)([block])[0]:
            if any(a <= offset < b for a, b in [target[:2], target.particle or (0, 0)]):
                return self._words(block, [target])[0]
        return None

    def _results(self, parts: Iterator[_Part]) -> Iterator[_Tagged]:
        """Workers only run the encoder. In the rest they would wait for one another's Python.

        A parse and an explanation have more that runs in parallel, so there they do all.
        """
        if self.explain or not self._is_joint:
            return in_batches(self._tag, parts, _size, BLOCK_CHARACTERS, self.workers)
        batches = in_batches(_encoded, parts, _size, BLOCK_CHARACTERS, self.workers)
        return itertools.chain.from_iterable(map(self._tag, batches))

    @property
    def _is_joint(self) -> bool:
        return self.methods[-1].uses_encoder and self.contents.decides_jointly

    @no_fork()
    def _tag(self, parts: Sequence[_Part]) -> list[_Tagged]:
        tagged = []
        for (document, block), words in zip(parts, self.words([b for _, b in parts]), strict=True):
            if document is not block.document and (prose := document.prose):
                words = [word.moved(prose.to_file, document.text) for word in words]
            tagged.append(_Tagged(document, block.end == len(block.document.text), words))
        return tagged

    def _finder(self, block: Block) -> TargetFinder:
        learns = any(method.learns for method in self.methods)
        overlay = self.contents.overlay if learns else Overlay(self.contents.inventory)
        if self._is_joint:
            is_running = block.spans is None
            return (
                EncoderTargets(overlay, self.every_word) if is_running else GivenToEncoder(overlay)
            )
        return (
            ParseTargets(overlay, self.every_word) if block.spans is None else GivenTargets(overlay)
        )

    def _words(self, block: Block, targets: Sequence[Target]) -> list[Word]:
        answers: dict[int, tuple[str, Scores]] = {}
        for method in self.methods:
            if rest := [n for n, t in enumerate(targets) if t.senses and n not in answers]:
                scores = method.score(block, [targets[n] for n in rest])
                answers |= {n: (method.name, s) for n, s in zip(rest, scores, strict=True) if s}
        text = block.document.text
        words = [self._word(text, target, answers.get(n)) for n, target in enumerate(targets)]
        if block.spans is None and not self.every_word:
            words = [word for word in words if word.sense]
        if self.explain and self.methods[-1].uses_encoder:
            return with_cues(text, block.start, block.end, words, self._tag_again)
        return words

    def _tag_again(self, documents: Sequence[Document]) -> list[list[Word]]:
        whole = [Block(d, 0, len(d.text), list(d.spans or ()), self.contents) for d in documents]
        return Tagger(self.methods).words(whole)

    def _word(self, text: str, target: Target, answer: tuple[str, Scores] | None) -> Word:
        start, end, lemma, pos, senses, id, _, reason, particle, weight = target
        form = text[start:end]
        if answer is None:
            usual = f"{self.methods[-1].name} has no evidence"
            if not senses:
                usual = f"WordNet has no sense of {lemma!r} as {pos or 'it is used here'}"
            return Word(
                start, end, form, lemma, pos, reason=reason or usual, id=id, particle=particle
            )

        method, scores = answer
        ranking = Unranked(
            senses, (scores.shares if weight == 1 else weight * scores.shares).tolist()
        )
        best = ranking.best()
        sense, confidence = senses[best], ranking.shares[best]
        if confidence < self.threshold:
            reason = f"the confidence {confidence:.2f} is below the threshold"
            return Word(
                start,
                end,
                form,
                lemma,
                pos,
                ranking=ranking,
                reason=reason,
                id=id,
                particle=particle,
            )
        is_explained = self.explain and len(senses) > 1
        evidence = _evidence(scores, *ranking.order()[:2]) if is_explained else ()
        return Word.of(
            start=start,
            end=end,
            text=form,
            lemma=sense.lemma,
            pos=sense.pos or pos,
            sense=sense,
            confidence=confidence,
            method=method,
            ranking=ranking,
            evidence=evidence,
            reason=None,
            id=id,
            particle=particle,
            cues=(),
        )


@no_fork()
def _encoded(parts: list[_Part]) -> list[list[_Part]]:
    encode([block for _, block in parts if block.spans != []])
    return [parts]


def _size(part: _Part) -> int:
    return part[1].end - part[1].start + BLOCK_COST


def _evidence(scores: Scores, best: int, rival: int) -> tuple[Evidence, ...]:
    """List a score's terms, first those that did most to part the best sense from the next."""
    terms = (
        Evidence(t.kind, t.name, float(t.weights[best]), float(t.weights[rival]))
        for t in scores.terms()
    )
    return tuple(sorted(terms, key=lambda term: -abs(term.weight - term.rival_weight)))


def _either(source: Iterator[Word], unread: deque[Word]) -> Iterator[Word]:
    while word := unread.popleft() if unread else next(source, None):
        yield word


def _in_given_order(document: Document, words: Iterator[Word]) -> Iterator[Word]:
    if not (spans := document.spans):
        return words
    places = sorted(range(len(spans)), key=lambda n: spans[n].start)
    ordered = dict(zip(places, words, strict=False))
    return (ordered[n] for n in range(len(spans)))
