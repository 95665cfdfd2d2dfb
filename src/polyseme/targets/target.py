"""A word that gets a sense, and the one interface of the ways to find such words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.inventory.overlay import Overlay
from polyseme.inventory.sense import Sense
from polyseme.targets.blocks import Block


class Odds(NamedTuple):
    """Of all that a word could be: the probability of each candidate, and that none fits."""

    shares: Array
    no_sense: float


class Target(NamedTuple):
    """A span with its candidate senses, or the reason why it has none."""

    start: int
    end: int
    lemma: str
    pos: str | None
    senses: tuple[Sense, ...]
    id: str | None = None
    odds: Odds | None = None  # If the encoder found it.
    reason: str | None = None
    particle: tuple[int, int] | None = None
    weight: float = 1.0  # Beside a user's senses: the probability that the word has one of these.

    @property
    def entry(self) -> str:
        """The word's name in a thesaurus."""
        return f"{self.lemma} {self.pos}"


class TargetFinder(ABC):
    def __init__(self, overlay: Overlay, every_word: bool = False) -> None:
        """With `every_word`, a word that gets no sense is a target too, if a reason is known."""
        self.every_word = every_word
        self.overlay = overlay
        self.inventory = overlay.base

    @abstractmethod
    def __call__(self, blocks: Sequence[Block]) -> list[list[Target]]:
        """Return each block's targets in the order of their starts."""


def candidates(inventory: Inventory, lemmas: tuple[str, ...], pos: str) -> tuple[Sense, ...]:
    """Return the senses of one or more lemmas. A synset that two of them share comes once."""
    if len(lemmas) == 1:
        return inventory.senses(lemmas[0], pos)
    senses: dict[int, Sense] = {}
    for lemma in lemmas:
        for sense in inventory.senses(lemma, pos):
            senses.setdefault(sense.row, sense)
    return tuple(senses.values())
