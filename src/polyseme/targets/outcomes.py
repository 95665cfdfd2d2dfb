"""List what a word of a text could be, from its spelling alone."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.inventory.base import Inventory, MultiwordIndex
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense
from polyseme.parts.decision import (
    FUNCTION_WORD,
    LISTED,
    MISSING,
    UNLISTED_NAME,
    Outcomes,
    Question,
)
from polyseme.parts.prior import sense_weights
from polyseme.parts.sense_vectors import Rival
from polyseme.syntax.roles import POS_CODES
from polyseme.text.word_tokens import WordToken, word_tokens

CACHED = 60_000  # Of forms, lemmas and sets of outcomes.
LONGEST_GAP = 3  # Words between a verb and its particle.
_PARTICLES = {"up", "down", "out", "off", "away", "back", "apart", "aside", "together"}
# These are mostly prepositions, so they count only where no object follows.
_ALSO_PREPOSITIONS = {"in", "on", "over", "around", "through", "along", "about", "across", "by"}
_EITHER = _PARTICLES | _ALSO_PREPOSITIONS
_NO_OBJECT = re.compile(r"[.,;:!?]|\s*$| (and|but|to|with|for|at|in|on|as|when|from|before)\b")
_NO_SENSE = 0, False, False, False, 1, 1  # A `Table`'s fields from `synset` to `total`.
_HYPHENS = "-", "\u2010", "\u2011"
_GAP = re.compile(r"(\.?)(?:[-\u2010\u2011]|[^\S\r\n]*(?:\r\n?|\n)?[^\S\r\n]*)")

Lemmas = tuple[tuple[str, str, bool], ...]  # Each with its part of speech, and whether inflected.


class Phrase(NamedTuple):
    """A multiword that may start at a token. A separated one covers only `last` besides that."""

    last: int
    lemmas: Lemmas
    is_separated: bool = False


def may_be_particle(word: str, text: str, end: int) -> bool:
    return word in _PARTICLES or (word in _ALSO_PREPOSITIONS and bool(_NO_OBJECT.match(text, end)))


class _Form(NamedTuple):
    lemmas: Lemmas
    spellings: tuple[str, ...]  # The ways in which it may stand in a multiword,
    heads: list[str]  # and those that start one.
    multiwords: MultiwordIndex


class _Entry(NamedTuple):
    """A lemma's outcomes in one part of speech. Its rivals' rows come after its senses'."""

    senses: tuple[Sense, ...]
    rows: list[tuple[float, ...]]


class OutcomeLister:
    def __init__(
        self,
        inventory: Inventory,
        counts: Mapping[str, float] | None,
        rivals: Mapping[str, Sequence[Rival]] | None = None,
    ) -> None:
        """With no `counts`, all senses are taken to be equally common."""
        self._inventory = inventory
        self._counts = counts
        self._rivals = rivals or {}
        self._of_form = functools.lru_cache(maxsize=CACHED)(self._look_up)
        self._of_lemma = functools.lru_cache(maxsize=CACHED)(self._entry)
        self.outcomes = functools.lru_cache(maxsize=CACHED)(self._outcomes)

    def lemmas(self, text: str, token: WordToken) -> Lemmas:
        """Return a token's lemmas. An abbreviation's may take in the full stop after it."""
        return self._form(text, token).lemmas

    def of_span(self, text: str, start: int, end: int) -> Lemmas:
        """Return the lemmas of a span as one word, and as a multiword."""
        tokens = word_tokens(text, start, end)
        phrases = self.phrases(text, tokens, 0) if tokens else []
        whole = (lemma for p in phrases if p.last == len(tokens) - 1 for lemma in p.lemmas)
        return *self.lemmas(text, WordToken(start, end, fold(text[start:end]))), *whole

    def survey(
        self, text: str, tokens: Sequence[WordToken]
    ) -> tuple[list[Lemmas], dict[int, list[Phrase]]]:
        """Return each token's lemmas, and the phrases of the few that may start one."""
        names, marks = [token.form for token in tokens], [text[t.end : t.end + 1] for t in tokens]
        forms = list(map(self._of_form, names, map(".".__eq__, marks)))
        seconds = [form.multiwords.seconds for form in forms]
        rows = {
            row
            for row, (its, second, mark) in enumerate(zip(seconds, forms[1:], marks, strict=False))
            if mark in _HYPHENS or not its.isdisjoint(second.spellings)
        }
        for row, name in enumerate(names):
            if name in _EITHER and may_be_particle(name, text, tokens[row].end):
                near = range(max(row - LONGEST_GAP - 1, 0), row - 1)
                rows.update(n for n in near if name in seconds[n])
        phrases = {row: self.phrases(text, tokens, row) for row in rows}
        return [form.lemmas for form in forms], phrases

    def phrases(self, text: str, tokens: Sequence[WordToken], first: int) -> list[Phrase]:
        """Only one word of a multiword may be inflected, so "cuts rates" is no "cut rate"."""
        _, _, heads, (entries, starts, _) = self._form(text, tokens[first])
        found, keys = [], {head: _is_as_spelled(head, tokens[first]) for head in heads}
        for last in range(first + 1, len(tokens) if heads else 0):
            gap = _GAP.fullmatch(text, tokens[last - 1].end, tokens[last].start)
            if not gap or (not keys and last - first > LONGEST_GAP + 1):
                break
            spellings = self._form(text, tokens[last]).spellings
            keys = {
                f"{key}_{spelling}": is_plain and is_same
                for key, is_plain in keys.items()
                if key.endswith(gap[1])
                for spelling in spellings
                if (is_same := _is_as_spelled(spelling, tokens[last])) or is_plain
            }
            if listed := [entry for key in keys for entry in entries.get(key, ())]:
                found.append(Phrase(last, _as_lemmas(listed)))
            keys = {key: is_plain for key, is_plain in keys.items() if key in starts}
            heads = [] if gap[1] else heads
            word = tokens[last].form
            if 1 < last - first <= LONGEST_GAP + 1 and may_be_particle(
                word, text, tokens[last].end
            ):
                verbs = [
                    f"{h}_{word} VERB" for h in heads if self._inventory.has(f"{h}_{word}", "VERB")
                ]
                found += [Phrase(last, _as_lemmas(verbs), is_separated=True)] if verbs else []
        if not any(phrase.last == first + 1 for phrase in found):
            found += self._closed_up(text, tokens, first)
        return found

    def _closed_up(self, text: str, tokens: Sequence[WordToken], first: int) -> list[Phrase]:
        """Read "non-specific" as "nonspecific". After "re", a hyphen marks another word."""
        left = tokens[first]
        if text[left.end : left.end + 1] not in _HYPHENS or left.form == "re":
            return []
        right = next((t for t in tokens[first + 1 : first + 2] if t.start == left.end + 1), None)
        lemmas = self._of_form(left.form + right.form, False).lemmas if right else ()
        return [Phrase(first + 1, tuple((*lemma[:2], False) for lemma in lemmas))] if lemmas else []

    def question(
        self, lemmas: Lemmas, phrases: Sequence[Phrase], ranges: Sequence[Sequence[int]], row: int
    ) -> Question:
        """Ask what a token of running text is. `ranges` has each token's first and last piece."""
        first, end = ranges[row]
        pieces = [(first, end, first)]
        if not phrases:
            return Question(self.outcomes(lemmas), pieces)
        pieces += [
            (first, end if p.is_separated else ranges[p.last][1], ranges[p.last][0])
            for p in phrases
        ]
        return Question(self.outcomes(lemmas, tuple(phrase.lemmas for phrase in phrases)), pieces)

    def _outcomes(
        self, lemmas: Lemmas, phrases: tuple[Lemmas, ...] = (), parts: tuple[str, ...] | None = None
    ) -> Outcomes:
        """Given `parts`, the word is known to have one of those parts of speech."""
        senses: list[Sense | None] = []
        rows: list[tuple[float, ...]] = []
        options = []
        for option, its in enumerate((lemmas, *phrases)):
            offered: dict[int, Sense] = {}
            rivals: dict[float, tuple[float, ...]] = {}
            for lemma, pos, inflected in its:
                entry, role = self._of_lemma(lemma, pos), POS_CODES[pos]
                for sense, (row, *rest) in itertools.zip_longest(entry.senses, entry.rows):
                    if sense is None:
                        rivals.setdefault(row, (LISTED, option, role, row, False, inflected, *rest))
                    elif row not in offered:  # Two lemmas, as "ax" and "axe", may share a synset.
                        offered[sense.row] = sense
                        rows.append((LISTED, option, role, row, True, inflected, *rest))
            unlisted = [(MISSING, POS_CODES[pos]) for pos in parts or PARTS_OF_SPEECH]
            if option:
                unlisted = unlisted[:1]
            elif parts is None:
                unlisted += [(UNLISTED_NAME, 0), (FUNCTION_WORD, 0)]
            options.append(tuple(offered.values()))
            senses += [*offered.values(), *[None] * (len(rivals) + len(unlisted))]
            rows += rivals.values()
            rows += [(kind, option, role, *_NO_SENSE) for kind, role in unlisted]
        return Outcomes(tuple(senses), np.array(rows, np.float32), options)

    def _entry(self, lemma: str, pos: str) -> _Entry:
        senses, rivals = self._inventory.senses(lemma, pos), self._rivals.get(f"{lemma} {pos}", ())
        keys = [*(sense.key for sense in senses), *(rival.key for rival in rivals)]
        counts = [1.0] * len(keys) if self._counts is None else sense_weights(keys, self._counts)
        rows = [(sense.row, self._inventory.is_name(sense)) for sense in senses]
        rows += [(rival.row, False) for rival in rivals]
        total = sum(counts)
        return _Entry(senses, [(*row, n, total) for row, n in zip(rows, counts, strict=True)])

    def _form(self, text: str, token: WordToken) -> _Form:
        return self._of_form(token.form, text.startswith(".", token.end))

    def _look_up(self, form: str, has_stop: bool) -> _Form:
        inventory = self._inventory
        forms = (form, f"{form}.") if has_stop else (form,)
        lemmas = tuple(
            (lemma, pos, lemma not in forms)
            for pos in PARTS_OF_SPEECH
            for each in forms
            for lemma in inventory.morphology.every_lemma(each, pos)
            if (entry := f"{lemma} {pos}") in inventory.entries or entry in self._rivals
        )
        spellings = tuple(dict.fromkeys([*forms, *(lemma for lemma, _, _ in lemmas)]))
        multiwords = inventory.multiwords(spellings)
        heads = [spelling for spelling in spellings if spelling in multiwords.starts]
        # A figure needs no sense of its own.
        return _Form(lemmas if any(map(str.isalpha, form)) else (), spellings, heads, multiwords)


def _is_as_spelled(spelling: str, token: WordToken) -> bool:
    return spelling in (token.form, f"{token.form}.")


def _as_lemmas(entries: Sequence[str]) -> Lemmas:
    return tuple((lemma, pos, False) for lemma, pos in map(str.split, dict.fromkeys(entries)))
