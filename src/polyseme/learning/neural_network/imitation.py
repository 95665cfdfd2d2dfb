"""How far a student's states are from its teacher's, in what the decision reads off them."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polyseme.algebra import Array
from polyseme.parts import sense_vectors
from polyseme.parts.contents import Contents
from polyseme.parts.decision import IMPOSSIBLE, LISTED, WORD_CLASSES, Question, Table
from polyseme.storage import arrays
from polyseme.targets.weighing import lister_of

SENSES_WEIGHT, HEADS_WEIGHT, STATES_WEIGHT = 1.0, 0.01, 0.1
FUNCTION_WEIGHT = 0.1  # Of a piece that the teacher gives no part of speech.
LEAST_CONTENT = 0.1  # The probability of a part of speech, below which no sense is asked for.


class Imitation:
    def __init__(self, teacher: Contents) -> None:
        stored = arrays.load(teacher.shelf["encoder"].open(sense_vectors.FILE))
        self._projection, self._bias, self._heads, self._heads_bias = (
            torch.as_tensor(stored[name]) for name in ("projection", "bias", "heads", "heads_bias")
        )
        self._weights = teacher.decision_head.weights
        # The senses of each piece that is a word, end to end.
        lister, tokenizer = lister_of(teacher), teacher.encoder.table.tokenizer
        words = map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))
        outcomes = (lister.outcomes(lister.of_span(w, 0, len(w))) for w in words if w)
        table = Table.of([Question(each, [(0, 0, 0)]) for each in outcomes])
        is_listed = table.kind == LISTED
        self._sizes = np.bincount(table.span[is_listed], minlength=len(table.sizes))
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._roles = table.role[is_listed]
        self._priors = self._weights.prior_weight * np.log(table.count[is_listed])
        self._vectors = teacher.sense_vectors.of_rows(table.synset[is_listed])

    def loss(self, pieces: Array, ours: Tensor, theirs: Tensor) -> Tensor:
        """The two have a state for each of `pieces`."""
        roles = (theirs @ self._heads + self._heads_bias)[:, :WORD_CLASSES].softmax(1)
        weights = FUNCTION_WEIGHT + 1 - roles[:, 0]
        our_places, their_places = (
            functional.normalize(states @ self._projection + self._bias)
            for states in (ours, theirs)
        )
        apart = 1 - (our_places * their_places).sum(1)
        of_heads = functional.smooth_l1_loss(ours @ self._heads, theirs @ self._heads)
        loss: Tensor = (
            (weights * apart).sum() / weights.sum()
            + SENSES_WEIGHT * self.divergence(pieces, roles, our_places, their_places)
            + HEADS_WEIGHT * of_heads * self._heads.shape[1]
            + STATES_WEIGHT * (ours - theirs).square().mean() / theirs.square().mean()
        )
        return loss

    def divergence(self, pieces: Array, roles: Tensor, ours: Tensor, theirs: Tensor) -> Tensor:
        """Return the mean Kullback-Leibler divergence over each word's own senses."""
        rows = np.flatnonzero((self._sizes[pieces] > 1) & (roles[:, 0].numpy() < 1 - LEAST_CONTENT))
        sizes = self._sizes[pieces[rows]]
        is_filled = np.arange(sizes.max(initial=1)) < sizes[:, None]
        word, place = np.nonzero(is_filled)
        senses, owners = self._starts[pieces[rows]][word] + place, torch.as_tensor(rows[word])
        vectors = torch.as_tensor(self._vectors[senses])
        fixed = roles[owners, self._roles[senses]].log() + torch.as_tensor(self._priors[senses])

        def logs(places: Tensor) -> Tensor:
            scores = self._weights.scale * (places.index_select(0, owners) * vectors).sum(1) + fixed
            padded = torch.full(is_filled.shape, IMPOSSIBLE)
            return padded.masked_scatter(torch.as_tensor(is_filled), scores).log_softmax(1)

        total = functional.kl_div(logs(ours), logs(theirs), reduction="sum", log_target=True)
        return total / max(len(rows), 1)
