"""Seconds a round and peak memory of k-means at K = 1,000, beside scikit-learn's.

    python benchmarks/kmeans.py WORK

WORK is the work folder of one build from the general corpus, which holds the phrase vectors.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from common import measure, table
from scipy.sparse import vstack

from polyseme.corpus.workers import Workers, local_executor
from polyseme.learning.from_text import kmeans
from polyseme.storage import arrays

K, ROUNDS, BLOCKS = 1000, 3, 8


def ours(blocks, count):
    with tempfile.TemporaryDirectory() as scratch, local_executor(count) as executor:
        workers = Workers(executor, Path(scratch), False)
        centroids = workers.run(None, kmeans.pick_centroids, [(blocks, K, 0)])
        for _ in range(2):  # The workers start, and the centroids fill up.
            centroids, _ = kmeans.kmeans_round(workers, blocks, centroids)
        started = time.perf_counter()
        for _ in range(ROUNDS):
            centroids, _ = kmeans.kmeans_round(workers, blocks, centroids)
        return (time.perf_counter() - started) / ROUNDS


def scikit_learn(blocks, count):
    os.environ["OMP_NUM_THREADS"] = str(count)
    from sklearn.cluster import KMeans

    vectors = vstack([arrays.get_sparse(block, "vectors") for block in blocks], format="csr")
    vectors.indices, vectors.indptr = (
        vectors.indices.astype("int32"),
        vectors.indptr.astype("int32"),
    )
    started = time.perf_counter()
    KMeans(K, init="random", n_init=1, max_iter=1, tol=0, random_state=0).fit(vectors)
    return (time.perf_counter() - started) / 2  # A fit assigns once more after its last round.


def rows(blocks, scratch):
    vectors = [arrays.get_sparse(block, "vectors") for block in blocks]
    for size in (20_000, 200_000):
        every = vstack(vectors, format="csr")
        sample = every[[n * every.shape[0] // size for n in range(size)]]
        for n in range(BLOCKS):
            arrays.save(scratch / f"{n}.npz", arrays.put_sparse("vectors", sample[n::BLOCKS]))
        for system in ("ours", "scikit_learn"):
            for count in (1, 2):
                _, peak = measure(sys.executable, __file__, "--run", system, count, scratch)
                seconds = float((scratch / "seconds").read_text())
                yield f"{size:,}", f"{sample.nnz:,}", system, count, f"{seconds:.2f}", round(peak)


if sys.argv[1] == "--run":
    system, count, folder = sys.argv[2:]
    seconds = globals()[system](sorted(Path(folder).glob("*.npz")), int(count))
    Path(folder, "seconds").write_text(str(seconds))
else:
    blocks = sorted(Path(sys.argv[1], "weigh").glob("*.npz"))
    with tempfile.TemporaryDirectory() as scratch:
        table(
            ["Phrases", "Entries", "System", "Workers", "Seconds a round", "Peak (MB)"],
            rows(blocks, Path(scratch)),
        )
