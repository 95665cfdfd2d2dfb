"""The stages that choose the phrases to cluster, and count the words around them.

A word is its rank in the corpus plus one, and a phrase of up to three words is those numbers in
one 64-bit code. N-grams go through the same code as text, with a weight on each.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.storage import arrays
from polyseme.text.plain_tokens import BREAK, MAX_PHRASE, is_content, tokenise

BITS = 21
MIN_COUNT = 5
MIN_COHESION = 0.3  # Normalised PMI, below which a run of words is no phrase.
MAX_FEATURES = 30_000


class Stream(NamedTuple):
    """A group's tokens: 0 for a break, and -1 for a mark or a word too rare to keep."""

    words: Array
    counts: Array
    order: int  # The n of n-grams, and 0 for text.

    def weights(self, places: Array, extent: Array | int) -> Array:
        """A run of m words lies in n - m + 1 of the n-grams over it, and should count once."""
        repeats = np.maximum(self.order - extent + 1, 1)
        weights: Array = (self.counts[places] / repeats).astype(np.float32)
        return weights


def count_words(shards: Sequence[Path], order: int, out: Path) -> None:
    numbers = {BREAK: 0}
    tokens, counts = [], []
    for shard in shards:
        lines = [[*tokenise(passage), BREAK] for passage in arrays.load_strings(shard, "passages")]
        flat = [numbers.setdefault(word, len(numbers)) for line in lines for word in line]
        tokens.append(np.array(flat, np.int32))
        if order:
            counts.append(np.repeat(arrays.load(shard)["counts"], list(map(len, lines))))
    words = np.concatenate(tokens)
    weights = np.concatenate(counts) if order else None
    result = {
        "entries": arrays.pack(numbers),
        "frequencies": np.bincount(words, weights) / max(order, 1),
        "tokens": words,
        "counts": np.ones(1, np.int64) if weights is None else weights,
        "order": np.array(order),
    }
    arrays.save(out, result)


def merge_words(inventory: Inventory, groups: Sequence[Path], out: Path) -> None:
    frequencies: Counter[str] = Counter()
    for group in groups:
        frequencies.update(arrays.load_table(group, "entries", "frequencies"))
    del frequencies[BREAK]
    common = (word for word, count in frequencies.items() if count >= MIN_COUNT and word.isalpha())
    words = [BREAK, *sorted(common, key=lambda word: (-frequencies[word], word))[: 2**BITS - 1]]
    numbers = {word: number for number, word in enumerate(words)}
    multiwords = (tokenise(entry.partition(" ")[0]) for entry in inventory.entries)
    listed = {
        sum(numbers[word] << BITS * place for place, word in enumerate(parts))
        for parts in multiwords
        if 1 < len(parts) <= MAX_PHRASE and all(numbers.get(word) for word in parts)
    }
    result = {
        "entries": arrays.pack(words),
        "frequencies": np.array([frequencies[word] for word in words], float),
        "content": np.array([is_content(word) for word in words]),
        "listed": np.array(sorted(listed), np.int64),
    }
    for place, group in enumerate(groups):
        theirs = arrays.load_strings(group, "entries")
        result[f"group.{place}"] = np.array([numbers.get(word, -1) for word in theirs], np.int32)
    arrays.save(out, result)


def count_phrases(group: Path, place: int, vocabulary: Path, partitions: int, out: Path) -> None:
    """Count the runs that start and end with a content word, and WordNet's multiwords."""
    stream = _stream(group, place, vocabulary)
    content, listed = arrays.load(vocabulary, "content", "listed").values()
    found, weights = [], []
    for length, places, codes in _runs(stream):
        keep = content[stream.words[places]] & content[stream.words[places + length - 1]]
        if length > 1:
            keep |= _find(listed, codes) >= 0
        found.append(codes[keep])
        weights.append(stream.weights(places[keep], length))
    codes, counts = _totals(found, weights)
    shares = codes % (2**BITS - 1) % partitions
    result = {f"codes.{n}": codes[shares == n] for n in range(partitions)}
    arrays.save(out, result | {f"counts.{n}": counts[shares == n] for n in range(partitions)})


def select_phrases(
    groups: Sequence[Path], vocabulary: Path, partition: int, limit: int, out: Path
) -> None:
    """Keep a partition's most frequent words, and the runs that hold together as phrases."""
    names = f"codes.{partition}", f"counts.{partition}"
    codes, counts = _totals(*zip(*(arrays.load(g, *names).values() for g in groups), strict=True))
    codes, counts = codes[counts >= MIN_COUNT], counts[counts >= MIN_COUNT]
    frequencies, listed = arrays.load(vocabulary, "frequencies", "listed").values()
    total = frequencies.sum() + 1
    parts = _parts(codes)
    lengths = (parts > 0).sum(axis=1)
    chance = np.where(parts > 0, frequencies[parts] / total, 1).prod(axis=1)
    bound = -np.log(counts / total) * np.maximum(lengths - 1, 1)
    cohesion = np.log(counts / total / chance) / bound
    keep = np.flatnonzero((lengths == 1) | (cohesion >= MIN_COHESION) | (_find(listed, codes) >= 0))
    keep = keep[np.argsort(-counts[keep], kind="stable")[:limit]]
    arrays.save(out, {"codes": codes[keep], "counts": counts[keep]})


def list_phrases(partitions: Sequence[Path], vocabulary: Path, limit: int, out: Path) -> None:
    """Number the phrases from the most frequent down."""
    codes, counts = map(
        np.concatenate, zip(*(arrays.load(p).values() for p in partitions), strict=True)
    )
    codes = codes[np.lexsort((codes, -counts))[:limit]]
    words = arrays.load_strings(vocabulary, "entries")
    names = (" ".join(words[n] for n in parts if n) for parts in _parts(codes).tolist())
    arrays.save(out, {"codes": codes, "names": arrays.pack(names)})


def count_contexts(
    group: Path, place: int, vocabulary: Path, phrases: Path, window: int, blocks: int, out: Path
) -> None:
    """Count the words within the window of each phrase. Block b holds every `blocks`th phrase.

    With a window of 1 the side matters and function words count, which gives clusters of like
    kind. A wider one is a bag of content words, which gives clusters of one topic.
    """
    stream = _stream(group, place, vocabulary)
    (content,), (listed,) = (
        arrays.load(vocabulary, "content").values(),
        arrays.load(phrases, "codes").values(),
    )
    is_feature = content if window > 1 else np.arange(len(content)) > 0
    is_feature = np.append(is_feature & (np.cumsum(is_feature) <= MAX_FEATURES), False)
    features = np.where(is_feature, np.cumsum(is_feature) - 1, -1).astype(np.int32)[stream.words]
    width = int(is_feature.sum())
    sentences = np.cumsum(stream.words == 0)
    order = np.argsort(listed)

    rows, columns, weights = [], [], []
    for length, places, codes in _runs(stream):
        found = _find(listed[order], codes)
        places, numbers = places[found >= 0], order[found[found >= 0]].astype(np.int32)
        for distance in range(1, window + 1):
            for side, near in enumerate([places - distance, places + length - 1 + distance]):
                near = near.clip(-1, len(features) - 1)  # The last token is always a break.
                keep = (features[near] >= 0) & (sentences[near] == sentences[places])
                rows.append(numbers[keep])
                columns.append(features[near[keep]] + (side * width if window == 1 else 0))
                weights.append(stream.weights(places[keep], length + distance))
    cells = np.concatenate(rows), np.concatenate(columns)
    shape = len(listed), width * (2 if window == 1 else 1)
    matrix: csr_array = coo_array((np.concatenate(weights), cells), shape).tocsr()
    result = {"totals": matrix.sum(axis=0, dtype=np.float64)}
    for block in range(blocks):
        result |= arrays.put_sparse(str(block), matrix[block::blocks])
    arrays.save(out, result)


def _stream(group: Path, place: int, vocabulary: Path) -> Stream:
    tokens, counts, order = arrays.load(group, "tokens", "counts", "order").values()
    (numbers,) = arrays.load(vocabulary, f"group.{place}").values()
    return Stream(numbers[tokens], np.broadcast_to(counts, len(tokens)), int(order))


def _runs(stream: Stream) -> Iterator[tuple[int, Array, Array]]:
    """Yield each length, the places where that many known words start, and their codes."""
    places = np.flatnonzero(stream.words > 0)
    codes = np.zeros(len(places), np.int64)
    for length in range(1, MAX_PHRASE + 1):
        words = stream.words[places + length - 1].astype(np.int64)
        places, codes = places[words > 0], (codes + (words << BITS * (length - 1)))[words > 0]
        yield length, places, codes


def _parts(codes: Array) -> Array:
    parts: Array = codes[:, None] >> BITS * np.arange(MAX_PHRASE) & 2**BITS - 1
    return parts


def _find(known: Array, codes: Array) -> Array:
    """Return each code's place in a sorted array, or -1."""
    places = known.searchsorted(codes)
    return np.where(np.append(known, -1)[places] == codes, places, -1)


def _totals(codes: Sequence[Array], counts: Sequence[Array]) -> tuple[Array, Array]:
    distinct, places = np.unique(np.concatenate(codes), return_inverse=True)
    return distinct, np.bincount(places, np.concatenate(counts), len(distinct))
