"""Build a model's domain part: how often each sense is used in its corpus, with no labels."""

import functools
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
EXAMPLE_CHARACTERS = range(35, 200)

_default_model = functools.cache(load)  # One for each worker process.


def build_domain(workers: Workers, shards: Shards, settings: BuildSettings) -> Part:
    default = load().contents.shelf.default
    tagger = "".join(default[name].signature for name in ("encoder", "fast"))
    jobs = [(shards.text[n], share) for n, share in sample(shards.sizes, settings.sample_words)]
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


def tag_sample(shard: Path, portion: float, out: Path) -> None:
    """Sum the general tagger's probabilities by sense, and keep its surest examples."""
    passages = arrays.load_strings(shard, "passages")
    ends = np.cumsum(list(map(len, passages)))
    text = "\n\n".join(passages[: ends.searchsorted(portion * ends[-1]) + 1])
    spans = sentences(text, 0, len(text))
    start = end = 0
    counts: dict[str, float] = defaultdict(float)
    examples: dict[str, tuple[float, str]] = {}
    for word in _default_model().tag(text, "fast", workers=1):
        if len(word.ranking) < 2 or not word.sense or not word.confidence:
            continue
        for sense, share in word.ranking:
            counts[sense.key] += share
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
