"""`polyseme train-encoder`: from labelled data to the quantised, calibrated part of a model."""

import dataclasses
import json
import lzma
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.inventory.modern import modern
from polyseme.learning.neural_network.batches import Course, for_testing
from polyseme.learning.neural_network.bert import load_tokenizer, model_hash
from polyseme.learning.neural_network.defining import fit_defined_bias, train_definer
from polyseme.learning.neural_network.definitions import definition_pieces, encode_definitions
from polyseme.learning.neural_network.exercises import Exercise, Setter
from polyseme.learning.neural_network.export import export_encoder, export_pieces, export_senses
from polyseme.learning.neural_network.fitting import FITTED, cautious, fit_weights, score
from polyseme.learning.neural_network.idioms import learn_idioms
from polyseme.learning.neural_network.lessons import count_senses
from polyseme.learning.neural_network.loop import Recipe, fit
from polyseme.learning.neural_network.network import SCALE, Network
from polyseme.learning.neural_network.syllabus import Materials, Syllabus
from polyseme.learning.neural_network.topics import learn_topics
from polyseme.learning.neural_network.warm_start import start_from
from polyseme.model import Model, load
from polyseme.parts import definer, piece_table, prior, sense_vectors
from polyseme.parts.contents import Contents
from polyseme.parts.decision import Weights
from polyseme.storage import arrays
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import Part, Shelf, digest, short_hash
from polyseme.storage.progress import bar
from polyseme.storage.updating import check_destination, write_parts

__all__ = ["Materials", "Recipe", "train_encoder"]


def train_encoder(
    materials: Materials,
    out: Path,
    work: Path | None,
    recipe: Recipe,
    start: Model | None = None,
    device: str | None = None,
) -> None:
    check_destination(out)
    default = load().contents
    inventory, tuning = modern(), default.shelf["encoder"].facts["tuning"]
    recipe = dataclasses.replace(recipe, is_warm=start is not None)
    work = work or Path(f"{out.resolve()}.work")
    try:
        processor = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError as error:
        raise InputError(f"{device!r} is not a device. Use cpu or cuda.") from error
    if processor.type == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no GPU for the device cuda. Use cpu.")
    definitions = _definitions(inventory, recipe.definition_encoder, work, processor)
    tokenizer = load_tokenizer(recipe.base)

    def setter(counts: Mapping[str, float] | None) -> Setter:
        return Setter(inventory, tokenizer, counts, default.analyser)

    # Each source's own sense counts are part of its scores (the logit-adjusted loss). So glosses
    # and written sentences teach rare senses, without teaching that they are common.
    with bar("Reading the labelled text", None):
        syllabus = Syllabus(materials, inventory)
        labels = setter(count_senses(syllabus.labels))(syllabus.labels)
        course = Course(
            list(setter(count_senses(syllabus.semcor))(syllabus.semcor)),
            [exercise for exercise in labels if exercise.problems],
            list(setter(None)(syllabus.sentences)),
            list(setter(count_senses(syllabus.definitions))(syllabus.definitions)),
            (
                *setter(count_senses(syllabus.all_words))(syllabus.all_words),
                *setter(None)(syllabus.modern),
            ),
        )
        as_shipped, development = setter(syllabus.prior), {}
        for name, lessons in (syllabus.given | syllabus.raw).items():
            exercises = list(as_shipped(lessons, is_given=name in syllabus.given, is_held_out=True))
            if windows := for_testing(exercises, tuning["window"]):
                development[name] = windows

    # A checkpoint fits only its own recipe, starting weights, data and code.
    origin = start and start.contents.shelf["encoder"].fingerprint
    models = [origin, *map(model_hash, (recipe.base, recipe.definition_encoder))]
    code = [code_hash(stage.__module__) for stage in (fit, encode_definitions, start_from)]
    run = work / short_hash([dataclasses.asdict(recipe), models, code, syllabus.signature])
    torch.manual_seed(recipe.seed)
    network = Network(inventory, recipe.base, definitions).to(processor)
    if start:
        start_from(network, start.contents, inventory)
    fit(network, course, development, recipe, run / "checkpoint.safetensors")

    with bar("Exporting and calibrating", None):
        sequences = definition_pieces(inventory, tokenizer)
        topics = learn_topics(sequences, definitions, network.bert.pieces.cpu().numpy())
        idioms = start.contents.idioms if start else learn_idioms(syllabus.training, default)
        files = {
            "encoder.onnx": export_encoder(network.bert),
            piece_table.FILE: export_pieces(network.bert, topics),
            sense_vectors.FILE: export_senses(network, inventory, topics),
            prior.FILE: prior.stored_counts(syllabus.prior),
            "tokenizer.json.xz": lzma.compress(tokenizer.to_str().encode()),
            "idioms.json": f"{json.dumps(idioms, indent=0)}\n".encode(),
        }
        first, last = network.bert.frame
        facts = {
            "recipe": dataclasses.asdict(recipe) | {"start": origin},
            "held_out": [document.id for document in syllabus.held_out],
            # The thresholds are not fitted again, so they suit an encoder like the default.
            "tuning": tuning | {"first_piece": first, "last_piece": last},
            **Weights(SCALE, 1.0, network.lemma_weight.item())._asdict(),
        }
        part = _finished(Part(files, facts), inventory, list(development.values()))
    write_parts(out, {"encoder": part})


def _finished(part: Part, inventory: Inventory, development: Sequence[Sequence[Exercise]]) -> Part:
    """Add the network for definitions, and fit the weights."""
    contents = Contents(Shelf({"encoder": part}, {}), inventory)
    scored = list(score(contents, development))
    weights = fit_weights(scored, contents.decision_head.weights, FITTED)
    part = Part({**part.files, definer.FILE: train_definer(contents)}, part.facts)
    weights = fit_defined_bias(Contents(Shelf({"encoder": part}, {}), inventory), scored, weights)
    return Part(part.files, {**part.facts, **cautious(weights)._asdict()})


def _definitions(inventory: Inventory, model: str, work: Path, device: torch.device) -> Array:
    glosses = digest(inventory.array("glosses").tobytes())
    key = short_hash([model_hash(model), glosses, code_hash(encode_definitions.__module__)])
    path = work / f"definitions-{key}.npz"
    if not arrays.is_whole(path):
        arrays.save(path, {"vectors": encode_definitions(inventory, model, device)})
    return arrays.load(path)["vectors"]
