"""Build a model's domain part: how often each sense is used in its corpus, with no labels."""

import functools
import zipfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from polyseme.corpus.workers import Workers
from polyseme.document import Document
from polyseme.learning.from_text.settings import BuildSettings
from polyseme.methods.predominant import Predominant
from polyseme.model import load
from polyseme.parse import AlignedParse, Parse
from polyseme.parts.contents import Contents
from polyseme.parts.domain import FILE, THESAURUS_COUNT
from polyseme.storage import arrays
from polyseme.storage.part import Part, Shelf
from polyseme.targets.target import Target

GOLDEN_RATIO = (5**0.5 - 1) / 2
RANKING_TASKS = 4
MIN_RANKED_FREQUENCY = 20
EXAMPLE_TOKENS = range(7, 36)

_default_model = functools.cache(load)  # One for each worker process.


def build_domain(
    workers: Workers,
    parses: Sequence[Path],
    sizes: Sequence[int],
    thesaurus: Part,
    settings: BuildSettings,
) -> Part:
    default = load().contents.shelf.default
    encoder, general = (default[name].signature for name in ("encoder", "thesaurus"))
    shards = [(parses[n], share) for n, share in sample(sizes, settings.sample_words)]
    tagged = workers.run("Tagging a sample", tag_sample, shards, encoder + general)
    jobs = [(dict(thesaurus.files), thesaurus.facts, n) for n in range(RANKING_TASKS)]
    ranked = workers.run("Ranking senses", rank_senses, jobs, general)
    (stored,) = workers.run("Estimating senses", estimate_senses, [(tagged, ranked)])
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
    parse = Parse.load(shard)
    ends = np.append(np.flatnonzero(parse.sentence_starts), len(parse))
    parse = parse.rows(0, ends[ends.searchsorted(portion * len(parse))])
    tokens, text = AlignedParse.written_out(parse), parse.text()
    edges = np.append(np.flatnonzero(parse.sentence_starts), len(parse))
    offsets = np.append(tokens.starts, len(text))[edges]
    counts: dict[str, float] = defaultdict(float)
    examples: dict[str, tuple[float, str]] = {}
    for word in _default_model().tag(Document(text, parsed=tokens), workers=1):
        if len(word.ranking) < 2 or not word.sense or not word.confidence:
            continue
        for sense, share in word.ranking:
            counts[sense.key] += share
        n = offsets.searchsorted(word.start, "right") - 1
        best, _ = examples.get(word.sense.key, (0.0, ""))
        if word.confidence > best and int(edges[n + 1] - edges[n]) in EXAMPLE_TOKENS:
            examples[word.sense.key] = word.confidence, text[offsets[n] : offsets[n + 1]].strip()
    result = {
        "counted": arrays.pack(counts),
        "counts": np.array(list(counts.values())),
        "keys": arrays.pack(examples),
        "confidences": np.array([confidence for confidence, _ in examples.values()]),
        "sentences": arrays.pack(sentence for _, sentence in examples.values()),
    }
    arrays.save(out, result)


def rank_senses(
    files: Mapping[str, Path], facts: Mapping[str, object], task: int, out: Path
) -> None:
    """Compare equation 11 in this corpus with the same in general text."""
    general = _default_model().contents
    contents = Contents(
        Shelf({"thesaurus": Part(files, facts)}, general.shelf.default), general.inventory
    )
    database = contents.database
    methods = Predominant(contents), Predominant(general)
    ratios: dict[str, float] = {}
    frequent = np.flatnonzero(database.frequencies >= MIN_RANKED_FREQUENCY)
    for number in frequent[task::RANKING_TASKS].tolist():
        lemma, pos = database.word(number)
        target = Target(0, 0, lemma, pos, general.inventory.senses(lemma, pos))
        if len(target.senses) < 2:
            continue
        here, there = (method.prevalence(target) for method in methods)
        if here and there:
            frequency = float(database.frequencies[number])
            floor = 0.1 / len(target.senses)
            logs = np.log((here.shares + floor) / (there.shares + floor))
            logs *= frequency / (frequency + THESAURUS_COUNT)
            ratios |= zip((sense.key for sense in target.senses), logs.tolist(), strict=True)
    arrays.save(out, {"keys": arrays.pack(ratios), "log_ratios": np.array(list(ratios.values()))})


def estimate_senses(tagged: Sequence[Path], ranked: Sequence[Path], out: Path) -> None:
    counts: Counter[str] = Counter()
    for path in tagged:
        counts.update(arrays.load_table(path, "counted", "counts"))
    ratios: dict[str, float] = {}
    for path in ranked:
        ratios |= arrays.load_table(path, "keys", "log_ratios")
    keys = sorted({*counts, *ratios})
    columns = {
        "keys": arrays.pack(keys),
        "counts": np.array([counts.get(key, 0) for key in keys], np.float32).round(2),
        "log_ratios": np.array([ratios.get(key, 0) for key in keys], np.float16),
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
