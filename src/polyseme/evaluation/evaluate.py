"""`polyseme evaluate`."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import InputError
from polyseme.evaluation import measures
from polyseme.evaluation.answers import Run
from polyseme.evaluation.breakdowns import analysis, plain_breakdowns
from polyseme.evaluation.folds import assign_folds, warn_of_rare_senses
from polyseme.evaluation.items import Answer, Item, Selection
from polyseme.evaluation.measures import Comparison, Score
from polyseme.formats.walking import Paths, as_paths
from polyseme.inventory.base import Inventory
from polyseme.learning.from_examples.labels import read_labelled
from polyseme.model import Model, load
from polyseme.version import VERSION


@dataclass(frozen=True)
class Report:
    """`signature` says how the scores were made. The counts are summed over any repeats."""

    signature: str
    overall: Score
    breakdowns: dict[str, dict[str, Score]]
    types: int
    type_accuracy: float
    calibration_error: float | None
    unknown_keys: int  # Items whose every right key is missing from WordNet. They still count.
    comparison: Comparison | None
    results: list[tuple[Item, Answer]] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.asdict(dataclasses.replace(self, results=[]))
        del fields["results"]
        return {**fields.pop("overall"), **fields}


def evaluate(
    labelled: Paths,
    method: str = "auto",
    *,
    model: Model | None = None,
    predictions: str | os.PathLike[str] | None = None,
    against: str | None = None,
    folds: int | None = None,
    seed: int = 0,
    repeats: int = 1,
    raw: bool = False,
    analyse: bool = False,
    format: str | None = None,
    relabel: Mapping[str, str] | None = None,
    progress: bool = False,
    **selection: Any,
) -> Report:
    """Score a method, or the key file `predictions`, and compare it with the method `against`.

    With `folds`, a method that learns is trained on the other folds, `repeats` times from `seed`
    on. With `raw`, it must find the targets itself. `analyse` adds the slower breakdowns. Other
    keywords choose the items: `items`, `pos`, `polysemous`, `min_count` and `half`.
    """
    model = model or load()
    inventory = model.contents.inventory
    documents, _ = read_labelled(labelled, format, relabel or {}, inventory)
    chosen = Selection(**selection)
    if not (items := chosen.apply(documents, inventory)):
        raise InputError("no labelled target is left to score. Name other files or fewer filters.")
    if repeats < 1 or (repeats > 1 and not folds):
        raise InputError("repeats draws the folds again, so it needs folds, and must be 1 or more.")
    run = Run(model, documents, items, raw, progress)
    assignments = [np.zeros(len(items), int)]
    if folds is not None:
        assignments = [assign_folds(items, folds, seed + n) for n in range(repeats)]
        warn_of_rare_senses(items, folds)

    rounds = [
        run.from_keys(Path(predictions)) if predictions else run.answers(method, assignment)
        for assignment in assignments
    ]
    results = [pair for answers in rounds for pair in zip(items, answers, strict=True)]
    comparison = None
    if against:  # On the first repeat alone, since the repeats are not independent.
        others = run.answers(against, assignments[0])
        comparison = measures.paired_test(against, items, rounds[0], others, assignments[0])
    groups = plain_breakdowns(items) | (
        analysis(model.contents, documents, items) if analyse else {}
    )
    breakdowns = {
        title: {
            name: Score.of([(items[n], answers[n]) for answers in rounds for n in places])
            for name, places in grouping.items()
        }
        for title, grouping in groups.items()
    }
    parts = {**model.contents.shelf.default, **model.contents.shelf.own}
    facts = {
        "data": "+".join(path.name for path in as_paths(labelled)),
        **({"predictions": Path(predictions).name} if predictions else {"method": method}),
        **{k: v for k, v in dataclasses.asdict(chosen).items() if v != getattr(Selection(), k)},
        **({"folds": folds, "seed": seed, "repeats": repeats} if folds else {}),
        **({"targets": "raw"} if raw else {}),
        "model": "-".join(part.fingerprint[:4] for _, part in sorted(parts.items())),
        "version": VERSION,
    }
    return Report(
        "|".join(f"{name}:{value}" for name, value in facts.items()),
        Score.of(results),
        breakdowns,
        *measures.by_type(results),
        measures.calibration_error(results),
        sum(all(_is_unknown(key, inventory) for key in item.span.senses) for item in items),
        comparison,
        results,
    )


def _is_unknown(label: str, inventory: Inventory) -> bool:
    return inventory.is_key(label) and not inventory.sense(label)
