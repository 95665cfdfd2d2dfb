"""Lin's (1998) similarity: equation 12 of Koeling and McCarthy 2008, for many words at once."""

import numpy as np
from scipy.sparse import csr_array, hstack

from polyseme.algebra import Array

BLOCK_CELLS = 4_000_000


def nearest_neighbours(information: csr_array, words: Array, k: int) -> tuple[Array, Array]:
    """Return the k nearest rows to each of `words`, and their similarities, the best first.

    `information` is the matrix M of positive I(w, r, x), with a row for each word. With B its
    pattern of ones, M B' + B M' sums I(w, r, x) + I(n, r, x) over the features that w and n
    share. Ties go to the earlier row, and a similarity of 0 means no neighbour.
    """
    totals = np.maximum(information.sum(axis=1), np.finfo(np.float32).tiny)
    pattern = (information > 0).astype(information.dtype)
    left = hstack([information[words], pattern[words]], format="csr")
    right = hstack([pattern, information], format="csr").T.tocsr()
    k = min(k, len(totals))
    neighbours, similarities = np.zeros((len(words), k), np.int32), np.zeros((len(words), k))
    step = max(1, BLOCK_CELLS // len(totals))
    for start in range(0, len(words), step):
        block = words[start : start + step]
        similarity = (left[start : start + step] @ right).toarray()
        similarity /= totals[block, None] + totals
        similarity[np.arange(len(block)), block] = 0
        cutoffs = np.partition(similarity, -k, axis=1)[:, -k]
        for place, (row, cutoff) in enumerate(zip(similarity, cutoffs, strict=True), start):
            near = np.flatnonzero(row >= cutoff if cutoff else row)
            near = near[np.argsort(-row[near], kind="stable")[:k]]
            neighbours[place, : len(near)], similarities[place, : len(near)] = near, row[near]
    return neighbours, similarities
