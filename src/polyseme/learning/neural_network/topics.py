"""Keep the pretrained model's knowledge of topics, which tuning for senses wears away.

A synset's topic is its definition's vector. Each word piece gets a fixed vector, such that those of
a definition's pieces add up to that. The pieces around a word so give its topic at almost no cost.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.algebra import Array

DIMENSIONS = 128
PENALTY = 0.1
STEPS = 10
USUAL_SHARE = 1e-3  # Of all pieces. A commoner one says less (Arora, Liang and Ma 2017).


class Topics(NamedTuple):
    of_pieces: Array
    of_synsets: Array


def learn_topics(sequences: Sequence[Sequence[int]], vectors: Array, pieces: Array) -> Topics:
    """`sequences` and `vectors` are the definitions', and `pieces` the pretrained piece vectors."""
    centred = vectors.astype(np.float32) - vectors.mean(axis=0, dtype=np.float32)
    wanted = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    sizes = np.array(list(map(len, sequences)))
    weights = np.repeat(sizes**-0.7, sizes).astype(np.float32)
    bags = csr_array(
        (weights, np.concatenate(sequences), np.cumsum([0, *sizes])), (len(sizes), len(pieces))
    )
    # A linear map of the pretrained vectors serves the pieces that few definitions have.
    shares = np.bincount(bags.indices, minlength=len(pieces)) / len(bags.indices)
    weighed = pieces * (USUAL_SHARE / (USUAL_SHARE + shares)).astype(np.float32)[:, None]
    sums = bags @ weighed
    start = weighed @ np.linalg.solve(sums.T @ sums + np.eye(pieces.shape[1]), sums.T @ wanted)
    return Topics(start + _ridge(bags, wanted - bags @ start), wanted)


def _ridge(bags: csr_array, wanted: Array) -> Array:
    """Solve for all columns at once by conjugate gradients. SciPy's takes one at a time."""
    diagonal = (bags * bags).sum(axis=0)[:, None] + PENALTY
    residual = bags.T @ wanted
    solution: Array = np.zeros_like(residual)
    direction = residual / diagonal
    size = (residual * direction).sum()
    for _ in range(STEPS):
        image = bags.T @ (bags @ direction) + PENALTY * direction
        step = size / (direction * image).sum()
        solution, residual = solution + step * direction, residual - step * image
        size, before = (residual**2 / diagonal).sum(), size
        direction = residual / diagonal + size / before * direction
    return solution
