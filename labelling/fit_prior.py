"""Give a model's encoder its prior from the labels, with weights fitted on development data."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import polyseme
from labelling import gold, store
from polyseme.learning.calibration import calibrate, cases
from polyseme.parts import prior
from polyseme.storage.part import Part
from polyseme.storage.updating import write_parts

SEMCOR_WEIGHTS = 0.0, 0.01, 0.03, 0.1, 0.3, 1.0  # What a tag of SemCor's counts beside a label.


def tag_counts(documents: Iterable[polyseme.Document]) -> Counter[str]:
    spans = (span for document in documents for span in document.spans or () if not span.is_name)
    return Counter(key for span in spans for key in span.senses)


def label_counts(root: Path) -> Mapping[str, float]:
    """Count the labels that were drawn at random. Two senses share one."""
    counts: dict[str, float] = {}
    for kind in "words", "multiwords":
        for label in store.load(root, kind, ["train"]):
            for key in label["senses"] if label["draw"] in ("random", "multiword") else ():
                counts[key] = counts.get(key, 0) + 1 / len(label["senses"])
    return counts


def fit(data: Path, root: Path, model: Path) -> None:
    contents = polyseme.load(model).contents
    data_sets = [cases(contents, documents) for documents in gold.development(data).values()]
    ours, semcor = label_counts(root), tag_counts(gold.semcor(data)[0])
    keys = [key for key in {*ours, *semcor} if contents.inventory.sense(key)]

    def mixed(weight: float) -> dict[str, float]:
        return {key: ours.get(key, 0) + weight * semcor[key] for key in keys}

    fits = {weight: calibrate(data_sets, mixed(weight)) for weight in SEMCOR_WEIGHTS}
    print(*(f"SemCor at {weight}: {result}" for weight, result in fits.items()), sep="\n")
    weight = min(fits, key=lambda weight: fits[weight].loss)
    encoder = contents.shelf["encoder"]
    facts = {
        "scale": fits[weight].scale,
        "prior_weight": fits[weight].prior_weight,
        "semcor_weight": weight,
    }
    files = {**encoder.files, prior.FILE: prior.stored_counts(mixed(weight))}
    write_parts(model, {"encoder": Part(files, {**encoder.facts, **facts})})
