import json
import shutil
import zlib

import numpy as np
import pytest
from conftest import DATA, EXAMPLES, WORDNET, manifest, senses_of

import polyseme
from polyseme import ModelError
from polyseme.storage import arrays
from polyseme.storage import manifest as store
from polyseme.storage.migration import FORMAT
from polyseme.storage.part import Part
from polyseme.storage.updating import write_parts


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built.path, tmp_path / "m")


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_model_of_every_format_opens_whole(format):
    assert manifest(DATA / f"format-{format}")["format"] == format
    model = polyseme.load(DATA / f"format-{format}")
    assert set(model.contents.shelf.own) == {"thesaurus", "clusters", "domain", "examples"}
    assert model.similar("cake")[0].lemma in {"bread", "pie", "biscuit", "tart"}
    assert model.sketch("chef")[0].relation == "subject of X"
    assert "pie" in model.cluster("cake", limit=999)[0].members
    assert model.contents.domain.counts["tart%1:13:00::"] > 0
    assert senses_of(model, "A crane spread its wings.")["crane"] == "bird"
    assert senses_of(model, "The crane lifted a car.")["crane"] == "machine"
    assert senses_of(model, "I opened a pull request.")["pull request"] == "code-review"


def graph_of_ids(model):
    """Format 1's graph took one window of piece ids, and no capitals."""
    onnx = pytest.importorskip("onnx", reason="needs the train extra")
    whole = onnx.load_from_string(model.contents.shelf["encoder"].read("encoder.onnx"))
    constants = {
        "table": model.contents.encoder.table.vectors(np.arange(30522)),
        "0": np.array([0]),
    }
    nodes = [
        onnx.helper.make_node("Unsqueeze", ["pieces", "0"], ["window"]),
        onnx.helper.make_node("Gather", ["table", "window"], ["vectors"]),
        onnx.helper.make_node("Mul", ["window", "0"], ["cases"]),
        *whole.graph.node,
    ]
    inputs = [onnx.helper.make_tensor_value_info("pieces", onnx.TensorProto.INT64, ["length"])]
    stored = [onnx.numpy_helper.from_array(array, name) for name, array in constants.items()]
    stored += whole.graph.initializer
    whole.graph.CopyFrom(onnx.helper.make_graph(nodes, "old", inputs, whole.graph.output, stored))
    return whole.SerializeToString()


def test_an_encoder_of_format_1_tags_with_targets_from_the_parse(model, tmp_path):
    """It had no thresholds, marked its vectors by WordNet's rows, and kept its counts with them."""
    part, old = model.contents.shelf["encoder"], tmp_path / "old"
    stored = arrays.load(part.open("senses.npz"), "vectors", "projection", "bias")
    stored |= arrays.load(part.open("prior.npz"))
    lone = WORDNET.senses("physical_entity", "NOUN")[0].row  # It competes with nothing.
    stored["has_vector"] = np.arange(len(WORDNET.ids)) != lone
    stored["vectors"] = np.delete(stored["vectors"][: len(WORDNET.ids) + 1, :256], lone + 1, axis=0)
    files = {name: part.files[name] for name in ("tokenizer.json.xz", "idioms.json")}
    files |= {"senses.npz": arrays.to_bytes(stored), "encoder.onnx": graph_of_ids(model)}
    write_parts(old, {"encoder": Part(files, {"scale": 13.0, "prior_weight": 0.4})})
    (old / store.MANIFEST).write_text(json.dumps(manifest(old) | {"format": 1}))
    text = "The funding body met by the muddy bank of the river."
    words = polyseme.load(old).tag(text)
    assert [word.text for word in words] == list(senses_of(model, text, "first-sense"))
    assert [words[n].sense.key for n in (1, -2)] == ["body%1:14:00::", "bank%1:17:01::"]
    trained = polyseme.train(EXAMPLES / "cranes.csv", old, model=polyseme.load(old))
    assert manifest(old)["format"] == FORMAT and trained.tag(text) == words


def test_a_truncated_file_is_named(copy):
    (path,) = copy.glob("relations.*")
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ModelError, match=rf"{path.name}.*truncated.*again"):
        polyseme.load(copy)


def test_a_changed_file_is_named(copy):
    (path,) = copy.glob("domain.*")
    path.write_bytes(path.read_bytes()[::-1])
    with pytest.raises(ModelError, match=rf"{path.name}.*damaged"):
        polyseme.load(copy).tag("The bank.")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: json.dumps(m | {"format": FORMAT + 1}), "Upgrade Polyseme"),
        (lambda m: json.dumps(m)[:50], "manifest is damaged"),
        (lambda m: json.dumps(m | {"wordnet": "3.1"}), "the wordnet '3.1'"),
        (lambda m: "[]", "manifest is damaged"),
        (lambda m: json.dumps(m).replace('"name": "', '"name": "../'), "manifest is damaged"),
    ],
)
def test_a_bad_manifest_is_neither_opened_nor_overwritten(copy, change, message):
    (copy / store.MANIFEST).write_text(change(manifest(copy)))
    with pytest.raises(ModelError, match=rf"polyseme\.json.*{message}"):
        polyseme.load(copy)
    with pytest.raises(polyseme.InputError, match="left as it is"):
        polyseme.train(EXAMPLES / "cranes.csv", copy)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(ModelError, match="not a model"):
        polyseme.load(tmp_path)


def test_the_default_model_is_within_its_size_budget():
    budget = {"thesaurus": 26e6, "clusters": 3e6, "encoder": 60e6, "fast": 4e6}  # Under 95 MB.
    for name, part in store.read_parts(store.DEFAULT_MODEL).items():
        contents = [part.read(file) for file in part.files]
        assert max(map(len, contents)) < 50e6
        assert sum(len(zlib.compress(content, 1)) for content in contents) < budget[name]
