"""The sense that a word's neighbours rank first, whatever its context (McCarthy et al. 2004)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from polyseme.errors import InputError
from polyseme.methods.base import Method, Scores, Term
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target

MAX_KEYNESS = 5  # It is an exponent, and far above this the votes would overflow.


@dataclass(frozen=True)
class RankingSettings:
    thesaurus: str = ""  # By default, the model's first.
    similarity: Literal["jcn", "jcn-corpus", "lesk", "both"] = "both"
    keyness: float = 0.5  # The weight of how typical of the corpus a neighbour or a definition is.

    def __post_init__(self) -> None:
        if self.keyness > MAX_KEYNESS:
            raise InputError(f"keyness cannot be {self.keyness:g}. Use 0 to {MAX_KEYNESS}.")


class Predominant(Method[RankingSettings]):
    name = "predominant"
    presets = {"default": RankingSettings(), "paper": RankingSettings("core", "jcn", 0.0)}

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        return [self.prevalence(target) for target in targets]

    def prevalence(self, target: Target) -> Scores | None:
        settings = self.settings
        ranking = self.contents.ranking(settings.thesaurus, settings.similarity, settings.keyness)
        votes = ranking.votes(target.entry, target.senses)
        if votes is None:
            return None

        def terms() -> Iterator[Term]:
            for neighbour, dss, shares in zip(
                votes.neighbours, votes.dss, votes.shares, strict=True
            ):
                yield Term("neighbour", ranking.database.word(neighbour)[0], dss * shares)

        scores = votes.prevalence()
        return Scores(scores / scores.sum(), terms)
