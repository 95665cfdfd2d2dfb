"""Build a model's clusters part: phrases, their PMI vectors, k-means, and soft membership."""

import logging
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polyseme.algebra import largest_per_row, sum_sparse
from polyseme.corpus.shards import CorpusTooSmall, Shards
from polyseme.corpus.workers import Workers, grouped
from polyseme.inventory.base import Inventory
from polyseme.learning.from_text import phrases as stages
from polyseme.learning.from_text.kmeans import inverted_index, kmeans, nearest_centroids, unit_rows
from polyseme.learning.from_text.settings import BuildSettings
from polyseme.parts.cluster_table import CONFIDENCE_STEPS, MEMBERSHIPS
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.storage.progress import bar

PHRASES_PER_BLOCK = 28_000
FEATURES_PER_PHRASE = 150
MIN_COSINE = 0.04  # Lin and Wu's threshold for a soft membership.
MIN_CONFIDENCE = 0.15  # For any but the nearest cluster.
RIVALS = 10

log = logging.getLogger(__name__)


def build_clusters(
    workers: Workers, inventory: Inventory, shards: Shards, settings: BuildSettings
) -> Part:
    phrases, blocks = phrase_vectors(workers, inventory, shards, settings)
    count = len(arrays.load(phrases, "codes")["codes"])
    sizes = sorted({max(1, min(k, count // 5)) for k in settings.clusters})
    memberships = []
    for k in sizes:
        with bar(f"Clustering {count:,} phrases, K = {k:,}", None, show=workers.show_progress):
            centroids = kmeans(workers, blocks, k, settings.seed)
            memberships.append(workers.run(None, soft_members, [(b, centroids) for b in blocks]))
    (stored,) = workers.run("Storing clusters", store_clusters, [(phrases, memberships)])
    facts = {"sizes": sizes, "window": settings.window, "phrases": count, "seed": settings.seed}
    return Part({"clusters.npz": stored}, facts)


def phrase_vectors(
    workers: Workers, inventory: Inventory, shards: Shards, settings: BuildSettings
) -> tuple[Path, list[Path]]:
    """Return the list of phrases, and the blocks of their vectors."""
    order = max(shards.ngrams, default=0)
    if len(shards.ngrams) > 1:
        log.warning("Only the %d-grams are used, since they hold the shorter ones.", order)
    jobs = [(group, 0) for group in grouped(shards.text)]
    jobs += [(group, order) for group in grouped(shards.ngrams.get(order, []))]
    groups = workers.run("Counting words", stages.count_words, jobs)
    (words,) = workers.run(None, stages.merge_words, [(inventory, groups)])

    partitions = 1 + len(groups) // 8
    jobs_of_groups = [(group, place, words) for place, group in enumerate(groups)]
    counted = workers.run(
        "Counting phrases", stages.count_phrases, [(*job, partitions) for job in jobs_of_groups]
    )
    limit = settings.phrases
    selected = workers.run(
        None, stages.select_phrases, [(counted, words, n, limit) for n in range(partitions)]
    )
    (phrases,) = workers.run(None, stages.list_phrases, [(selected, words, limit)])
    count = len(arrays.load(phrases, "codes")["codes"])
    if count < 2:
        raise CorpusTooSmall(f"no two words occur {stages.MIN_COUNT} times")

    blocks = min(count, 2 * -(-count // (2 * PHRASES_PER_BLOCK)))
    contexts = workers.run(
        "Counting contexts",
        stages.count_contexts,
        [(*job, phrases, settings.window, blocks) for job in jobs_of_groups],
    )
    vectors = workers.run("Weighing contexts", weigh, [(contexts, n) for n in range(blocks)])
    return phrases, vectors


def weigh(contexts: Sequence[Path], block: int, out: Path) -> None:
    """Weigh a block's counts by PMI, discounted as in Pantel and Lin 2002 where they are small."""
    counts = sum_sparse(arrays.get_sparse(path, str(block)) for path in contexts)
    totals = np.sum([arrays.load(path, "totals")["totals"] for path in contexts], axis=0)
    of_phrase = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    of_feature, joint = totals[counts.indices], counts.data
    pmi = np.log(joint * totals.sum() / (of_phrase * of_feature))
    rarer = np.minimum(of_phrase, of_feature)
    counts.data = np.maximum(pmi, 0) * joint / (joint + 1) * rarer / (rarer + 1)
    vectors = unit_rows(largest_per_row(counts, FEATURES_PER_PHRASE))
    arrays.save(out, arrays.put_sparse("vectors", vectors))


def soft_members(block: Path, centroids: Sequence[Path], out: Path) -> None:
    """A membership's confidence is its share of the phrase's cosines to the power of four."""
    vectors = arrays.get_sparse(block, "vectors")
    nearest, cosines = nearest_centroids(vectors, inverted_index(centroids), RIVALS)
    powers = cosines.astype(float) ** 4
    confidences = powers / np.maximum(powers.sum(axis=1, keepdims=True), 1e-30)
    soft = (cosines >= MIN_COSINE) & (confidences >= MIN_CONFIDENCE)
    soft[:, 0] = cosines[:, 0] > 0
    steps = np.where(soft, np.ceil(confidences * CONFIDENCE_STEPS), 0).astype(np.uint8)
    result = {"clusters": np.where(soft, nearest, 0), "confidences": steps}
    arrays.save(out, {name: column[:, :MEMBERSHIPS] for name, column in result.items()})


def store_clusters(phrases: Path, memberships: Sequence[Sequence[Path]], out: Path) -> None:
    names = arrays.load_strings(phrases, "names")
    clusters = np.zeros((len(names), len(memberships), MEMBERSHIPS), np.int32)
    confidences = np.zeros(clusters.shape, np.uint8)
    for level, blocks in enumerate(memberships):
        for number, block in enumerate(blocks):
            rows = slice(number, None, len(blocks))
            clusters[rows, level], confidences[rows, level] = arrays.load(block).values()
    # Sorted by cluster and then by spelling, the table compresses to a fraction.
    order = np.lexsort((np.argsort(np.argsort(np.array(names, object))), clusters[:, -1, 0]))
    columns = {
        "phrases": arrays.pack(names[n] for n in order),
        "rarity": np.log2(order + 1).astype(np.uint8),
        "clusters": arrays.squeeze(clusters[order].T),
        "confidences": np.ascontiguousarray(confidences[order].T),
    }
    arrays.save(out, columns, zipfile.ZIP_LZMA)
