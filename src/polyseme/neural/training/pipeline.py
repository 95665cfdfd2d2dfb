"""`polyseme train-encoder`: from public data to the quantised, calibrated part of a model."""

import dataclasses
import hashlib
import json
import lzma
from collections.abc import Sequence
from pathlib import Path

import torch

from polyseme import arrays, formats
from polyseme.arrays import Array
from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.neural.encoder import Encoder
from polyseme.neural.training.bert import load_tokenizer
from polyseme.neural.training.calibration import calibrate
from polyseme.neural.training.corpus import Corpus, Labeller, count_senses, is_fully_tagged
from polyseme.neural.training.definitions import encode_definitions
from polyseme.neural.training.export import export_encoder, export_senses
from polyseme.neural.training.idioms import learn_idioms
from polyseme.neural.training.loop import Recipe, fit
from polyseme.neural.training.network import SCALE, Network
from polyseme.progress import bar
from polyseme.store import Part, check_destination, write_parts
from polyseme.text.roles import ROLES

__all__ = ["Recipe", "train_encoder"]

HOLD_OUT_EVERY = 15  # Of SemCor's fully tagged documents.


def train_encoder(
    semcor: Path,
    glosses: Path,
    dev: Path,
    out: Path,
    work: Path | None,
    recipe: Recipe,
    device: str | None = None,
) -> None:
    check_destination(out)
    work = work or Path(f"{out.resolve()}.work")
    processor = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    with bar("Reading the labelled text", None):
        training, held_out = _split(sorted(_read(semcor), key=lambda document: str(document.id)))
        development = {"held-out SemCor": held_out, dev.name: _read(dev)}
        tokenizer = load_tokenizer(recipe.base)
        glossed = _read(glosses)
        corpus = Corpus(tokenizer, training, glossed)
        label = Labeller(tokenizer, corpus.counts)
        checks = {
            name: [label(document.text, document.spans or ()) for document in documents]
            for name, documents in development.items()
        }
    # A checkpoint fits only its own recipe, data and outputs.
    facts_of_run = dataclasses.asdict(recipe), [d.id for d in training], len(glossed), len(ROLES)
    run = work / _digest(*facts_of_run)
    del glossed

    definitions = _definitions(recipe.definition_encoder, work, processor)
    torch.manual_seed(recipe.seed)
    network = Network(recipe.base, definitions).to(processor)
    fit(network, corpus, checks, recipe, run / "checkpoint.safetensors")

    with bar("Exporting and calibrating", None):
        names = "encoder.onnx", "senses.npz", "tokenizer.json.xz", "idioms.json"
        files = {name: run / name for name in names}
        export_encoder(network.bert, files["encoder.onnx"])
        export_senses(network, count_senses(training), files["senses.npz"])
        files["tokenizer.json.xz"].write_bytes(lzma.compress(tokenizer.to_str().encode()))
        idioms = json.dumps(learn_idioms(training), indent=0)
        files["idioms.json"].write_text(idioms + "\n", encoding="utf-8")
        uncalibrated = Encoder(Part(files, {"scale": SCALE, "prior_weight": 1.0}))
        scale, prior_weight = calibrate(uncalibrated, list(development.values()))
    facts = {
        "recipe": dataclasses.asdict(recipe),
        "held_out": [document.id for document in held_out],
        "scale": scale,
        "prior_weight": prior_weight,
    }
    write_parts(out, {"encoder": Part(files, facts)})


def _read(path: Path) -> list[Document]:
    found = formats.sources(path, None, formats.LABELLED)
    documents = [document for source, kind in found for document in formats.READERS[kind](source)]
    if not count_senses(documents):
        raise InputError(f"{path}: has no word with a sense. Name labelled data.")
    return documents


def _split(semcor: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    full = list(filter(is_fully_tagged, semcor))
    held_out = full[min(HOLD_OUT_EVERY, len(full)) // 2 :: HOLD_OUT_EVERY]
    ids = {document.id for document in held_out}
    training = [document for document in semcor if document.id not in ids]
    if not training or not held_out:
        raise InputError("--semcor needs two or more documents with nouns: one is held out.")
    return training, held_out


def _definitions(model: str, work: Path, device: torch.device) -> Array:
    path = work / f"definitions-{_digest(model)}.npz"
    if not path.exists():
        arrays.save(path, {"vectors": encode_definitions(model, device)})
    return arrays.load(path)["vectors"]


def _digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]
