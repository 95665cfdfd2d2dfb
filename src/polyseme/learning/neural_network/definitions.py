"""What the sense network starts from: a sentence encoder's vector of each synset's definition."""

import itertools

import numpy as np
import torch
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.bert import Bert, load_tokenizer, precision
from polyseme.storage.progress import bar

MAX_PIECES = 46
BATCH_PIECES = 2048


def encode_definitions(inventory: Inventory, model: str, device: torch.device) -> Array:
    """Return a unit vector for each synset."""
    bert, tokenizer = Bert(model).to(device).eval(), load_tokenizer(model)
    sequences = definition_pieces(inventory, tokenizer)
    vectors = np.zeros((len(inventory.ids), bert.width), np.float16)

    def length(row: int) -> int:
        return len(sequences[row]) + 2  # With its frame.

    with bar("Encoding definitions", len(vectors)) as advance, torch.no_grad(), precision(device):
        for size, group in itertools.groupby(sorted(range(len(vectors)), key=length), length):
            alike = list(group)
            for batch in np.array_split(alike, 1 + len(alike) * size // BATCH_PIECES):
                states = bert([np.stack([sequences[row] for row in batch])])
                means = states.view(len(batch), size, -1).float().mean(1)
                vectors[batch] = torch.nn.functional.normalize(means).cpu().numpy()
                advance(len(batch))
    return vectors


def definition_pieces(inventory: Inventory, tokenizer: Tokenizer) -> list[list[int]]:
    texts = (_text(inventory, row) for row in range(len(inventory.ids)))
    return [tokenizer.encode(text, add_special_tokens=False).ids[:MAX_PIECES] for text in texts]


def _text(inventory: Inventory, row: int) -> str:
    parents = inventory.links("parents")
    above = parents.indices[parents.indptr[row] : parents.indptr[row + 1]]
    text = f"{', '.join(inventory.members(row)[:4])}: {inventory.definition(row)}"
    if len(above):
        text += f" ({inventory.members(above[0])[0]})"
    return text.replace("_", " ")
