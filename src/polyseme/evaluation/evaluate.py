"""`polyseme evaluate`."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.evaluation import measures
from polyseme.evaluation.answers import Run
from polyseme.evaluation.breakdowns import analysis, plain_breakdowns
from polyseme.evaluation.folds import assign_folds, warn_of_rare_senses
from polyseme.evaluation.items import Answer, Item, Selection, by_supersense
from polyseme.evaluation.measures import Comparison, Score
from polyseme.formats.walking import Paths, as_paths
from polyseme.inventory.base import Inventory
from polyseme.learning.from_examples.labels import LabelReader
from polyseme.methods import method_names
from polyseme.model import Model, load
from polyseme.storage.part import short_hash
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
    against: str | os.PathLike[str] | None = None,
    folds: int | None = None,
    seed: int = 0,
    repeats: int = 1,
    raw: bool = False,
    analyse: bool = False,
    supersense: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    relabel: Mapping[str, str] | None = None,
    progress: bool = False,
    **selection: Any,
) -> Report:
    """Score a method, or the key file `predictions`, and compare it with either as `against`.

    With `folds`, a method that learns is trained on the other folds, `repeats` times from `seed`
    on. With `raw`, it must find the targets itself. `analyse` adds the slower breakdowns, and with
    `supersense` an answer need only have the right one. Other keywords choose the items: `items`,
    `pos`, `polysemous`, `min_count` and `half`.
    """
    model = model or load()
    inventory = model.contents.inventory
    reader = LabelReader(inventory, format, encoding, relabel or {})
    rival = _key_file(against)
    documents, glossary = reader.read(labelled, [Path(p) for p in (predictions, rival) if p])
    chosen = Selection(**selection)
    if not (items := chosen.apply(documents, model.contents.overlay)):
        raise InputError("no labelled target is left to score. Name other files or fewer filters.")
    if repeats < 1 or (repeats > 1 and not folds):
        raise InputError("repeats draws the folds again, so it needs folds, and must be 1 or more.")
    run = Run(model, reader, documents, glossary, items, raw, progress)
    assignments = [np.zeros(len(items), int)]
    if folds is not None:
        assignments = [assign_folds(items, folds, seed + n) for n in range(repeats)]
        warn_of_rare_senses(items, folds)

    groups = plain_breakdowns(items) | (
        analysis(model.contents, documents, items) if analyse else {}
    )

    def scored(key_file: Path | None, name: str, assignment: Array) -> list[tuple[Item, Answer]]:
        answers = run.from_keys(key_file) if key_file else run.answers(name, assignment)
        pairs = list(zip(items, answers, strict=True))
        return [by_supersense(*pair, inventory) for pair in pairs] if supersense else pairs

    ours = Path(predictions) if predictions else None
    rounds = [scored(ours, method, assignment) for assignment in assignments]
    results = [pair for pairs in rounds for pair in pairs]
    comparison = None
    if against:  # On the first repeat alone, since the repeats are not independent.
        judged, first = zip(*rounds[0], strict=True)
        others = [answer for _, answer in scored(rival, str(against), assignments[0])]
        name = rival.name if rival else str(against)
        comparison = measures.paired_test(name, judged, first, others, assignments[0])
    breakdowns = {
        title: {
            name: Score.of([pairs[n] for pairs in rounds for n in places])
            for name, places in grouping.items()
        }
        for title, grouping in groups.items()
    }
    parts = {**model.contents.shelf.default, **model.contents.shelf.own}
    facts = {
        "data": "+".join(path.name for path in as_paths(labelled)),
        "labels": short_hash([[(i.span.start, i.span.senses) for i in items], glossary])[:4],
        **({"relabel": short_hash(dict(relabel))[:4]} if relabel else {}),
        **({"predictions": Path(predictions).name} if predictions else {"method": method}),
        **{k: v for k, v in dataclasses.asdict(chosen).items() if v != getattr(Selection(), k)},
        **({"folds": folds, "seed": seed, "repeats": repeats} if folds else {}),
        **({"targets": "raw"} if raw else {}),
        **({"level": "supersense"} if supersense else {}),
        "model": "-".join(part.signature[:4] for _, part in sorted(parts.items())),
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


def _key_file(against: str | os.PathLike[str] | None) -> Path | None:
    if against is None or (
        isinstance(against, str) and against.partition(":")[0] in method_names()
    ):
        return None
    if not Path(against).exists():
        raise InputError(
            f"{str(against)!r} is not a key file, nor one of {', '.join(method_names())}."
        )
    return Path(against)
