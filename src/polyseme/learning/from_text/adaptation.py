"""Build a model's domain part: how often each sense is used in its corpus, with no labels."""

import functools
import math
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polyseme.corpus.shards import Shards
from polyseme.corpus.workers import Workers
from polyseme.learning.from_text.settings import BuildSettings
from polyseme.model import load
from polyseme.parts.domain import FILE
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.text.passages import sentences

GOLDEN_RATIO = (5**0.5 - 1) / 2
WORDS_A_JOB = 25_000  # So that a small corpus has work for every core.
EXAMPLE_CHARACTERS = range(35, 200)

_default_model = functools.cache(load)  # One for each worker process.


def build_domain(workers: Workers, shards: Shards, settings: BuildSettings) -> Part:
    default = load().contents.shelf.default
    tagger = "".join(default[name].signature for name in ("encoder", "fast"))
    jobs = [
        (shards.text[n], share * part / parts, share * (part + 1) / parts)
        for n, share in sample(shards.sizes, settings.sample_words)
        for parts in [math.ceil(share * shards.sizes[n] / WORDS_A_JOB)]
        for part in range(parts)
    ]
    tagged = workers.run("Tagging a sample", tag_sample, jobs, tagger)
    (stored,) = workers.run("Estimating senses", estimate_senses, [(tagged,)])
    (examples,) = workers.run(None, pick_examples, [(tagged,)])
    # The sentences stay in the work folder: a model holds nobody's text.
    return Part({FILE: stored}, {"examples": f"{examples.parent.name}/{examples.name}"})


def sample(sizes: Sequence[int], words: int) -> list[tuple[int, float]]:
    """Choose shards from all over a corpus, each with the share of it that is needed."""
    chosen = []
    for n in sorted(range(len(sizes)), key=lambda n: (n + 1) * GOLDEN_RATIO % 1):
        if words > 0:
            chosen.append((n, min(words / sizes[n], 1.0)))
            words -= sizes[n]
    return sorted(chosen)


def tag_sample(shard: Path, since: float, until: float, out: Path) -> None:
    """Sum the general tagger's probabilities by sense, and keep its surest examples.

    `since` and `until` are shares of the shard's length.
    """
    passages = arrays.load_strings(shard, "passages")
    starts = np.cumsum([0, *map(len, passages)])
    first, last = starts.searchsorted([since * starts[-1], until * starts[-1]])
    text = "\n\n".join(passages[first:last])
    spans = sentences(text, 0, len(text))
    start = end = 0
    counts: dict[str, float] = defaultdict(float)
    examples: dict[str, tuple[float, str]] = {}
    for word in _default_model().tag(text, "fast", workers=1):
        if len(word.ranking) < 2 or not word.sense or not word.confidence:
            continue
        mass = sum(share for _, share in word.ranking)  # So that each use counts as one.
        for sense, share in word.ranking:
            counts[sense.key] += share / mass
        while end <= word.start:
            start, end = next(spans)
        best, _ = examples.get(word.sense.key, (0.0, ""))
        if word.confidence > best and end - start in EXAMPLE_CHARACTERS:
            examples[word.sense.key] = word.confidence, " ".join(text[start:end].split())
    result = {
        "counted": arrays.pack(counts),
        "counts": np.array(list(counts.values())),
        "keys": arrays.pack(examples),
        "confidences": np.array([confidence for confidence, _ in examples.values()]),
        "sentences": arrays.pack(sentence for _, sentence in examples.values()),
    }
    arrays.save(out, result)


def estimate_senses(tagged: Sequence[Path], out: Path) -> None:
    counts: Counter[str] = Counter()
    for path in tagged:
        counts.update(arrays.load_table(path, "counted", "counts"))
    keys = sorted(counts)
    columns = {
        "keys": arrays.pack(keys),
        "counts": np.array([counts[key] for key in keys], np.float32).round(2),
    }
    arrays.save(out, columns, zipfile.ZIP_DEFLATED)


def pick_examples(tagged: Sequence[Path], out: Path) -> None:
    found: list[tuple[float, str, str]] = []
    for path in tagged:
        confidences, keys, sentences = arrays.load(
            path, "confidences", "keys", "sentences"
        ).values()
        found += zip(
            confidences.tolist(), arrays.unpack(keys), arrays.unpack(sentences), strict=True
        )
    best = {key: sentence for _, key, sentence in sorted(found)}
    arrays.save(out, {"keys": arrays.pack(best), "sentences": arrays.pack(best.values())})
