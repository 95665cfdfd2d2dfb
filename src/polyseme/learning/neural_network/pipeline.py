"""`polyseme train-encoder`: from public data to the quantised, calibrated part of a model."""

import dataclasses
import json
import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from polyseme import formats
from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats.walking import sources
from polyseme.inventory.base import Inventory
from polyseme.learning.calibration import calibrate, cases
from polyseme.learning.neural_network.batches import (
    Labeller,
    TrainingText,
    count_senses,
    is_fully_tagged,
)
from polyseme.learning.neural_network.bert import load_tokenizer, model_hash
from polyseme.learning.neural_network.definitions import encode_definitions
from polyseme.learning.neural_network.export import export_encoder, export_senses
from polyseme.learning.neural_network.idioms import learn_idioms
from polyseme.learning.neural_network.loop import Recipe, fit
from polyseme.learning.neural_network.network import SCALE, Network
from polyseme.model import load
from polyseme.parts import prior
from polyseme.parts.contents import Contents
from polyseme.storage import arrays
from polyseme.storage.arrays import Array
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import Part, Shelf, short_hash
from polyseme.storage.progress import bar
from polyseme.storage.updating import check_destination, write_parts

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
    default = load().contents
    inventory = default.inventory
    work = work or Path(f"{out.resolve()}.work")
    processor = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    with bar("Reading the labelled text", None):
        training, held_out = _split(
            sorted(_read(semcor, inventory), key=lambda document: str(document.id))
        )
        development = {"held-out SemCor": held_out, dev.name: _read(dev, inventory)}
        tokenizer = load_tokenizer(recipe.base)
        glossed = _read(glosses, inventory)
        corpus = TrainingText(inventory, tokenizer, training, glossed)
        label = Labeller(inventory, tokenizer, corpus.counts)
        checks = {
            name: [label(document.text, document.spans or ()) for document in documents]
            for name, documents in development.items()
        }
    # A checkpoint fits only its own recipe, starting weights, data and code.
    models = list(map(model_hash, (recipe.base, recipe.definition_encoder)))
    code = [code_hash(stage.__module__) for stage in (fit, encode_definitions)]
    run = work / short_hash([dataclasses.asdict(recipe), models, code, _hash(training + glossed)])
    del glossed

    definitions = _definitions(inventory, recipe.definition_encoder, work, processor)
    torch.manual_seed(recipe.seed)
    network = Network(inventory, recipe.base, definitions).to(processor)
    fit(network, corpus, checks, recipe, run / "checkpoint.safetensors")

    with bar("Exporting and calibrating", None):
        names = "encoder.onnx", "senses.npz", prior.FILE, "tokenizer.json.xz", "idioms.json"
        files = {name: run / name for name in names}
        export_encoder(network.bert, files["encoder.onnx"])
        export_senses(network, inventory, files["senses.npz"])
        counts = {key: count for key, count in corpus.counts.items() if inventory.sense(key)}
        files[prior.FILE].write_bytes(prior.stored_counts(counts))
        files["tokenizer.json.xz"].write_bytes(lzma.compress(tokenizer.to_str().encode()))
        idioms = json.dumps(learn_idioms(training, default), indent=0)
        files["idioms.json"].write_text(idioms + "\n", encoding="utf-8")
        # The thresholds are not fitted again, so they suit an encoder like the default.
        first, last = network.bert.frame
        tuning = default.shelf["encoder"].facts["tuning"] | {
            "first_piece": first,
            "last_piece": last,
        }
        facts = {
            "recipe": dataclasses.asdict(recipe),
            "held_out": [document.id for document in held_out],
            "tuning": tuning,
            "scale": SCALE,
            "prior_weight": 1.0,
        }
        uncalibrated = Contents(Shelf({"encoder": Part(files, facts)}, {}), inventory)
        data_sets = [cases(uncalibrated, documents) for documents in development.values()]
        _, facts["scale"], facts["prior_weight"] = calibrate(data_sets, counts)
    write_parts(out, {"encoder": Part(files, facts)})


def _read(path: Path, inventory: Inventory) -> list[Document]:
    usable = [kind for kind in formats.labelled_formats() if formats.INPUTS[kind].reader]
    found = sources(path, None, None, usable)
    documents = [d for source, kind in found for d in formats.reader(kind)(source, inventory)]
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


def _definitions(inventory: Inventory, model: str, work: Path, device: torch.device) -> Array:
    key = short_hash([model_hash(model), code_hash(encode_definitions.__module__)])
    path = work / f"definitions-{key}.npz"
    if not arrays.is_whole(path):
        arrays.save(path, {"vectors": encode_definitions(inventory, model, device)})
    return arrays.load(path)["vectors"]


def _hash(documents: Iterable[Document]) -> str:
    content = [
        (d.id, d.text, [(s.start, s.end, s.pos, s.senses, s.is_name) for s in d.spans or ()])
        for d in documents
    ]
    return short_hash(content)
