"""The settings of a build."""

from dataclasses import dataclass

from polyseme.errors import InputError
from polyseme.syntax.relations import slots_of

PARTS = ("thesaurus", "clusters", "domain")


@dataclass(frozen=True)
class BuildSettings:
    thesauri: tuple[str, ...] = ("all", "core")  # Each names the groups of relations that it uses.
    neighbours: int = 50
    min_triples: int = 10
    clusters: tuple[int, ...] = (100, 300, 1000)  # The values of K.
    window: int = 3
    phrases: int = 220_000
    seed: int = 0
    sample_words: int = 500_000  # What the method fast reads, to learn the domain's senses.

    def __post_init__(self) -> None:
        if isinstance(self.thesauri, str):
            object.__setattr__(self, "thesauri", (self.thesauri,))
        for name in self.thesauri:
            slots_of(name)
        sizes = self.neighbours, self.min_triples, self.window, self.phrases, self.sample_words
        if not self.thesauri or not self.clusters or min(*sizes, *self.clusters, self.seed + 1) < 1:
            raise InputError(f"the counts among a build's settings must be 1 or more: {self}")
