"""What tagging returns."""

from dataclasses import dataclass

from polyseme.wordnet.inventory import Sense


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
class Word:
    """A target and its answer. Only a target that the input named can have no sense."""

    start: int
    end: int
    text: str
    lemma: str
    pos: str | None
    sense: Sense | None = None
    confidence: float | None = None
    method: str | None = None
    ranking: tuple[tuple[Sense, float], ...] = ()  # Every candidate, the likeliest first.
    evidence: tuple[Evidence, ...] = ()  # If an explanation was asked for.
    reason: str | None = None  # Why there is no sense.
    id: str | None = None
