"""The two sides of the vector space, and the loss that draws them together."""

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor, nn
from torch.nn import functional

from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.batches import UNKNOWN, Batch
from polyseme.learning.neural_network.bert import Bert
from polyseme.storage.arrays import Array, unit
from polyseme.syntax.roles import ROLES

DIMENSIONS = 256
SCALE = 20.0  # A score is this times a cosine.
MAX_RELATIVES = 10
ALL_SENSES_WEIGHT = 0.1
ROLES_WEIGHT = 0.3


class SenseNetwork(nn.Module):
    """A synset's vector: a function of its definition and its relatives', plus a free offset.

    Offsets spread along WordNet's links, so an example of one sense also teaches its relatives.
    """

    features: Tensor
    lexfiles: Tensor
    offsets: Tensor
    squared_gradients: Tensor

    def __init__(self, inventory: Inventory, definitions: Array) -> None:
        super().__init__()
        vectors = definitions.astype(np.float32)
        parents, relatives = inventory.links("parents"), inventory.links("relatives")
        views = [vectors, unit(parents @ vectors), unit((relatives > parents) @ vectors)]
        features = torch.from_numpy(np.hstack(views) * vectors.shape[1] ** 0.5).bfloat16()
        self.register_buffer("features", features, persistent=False)
        self.register_buffer("lexfiles", torch.tensor(inventory.lexfiles).long(), persistent=False)
        self.hidden = nn.Linear(features.shape[1], 512)
        self.lexfile = nn.Embedding(int(inventory.lexfiles.max()) + 1, 512)
        nn.init.normal_(self.lexfile.weight, std=0.2)
        self.out = nn.Linear(512, DIMENSIONS)

        few = diags_array((np.diff(relatives.indptr) <= MAX_RELATIVES).astype(np.float32))
        links = csr_array((few @ relatives + parents) > 0).astype(np.float32)
        shares = diags_array(0.7 / np.sqrt(np.maximum(links.sum(axis=1), 1)))
        self._spread = csr_array(eye_array(len(vectors)) + shares @ links).astype(np.float32)
        self.register_buffer("offsets", torch.zeros(len(vectors), DIMENSIONS))
        self.register_buffer("squared_gradients", torch.full((len(vectors), 1), 200.0))

    def forward(self, synsets: Array) -> Tensor:
        device = self.offsets.device
        hidden = self.hidden(self.features[synsets].float()) + self.lexfile(self.lexfiles[synsets])
        hidden = functional.gelu(hidden)
        spread = self._spread[synsets]
        weights = torch.as_tensor(spread.data, device=device)
        if self.training:
            hidden = functional.dropout(hidden, 0.1)
            weights = functional.dropout(weights, 0.25)
        self._rows, places = np.unique(spread.indices, return_inverse=True)
        self._used = self.offsets[self._rows].requires_grad_(self.training)
        offsets = functional.embedding_bag(
            torch.as_tensor(places, device=device),
            self._used,
            torch.as_tensor(spread.indptr[:-1], device=device).long(),
            mode="sum",
            per_sample_weights=weights,
        )
        return functional.normalize(functional.normalize(self.out(hidden).float()) + offsets)

    def update_offsets(self, rate: float, targets: int) -> None:
        """Take one Adagrad step on the rows that the last batch used, and only on those."""
        assert self._used.grad is not None
        gradients = self._used.grad * targets
        squared = self.squared_gradients[self._rows] + gradients.square().sum(1, keepdim=True)
        self.squared_gradients[self._rows] = squared
        self.offsets[self._rows] = self._used.detach() - gradients * (rate / squared.sqrt())


class Network(nn.Module):
    def __init__(self, inventory: Inventory, base: str, definitions: Array) -> None:
        super().__init__()
        self.bert = Bert(base)
        self.projection = nn.Linear(self.bert.width, DIMENSIONS)
        self.senses = SenseNetwork(inventory, definitions)
        self.roles = nn.Linear(self.bert.width, len(ROLES))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the loss, and for each ambiguous target whether its best sense is right."""
        states = self.bert(batch.bundles)
        device = states.device
        lengths = batch.lasts - batch.firsts
        starts = np.cumsum(lengths) - lengths
        pieces = np.repeat(batch.firsts - starts, lengths) + np.arange(lengths.sum())
        means = functional.embedding_bag(
            torch.as_tensor(pieces, device=device), states, torch.as_tensor(starts, device=device)
        )
        targets = functional.normalize(self.projection(means).float())

        synsets, prior, right = map(np.concatenate, zip(*batch.choices, strict=True))
        rows, columns = np.unique(synsets, return_inverse=True)
        senses = self.senses(rows)
        with torch.autocast(device.type, enabled=False):
            scores = SCALE * targets @ senses.T

        sizes = np.array([len(choice.synsets) for choice in batch.choices])
        filled = np.arange(sizes.max()) < sizes[:, None]

        def padded(values: Array, padding: float) -> Tensor:
            table = np.full(filled.shape, padding, values.dtype)
            table[filled] = values
            return torch.as_tensor(table, device=device)

        own = scores.gather(1, padded(columns, 0))
        logits, is_right = own + padded(prior, -np.inf), padded(right, False)
        among_own = logits.logsumexp(1) - logits.where(is_right, -torch.inf).logsumexp(1)
        # Against every synset of the batch, a word with one sense has something to teach too.
        among_all = scores.logsumexp(1) - own.where(is_right, -torch.inf).logsumexp(1)
        hits = is_right.gather(1, logits.argmax(1, keepdim=True))[
            np.flatnonzero(sizes > 1).tolist(), 0
        ]
        roles = torch.as_tensor(batch.roles, device=device)
        of_roles = functional.cross_entropy(
            self.roles(states).float(), roles, ignore_index=UNKNOWN, reduction="sum"
        ) / max(int((batch.roles != UNKNOWN).sum()), 1)
        return (among_own + ALL_SENSES_WEIGHT * among_all).mean() + ROLES_WEIGHT * of_roles, hits
