"""The two sides of the vector space, and the loss that draws them together."""

import dataclasses

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor, nn
from torch.nn import functional

from polyseme.algebra import Array, unit
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.bert import Bert
from polyseme.learning.neural_network.exercises import UNKNOWN
from polyseme.parts import decision
from polyseme.parts.decision import LISTED, MISSING, PADDING, Likenesses, Table, Weights

DIMENSIONS = 256
SCALE = 20.0  # A score is this times a cosine.
MAX_RELATIVES = 10
ALL_SENSES_WEIGHT = 0.1
ROLES_WEIGHT = 0.5
HIDDEN_WEIGHT = 0.1
TWIN_COSINE = 0.5


class SenseNetwork(nn.Module):
    """A synset's vector: a function of its definition and its relatives', plus a free offset.

    Offsets spread along WordNet's links, so an example of one sense also teaches its relatives.
    """

    features: Tensor
    lexfiles: Tensor
    anchors: Tensor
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
        self.register_buffer("anchors", torch.zeros(len(vectors), DIMENSIONS))  # For a warm start.
        self.register_buffer("offsets", torch.zeros(len(vectors), DIMENSIONS))
        self.register_buffer("squared_gradients", torch.full((len(vectors), 1), 200.0))

    def from_definitions(self, synsets: Array) -> Tensor:
        hidden = self.hidden(self.features[synsets].float()) + self.lexfile(self.lexfiles[synsets])
        hidden = functional.dropout(functional.gelu(hidden), 0.1, self.training)
        return functional.normalize(self.out(hidden).float())

    def forward(self, synsets: Array) -> Tensor:
        device = self.offsets.device
        spread = self._spread[synsets]
        weights = torch.as_tensor(spread.data, device=device)
        if self.training:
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
        return functional.normalize(
            self.from_definitions(synsets) + self.anchors[synsets] + offsets
        )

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
        self.heads = nn.Linear(self.bert.width, decision.HEADS[-1] + 1)
        nn.init.normal_(self.heads.weight, std=0.005)
        with torch.no_grad():
            self.heads.bias[[decision.IS_MISSING, decision.IS_NAME]] = -4.0
        self.lemma_weight = nn.Parameter(torch.tensor(0.3))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the loss, and for each question whether its likeliest outcome is right."""
        batch = batch.padded()
        states = self.bert(batch.bundles, batch.cases)
        device = states.device
        firsts, ends, _ = batch.table.spans.T
        starts = np.cumsum(ends - firsts) - (ends - firsts)
        pieces = np.repeat(firsts - starts, ends - firsts) + np.arange((ends - firsts).sum())
        means = functional.embedding_bag(
            torch.as_tensor(pieces, device=device), states, torch.as_tensor(starts, device=device)
        )
        spans = functional.normalize(self.projection(means).float())
        rows, places = np.unique(batch.table.synset, return_inverse=True)
        senses = self.senses(rows)
        with torch.autocast(device.type, enabled=False):
            columns = torch.as_tensor(places, device=device).view(batch.right.shape)
            return self._loss(batch, self.heads(states.float()), spans @ senses.T, senses, columns)

    def _loss(
        self, batch: Batch, heads: Tensor, cosines: Tensor, senses: Tensor, columns: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`cosines` has a row for each span, and a column for each of the batch's `senses`."""
        arrays = {
            name: torch.as_tensor(a, device=heads.device) for name, a in vars(batch.table).items()
        }
        table, right = Table(**arrays), torch.as_tensor(batch.right, device=heads.device)
        own = cosines[table.span, columns]

        def logs(table: Table) -> Tensor:
            weights = Weights(SCALE, 1.0, self.lemma_weight)
            shares: Tensor = decision.log_shares(
                table, heads, Likenesses(own), weights, torch, _log_sum
            )
            return shares

        shares = logs(table)
        loss = -_log_sum(shares.where(right, decision.IMPOSSIBLE)).mean()

        is_listed = table.kind == LISTED
        has_sense = ~(right & ~is_listed).any(1)
        best = right.int().argmax(1, keepdim=True)
        # Against every synset of the batch, a word with one sense has something to teach too.
        against_all = SCALE * cosines[table.span.gather(1, best)[:, 0]]
        among_all = _log_sum(against_all) - _log_sum(
            (SCALE * own).where(right, decision.IMPOSSIBLE)
        )
        # With the right sense and its near twins hidden, the meaning is one that is not listed.
        likeness = (senses[columns.gather(1, best)[:, 0]] @ senses.T).gather(1, columns).detach()
        is_hidden = is_listed & (right | (likeness > TWIN_COSINE))
        hidden = logs(dataclasses.replace(table, kind=table.kind.masked_fill(is_hidden, PADDING)))
        is_lacking = (table.kind == MISSING) & (table.span == table.span.gather(1, best))
        lacking = -_log_sum(hidden.where(is_lacking, decision.IMPOSSIBLE))
        extra = ALL_SENSES_WEIGHT * among_all + HIDDEN_WEIGHT * lacking
        loss = loss + extra[has_sense].sum() / len(extra)

        roles = torch.as_tensor(batch.roles, device=heads.device).long()
        of_roles = functional.cross_entropy(
            heads[:, : decision.WORD_CLASSES], roles, ignore_index=UNKNOWN, reduction="sum"
        ) / max(int((batch.roles != UNKNOWN).sum()), 1)
        return loss + ROLES_WEIGHT * of_roles, right.gather(1, shares.argmax(1, keepdim=True))[:, 0]


def _log_sum(scores: Tensor) -> Tensor:
    return scores.logsumexp(1, keepdim=True)
