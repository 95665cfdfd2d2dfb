"""`polyseme train`."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from polyseme import formats
from polyseme.errors import InputError
from polyseme.methods import METHODS, methods_for
from polyseme.methods.neural import Neural
from polyseme.model import Model, load
from polyseme.store import Part, check_destination, write_parts
from polyseme.training.examples import FILE, Examples
from polyseme.training.labels import examples_of, read_labelled


def train(
    labelled: formats.Paths,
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
    documents, glossary = read_labelled(labelled, format, relabel or {})
    fresh = examples_of(documents)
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
        part = Part(files, facts)
        if isinstance(learner, Neural):
            part = contents.example_vectors.add_to(part, examples, Path(scratch), progress)
        write_parts(out, {**contents.own, "examples": part})
    return load(out)


def learning_method(method: str) -> str:
    """Check that a method can learn from labels, and resolve `auto`."""
    learners = [name for name, kind in METHODS.items() if kind.learns]
    if method != "auto" and method.partition(":")[0] not in learners:
        raise InputError(f"{method!r} does not learn from labels. Use {' or '.join(learners)}.")
    return Neural.name if method == "auto" else method
