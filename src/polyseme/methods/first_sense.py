"""WordNet's first sense: the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.methods.base import Method, Scores, Term
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target


@dataclass(frozen=True)
class NoSettings:
    pass


class FirstSense(Method[NoSettings]):
    name = "first-sense"
    presets = {"default": NoSettings()}

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        return [_by_rank(len(target.senses)) for target in targets]


def _by_rank(count: int) -> Scores:
    weights = 1 / np.arange(1, count + 1)
    return Scores(weights / weights.sum(), lambda: [Term("prior", "WordNet's order", weights)])
