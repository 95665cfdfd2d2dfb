"""The words that get a sense, and the senses that each could have."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from polyseme.arrays import Array
from polyseme.document import Span
from polyseme.text import multiwords
from polyseme.text.lexicon import Lexicon
from polyseme.text.parse import LABEL_IDS, Tokens
from polyseme.text.revision import is_literal, revised
from polyseme.text.roles import NAME, NONE
from polyseme.text.words import Words
from polyseme.wordnet.inventory import PARTS_OF_SPEECH, Sense, wordnet
from polyseme.wordnet.morphology import fold, lemmas


@dataclass(frozen=True, slots=True)
class Target:
    """A span with its candidate senses. `own` says that those are a user's and not WordNet's."""

    start: int
    end: int
    lemma: str
    pos: str | None
    senses: tuple[Sense, ...]
    own: bool = False
    id: str | None = None

    @property
    def entry(self) -> str:
        """The word's name in a thesaurus."""
        return f"{self.lemma} {self.pos}"


def find_targets(
    text: str,
    tokens: Tokens,
    words: Words,
    lexicon: Lexicon,
    idioms: Mapping[str, bool],
    roles: Array | None,
) -> list[Target]:
    """Find the targets of running text. A user's words come first, then the longest multiword.

    `idioms` says, for the multiwords that labelled text has shown, if they are usually one word.
    `roles` is the encoder's view of the tokens, if the method has one.
    """
    if roles is not None:
        words = revised(tokens.parse, words, roles)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    taken = [False] * len(starts)
    targets = []

    def take(rows: range, senses: tuple[Sense, ...], pos: str | None, own: bool = False) -> None:
        targets.append(Target(starts[rows[0]], ends[rows[-1]], senses[0].lemma, pos, senses, own))
        taken[rows.start : rows.stop] = [True] * len(rows)

    for first in range(len(starts) if lexicon.longest else 0):
        for last in reversed(range(first, min(first + lexicon.longest, len(starts)))):
            rows = range(first, last + 1)
            pos = _pos(words, tokens.head(rows))
            if not taken[first] and (
                senses := lexicon.senses(text[starts[first] : ends[last]], pos)
            ):
                take(rows, senses, pos, own=True)

    for row in range(len(starts)):
        if taken[row]:
            continue
        for rows, lemma, pos in _readings(tokens, words, row, idioms, roles):
            senses = candidates(lemma, pos)
            if words.pos[tokens.head(rows)] == NAME:
                senses = _name_senses(senses, tokens, words, rows)
            if senses and not any(taken[rows.start : rows.stop]):
                take(rows, senses, pos)
                break
    return sorted(targets, key=lambda target: target.start)


def given_target(
    text: str, span: Span, analyse: Callable[[], tuple[Tokens, Words]], lexicon: Lexicon
) -> Target:
    """Complete a target that the input names. It is parsed only if the input leaves a doubt."""
    form, pos, is_name = fold(text[span.start : span.end]), span.pos, span.pos == "PROPN"
    found: tuple[str, ...] = ()
    guesses: Iterable[str | None] = ["NOUN" if is_name else pos]
    if not (span.lemma and (pos or lexicon.needs_no_pos(fold(span.lemma)))):
        tokens, words = analyse()
        if rows := tokens.covering(span.start, span.end):
            head = tokens.head(rows)
            if not pos:
                pos = _pos(words, head)
                is_name = words.pos[head] == NAME and not span.lemma
                guesses = [pos, *PARTS_OF_SPEECH] if pos or span.lemma or len(rows) > 1 else []
            phrases = (m for m in multiwords.matches(tokens, words, rows[0]) if m.rows == rows)
            exact = (tokens.starts[rows[0]], tokens.ends[rows[-1]]) == (span.start, span.end)
            if exact and len(rows) == 1 and words[head].pos == pos:
                found = words[head].lemmas
            elif exact:
                found = tuple(phrase.lemma for phrase in phrases)

    lemma = fold(span.lemma or "")
    if senses := lexicon.senses(lemma or form, "NOUN" if is_name else pos):
        return Target(span.start, span.end, senses[0].lemma, pos, senses, True, span.id)
    for guess in guesses:
        if guess is not None and guess in PARTS_OF_SPEECH:
            forms = lemmas(lemma, guess, False) if lemma else found or lemmas(form, guess, True)
            senses = candidates(forms, guess)
            if senses := tuple(s for s in senses if not is_name or wordnet().is_name(s)):
                return Target(span.start, span.end, senses[0].lemma, guess, senses, id=span.id)
    return Target(span.start, span.end, lemma or form, pos, (), id=span.id)


def candidates(forms: tuple[str, ...], pos: str) -> tuple[Sense, ...]:
    """Return the senses of one or more lemmas. A synset that two of them share comes once."""
    if len(forms) == 1:
        return wordnet().senses(forms[0], pos)
    senses: dict[int, Sense] = {}
    for lemma in forms:
        for sense in wordnet().senses(lemma, pos):
            senses.setdefault(sense.row, sense)
    return tuple(senses.values())


def _readings(
    tokens: Tokens, words: Words, row: int, idioms: Mapping[str, bool], roles: Array | None
) -> Iterator[tuple[range, tuple[str, ...], str]]:
    for multiword in multiwords.matches(tokens, words, row):
        usual = idioms.get(multiword.entry, not multiwords.is_doubtful(tokens, multiword))
        fits = usual and multiwords.fits(tokens, words, multiword)
        if fits and (roles is None or not is_literal(multiword, roles)):
            yield multiword.rows, (multiword.lemma,), multiword.pos
    word = words[row]
    if words.pos[row] != NONE and word.pos:
        # A particle that stands apart, as in "gave it up", stays outside the verb's span.
        yield range(row, row + 1 + (words.particles[row] == row + 1)), word.lemmas, word.pos


def _name_senses(
    senses: tuple[Sense, ...], tokens: Tokens, words: Words, rows: range
) -> tuple[Sense, ...]:
    """Keep the senses that are names. Part of a longer name, like "Smith", keeps none."""
    parse = tokens.parse
    for left in (rows[0] - 1, rows[-1]):
        pair = words.pos[max(left, 0) : left + 2].tolist()
        if pair == [NAME, NAME] and parse.labels[left] == LABEL_IDS["compound"]:
            return ()
    return tuple(sense for sense in senses if wordnet().is_name(sense))


def _pos(words: Words, row: int) -> str | None:
    return "NOUN" if words.pos[row] == NAME else words[row].pos
