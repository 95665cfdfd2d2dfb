import math
from collections import Counter

import numpy as np
import pytest
from conftest import TOPICS, sentences
from scipy.sparse import random_array

import polyseme
from polyseme.algebra import unit
from polyseme.corpus import parsing
from polyseme.corpus.workers import Workers, local_executor
from polyseme.learning.from_text import kmeans
from polyseme.methods.scoring.features import Feature
from polyseme.methods.scoring.naive_bayes import NaiveBayes
from polyseme.storage import arrays

SETTINGS = polyseme.BuildSettings(clusters=(2,))


def assert_topics_are_apart(model):
    found = [{model.cluster(w)[0].number for words in topic for w in words} for topic in TOPICS]
    assert sorted(map(sorted, found)) == [[0], [1]]


def test_clusters_need_no_parse_and_mix_parts_of_speech(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "_parser", None)
    model = polyseme.build(corpus, tmp_path / "m", only=["clusters"], settings=SETTINGS, workers=1)
    assert_topics_are_apart(model)
    assert 0.5 < model.cluster("Sweet cake")[0].confidence <= 1


def test_ngram_counts_cluster_as_their_text_does(tmp_path):
    tokens = f". {' '.join(sentences(800))}".replace(".", " .").split()
    counts = Counter(" ".join(tokens[n : n + 5]) for n in range(len(tokens) - 4))
    (tmp_path / "5gm-0000").write_text("".join(f"{g}\t{n}\n" for g, n in sorted(counts.items())))
    assert_topics_are_apart(
        polyseme.build(tmp_path / "5gm-0000", tmp_path / "m", settings=SETTINGS, workers=1)
    )


def test_a_distributed_round_is_a_plain_round_of_spherical_k_means(tmp_path):
    vectors = kmeans.unit_rows(random_array((90, 40), density=0.3, rng=0, format="csr"))
    blocks = [tmp_path / f"{n}.npz" for n in range(3)]
    for n, block in enumerate(blocks):
        arrays.save(block, arrays.put_sparse("vectors", vectors[n::3]))
    with local_executor(1) as executor:
        workers = Workers(executor, tmp_path, False)
        start = workers.run(None, kmeans.pick_centroids, [(blocks, 5, 0)])
        updated, fit = kmeans.kmeans_round(workers, blocks, start)
    dense = vectors.toarray()
    cosines = dense @ kmeans.inverted_index(start).toarray()
    expected = unit(np.array([dense[cosines.argmax(1) == n].sum(0) for n in range(5)]))
    np.testing.assert_allclose(kmeans.inverted_index(updated).toarray().T, expected, atol=1e-5)
    assert fit == pytest.approx(cosines.max(1).sum())


def test_naive_bayes_is_the_paper_s_product():
    a, b, c, unseen = (Feature("word", name) for name in "abcd")
    classifier = NaiveBayes([[{a: 2, b: 1}, {a: 1}], [{b: 1, c: 1}]], smoothing=1, contrast=0)
    _, logs = classifier.evidence({a: 2, c: 1, unseen: 1})
    first, second = (4 / 7) ** 2 * (1 / 7), (1 / 5) ** 2 * (2 / 5)
    assert np.subtract(*logs.sum(axis=0)) == pytest.approx(math.log(first / second))


def test_a_feature_that_fits_both_senses_loses_weight():
    shared, telling, other = (Feature("word", name) for name in "abc")
    contexts = [[{shared: 6, telling: 6}], [{shared: 4, other: 8}]]

    def ratio(contrast):
        _, logs = NaiveBayes(contexts, 0.5, contrast).evidence({shared: 1, telling: 1})
        return np.subtract(*logs[0]) / np.subtract(*logs[1])

    assert 0 < ratio(2) < ratio(0) / 2


def test_the_default_clusters(model):
    assert model.contents.shelf["clusters"].facts["phrases"] >= 200_000
    clusters = model.cluster("guitar", limit=200)
    assert {cluster.k for cluster in clusters} == {100, 300, 1000}
    assert any("piano" in cluster.members or "drums" in cluster.members for cluster in clusters)
    assert model.cluster("qqqq") == []
