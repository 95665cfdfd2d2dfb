"""SemCor and the gloss corpus as word pieces with labelled spans, dealt into batches."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from polyseme.document import Document, Span
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import Sense
from polyseme.parts.pieces import covered, split
from polyseme.parts.prior import sense_weights
from polyseme.storage.arrays import Array
from polyseme.syntax.roles import CONTINUES, NAME, NONE, POS_CODES

WINDOWS = {254: 0.35, 126: 0.45, 62: 0.2}  # Lengths in pieces, and how often each is drawn.
BUNDLE_PIECES = 256
DEFINITION_SHARE = 0.4  # Of the definitions, in each epoch.
UNKNOWN = -100  # The role of a piece that nobody labelled.


class Choice(NamedTuple):
    """The synsets that compete for a word, their log prior in its source, and the right ones."""

    synsets: Array
    prior: Array
    right: Array


class Labelled(NamedTuple):
    """Pieces and their roles, and the first piece, the end and the choice of each labelled span."""

    pieces: Array
    roles: Array
    spans: list[tuple[int, int, Choice]]

    def window(self, start: int, end: int) -> "Labelled":
        spans = [(a - start, b - start, c) for a, b, c in self.spans if start <= a and b <= end]
        return Labelled(self.pieces[start:end], self.roles[start:end], spans)

    def followed_by(self, other: "Labelled") -> "Labelled":
        shift = len(self.pieces)
        spans = [(a + shift, b + shift, choice) for a, b, choice in other.spans]
        pieces, roles = np.append(self.pieces, other.pieces), np.append(self.roles, other.roles)
        return Labelled(pieces, roles, self.spans + spans)


@dataclass(frozen=True)
class Batch:
    bundles: list[Array]
    roles: Array
    firsts: Array
    lasts: Array
    choices: list[Choice]

    @classmethod
    def of(cls, bundles: Sequence[Sequence[Labelled]]) -> "Batch":
        sequences = [sequence for bundle in bundles for sequence in bundle]
        starts = np.cumsum([1, *(len(sequence.pieces) + 2 for sequence in sequences)]).tolist()
        spans = [
            (start + first, start + last, choice)
            for start, sequence in zip(starts, sequences, strict=False)
            for first, last, choice in sequence.spans
        ]
        firsts, lasts, choices = zip(*spans, strict=True)
        matrices = [np.stack([sequence.pieces for sequence in b]) for b in bundles]
        roles = np.concatenate([[UNKNOWN, *sequence.roles, UNKNOWN] for sequence in sequences])
        return cls(matrices, roles, np.array(firsts), np.array(lasts), list(choices))


class Labeller:
    """Turns labelled text into pieces. `counts` is the sense distribution of its source."""

    def __init__(
        self, inventory: Inventory, tokenizer: Tokenizer, counts: Counter[str] | None
    ) -> None:
        self._inventory = inventory
        self._tokenizer = tokenizer
        self._counts = counts
        self._choices: dict[tuple[str, tuple[str, ...]], Choice | None] = {}

    def __call__(self, text: str, spans: Sequence[Span], complete: bool = False) -> Labelled:
        """`complete` says that every content word is labelled, and so that the rest are none."""
        pieces, offsets = split(self._tokenizer, text)
        ranges = covered(offsets, [(span.start, span.end) for span in spans])
        roles = np.full(len(pieces), NONE if complete else UNKNOWN)
        labelled = []
        for span, (first, last) in zip(spans, ranges.tolist(), strict=True):
            if first < last:
                roles[first] = NAME if span.is_name else POS_CODES.get(span.pos, UNKNOWN)
                roles[first + 1 : last] = CONTINUES
            key = fold(text[span.start : span.end]), span.senses
            if key not in self._choices:
                self._choices[key] = self._choice(*key)
            if (choice := self._choices[key]) and first < last and not span.is_name:
                labelled.append((first, last, choice))
        return Labelled(pieces, roles, labelled)

    def _choice(self, form: str, keys: tuple[str, ...]) -> Choice | None:
        inventory = self._inventory
        right = [sense for key in keys if (sense := inventory.sense(key))]
        if not right or not (pos := right[0].pos):
            return None
        # As in running text, the senses of "glasses" compete with those of "glass".
        rivals = () if pos == "VERB" else inventory.morphology.lemmas(form, pos, True)
        words = [inventory.senses(lemma, pos) for lemma in sorted({right[0].lemma, *rivals})]
        senses = [sense for word in words for sense in word]
        prior = np.zeros(len(senses))
        if self._counts is not None:
            prior = np.log(np.concatenate([sense_weights(word, self._counts) for word in words]))
        return Choice(
            np.array([sense.row for sense in senses]),
            prior.astype(np.float32),
            np.array([sense in right for sense in senses]),
        )


def is_fully_tagged(document: Document) -> bool:
    """In about half of SemCor only the verbs are tagged."""
    return any(span.pos == "NOUN" for span in document.spans or ())


def count_senses(documents: Iterable[Document]) -> Counter[str]:
    spans = (span for document in documents for span in document.spans or ())
    return Counter(key for span in spans if not span.is_name for key in span.senses)


class TrainingText:
    """The training text. Each source's own sense distribution is taken out of what is learned.

    That is the logit-adjusted loss of long-tail learning: the prior is added to the scores in
    training, so that the network is left with the evidence of the context. Glosses then teach rare
    senses without teaching that they are common.
    """

    def __init__(
        self,
        inventory: Inventory,
        tokenizer: Tokenizer,
        semcor: Sequence[Document],
        glosses: Sequence[Document],
    ) -> None:
        self._inventory = inventory
        self.counts = count_senses(semcor)
        label = Labeller(inventory, tokenizer, self.counts)
        self._documents = [label(d.text, d.spans or (), is_fully_tagged(d)) for d in semcor]
        self._flat = Labeller(inventory, tokenizer, None)
        self._examples: list[Labelled] = []
        self._definitions: list[tuple[int, Labelled]] = []
        self._headwords: dict[Sense, Labelled] = {}

        label = Labeller(inventory, tokenizer, count_senses(glosses))
        ids = (synset.replace("s", "a") for synset in inventory.ids)
        rows = {synset[-1] + synset[:8]: row for row, synset in enumerate(ids)}
        for gloss in glosses:
            definition, *examples = _sentences(gloss) or [("", [])]
            row = rows[str(gloss.id).replace("s", "a")]
            self._definitions.append((row, label(*definition)))
            self._examples += [self._flat(f"{text}.", spans) for text, spans in examples]

    def epoch(self, number: int, seed: int, batch_pieces: int) -> list[list[list[Labelled]]]:
        """Deal an epoch into batches of bundles. The sequences of a bundle have one length."""
        random = np.random.default_rng([seed, number])
        # Epochs take turns through the definitions, so that all are seen equally often.
        order = np.random.default_rng(seed).permutation(len(self._definitions))
        share = int(len(order) * DEFINITION_SHARE)
        turn = np.roll(order, -number * share)[:share]
        sequences = [
            *(window for document in self._documents for window in _windows(document, random)),
            *self._examples,
            *(self._with_headword(n, random) for n in turn),
        ]
        by_length = defaultdict(list)
        for n in random.permutation(len(sequences)):
            if any(len(choice.synsets) > 1 for _, _, choice in sequences[n].spans):
                by_length[len(sequences[n].pieces) + 2].append(sequences[n])
        bundles = [
            alike[start : start + step]
            for length, alike in by_length.items()
            for step in [max(1, BUNDLE_PIECES // length)]
            for start in range(0, len(alike), step)
        ]
        shuffled = iter([bundles[n] for n in random.permutation(len(bundles))])
        size = max(1, batch_pieces // BUNDLE_PIECES)
        return list(iter(lambda: list(itertools.islice(shuffled, size)), []))

    def _with_headword(self, number: int, random: np.random.Generator) -> Labelled:
        """Write "word: definition". This labels every sense once, and teaches glossaries."""
        inventory = self._inventory
        row, definition = self._definitions[number]
        pos = inventory.first_member(row).pos or ""
        words = [inventory.senses(word.lower(), pos) for word in inventory.members(row)]
        words = [senses for senses in words if len(senses) > 1] or words
        sense = next(s for s in words[random.integers(len(words))] if s.row == row)
        if sense not in self._headwords:
            span = Span(0, len(sense.lemma), senses=(sense.key,))
            self._headwords[sense] = self._flat(sense.lemma.replace("_", " ") + ":", [span])
        return self._headwords[sense].followed_by(definition)


def _sentences(gloss: Document) -> list[tuple[str, list[Span]]]:
    """Split a gloss into its definition and its examples."""
    sentences = []
    for line in re.finditer(".+", gloss.text):
        start, end = line.span()
        inside = [span for span in gloss.spans or () if start <= span.start < end]
        spans = [replace(s, start=s.start - start, end=s.end - start) for s in inside]
        sentences.append((line[0].rstrip(";."), spans))
    return sentences


def _windows(document: Labelled, random: np.random.Generator) -> Iterator[Labelled]:
    """Cut a document at places that differ in each epoch, with no regard for its sentences."""
    length = int(random.choice(list(WINDOWS), p=list(WINDOWS.values())))
    for start in range(-int(random.integers(length)), len(document.pieces), length):
        yield document.window(max(start, 0), start + length)
