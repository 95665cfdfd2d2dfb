"""`polyseme distil`: teach a few of an encoder's layers to answer as all of them do."""

import copy
import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.bert import Bert, find_device
from polyseme.learning.neural_network.export import export_encoder
from polyseme.learning.neural_network.fitting import FITTED, Scored, fit_weights, read
from polyseme.learning.neural_network.imitation import Schedule, teach
from polyseme.learning.neural_network.raw_windows import RawWindows
from polyseme.learning.neural_network.reader import Reader
from polyseme.learning.neural_network.warm_start import restore_reader
from polyseme.model import Model
from polyseme.parts import piece_table
from polyseme.parts.contents import Contents
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import Part, Shelf, short_hash
from polyseme.storage.progress import bar
from polyseme.storage.updating import check_destination, update
from polyseme.targets.weighing import lister_of

RATE = 1e-3
CALIBRATION_PIECES = 100_000


@dataclass(frozen=True)
class Plan:
    pieces: int  # How many the student reads.
    layers: int = 2
    heads: int = 12
    inner_width: int = 512  # Of each layer's feed-forward part.
    window: int = 126
    overlap: int = 12
    seed: int = 0


def distil(
    corpus: Sequence[Iterable[Document]],
    model: Model,
    out: Path,
    work: Path | None,
    plan: Plan,
    device: str | None = None,
) -> None:
    large, part, processor = model.contents, model.contents.shelf["encoder"], find_device(device)
    held = check_destination(out)
    theirs = {name: large.shelf.own.get(name) for name in held.keys() - {"fast"}}
    if any(not its or its.fingerprint != held[name].fingerprint for name, its in theirs.items()):
        raise InputError(f"{out}: holds another model. Name it with --model, or use another --out.")
    if piece_table.FILE not in part.files:
        raise InputError("this model's encoder is too old to be distilled. Train it again first.")
    texts = [(document.without_markup().text for document in source) for source in corpus]
    windows = RawWindows(texts, large.encoder.table.tokenizer, lister_of(large))
    teacher, student = (reader.to(processor) for reader in _readers(part, plan))
    senses = torch.as_tensor(large.sense_vectors.every_vector(), device=processor)
    key = [dataclasses.asdict(plan), part.fingerprint, windows.signature, code_hash(__name__)]
    run = (work or Path(f"{out.resolve()}.work")) / short_hash(key)
    rounds = Schedule(plan.pieces, plan.window, plan.seed).rounds(windows)
    teach(student, teacher, senses, rounds, RATE, run / "checkpoint.safetensors")
    fast = _finished(export_encoder(student.bert), large, windows, plan)
    update(out, lambda now: {**large.shelf.own, **now, "fast": fast})


def _readers(part: Part, plan: Plan) -> tuple[Reader, Reader]:
    """The student shares all but its layers, so only those learn."""
    teacher = Reader(Bert(part.facts["recipe"]["base"]))
    restore_reader(teacher, part)
    student = copy.deepcopy(teacher)
    student.bert.prune(plan.layers, plan.heads, plan.inner_width)
    for shared in student.bert.pieces, student.projection, student.heads:
        shared.requires_grad_(False)
    return teacher, student


def _finished(graph: bytes, large: Contents, windows: RawWindows, plan: Plan) -> Part:
    part, weights = large.shelf["encoder"], large.decision_head.weights
    facts = {
        "teacher": part.fingerprint,
        "plan": dataclasses.asdict(plan),
        "tuning": part.facts["tuning"] | {"window": plan.window, "overlap": plan.overlap},
        **weights._asdict(),
    }
    with bar("Calibrating", None):
        fast = Part({"encoder.onnx": graph}, facts)
        small = Contents(Shelf({"encoder": part, "fast": fast}, {}), large.inventory).fast()
        random = np.random.default_rng(plan.seed)
        batches = windows.batches(CALIBRATION_PIECES, plan.window, CALIBRATION_PIECES // 8, random)
        scored = [_judged(small, large, batch, random) for batch in batches]
        return Part(fast.files, facts | fit_weights(scored, weights, FITTED)._asdict())


def _judged(small: Contents, large: Contents, batch: Batch, random: np.random.Generator) -> Scored:
    """Draw each word's right outcome from the teacher's distribution, so no label is needed."""
    sizes = batch.table.sizes
    draws = random.gumbel(size=sizes.sum())
    draws += read(large, batch, draws, 0).terms.logs(large.decision_head.weights)
    right = draws == np.repeat(np.maximum.reduceat(draws, np.cumsum(sizes) - sizes), sizes)
    return read(small, batch, right, 1 / len(sizes))
