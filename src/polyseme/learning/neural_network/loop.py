"""The optimisation itself: seeded, and resumable at every checkpoint."""

import itertools
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from polyseme.learning.neural_network.batches import Batch, Course
from polyseme.learning.neural_network.bert import precision
from polyseme.learning.neural_network.checkpoints import restore, save
from polyseme.learning.neural_network.exercises import Exercise
from polyseme.learning.neural_network.network import Network
from polyseme.storage.progress import bar

STEPS_BETWEEN_CHECKPOINTS = 300
WARM_UP = 0.03  # Epochs.
COOL_DOWN = 0.5  # The share of the run over which the rate falls to 0.
OFFSET_RATE = 0.03
HEAD_SPEED = 4  # Times the rate of the top layer.
FREE_RATE = 3e-3
LAYER_DECAY = 0.93  # Each layer learns this much slower than the one above it.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    base: str = "sentence-transformers/all-MiniLM-L12-v2"
    definition_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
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
    optimiser = _optimiser(network, recipe)
    rates = [group["lr"] for group in optimiser.param_groups]
    epoch, step = restore(network, optimiser, checkpoint)
    while epoch < recipe.epochs:
        is_closing = epoch > 0 or recipe.epochs <= 1
        batches = course.epoch(epoch, recipe.seed, recipe.batch_pieces, is_closing)
        steps = math.ceil(len(batches) * min(recipe.epochs - epoch, 1))
        with bar(f"Epoch {epoch + 1} of {recipe.epochs:g}", steps - step) as advance:
            while step < steps:
                done = epoch + step / len(batches)
                share = min((done + 1e-3) / WARM_UP, 1, (1 - done / recipe.epochs) / COOL_DOWN)
                for group, rate in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * share
                torch.manual_seed(hash((recipe.seed, epoch, step)))
                _step(network, optimiser, Batch.of(batches[step]), OFFSET_RATE * share)
                step += 1
                if step % STEPS_BETWEEN_CHECKPOINTS == 0:
                    save(network, optimiser, epoch, step, checkpoint)
                advance(1)
        epoch, step = epoch + 1, 0
        save(network, optimiser, epoch, step, checkpoint)
        for name, documents in development.items():
            log.info("%s: %.1f%% right", name, 100 * accuracy(network, documents))


def accuracy(network: Network, windows: Sequence[Exercise]) -> float:
    network.eval()
    with torch.no_grad(), precision(network.bert.pieces.device):
        groups = (windows[start : start + 16] for start in range(0, len(windows), 16))
        hits = [network(Batch.of([[window] for window in group]))[1] for group in groups]
    return float(torch.cat(hits).float().mean())


def _step(network: Network, optimiser: torch.optim.AdamW, batch: Batch, offset_rate: float) -> None:
    network.train()
    with precision(network.bert.pieces.device):
        loss, _ = network(batch)
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
    optimiser.step()
    optimiser.zero_grad()
    network.senses.update_offsets(offset_rate, len(batch.table.sizes))


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.AdamW:
    bert = network.bert
    levels = [[bert.positions, *bert.norm], *(list(layer.parameters()) for layer in bert.layers)]
    frozen = bert.case_layer + 1 if recipe.is_warm and bert.case_layer else 0
    for weights in itertools.chain(*levels[:frozen]):
        weights.requires_grad_(False)
    groups = [
        {"params": level, "lr": recipe.rate * LAYER_DECAY**depth}
        for depth, level in enumerate(reversed(levels[frozen:]))
    ]
    heads = [
        weights
        for head in (network.projection, network.senses, network.heads)
        for weights in head.parameters()
    ]
    groups.append({"params": heads, "lr": HEAD_SPEED * recipe.rate, "weight_decay": 0.1})
    groups.append({"params": [bert.cases, network.lemma_weight], "lr": FREE_RATE})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
