"""Distributed spherical k-means (Lin and Wu 2009) over blocks of sparse unit vectors.

In a round, each block's task assigns its vectors and writes partial sums. Then a task for each
slice of the clusters adds those up. No process ever holds all the vectors.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, vstack

from polyseme.algebra import Array, largest_per_row, sum_sparse
from polyseme.corpus.workers import Workers
from polyseme.storage import arrays

MAX_ROUNDS = 50
MIN_GAIN = 0.001  # In the mean cosine, relative to the round before.
CENTROID_FEATURES = 500
SLICES = 8
CELLS = 2_000_000  # Cosines at a time.


def kmeans(workers: Workers, blocks: Sequence[Path], k: int, seed: int) -> list[Path]:
    """Return the slices of the centroids."""
    centroids = workers.run(None, pick_centroids, [(blocks, k, seed)])
    before = 0.0
    for _ in range(MAX_ROUNDS):
        centroids, fit = kmeans_round(workers, blocks, centroids)
        if fit - before <= MIN_GAIN * fit:
            break
        before = fit
    return centroids


def kmeans_round(
    workers: Workers, blocks: Sequence[Path], centroids: Sequence[Path]
) -> tuple[list[Path], float]:
    """Return the new centroids, and the sum of the vectors' cosines to the old ones."""
    assignments = [(block, centroids) for block in blocks]
    sums = [workers.output(assign, job) for job in assignments]
    updates = [(sums, centroids, part) for part in range(SLICES)]
    if not all(arrays.is_whole(workers.output(update_centroids, job)) for job in updates):
        workers.run(None, assign, assignments)
    updated = workers.run(None, update_centroids, updates)
    for path in sums:  # They are as large as the vectors, and each round has its own.
        path.unlink(missing_ok=True)
    return updated, float(arrays.load(updated[0], "fit")["fit"])


def pick_centroids(blocks: Sequence[Path], k: int, seed: int, out: Path) -> None:
    """Sample frequent phrases, whose vectors are the fullest, and take k that are least alike."""
    random = np.random.default_rng([seed, k])
    share = -(-(2 * k + 20) // len(blocks))
    samples = []
    for block in blocks:
        vectors = arrays.get_sparse(block, "vectors")
        frequent = min(vectors.shape[0], max(vectors.shape[0] // 4, share))
        samples.append(vectors[random.permutation(frequent)[:share]])
    pool = vstack(samples, format="csr")
    likeness = np.where(np.diff(pool.indptr), 0.0, 2.0)  # An empty vector is the last resort.
    picked = []
    for _ in range(k):
        picked.append(int(likeness.argmin()))
        likeness = np.maximum(likeness, pool @ pool[picked[-1:]].toarray()[0])
    arrays.save(out, arrays.put_sparse("centroids", pool[picked]))


def assign(block: Path, centroids: Sequence[Path], out: Path) -> None:
    vectors, index = arrays.get_sparse(block, "vectors"), inverted_index(centroids)
    nearest, cosines = nearest_centroids(vectors, index, 1)
    members = np.flatnonzero(cosines[:, 0] > 0).astype(np.int32)
    cells = nearest[members, 0], members
    shape = index.shape[1], vectors.shape[0]
    sums = coo_array((np.ones(len(members), np.float32), cells), shape).tocsr() @ vectors
    result = {"fit": cosines.sum(dtype=np.float64)}
    for part in range(SLICES):
        result |= arrays.put_sparse(str(part), sums[_slice(part, shape[0])])
    arrays.save(out, result)


def update_centroids(sums: Sequence[Path], centroids: Sequence[Path], part: int, out: Path) -> None:
    total = sum_sparse(arrays.get_sparse(path, str(part)) for path in sums)
    if (empty := np.diff(total.indptr) == 0).any():  # A cluster with no member stays where it is.
        old = _stacked(centroids)
        total = total + diags_array(empty.astype(np.float32)) @ old[_slice(part, old.shape[0])]
    updated = unit_rows(largest_per_row(total, CENTROID_FEATURES))
    fit = sum(arrays.load(path, "fit")["fit"] for path in sums)
    arrays.save(out, {"fit": np.array(fit), **arrays.put_sparse("centroids", updated)})


def inverted_index(centroids: Sequence[Path]) -> csr_array:
    """List the centroids that have each feature, so that a cosine costs only what is shared."""
    return _stacked(centroids).T.tocsr()


def nearest_centroids(vectors: csr_array, index: csr_array, count: int) -> tuple[Array, Array]:
    """Return each vector's `count` nearest centroids and its cosines to them, the nearest first."""
    nearest = np.zeros((vectors.shape[0], count), np.int32)
    best = np.zeros(nearest.shape, np.float32)
    step = max(1, CELLS // index.shape[1])
    for start in range(0, len(nearest), step):
        cosines = (vectors[start : start + step] @ index).toarray()
        rows = np.arange(len(cosines))
        for rank in range(count):
            nearest[start + rows, rank] = winners = cosines.argmax(axis=1)
            best[start + rows, rank], cosines[rows, winners] = cosines[rows, winners], 0
    return nearest, best


def unit_rows(matrix: csr_array) -> csr_array:
    norms = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / np.repeat(norms, np.diff(matrix.indptr))
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def _stacked(centroids: Sequence[Path]) -> csr_array:
    return vstack([arrays.get_sparse(path, "centroids") for path in centroids], format="csr")


def _slice(part: int, k: int) -> slice:
    return slice(k * part // SLICES, k * (part + 1) // SLICES)
