"""Teach a small network to give a sense's vector from the encoder's reading of its definition."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from polyseme.algebra import Array
from polyseme.learning.neural_network.fitting import Scored, fit_weights
from polyseme.parts import definer
from polyseme.parts.contents import Contents
from polyseme.parts.decision import LISTED, Likenesses, Weights
from polyseme.storage import arrays
from polyseme.threads import in_batches

MOST_SYNSETS = 30_000
HOLD_OUT_EVERY = 10
HIDDEN = 1024
EPOCHS, BATCH = 12, 256
CONTRAST_SCALE, CONTRAST_WEIGHT = 20.0, 0.05

log = logging.getLogger(__name__)


def train_definer(contents: Contents) -> bytes:
    """It learns from the synsets that compete for a word, which the training has shaped most."""
    inventory, rows = contents.inventory, contents.inventory.competing_rows()
    rows = np.random.default_rng(0).permutation(rows[rows % HOLD_OUT_EVERY > 0])[:MOST_SYNSETS]

    def read(some: list[int]) -> list[Array]:
        uses = [definer.of_synset(inventory, row) for row in some]
        return list(definer.features(contents.encoder, uses)[0])

    found = in_batches(read, iter(rows.tolist()), lambda _: 1, definer.TEXTS_A_RUN, None)
    states = torch.as_tensor(np.array(list(found)))
    wanted = torch.as_tensor(contents.sense_vectors.of_rows(rows))
    torch.manual_seed(0)
    hidden = nn.Linear(states.shape[1], HIDDEN)
    out = nn.Linear(states.shape[1] + HIDDEN, wanted.shape[1])
    optimiser = torch.optim.AdamW([*hidden.parameters(), *out.parameters()], weight_decay=0.1)
    batches = [b for _ in range(EPOCHS) for b in torch.split(torch.randperm(len(rows)), BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        inner = functional.dropout(hidden(states[batch]).relu(), 0.2)
        cosines = functional.normalize(out(torch.hstack([states[batch], inner]))) @ wanted[batch].T
        contrast = functional.cross_entropy(CONTRAST_SCALE * cosines, torch.arange(len(batch)))
        (CONTRAST_WEIGHT * contrast - cosines.diagonal().mean()).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    stored = {
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "out": out.weight.T,
        "out_bias": out.bias,
    }
    return arrays.to_bytes({name: w.detach().half().numpy() for name, w in stored.items()})


def fit_defined_bias(contents: Contents, scored: Sequence[Scored], weights: Weights) -> Weights:
    """Give the senses that were held out the vectors of their definitions, and let them compete."""
    masks = [
        (s.terms.table.kind == LISTED) & (s.terms.table.synset % HOLD_OUT_EVERY == 0)
        for s in scored
    ]
    held_out = [s.terms.table.synset[mask] for s, mask in zip(scored, masks, strict=True)]
    if not len(rows := np.unique(np.concatenate(held_out))):
        return weights
    uses = [definer.of_synset(contents.inventory, row) for row in rows.tolist()]
    vectors, topics = contents.definer(uses)
    changed = []
    for each, mask, its in zip(scored, masks, held_out, strict=True):
        assert each.view
        (words, around), places = each.view(mask), rows.searchsorted(its)
        cosine, topic, is_supplement, _ = map(np.copy, each.terms.likenesses)
        cosine[mask] = (words * vectors[places]).sum(axis=1)
        topic[mask] = (around * topics[places]).sum(axis=1)
        likenesses = Likenesses(cosine, topic, is_supplement & ~mask, mask)
        changed.append(each._replace(terms=each.terms._replace(likenesses=likenesses)))
    weights = fit_weights(changed, weights, ["defined_bias"])
    for name, its in ("their trained vectors", scored), ("their definitions", changed):
        share = _accuracy(its, masks, weights)
        log.info("Held-out senses by %s: %.1f%% right", name, 100 * share)
    return weights


def _accuracy(scored: Sequence[Scored], masks: Sequence[Array], weights: Weights) -> float:
    """Return the share of the questions with a held-out answer that are answered right."""
    hits = []
    for each, mask in zip(scored, masks, strict=True):
        cuts = np.cumsum(each.terms.table.sizes)[:-1]
        columns = (np.split(c, cuts) for c in (each.terms.logs(weights), each.right, mask))
        hits += [r[logs.argmax()] for logs, r, m in zip(*columns, strict=True) if (r & m).any()]
    return sum(hits) / max(len(hits), 1)
