"""`polyseme train-encoder`: from labelled data to the quantised, calibrated part of a model."""

import dataclasses
import json
import lzma
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.formats.walking import read
from polyseme.inventory.base import Inventory
from polyseme.inventory.modern import modern
from polyseme.learning.neural_network.batches import for_testing
from polyseme.learning.neural_network.bert import Bert, find_device, load_tokenizer, model_hash
from polyseme.learning.neural_network.course import Course
from polyseme.learning.neural_network.defining import fit_defined_bias, train_definer
from polyseme.learning.neural_network.definitions import definition_pieces, encode_definitions
from polyseme.learning.neural_network.exercises import Exercise, Setter
from polyseme.learning.neural_network.export import export_encoder, export_pieces, export_senses
from polyseme.learning.neural_network.fitting import FITTED, cautious, fit_weights, score
from polyseme.learning.neural_network.idioms import learn_idioms
from polyseme.learning.neural_network.imitation import Schedule, teach
from polyseme.learning.neural_network.network import Network
from polyseme.learning.neural_network.raw_windows import RawWindows
from polyseme.learning.neural_network.reader import USUAL_WEIGHTS, Reader
from polyseme.learning.neural_network.supervision import Recipe, fit
from polyseme.learning.neural_network.syllabus import Materials, Syllabus
from polyseme.learning.neural_network.topics import learn_topics
from polyseme.learning.neural_network.warm_start import start_from
from polyseme.model import Model, load
from polyseme.parts import definer, piece_table, prior, sense_vectors
from polyseme.parts.contents import Contents
from polyseme.storage import arrays
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import Part, Shelf, digest, short_hash
from polyseme.storage.progress import bar
from polyseme.storage.updating import check_destination, write_parts
from polyseme.targets.outcomes import OutcomeLister

__all__ = ["Materials", "Recipe", "train_encoder"]

STUDENT_RATE = 6e-4


def train_encoder(
    materials: Materials,
    out: Path,
    work: Path | None,
    recipe: Recipe,
    start: Model | None = None,
    device: str | None = None,
) -> None:
    check_destination(out)
    default, processor = load().contents, find_device(device)
    inventory, tuning = modern(), default.shelf["encoder"].facts["tuning"]
    recipe = dataclasses.replace(recipe, is_warm=start is not None)
    work = work or Path(f"{out.resolve()}.work")
    tokenizer, learner = load_tokenizer(recipe.base), recipe.teacher or recipe.base
    if recipe.teacher and start:
        raise InputError("--teacher and --start do not go together. Leave one out.")
    if load_tokenizer(learner).get_vocab() != tokenizer.get_vocab():
        raise InputError(
            f"{learner}: has other word pieces than {recipe.base}, so cannot teach it."
        )
    definitions = _definitions(inventory, recipe.definition_encoder or learner, work, processor)
    with bar("Reading the labelled text", None):
        syllabus = Syllabus(materials, inventory, default.analyser)
        development = _development(syllabus, Setter(inventory, tokenizer, syllabus.prior), tuning)

    # A checkpoint fits only its own recipe, starting weights, data and code.
    origin = start and start.contents.shelf["encoder"].fingerprint
    models = [origin, *map(model_hash, (learner, recipe.definition_encoder or learner))]
    code = [code_hash(stage.__module__) for stage in (fit, encode_definitions, start_from)]
    key = [dataclasses.asdict(recipe) | {"base": None, "pieces": None}, models, code]
    run = work / short_hash([key, syllabus.sources])
    torch.manual_seed(recipe.seed)
    network = Network(inventory, learner, definitions).to(processor)
    if start:
        start_from(network, start.contents, inventory)
    course = Course(syllabus, inventory, tokenizer)
    fit(network, course, development, recipe, run / "checkpoint.safetensors")
    reader, senses = network.reader, network.senses.vectors()
    if recipe.teacher:
        corpus = read(materials.corpus) if materials.corpus else ()
        windows = _raw_windows((document.text for document in corpus), syllabus, inventory, recipe)
        reader = _student(reader, senses, windows, recipe, run)

    with bar("Exporting and calibrating", None):
        idioms = start.contents.idioms if start else learn_idioms(syllabus.training, default)
        files = {
            **_exported(reader, senses, inventory, recipe.base, work),
            prior.FILE: prior.stored_counts(syllabus.prior),
            "tokenizer.json.xz": lzma.compress(tokenizer.to_str().encode()),
            "idioms.json": f"{json.dumps(idioms, indent=0)}\n".encode(),
        }
        first, last = reader.bert.frame
        facts = {
            "recipe": dataclasses.asdict(recipe) | {"start": origin},
            "held_out": [document.id for document in syllabus.held_out],
            # The thresholds are not fitted again, so they suit an encoder like the default.
            "tuning": tuning | {"first_piece": first, "last_piece": last},
            **USUAL_WEIGHTS._asdict(),
        }
        part = _finished(Part(files, facts), inventory, list(development.values()))
    write_parts(out, {"encoder": part})


def _development(
    syllabus: Syllabus, setter: Setter, tuning: Mapping[str, int]
) -> dict[str, list[Exercise]]:
    found = {
        name: setter(lessons, is_given=name in syllabus.given, is_held_out=True)
        for name, lessons in (syllabus.given | syllabus.raw).items()
    }
    return {name: its for name in found if (its := for_testing(found[name], tuning["window"]))}


def _raw_windows(
    corpus: Iterable[str], syllabus: Syllabus, inventory: Inventory, recipe: Recipe
) -> RawWindows:
    """The labelled text has the rare senses, on which the teacher passes on what it learned."""
    sources = [corpus, *([lesson.text for lesson in source] for source in syllabus.sources)]
    lister = OutcomeLister(inventory, syllabus.prior)
    return RawWindows(sources, load_tokenizer(recipe.base), lister)


def _student(
    teacher: Reader, senses: torch.Tensor, windows: RawWindows, recipe: Recipe, run: Path
) -> Reader:
    torch.manual_seed(recipe.seed)
    student = Reader(Bert(recipe.base)).to(teacher.device)
    key = [model_hash(recipe.base), recipe.pieces, windows.signature, code_hash(teach.__module__)]
    rounds = Schedule(recipe.pieces, seed=recipe.seed).rounds(windows)
    teach(student, teacher, senses, rounds, STUDENT_RATE, run / f"{short_hash(key)}.safetensors")
    return student


def _exported(
    reader: Reader, senses: torch.Tensor, inventory: Inventory, base: str, work: Path
) -> dict[str, bytes]:
    sequences = definition_pieces(inventory, load_tokenizer(base))
    definitions = _definitions(inventory, base, work, reader.device)
    topics = learn_topics(sequences, definitions, Bert(base).pieces.detach().numpy())
    return {
        "encoder.onnx": export_encoder(reader.bert),
        piece_table.FILE: export_pieces(reader.bert, topics),
        sense_vectors.FILE: export_senses(reader, senses, inventory, topics),
    }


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
