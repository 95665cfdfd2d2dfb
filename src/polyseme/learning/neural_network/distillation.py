"""`polyseme distil`: teach a few of an encoder's layers to give the states of all of them."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from polyseme.algebra import Array
from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.learning.neural_network.bert import Bert, precision
from polyseme.learning.neural_network.checkpoints import restore, save
from polyseme.learning.neural_network.export import export_encoder
from polyseme.learning.neural_network.fitting import FITTED, Scored, fit_weights
from polyseme.learning.neural_network.imitation import Imitation
from polyseme.learning.neural_network.raw_windows import Bundle, RawWindows
from polyseme.learning.neural_network.warm_start import restore_bert
from polyseme.model import Model
from polyseme.parts import piece_table
from polyseme.parts.contents import Contents
from polyseme.parts.decision import Question, Terms
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import Part, Shelf, short_hash
from polyseme.storage.progress import bar
from polyseme.storage.updating import check_destination, update
from polyseme.targets.blocks import Block
from polyseme.targets.weighing import Scales
from polyseme.text.word_tokens import word_tokens
from polyseme.threads import in_batches, thread_count

BUNDLES_A_STEP = 8
STEPS_A_ROUND = 100  # Between checkpoints.
RATE, WARM_UP = 1e-3, 0.02
CALIBRATION_TEXTS = 1000


@dataclass(frozen=True)
class Plan:
    pieces: int  # How many the student reads.
    layers: int = 3
    inner_width: int = 768  # Of each layer's feed-forward part.
    window: int = 126
    overlap: int = 12
    seed: int = 0


def distil(
    corpus: Sequence[Iterable[Document]], model: Model, out: Path, work: Path | None, plan: Plan
) -> None:
    teacher, part = model.contents, model.contents.shelf["encoder"]
    held = check_destination(out)
    theirs = {name: teacher.shelf.own.get(name) for name in held.keys() - {"fast"}}
    if any(not its or its.fingerprint != held[name].fingerprint for name, its in theirs.items()):
        raise InputError(f"{out}: holds another model. Name it with --model, or use another --out.")
    if piece_table.FILE not in part.files:
        raise InputError("this model's encoder is too old to be distilled. Train it again first.")
    windows = RawWindows(corpus, teacher.encoder.table.tokenizer, plan.window, plan.seed)
    student = _student(part, plan)
    key = [dataclasses.asdict(plan), part.fingerprint, windows.signature, code_hash(__name__)]
    run = (work or Path(f"{out.resolve()}.work")) / short_hash(key)
    _teach(student, teacher, windows, plan, run / "checkpoint.safetensors")

    with bar("Exporting and calibrating", None):
        weights = teacher.decision_head.weights
        facts = {
            "teacher": part.fingerprint,
            "plan": dataclasses.asdict(plan),
            "tuning": part.facts["tuning"] | {"window": plan.window, "overlap": plan.overlap},
            **weights._asdict(),
        }
        fast = Part({"encoder.onnx": export_encoder(student)}, facts)
        small = Contents(Shelf({"encoder": part, "fast": fast}, {}), teacher.inventory).fast()
        random = np.random.default_rng(plan.seed)
        scored = _judged(small, teacher, [windows.text(random) for _ in range(CALIBRATION_TEXTS)])
        facts |= fit_weights(scored, weights, FITTED)._asdict()
    update(out, lambda now: {**teacher.shelf.own, **now, "fast": Part(fast.files, facts)})


def _student(part: Part, plan: Plan) -> Bert:
    """Keep layers from the second to the last, and in each the units with the largest weights."""
    bert = Bert(part.facts["recipe"]["base"])
    restore_bert(bert, part)
    count = len(bert.layers)
    kept = np.linspace(min(1, count - 1), count - 1, min(plan.layers, count)).astype(int)
    bert.layers = nn.ModuleList(bert.layers[n] for n in kept.tolist())
    bert.case_layer = 0
    layer: Any
    for layer in bert.layers:
        sizes = layer.up[0].norm(dim=1) * layer.down[0].norm(dim=0)
        units = sizes.argsort(descending=True)[: plan.inner_width]
        layer.up = nn.ParameterList([weights.data[units] for weights in layer.up])
        layer.down[0] = nn.Parameter(layer.down[0].data[:, units])
    return bert.eval()  # It reads no text often enough to need dropout.


def _teach(student: Bert, teacher: Contents, windows: RawWindows, plan: Plan, path: Path) -> None:
    imitation = Imitation(teacher)
    optimiser = torch.optim.AdamW(student.parameters(), betas=(0.9, 0.98), fused=True)
    steps = math.ceil(plan.pieces / BUNDLES_A_STEP / windows.bundle_pieces)
    _, step = restore(student, optimiser, path)

    def read(jobs: list[list[Bundle]]) -> list[tuple[list[Bundle], list[Array]]]:
        return [(some, [teacher.encoder.run(*bundle) for bundle in some]) for some in jobs]

    # The teacher reads ahead on threads of its own, and takes about as long as the student.
    torch.set_num_threads(max(thread_count() // 2, 1))
    lessons = in_batches(read, _dealt(windows, step, steps), lambda _: 1, 1, None)
    with bar("Distilling", steps - step) as advance:
        for bundles, states in lessons:
            step += 1
            share = min(step / steps / WARM_UP, 1 - (step - 1) / steps)
            optimiser.param_groups[0]["lr"] = RATE * share
            _loss(student, bundles, states, imitation).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            advance(1)
            if step % STEPS_A_ROUND == 0 or step == steps:
                save(student, optimiser, 0, step, path)


def _dealt(windows: RawWindows, done: int, steps: int) -> Iterator[list[Bundle]]:
    """Yield the bundles of each step that is left."""
    for step in range(done, steps, STEPS_A_ROUND):
        bundles = windows.bundles(step, min(STEPS_A_ROUND, steps - step) * BUNDLES_A_STEP)
        for start in range(0, len(bundles), BUNDLES_A_STEP):
            yield bundles[start : start + BUNDLES_A_STEP]


def _loss(
    student: Bert, bundles: Sequence[Bundle], states: Sequence[Array], imitation: Imitation
) -> Tensor:
    theirs = torch.as_tensor(np.vstack([each.reshape(-1, each.shape[-1]) for each in states]))
    pieces, cases = np.hstack([np.pad(b, ((0, 0), (0, 0), (1, 1))).reshape(2, -1) for b in bundles])
    with precision(theirs.device):
        ours = student([each.pieces for each in bundles], cases).float()
    return imitation.loss(pieces, ours, theirs)


def _judged(student: Contents, teacher: Contents, texts: Sequence[str]) -> list[Scored]:
    """Draw each word's right outcome from the teacher's distribution, so no label is needed."""
    theirs, ours = (_terms(contents, texts) for contents in (teacher, student))
    noise = np.random.default_rng(0).gumbel(size=len(theirs.table.kind))
    draws, sizes = theirs.logs(teacher.decision_head.weights) + noise, theirs.table.sizes
    right = draws == np.repeat(np.maximum.reduceat(draws, np.cumsum(sizes) - sizes), sizes)
    return [Scored(ours, right, 1 / len(sizes))]


def _terms(contents: Contents, texts: Sequence[str]) -> Terms:
    scales = Scales([Block(Document(text), 0, len(text), None, contents) for text in texts])
    found = (_questions(scales, number, text) for number, text in enumerate(texts))
    return scales.terms(list(itertools.chain.from_iterable(found)))


def _questions(scales: Scales, number: int, text: str) -> Iterator[Question]:
    tokens, lister = word_tokens(text, 0, len(text)), scales.lister
    ranges = scales.pieces(number, [token[:2] for token in tokens])
    of_tokens, phrases = lister.survey(text, tokens)
    for row, lemmas in enumerate(of_tokens):
        if lemmas:
            yield lister.question(lemmas, phrases.get(row, ()), ranges, row)
