"""From documents to words: find the targets of each block, and let the methods score them."""

import dataclasses
import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

from polyseme.document import Document, Evidence, Word
from polyseme.inventory.overlay import Overlay
from polyseme.methods.base import Method, Scores
from polyseme.parts.contents import Contents
from polyseme.targets.blocks import Block, blocks
from polyseme.targets.from_encoder import EncoderTargets
from polyseme.targets.from_parse import ParseTargets
from polyseme.targets.given import GivenTargets
from polyseme.targets.given_to_encoder import GivenToEncoder
from polyseme.targets.target import Target, TargetFinder
from polyseme.threads import no_fork, thread_count


class _Tagged(NamedTuple):
    """What is kept of a block, whose parse and states are large."""

    document: Document
    is_last: bool
    words: list[Word]


@dataclass(frozen=True)
class Tagger:
    contents: Contents
    methods: Sequence[Method[Any]]
    threshold: float
    explain: bool

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Iterator[Word]]]:
        """A document's words come lazily. Those still unread at the next one are kept for later."""
        parts = (
            (d, block) for d in documents for block in blocks(d.without_markup(), self.contents)
        )
        results = self._in_threads(parts)

        def rest(tagged: _Tagged) -> Iterator[Word]:
            yield from tagged.words
            while not tagged.is_last:
                tagged = next(results)
                yield from tagged.words

        for first in results:
            source, unread = rest(first), deque[Word]()
            yield first.document, _in_given_order(first.document, _either(source, unread))
            unread.extend(source)

    def _in_threads(self, source: Iterator[tuple[Document, Block]]) -> Iterator[_Tagged]:
        """Work a few blocks ahead. Bad input is raised after all that came before it is out."""
        pending: deque[Future[_Tagged]] = deque()
        failure = None
        pool = ThreadPoolExecutor(thread_count())
        try:
            while True:
                try:
                    for document, block in itertools.islice(
                        source, 2 * thread_count() - len(pending)
                    ):
                        pending.append(pool.submit(self._tag, document, block))
                except Exception as error:
                    failure = error
                if not pending:
                    break
                yield pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if failure:
            raise failure

    def _finder(self, block: Block) -> TargetFinder:
        learns = any(method.learns for method in self.methods)
        overlay = self.contents.overlay if learns else Overlay(self.contents.inventory)
        uses_encoder = any(method.uses_encoder for method in self.methods)
        if uses_encoder and self.contents.decides_jointly:
            return EncoderTargets(overlay) if block.spans is None else GivenToEncoder(overlay)
        return ParseTargets(overlay) if block.spans is None else GivenTargets(overlay)

    @no_fork()
    def _tag(self, document: Document, block: Block) -> _Tagged:
        targets = self._finder(block)(block)
        answers: dict[int, tuple[str, Scores]] = {}
        for method in self.methods:
            if rest := [n for n, t in enumerate(targets) if t.senses and n not in answers]:
                scores = method.score(block, [targets[n] for n in rest])
                answers |= {n: (method.name, s) for n, s in zip(rest, scores, strict=True) if s}
        text = block.document.text
        words = (self._word(text, target, answers.get(n)) for n, target in enumerate(targets))
        kept = [word for word in words if word.sense or block.spans is not None]
        if document is not block.document:
            kept = [_in_markup(word, document) for word in kept]
        return _Tagged(document, block.end == len(text), kept)

    def _word(self, text: str, target: Target, answer: tuple[str, Scores] | None) -> Word:
        place = target.start, target.end, text[target.start : target.end]
        if answer is None:
            reason = f"{self.methods[-1].name} has no evidence"
            if not target.senses:
                reason = (
                    f"WordNet has no sense of {target.lemma!r} as {target.pos or 'it is used here'}"
                )
            return Word(
                *place, target.lemma, target.pos, reason=target.reason or reason, id=target.id
            )

        method, scores = answer
        senses, shares = target.senses, scores.shares.tolist()
        # A tie goes by the key's spelling, since WordNet's own order comes from SemCor.
        order = sorted(range(len(senses)), key=lambda n: (-shares[n], senses[n].key))
        ranking = tuple((senses[n], shares[n]) for n in order)
        sense, confidence = ranking[0]
        if confidence < self.threshold:
            reason = f"the confidence {confidence:.2f} is below the threshold"
            return Word(
                *place, target.lemma, target.pos, ranking=ranking, reason=reason, id=target.id
            )
        evidence = _evidence(scores, *order[:2]) if self.explain and len(order) > 1 else ()
        pos = sense.pos or target.pos
        return Word(
            *place, sense.lemma, pos, sense, confidence, method, ranking, evidence, id=target.id
        )


def _evidence(scores: Scores, best: int, rival: int) -> tuple[Evidence, ...]:
    """List a score's terms, first those that did most to part the best sense from the next."""
    terms = (
        Evidence(t.kind, t.name, float(t.weights[best]), float(t.weights[rival]))
        for t in scores.terms()
    )
    return tuple(sorted(terms, key=lambda term: -abs(term.weight - term.rival_weight)))


def _in_markup(word: Word, document: Document) -> Word:
    assert document.prose
    start, end = document.prose.to_file(word.start, word.end)
    return dataclasses.replace(word, start=start, end=end, text=document.text[start:end])


def _either(source: Iterator[Word], unread: deque[Word]) -> Iterator[Word]:
    while word := unread.popleft() if unread else next(source, None):
        yield word


def _in_given_order(document: Document, words: Iterator[Word]) -> Iterator[Word]:
    if not (spans := document.spans):
        return words
    places = sorted(range(len(spans)), key=lambda n: spans[n].start)
    ordered = dict(zip(places, words, strict=False))
    return (ordered[n] for n in range(len(spans)))
