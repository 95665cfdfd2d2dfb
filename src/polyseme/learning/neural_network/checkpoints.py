"""A network and its optimiser on disk, with the place that their training has reached."""

import logging
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from polyseme.storage.atomic import writing

log = logging.getLogger(__name__)


def save(network: nn.Module, optimiser: torch.optim.AdamW, done: int, to: Path) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{number}/{name}": value for name, value in state.items()}
    with writing(to) as draft:
        save_file(tensors | {"place": torch.tensor(done)}, draft)


def restore(network: nn.Module, optimiser: torch.optim.AdamW, path: Path) -> int:
    """Return how many rounds are done."""
    try:
        tensors = load_file(path)
    except FileNotFoundError:
        return 0
    except SafetensorError:
        log.warning("%s: the checkpoint is damaged, so training starts again.", path)
        return 0
    weights = {}
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in tensors.items():
        match key.split("/"):
            case ["network", name]:
                weights[name] = value
            case ["optimiser", number, name]:
                state.setdefault(int(number), {})[name] = value
    network.load_state_dict(weights)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(tensors["place"])
