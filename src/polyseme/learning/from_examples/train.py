"""`polyseme train`."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.errors import InputError
from polyseme.formats.walking import Paths
from polyseme.learning.from_examples.labels import examples_of, read_labelled
from polyseme.methods import DEFAULT, METHODS, method_class, methods_for
from polyseme.model import Model, load
from polyseme.parts.examples import FILE, VECTORS_FILE, Examples
from polyseme.storage import arrays
from polyseme.storage.manifest import check_destination, write_parts
from polyseme.storage.part import Part


def train(
    labelled: Paths,
    out: str | os.PathLike[str],
    *,
    method: str = "auto",
    model: Model | None = None,
    format: str | None = None,
    relabel: Mapping[str, str] | None = None,
    progress: bool = False,
) -> Model:
    """Learn from labelled examples or a glossary, store a model in `out`, and return it.

    The new model also holds all that `model` has built or been trained on. It keeps the examples
    themselves, so that it can refit when a later Polyseme has another encoder or other clusters.
    """
    out = Path(out)
    check_destination(out)
    contents = (model or load()).contents
    method = learning_method(method)
    documents, glossary = read_labelled(labelled, format, relabel or {}, contents.inventory)
    fresh = examples_of(documents, contents.inventory)
    if not fresh and not glossary:
        raise InputError("none of the labels can be learned from. The warnings above say why.")
    # A new label for a span, or a new definition of a sense, corrects the old one.
    spans, senses = {example[:3] for example in fresh}, {entry[:3] for entry in glossary}
    examples = Examples(
        [*(e for e in contents.examples.labelled if e[:3] not in spans), *fresh],
        [*(d for d in contents.examples.glossary if d[:3] not in senses), *glossary],
        method,
    )
    (learner,) = methods_for(method, contents.trained_on(examples))

    with tempfile.TemporaryDirectory() as scratch:
        files = {FILE: Path(scratch, FILE)}
        facts = {
            "method": method,
            "examples": len(examples.labelled),
            "definitions": len(examples.glossary),
        }
        examples.save(files[FILE])
        if learner.uses_encoder:
            vectors = np.stack(contents.example_vectors(examples.everything, progress), 1)
            files[VECTORS_FILE] = Path(scratch, VECTORS_FILE)
            arrays.save(files[VECTORS_FILE], {"vectors": vectors.astype(np.float16)})
            facts["encoder"] = contents.encoder.fingerprint
        write_parts(out, {**contents.shelf.own, "examples": Part(files, facts)})
    return load(out)


def learning_method(method: str) -> str:
    """Check that a method can learn from labels, and resolve `auto`."""
    learners = [name for name in METHODS if method_class(name).learns]
    if method != "auto" and method.partition(":")[0] not in learners:
        raise InputError(f"{method!r} does not learn from labels. Use {' or '.join(learners)}.")
    return DEFAULT if method == "auto" else method
