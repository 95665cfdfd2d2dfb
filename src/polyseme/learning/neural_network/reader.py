"""The side of the vector space that reads text, and the decision as PyTorch computes it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.bert import Bert, precision
from polyseme.parts import decision
from polyseme.parts.decision import Likenesses, Table, Weights

DIMENSIONS = 256
USUAL_WEIGHTS = Weights(13.0, 0.3, 0.2)  # About what calibration comes to.


class Questions:
    """A batch's table of outcomes, on a device."""

    def __init__(self, table: Table, device: torch.device) -> None:
        self.table = Table(*(torch.as_tensor(a, device=device) for a in vars(table).values()))
        self.owners = torch.repeat_interleave(self.table.sizes, output_size=len(table.kind))
        firsts, ends, _ = self.table.spans.T
        sizes, total = ends - firsts, int((table.spans[:, 1] - table.spans[:, 0]).sum())
        self._starts = sizes.cumsum(0) - sizes
        self._pieces = (firsts - self._starts).repeat_interleave(sizes, output_size=total)
        self._pieces += torch.arange(total, device=device)

    def span_means(self, states: Tensor) -> Tensor:
        return functional.embedding_bag(self._pieces, states, self._starts)

    def most(self, values: Tensor) -> Tensor:
        """Return the largest of each question's values."""
        empty = values.new_empty(len(self.table.sizes))
        return empty.scatter_reduce(0, self.owners, values, "amax", include_self=False)

    def log_sums(self, scores: Tensor, only: Tensor | None = None) -> Tensor:
        """Return the log of the sum of exponentials over each question's outcomes, or some."""
        scores = scores if only is None else scores.where(only, decision.IMPOSSIBLE)
        most = self.most(scores.detach())
        shares = (scores - most[self.owners]).exp()
        return most + torch.zeros_like(most).index_add(0, self.owners, shares).log()

    def logs(
        self, heads: Tensor, cosines: Tensor, weights: Weights, table: Table | None = None
    ) -> Tensor:
        def log_sum(scores: Tensor) -> Tensor:
            return self.log_sums(scores).index_select(0, self.owners)

        logs: Tensor = decision.log_shares(
            table or self.table, heads, Likenesses(cosines), weights, torch, log_sum
        )
        return logs


class Reading(NamedTuple):
    states: Tensor  # Of each piece,
    heads: Tensor  # and what the decision reads off them.
    spans: Tensor  # The unit vector of each.

    def cosines(self, questions: Questions, senses: Tensor) -> Tensor:
        """`senses` has a vector for each outcome."""
        return (self.spans.index_select(0, questions.table.span) * senses).sum(1)


class Reader(nn.Module):
    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self.bert = bert
        self.projection = nn.Linear(bert.width, DIMENSIONS)
        self.heads = nn.Linear(bert.width, decision.HEADS[-1] + 1)
        nn.init.normal_(self.heads.weight, std=0.005)
        with torch.no_grad():
            self.heads.bias[[decision.IS_MISSING, decision.IS_NAME]] = -4.0

    @property
    def device(self) -> torch.device:
        return self.bert.pieces.device

    def forward(self, batch: Batch, questions: Questions) -> Reading:
        with precision(self.device):
            states = self.bert(batch.text).float()
        spans = functional.normalize(self.projection(questions.span_means(states)))
        return Reading(states, self.heads(states), spans)
