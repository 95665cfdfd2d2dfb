"""Fit a network to the labelled text."""

import itertools
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from polyseme.learning.neural_network.batches import Labelled, labelled
from polyseme.learning.neural_network.course import Course
from polyseme.learning.neural_network.exercises import Exercise
from polyseme.learning.neural_network.loop import Rounds, optimise
from polyseme.learning.neural_network.network import Network

OFFSET_RATE = 0.03
HEAD_SPEED, LEAST_HEAD_RATE = 4, 1e-3  # The first is times the rate of the top layer.
FREE_RATE = 3e-3
LAYER_DECAY = 0.93  # Each layer learns this much slower than the one above it.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    base: str = "sentence-transformers/all-MiniLM-L12-v2"
    definition_encoder: str | None = None  # By default the model that learns from the labels.
    teacher: str | None = None  # A larger model, which then learns from them in place of `base`,
    pieces: int = 65_000_000  # and teaches it on this much raw text.
    epochs: float = 5
    rate: float = 2.5e-4
    batch_pieces: int = 2048
    seed: int = 0
    is_warm: bool = False  # It starts from a trained encoder, whose lowest layers then stay.


def fit(
    network: Network,
    course: Course,
    development: Mapping[str, Sequence[Exercise]],
    recipe: Recipe,
    checkpoint: Path,
) -> None:
    def deal(number: int) -> list[Labelled]:
        return course.round(number, recipe.seed, recipe.batch_pieces)

    def loss(batch: Labelled) -> Tensor:
        return network.train().loss(batch)

    def move_offsets(batch: Labelled, share: float) -> None:
        network.senses.update_offsets(OFFSET_RATE * share, len(batch.batch.table.sizes))

    def report(done: int) -> None:
        if done % course.rounds_an_epoch == 0:
            for name, batches in checks.items():
                log.info("%s: %.1f%% right", name, 100 * accuracy(network, batches))

    checks = {name: labelled(each, recipe.batch_pieces) for name, each in development.items()}
    count = math.ceil(recipe.epochs * course.rounds_an_epoch)
    rounds = Rounds("Learning from the labels", deal, count, recipe.seed, cool_down=0.6)
    optimise(network, _optimiser(network, recipe), rounds, loss, checkpoint, move_offsets, report)


def accuracy(network: Network, batches: Sequence[Labelled]) -> float:
    with torch.no_grad():
        return float(torch.cat(list(map(network.eval().hits, batches))).float().mean())


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.AdamW:
    reader, bert = network.reader, network.reader.bert
    levels = [[bert.positions, *bert.norm], *(list(layer.parameters()) for layer in bert.layers)]
    frozen = bert.case_layer + 1 if recipe.is_warm and bert.case_layer else 0
    # Most pieces occur too seldom in the labelled text to learn from.
    for weights in itertools.chain([bert.pieces], *levels[:frozen]):
        weights.requires_grad_(False)
    groups = [
        {"params": level, "lr": recipe.rate * LAYER_DECAY**depth}
        for depth, level in enumerate(reversed(levels[frozen:]))
    ]
    heads = [
        weights
        for head in (reader.projection, network.senses, reader.heads)
        for weights in head.parameters()
    ]
    rate = max(HEAD_SPEED * recipe.rate, LEAST_HEAD_RATE)
    groups.append({"params": heads, "lr": rate, "weight_decay": 0.1})
    groups.append({"params": [bert.cases, network.lemma_weight], "lr": FREE_RATE})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
