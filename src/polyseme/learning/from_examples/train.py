"""`polyseme train`."""

import contextlib
import logging
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.errors import InputError, ModelError
from polyseme.formats.walking import Paths
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.learning.from_examples.headwords import merged
from polyseme.learning.from_examples.labels import LabelReader, examples_of
from polyseme.learning.safeguards import of_other_corpora
from polyseme.methods import DEFAULT, METHODS, method_class, methods_for
from polyseme.model import Model, load
from polyseme.parts.chosen_inventory import identity
from polyseme.parts.contents import Contents
from polyseme.parts.examples import FILE, VECTORS_FILE, Examples
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.storage.updating import Parts, check_destination, update
from polyseme.targets.claims import taken_over

log = logging.getLogger(__name__)


def train(
    labelled: Paths,
    out: str | os.PathLike[str],
    *,
    method: str = "auto",
    model: Model | None = None,
    format: str | None = None,
    encoding: str | None = None,
    relabel: Mapping[str, str] | None = None,
    replace: bool = False,
    closed: bool | None = None,
    progress: bool = False,
) -> Model:
    """Learn from labelled examples or a glossary, store a model in `out`, and return it.

    The new model also holds all that `model` has built or been trained on, and by default keeps its
    method. It keeps the examples themselves, so that it can refit when a later Polyseme has another
    encoder or other clusters. What `out` would lose is refused, unless `replace` is given.

    A word's own senses stand beside the inventory's. With `closed` they are its only ones; by
    default that is as the model has it.
    """
    out, model = Path(out), model or load()
    check_destination(out)
    contents, inventory = model.contents, model.contents.inventory
    if method != "auto" and not method_class(method).learns:
        learners = " or ".join(name for name in METHODS if method_class(name).learns)
        raise InputError(f"{method!r} does not learn from labels. Use {learners}.")
    reader = LabelReader(inventory, format, encoding, relabel or {})
    documents, glossary = reader.read(labelled)
    fresh = examples_of(documents, inventory)
    if not fresh and not glossary:
        raise InputError("none of the labels can be learned from. The warnings above say why.")

    def trained(held: Parts) -> Parts:
        inherited = dict(contents.shelf.own)
        if model.path == out.resolve():  # It may have been trained again since it was opened.
            inherited |= held
        before = Examples.load(inherited.get("examples"), inventory).relabelled(reader.label)
        earlier = inherited.get("examples") or (None if replace else held.get("examples"))
        usual = earlier.facts["method"] if earlier else DEFAULT
        chosen = usual if method == "auto" else method
        is_closed = bool(earlier and earlier.facts.get("closed")) if closed is None else closed
        if replace and model.path == out.resolve():
            before = Examples([], [])
        # A new label for a span, or a new definition of a sense, corrects the old one.
        new = merged(Examples([*before.labelled, *fresh], [*before.glossary, *glossary]), inventory)
        spans = {example.place for example in fresh}
        old, added = new.glossary[: len(before.glossary)], new.glossary[len(before.glossary) :]
        senses = {entry.subject for entry in added}
        examples = Examples(
            [
                e
                for n, e in enumerate(new.labelled)
                if n >= len(before.labelled) or e.place not in spans
            ],
            [*(entry for entry in old if entry.subject not in senses), *added],
            chosen,
            is_closed,
        )
        displaced = _displaced(held, inherited)
        if not replace:
            _refuse_loss(out, displaced, Examples.load(held.get("examples")), examples)
        kept = {name: part for name, part in held.items() if name not in displaced}
        return {**kept, **inherited, "examples": _part(contents, examples, progress)}

    # The first call refuses early and does the slow encoding. The second has this writer's turn.
    with contextlib.suppress(ModelError):  # Out of turn, a listed file may just have been replaced.
        trained(check_destination(out))
    update(out, trained)
    stored = load(out)
    if progress:
        _report(contents.trained_on(stored.contents.examples))
    return stored


def _report(contents: Contents) -> None:
    """Say for each word that the inventory lists which of its senses were taken over."""
    for senses in [] if contents.overlay.is_closed else contents.overlay.words():
        lemma = senses[0].lemma
        if any(contents.inventory.has(lemma, pos) for pos in PARTS_OF_SPEECH):
            taken = taken_over(contents, senses).items()
            said = "; ".join(f"{own} takes over {s} ({s.definition})" for s, own in taken)
            log.info(
                "%s: %s.", lemma, said or f"no sense of {contents.inventory.title} is taken over"
            )


def _displaced(held: Parts, inherited: Parts) -> list[str]:
    """Name the held parts that the inherited ones would overwrite or be mixed with."""
    encoders = {parts["encoder"].fingerprint for parts in (held, inherited) if "encoder" in parts}
    clashes = {
        "encoder": len(encoders) > 1,
        "inventory": "inventory" in held
        and identity(held["inventory"]) != identity(inherited.get("inventory")),
    }
    return of_other_corpora(held, inherited) + [name for name, clash in clashes.items() if clash]


def _refuse_loss(out: Path, parts: list[str], held: Examples, new: Examples) -> None:
    spans = {example.place for example in new.labelled}
    senses = {entry.subject for entry in new.glossary} | {entry.wording for entry in new.glossary}
    counts = {
        "example(s)": sum(example.place not in spans for example in held.labelled),
        "definition(s)": sum(
            senses.isdisjoint([entry.subject, entry.wording]) for entry in held.glossary
        ),
    }
    if lost := [f"{count:,} {kind}" for kind, count in counts.items() if count] + parts:
        raise InputError(
            f"{out}: would lose its {', '.join(lost)}. Pass `--model {out}` to add to that model, "
            "or `--replace` to drop them."
        )


def _part(contents: Contents, examples: Examples, progress: bool) -> Part:
    (learner,) = methods_for(examples.method, contents.trained_on(examples))
    files = {FILE: examples.to_bytes()}
    facts: dict[str, object] = {
        "method": examples.method,
        "closed": examples.closed,
        "inventory": contents.inventory.name,
        "examples": len(examples.labelled),
        "definitions": len(examples.glossary),
    }
    if learner.uses_encoder:
        vectors = np.stack(contents.example_vectors(examples.everything, None, progress), 1)
        files[VECTORS_FILE] = arrays.to_bytes({"vectors": vectors.astype(np.float16)})
        facts["encoder"] = contents.full_encoder.fingerprint
    return Part(files, facts)
