"""Precision, recall, calibration and paired tests."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from polyseme.algebra import Array
from polyseme.evaluation.items import Answer, Item

BINS = 10
RESAMPLES = 2000


@dataclass(frozen=True)
class Score:
    """As the scorer of Raganato et al. 2017 counts. The rates lie between 0 and 1."""

    items: int
    attempted: int
    correct: float
    wrong: float
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, results: Sequence[tuple[Item, Answer]]) -> Self:
        attempted = sum(bool(answer.senses) for _, answer in results)
        credit = sum(answer.credit(item) for item, answer in results)
        correct = int(credit) if credit == int(credit) else credit
        return cls(
            len(results),
            attempted,
            correct,
            attempted - correct,
            correct / max(attempted, 1),
            correct / max(len(results), 1),
            2 * correct / max(attempted + len(results), 1),
        )


@dataclass(frozen=True)
class Comparison:
    """Two systems on the items that both attempted. The p-values are two-sided."""

    against: str
    items: int
    precision: float
    other_precision: float
    difference: float
    interval: tuple[float, float]  # 95%, by bootstrap over documents, or over items if few.
    mcnemar_p: float
    wilcoxon_p: float | None  # Over the folds, as in Ji 2010.


def paired_test(
    name: str, items: Sequence[Item], ours: Sequence[Answer], theirs: Sequence[Answer], folds: Array
) -> Comparison:
    from scipy import stats

    both = [n for n in range(len(items)) if ours[n].senses and theirs[n].senses]
    if not both:
        return Comparison(name, 0, 0.0, 0.0, 0.0, (0.0, 0.0), 1.0, None)
    a, b = (np.array([side[n].credit(items[n]) for n in both]) for side in (ours, theirs))
    units = np.unique([items[n].document for n in both], return_inverse=True)[1]
    units = units if units.max() >= 20 else np.arange(len(both))
    gains, sizes = np.bincount(units, a - b), np.bincount(units)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    low, high = np.quantile([gains[d].sum() / sizes[d].sum() for d in draws], [0.025, 0.975])
    wins, losses = int((a > b).sum()), int((a < b).sum())
    mcnemar = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    wilcoxon = None
    if folds.any():
        by_fold = np.bincount(folds[both], a - b) / np.maximum(np.bincount(folds[both]), 1)
        wilcoxon = float(stats.wilcoxon(by_fold).pvalue) if by_fold.any() else 1.0
    means = float(a.mean()), float(b.mean()), float((a - b).mean())
    return Comparison(name, len(both), *means, (float(low), float(high)), float(mcnemar), wilcoxon)


def by_type(results: Sequence[tuple[Item, Answer]]) -> tuple[int, float]:
    """Count the answered words, and the share whose usual answer is their commonest label."""
    labels: dict[object, Counter[str]] = defaultdict(Counter)
    answers: dict[object, Counter[str]] = defaultdict(Counter)
    for item, answer in results:
        labels[item.lemma, item.pos].update(item.span.senses)
        if answer.senses:
            answers[item.lemma, item.pos].update(answer.senses)
    right = sum(
        labels[word][given.most_common(1)[0][0]] == max(labels[word].values())
        for word, given in answers.items()
    )
    return len(answers), right / max(len(answers), 1)


def confidences(results: Sequence[tuple[Item, Answer]]) -> tuple[Array, Array]:
    """Return the confidence and the credit of each answer that was a choice among senses."""
    pairs = [
        (answer.confidence, answer.credit(item))
        for item, answer in results
        if answer.confidence is not None and item.polysemy != 1
    ]
    confidence, credit = np.array(pairs).reshape(-1, 2).T
    return confidence, credit


def reliability(confidence: Array, credit: Array) -> list[tuple[int, float, float]]:
    """Return the size, mean confidence and accuracy of the filled bins, of ten equally wide."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    members = [bins == n for n in np.unique(bins)]
    return [(int(m.sum()), float(confidence[m].mean()), float(credit[m].mean())) for m in members]


def calibration_error(results: Sequence[tuple[Item, Answer]]) -> float | None:
    bins = reliability(*confidences(results))
    total = sum(size for size, _, _ in bins)
    return sum(size * abs(said - was) for size, said, was in bins) / total if total else None
