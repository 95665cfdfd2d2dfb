"""Which tokens are content words, and their lemmas."""

import functools
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold, stems
from polyseme.parse import TAG_IDS, TAGS, Parse
from polyseme.syntax.roles import NAME, NONE, POS_CODES, VERB

_POS_OF_TAG = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
_INFLECTED = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}
# Where WordNet lacks a word in the tagger's part of speech, the tagger is the likelier to be wrong.
_SECOND_GUESSES = {
    "NOUN": ("ADJ", "VERB"),
    "VERB": ("ADJ", "NOUN"),
    "ADJ": ("VERB", "NOUN", "ADV"),
    "ADV": ("ADJ",),
}
# The tagger calls these nouns or adverbs, and WordNet lists most of them.
_FUNCTION_WORDS = frozenset(
    """not n't as no one ones i he it us me his hers its ours yours theirs who whom something
    anything nothing everything someone anyone everyone somebody anybody nobody everybody none a an
    the at in of or to s t""".split()
)
_WORDLIKE = re.compile(r"[^\W\d_]+(?:['.-][^\W\d_]+)*\.?")


class Reading(NamedTuple):
    """A token's part of speech and lemmas. `entry` is its name in a thesaurus."""

    pos: str | None = None
    lemmas: tuple[str, ...] = ()
    entry: str | None = None


@dataclass(frozen=True)
class Readings:
    """The readings of a parse's tokens: token n has `distinct[kinds[n]]` and the code `pos[n]`."""

    distinct: list[Reading]
    kinds: Array
    pos: Array
    particles: Array  # The row of each phrasal verb's particle, and otherwise -1.

    def __getitem__(self, row: int) -> Reading:
        found: Reading = self.distinct[self.kinds[row]]
        return found

    def part_of_speech(self, row: int) -> str | None:
        """A name is a noun, whatever else its spelling could be."""
        return "NOUN" if self.pos[row] == NAME else self[row].pos


class Lemmatiser:
    """Reads a parse's tokens as words of one inventory."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._reading = functools.lru_cache(maxsize=300_000)(self._read)

    def __call__(self, parse: Parse) -> Readings:
        numbers: dict[str, int] = {}
        forms = np.array([numbers.setdefault(word, len(numbers)) for word in parse.words], np.int64)
        words = list(numbers)
        tags = np.where(parse.labelled("aux", "auxpass"), TAG_IDS["MD"], parse.tags)
        # The parser sees more than the tagger does: an object is no verb.
        tags[parse.tagged("VB", "VBP") & parse.labelled("dobj", "pobj", "nsubj")] = TAG_IDS["NN"]
        codes = (forms * len(TAGS) + tags) * 2 + parse.labelled("amod")
        distinct, kinds = np.unique(codes, return_inverse=True)
        readings = [
            self._reading(words[code // 2 // len(TAGS)], TAGS[code // 2 % len(TAGS)], code % 2 == 1)
            for code in distinct.tolist()
        ]
        pos = np.array([POS_CODES.get(r.pos, NONE) for r in readings], np.uint8)[kinds]

        capitalised = np.array([word != word.lower() for word in words], bool)[forms]
        pos[capitalised & parse.tagged("NNP", "NNPS")] = NAME
        pos[capitalised & parse.tagged("NN", "NNS") & mid_sentence(parse)] = NAME

        particles = np.full(len(parse), -1)
        is_particle = parse.labelled("prt")
        pos[is_particle] = NONE
        for row in np.flatnonzero(is_particle & (pos[parse.heads] == VERB)).tolist():
            verb = parse.heads[row]
            phrases = (f"{v}_{parse.words[row].lower()}" for v in readings[kinds[verb]].lemmas)
            if phrase := next((p for p in phrases if self.inventory.has(p, "VERB")), None):
                kinds[verb], particles[verb] = len(readings), row
                readings.append(Reading("VERB", (phrase,), f"{phrase} VERB"))
        return Readings(readings, kinds, pos, particles)

    def _read(self, word: str, tag: str, is_modifier: bool = False) -> Reading:
        form, pos = fold(word), _POS_OF_TAG.get(tag[:2])
        is_acronym, is_numeral = len(word) > 1 and word.isupper(), (form, pos) == ("one", "ADJ")
        if pos is None or (form in _FUNCTION_WORDS and not (is_acronym or is_numeral)):
            return Reading()
        if is_modifier and tag in ("VBG", "VBN") and self.inventory.has(form, "ADJ"):
            pos = "ADJ"
        for guess in (pos, *_SECOND_GUESSES[pos]):
            inflected = tag in _INFLECTED and guess == _POS_OF_TAG[tag[:2]]
            if found := self.inventory.morphology.lemmas(form, guess, inflected):
                return Reading(guess, found, f"{found[0]} {guess}")
        if not _WORDLIKE.fullmatch(form):
            return Reading()
        lemma = next(stems(form, pos), form) if tag == "NNS" else form
        return Reading(pos, (), f"{lemma} {pos}")


def mid_sentence(parse: Parse) -> Array:
    """Mark the tokens whose capital, if they have one, no position explains."""
    after_mark = np.roll(parse.tagged("``", "''", ":", ".", "-LRB-", "NFP", "LS"), 1)
    marks: Array = ~(parse.sentence_starts | after_mark)
    return marks
