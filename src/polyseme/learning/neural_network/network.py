"""The senses' side of the vector space, and the loss that draws a reader's words to it."""

import dataclasses

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor, nn
from torch.nn import functional

from polyseme.algebra import Array, unit
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.batches import Labelled
from polyseme.learning.neural_network.bert import Bert, precision
from polyseme.learning.neural_network.exercises import UNKNOWN
from polyseme.learning.neural_network.reader import (
    DIMENSIONS,
    USUAL_WEIGHTS,
    Questions,
    Reader,
    Reading,
)
from polyseme.parts import decision
from polyseme.parts.decision import LISTED, MISSING, PADDING, Weights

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
        width = max(vectors.shape[1], 512)
        self.hidden = nn.Linear(features.shape[1], width)
        self.lexfile = nn.Embedding(int(inventory.lexfiles.max()) + 1, width)
        nn.init.normal_(self.lexfile.weight, std=0.2)
        self.out = nn.Linear(width, DIMENSIONS)

        few = diags_array((np.diff(relatives.indptr) <= MAX_RELATIVES).astype(np.float32))
        links = csr_array((few @ relatives + parents) > 0).astype(np.float32)
        shares = diags_array(0.7 / np.sqrt(np.maximum(links.sum(axis=1), 1)))
        self._spread = csr_array(eye_array(len(vectors)) + shares @ links).astype(np.float32)
        self.register_buffer("anchors", torch.zeros(len(vectors), DIMENSIONS))  # For a warm start.
        self.register_buffer("offsets", torch.zeros(len(vectors), DIMENSIONS))
        self.register_buffer("squared_gradients", torch.full((len(vectors), 1), 200.0))

    def from_definitions(self, synsets: Tensor) -> Tensor:
        with precision(synsets.device):
            hidden = self.hidden(self.features[synsets].float())
            hidden = functional.gelu(hidden + self.lexfile(self.lexfiles[synsets]))
            out = self.out(functional.dropout(hidden, 0.1, self.training))
        return functional.normalize(out.float())

    def forward(self, synsets: Array) -> Tensor:
        spread = self._spread[synsets]
        found = synsets, spread.data, spread.indptr[:-1], *np.unique_inverse(spread.indices)
        own, weights, starts, self._rows, places = (
            torch.as_tensor(array, device=self.offsets.device) for array in found
        )
        self._used = self.offsets[self._rows].requires_grad_(self.training)
        offsets = functional.embedding_bag(
            places,
            self._used,
            starts.long(),
            mode="sum",
            per_sample_weights=functional.dropout(weights, 0.25, self.training),
        )
        return functional.normalize(self.from_definitions(own) + self.anchors[own] + offsets)

    def vectors(self) -> Tensor:
        self.eval()
        with torch.no_grad():
            return torch.cat(list(map(self, np.array_split(np.arange(len(self.offsets)), 32))))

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
        self.reader = Reader(Bert(base))
        self.senses = SenseNetwork(inventory, definitions)
        self.lemma_weight = nn.Parameter(torch.tensor(0.3))

    def hits(self, labelled: Labelled) -> Tensor:
        """Return for each question whether its likeliest outcome is right."""
        questions, reading, _, own, right, _ = self._read(labelled)
        logs = questions.logs(reading.heads, reading.cosines(questions, own), USUAL_WEIGHTS)
        return questions.most(logs.where(right, decision.IMPOSSIBLE)) == questions.most(logs)

    def loss(self, labelled: Labelled) -> Tensor:
        questions, reading, senses, own, right, roles = self._read(labelled)
        table, cosines = questions.table, reading.cosines(questions, own)
        weights = Weights(SCALE, 1.0, self.lemma_weight)
        loss = -questions.log_sums(questions.logs(reading.heads, cosines, weights), right).mean()

        is_listed = table.kind == LISTED
        has_sense = questions.most((right & ~is_listed).float()) == 0
        best = -questions.most(-torch.arange(len(right), device=right.device).where(right, 2**40))
        # Against every synset of the batch, a word with one sense has something to teach too.
        against_all = SCALE * reading.spans[table.span[best]] @ senses.T
        among_all = against_all.logsumexp(1) - questions.log_sums(SCALE * cosines, right)
        # With the right sense and its near twins hidden, the meaning is one that is not listed.
        best = best[questions.owners]
        is_hidden = is_listed & (right | ((own[best] * own).sum(1) > TWIN_COSINE))
        without = dataclasses.replace(table, kind=table.kind.masked_fill(is_hidden, PADDING))
        is_lacking = (table.kind == MISSING) & (table.span == table.span[best])
        hidden = questions.logs(reading.heads, cosines, weights, without)
        extra = ALL_SENSES_WEIGHT * among_all - HIDDEN_WEIGHT * questions.log_sums(
            hidden, is_lacking
        )

        of_roles = functional.cross_entropy(
            reading.heads[:, : decision.WORD_CLASSES], roles, ignore_index=UNKNOWN, reduction="sum"
        ) / max(int((labelled.roles != UNKNOWN).sum()), 1)
        return loss + extra.where(has_sense, 0).mean() + ROLES_WEIGHT * of_roles

    def _read(
        self, labelled: Labelled
    ) -> tuple[Questions, Reading, Tensor, Tensor, Tensor, Tensor]:
        """Return also the batch's senses, each outcome's own, and the labels."""
        batch, device = labelled.batch, self.reader.device
        rows, places = np.unique_inverse(batch.table.synset)
        senses, questions = self.senses(rows), Questions(batch.table, device)
        own = senses.index_select(0, torch.as_tensor(places, device=device))
        right, roles = (torch.as_tensor(a, device=device) for a in (labelled.right, labelled.roles))
        return questions, self.reader(batch, questions), senses, own, right, roles.long()
