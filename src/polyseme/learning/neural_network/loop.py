"""The optimisation itself: seeded, and resumable after every round of batches."""

import os
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from polyseme.learning.neural_network.checkpoints import restore, save
from polyseme.storage.progress import bar
from polyseme.threads import thread_count

SECONDS_BETWEEN_CHECKPOINTS = 300
WARM_UP = 0.03  # The share of the run over which the rate rises.
Item = TypeVar("Item")


@dataclass(frozen=True)
class Rounds(Generic[Item]):
    title: str
    deal: Callable[[int], list[Item]]  # A round's batches depend on its number alone.
    count: int
    seed: int
    cool_down: float  # The share of the run over which the rate falls to 0.

    def __getitem__(self, number: int) -> Tensor:
        """As one tensor, a round passes between processes in one piece of shared memory."""
        return torch.frombuffer(bytearray(pickle.dumps(self.deal(number))), dtype=torch.uint8)

    def read(self, first: int, device: torch.device) -> Iterator[tuple[int, list[Item]]]:
        """A GPU needs the other cores to deal for it."""
        numbers = range(first, self.count)
        workers = thread_count() - 1 if device.type == "cuda" and hasattr(os, "fork") else 0
        dataset: Any = self
        context = "fork" if workers else None
        loader = DataLoader(
            dataset, None, sampler=numbers, num_workers=workers, multiprocessing_context=context
        )
        return zip(numbers, (pickle.loads(each.numpy()) for each in loader), strict=True)


def optimise(
    network: nn.Module,
    optimiser: torch.optim.AdamW,
    rounds: Rounds[Item],
    loss: Callable[[Item], Tensor],
    checkpoint: Path,
    after_step: Callable[[Item, float], None] = lambda batch, share: None,
    after_round: Callable[[int], None] = lambda done: None,
) -> None:
    """`after_step` is told the share of the full rate, and `after_round` how many are done."""
    rates = [group["lr"] for group in optimiser.param_groups]
    first, saved = restore(network, optimiser, checkpoint), time.monotonic()
    with bar(rounds.title, rounds.count - first) as advance:
        for number, batches in rounds.read(first, next(network.parameters()).device):
            torch.manual_seed(hash((rounds.seed, number)))
            for step, batch in enumerate(batches):
                done = (number + (step + 0.5) / len(batches)) / rounds.count
                share = min(done / WARM_UP, 1, (1 - done) / rounds.cool_down)
                for group, rate in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * share
                loss(batch).backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                after_step(batch, share)
                advance(1 / len(batches))
            if number + 1 == rounds.count or time.monotonic() > saved + SECONDS_BETWEEN_CHECKPOINTS:
                save(network, optimiser, number + 1, checkpoint)
                saved = time.monotonic()
            after_round(number + 1)
