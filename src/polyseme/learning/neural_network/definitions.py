"""What the sense network starts from: a sentence encoder's vector of each synset's definition."""

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from polyseme.algebra import Array, unit
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.bert import Bert, load_tokenizer, precision
from polyseme.learning.neural_network.packing import Packed, deal
from polyseme.storage.progress import bar

MAX_PIECES = 62
BATCH_PIECES = 2**14


def encode_definitions(inventory: Inventory, model: str, device: torch.device) -> Array:
    """Return a unit vector for each synset, with what all have in common taken out."""
    bert = Bert(model).to(device).eval()
    sequences = definition_pieces(inventory, load_tokenizer(model))
    sizes = list(map(len, sequences))
    vectors = np.zeros((len(sequences), bert.width), np.float32)
    with bar("Encoding definitions", len(vectors)) as advance, torch.no_grad(), precision(device):
        for rows in deal(sizes, BATCH_PIECES):
            text = Packed.of([[np.array([sequences[n], [0] * sizes[n]]) for n in r] for r in rows])
            states, starts = bert(text).float(), np.flatnonzero(text.places == 0)
            pieces = torch.arange(len(states), device=device)
            means = functional.embedding_bag(pieces, states, pieces[starts])
            vectors[np.concatenate(rows)] = functional.normalize(means).cpu().numpy()
            advance(len(means))
    return unit(vectors - vectors.mean(axis=0)).astype(np.float16)


def definition_pieces(inventory: Inventory, tokenizer: Tokenizer) -> list[list[int]]:
    texts = (_text(inventory, row) for row in range(len(inventory.ids)))
    encoded = tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
    return [each.ids[:MAX_PIECES] for each in encoded]


def _text(inventory: Inventory, row: int) -> str:
    parents = inventory.links("parents")
    above = parents.indices[parents.indptr[row] : parents.indptr[row + 1]]
    text = f"{', '.join(inventory.members(row)[:4])}: {inventory.definition(row)}"
    if len(above):
        text += f" ({inventory.members(above[0])[0]})"
    return "; ".join([text, *inventory.examples(row)[:1]]).replace("_", " ")
