"""From documents to words: find the targets of each block, and let the methods score them."""

import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from polyseme.contents import Contents
from polyseme.document import Document
from polyseme.methods.base import Method, Scores
from polyseme.text.blocks import Block, blocks
from polyseme.text.lexicon import Lexicon
from polyseme.text.targets import Target
from polyseme.word import Evidence, Word

# One thread at a time can parse, and the parse is about a third of the work.
THREADS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True)
class Tagger:
    contents: Contents
    methods: Sequence[Method[Any]]
    threshold: float
    explain: bool

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Iterator[Word]]]:
        reader = self.contents.reader
        results = self._in_threads(b for d in documents for b in blocks(d, reader))

        def words(block: Block, found: list[Word]) -> Iterator[Word]:
            yield from found
            while block.end < len(block.document.text):
                block, found = next(results)
                yield from found

        for block, found in results:
            of_document = words(block, found)
            yield block.document, _in_given_order(block.document, of_document)
            deque(of_document, maxlen=0)  # Whatever the caller left unread.

    def _in_threads(self, source: Iterator[Block]) -> Iterator[tuple[Block, list[Word]]]:
        """Work a few blocks ahead. Bad input is raised after all that came before it is out."""
        pending: deque[tuple[Block, Future[list[Word]]]] = deque()
        failure = None
        pool = ThreadPoolExecutor(THREADS)
        try:
            while True:
                try:
                    for block in itertools.islice(source, 2 * THREADS - len(pending)):
                        pending.append((block, pool.submit(self.words, block)))
                except Exception as error:
                    failure = error
                if not pending:
                    break
                block, future = pending.popleft()
                yield block, future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if failure:
            raise failure

    def words(self, block: Block) -> list[Word]:
        learns = any(method.learns for method in self.methods)
        # The last method answers whatever the others leave, so it has the say on targets.
        roles = self.methods[-1].roles(block) if block.spans is None else None
        targets = block.targets(self.contents.examples.lexicon if learns else Lexicon(), roles)
        answers: dict[int, tuple[str, Scores]] = {}
        for method in self.methods:
            if rest := [n for n, t in enumerate(targets) if t.senses and n not in answers]:
                scores = method.score(block, [targets[n] for n in rest])
                answers |= {n: (method.name, s) for n, s in zip(rest, scores, strict=True) if s}
        text = block.document.text
        words = (self._word(text, target, answers.get(n)) for n, target in enumerate(targets))
        return [word for word in words if word.sense or block.spans is not None]

    def _word(self, text: str, target: Target, answer: tuple[str, Scores] | None) -> Word:
        place = target.start, target.end, text[target.start : target.end]
        if answer is None:
            reason = f"{self.methods[-1].name} has no evidence"
            if not target.senses:
                reason = (
                    f"WordNet has no sense of {target.lemma!r} as {target.pos or 'it is used here'}"
                )
            return Word(*place, target.lemma, target.pos, reason=reason, id=target.id)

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


def _in_given_order(document: Document, words: Iterator[Word]) -> Iterator[Word]:
    if not (spans := document.spans):
        return words
    places = sorted(range(len(spans)), key=lambda n: spans[n].start)
    ordered = dict(zip(places, words, strict=False))
    return (ordered[n] for n in range(len(spans)))
