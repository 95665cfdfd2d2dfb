"""Ji 2010: Naive Bayes over the clusters of the words around a target, for trained words."""

import dataclasses
from collections.abc import Sequence

from polyseme.errors import ModelError
from polyseme.methods.base import Method, Scores
from polyseme.methods.scoring.context_bags import ContextBags
from polyseme.methods.scoring.features import BagSettings
from polyseme.parts.contents import Contents
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target

_PAPER = BagSettings(
    window=3, content_only=False, decay=0.0, k=300, lexical=0.0, contrast=0.0, smoothing=1.0
)


class Clusters(Method[BagSettings]):
    name = "clusters"
    learns = needs_examples = True
    presets = {
        "default": BagSettings(),
        "paper": _PAPER,
        "wordnet": dataclasses.replace(_PAPER, features="wordnet"),
        "words": dataclasses.replace(_PAPER, features="words"),
        "majority": dataclasses.replace(_PAPER, features="words", window=0),
    }

    def __init__(self, contents: Contents, options: str = "") -> None:
        super().__init__(contents, options)
        self._bags = ContextBags(contents, self.settings)

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        if not self.contents.examples:
            raise ModelError(
                "The method clusters needs labelled examples. Make a model with `polyseme train "
                "--method clusters`, and name it with --model."
            )
        return [self._bags.score(block.document.text, target) for target in targets]
