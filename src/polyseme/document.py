"""What goes in and what comes out: a document with its spans, and words with their senses."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeAlias

from polyseme.errors import InputError
from polyseme.inventory.sense import Sense
from polyseme.parse import AlignedParse
from polyseme.prose import Prose


@dataclass(frozen=True, slots=True)
class Span:
    """A target that the input names. `senses` holds its right answers, if it is labelled."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    senses: tuple[str, ...] = ()
    id: str | None = None
    is_name: bool = False
    place: str = field(default="", compare=False)  # "file:line", for messages.


@dataclass(frozen=True, slots=True)
class Document:
    """A text. If `spans` is given, those are its targets; otherwise Polyseme finds them."""

    text: str
    id: str | int | None = None
    spans: tuple[Span, ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)  # A record's other fields.
    _: KW_ONLY
    tokens: tuple[tuple[int, int], ...] | None = field(default=None, repr=False)  # Their offsets.
    reason: str | None = None  # Why a record has no text.
    file: str | None = field(default=None, compare=False)
    parsed: AlignedParse | None = field(default=None, repr=False, compare=False)
    prose: Prose | None = field(default=None, repr=False, compare=False)  # If the text is markup.
    conllu: tuple[str, ...] = field(default=(), repr=False)  # The lines that it was read from.

    @classmethod
    def from_tokens(cls, tokens: Iterable[str], id: str | int | None = None) -> Self:
        """Join tokens with spaces. Each word that is found is then one or more whole tokens."""
        words = list(tokens)
        if isinstance(tokens, str) or not all(isinstance(word, str) for word in words):
            raise TypeError("expected a list of strings; give running text to `Document` itself")
        starts = itertools.accumulate((len(word) + 1 for word in words), initial=0)
        places = ((start, start + len(word)) for start, word in zip(starts, words, strict=False))
        return cls(" ".join(words), id, tokens=tuple(places))

    def without_markup(self) -> "Document":
        """Return what is tagged: the prose, unless there is no markup or spans are given."""
        if self.prose is None or self.spans is not None:
            return self
        return Document(self.prose.text, self.id)

    def __post_init__(self) -> None:
        for span in self.spans or ():
            place = f"{span.place}: " if span.place else ""
            if not 0 <= span.start < span.end <= len(self.text):
                raise InputError(
                    f"{place}the span {span.start} to {span.end} is empty or outside the text, "
                    f"which has {len(self.text)} characters. Offsets count code points from 0."
                )
            if span.pos not in (None, *UNIVERSAL_TAGS):
                raise InputError(
                    f"{place}{span.pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV."
                )


@dataclass(frozen=True, slots=True)
class Evidence:
    """One term of the score that decided an answer.

    `weight` is what it gave the chosen sense, and `rival_weight` what it gave the runner-up.
    """

    kind: str
    name: str
    weight: float
    rival_weight: float


@dataclass(frozen=True, slots=True)
class Cue:
    """A word of the context. Without it, the answer's log odds on its rival fall by `weight`."""

    start: int
    end: int
    text: str
    weight: float


class Reason:
    """Why the encoder gives a word no sense."""

    MISSING = "WordNet lacks the meaning that it has here"
    NAME = "it is a name that WordNet does not list"
    FUNCTION = "it is a function word here"
    UNKNOWN = "WordNet does not list this word"
    NO_WORD = "it is not a word"


Ranked: TypeAlias = tuple[tuple[Sense, float], ...]


class Unranked(NamedTuple):
    """Candidates with their shares, which are put in order only if someone asks."""

    senses: Sequence[Sense]
    shares: Sequence[float]

    def order(self) -> list[int]:
        """A tie goes by the key's spelling, since WordNet's own order comes from SemCor."""
        return sorted(range(len(self.senses)), key=lambda n: (-self.shares[n], self.senses[n].key))

    def best(self) -> int:
        most = max(self.shares)
        return self.shares.index(most) if self.shares.count(most) == 1 else self.order()[0]


class _LazyRanking:
    def __get__(self, word: "Word | None", owner: type) -> Ranked:
        found = vars(word)["ranking"] if word else ()
        if isinstance(found, Unranked):
            found = tuple((found.senses[n], found.shares[n]) for n in found.order())
            vars(word)["ranking"] = found
        return found

    def __set__(self, word: "Word", value: Ranked | Unranked) -> None:
        vars(word)["ranking"] = value


@dataclass(frozen=True)
class Word:
    """A target and its answer. Unless asked for, a word of running text with no sense is none."""

    start: int
    end: int
    text: str
    lemma: str
    pos: str | None
    sense: Sense | None = None
    confidence: float | None = None
    method: str | None = None
    ranking: _LazyRanking = _LazyRanking()  # Every candidate, the likeliest first.
    evidence: tuple[Evidence, ...] = ()  # If an explanation was asked for.
    reason: str | None = None  # Why there is no sense.
    id: str | None = None
    particle: tuple[int, int] | None = None  # Where a verb's is, if it stands apart.
    cues: tuple[Cue, ...] = ()  # With an encoder's explanation, the strongest first.

    @classmethod
    def of(cls, **fields: Any) -> Self:
        """Make a word in a third of the time of a frozen class's own `__init__`."""
        word = object.__new__(cls)
        object.__setattr__(word, "__dict__", fields)
        return word

    def alternatives(self, count: int) -> Ranked:
        """Return the likeliest candidates but the answer."""
        return self.ranking[1 : count + 1] if self.sense else self.ranking[:count]

    def moved(self, move: Callable[[int, int], tuple[int, int]], text: str) -> "Word":
        """Return the word as it stands in another text, into which `move` carries a span."""
        start, end = move(self.start, self.end)
        return replace(
            self,
            start=start,
            end=end,
            text=text[start:end],
            particle=self.particle and move(*self.particle),
            cues=tuple(Cue(*move(cue.start, cue.end), cue.text, cue.weight) for cue in self.cues),
        )


UNIVERSAL_TAGS = tuple(
    "NOUN VERB ADJ ADV PROPN AUX ADP CCONJ SCONJ DET INTJ NUM PART PRON PUNCT SYM X".split()
)
_ABBREVIATIONS = {"N": "NOUN", "V": "VERB", "A": "ADJ", "S": "ADJ", "R": "ADV"}
_FULL_NAMES = {"ADJECTIVE": "ADJ", "ADVERB": "ADV"}


def part_of_speech(name: str | None) -> str | None:
    """Read a part of speech as people write it: `NOUN`, `noun` or `n`."""
    name = (name or "").strip().upper()
    return (_ABBREVIATIONS | _FULL_NAMES).get(name, name) or None
