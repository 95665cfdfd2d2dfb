"""The whole trainer, on a BERT of a few thousand random weights."""

import json
import lzma

import numpy as np
import onnxruntime
import pytest
from conftest import DATA, manifest

import polyseme
from polyseme.neural.pieces import split

torch = pytest.importorskip("torch", reason="needs the train extra")

from safetensors.torch import save_file  # noqa: E402

from polyseme.neural.training import bert, loop, pipeline  # noqa: E402
from polyseme.wordnet.inventory import wordnet  # noqa: E402

WIDTH = 32
GLOSS = """<corpus><text id="n08420278"><sentence><wf>a</wf><wf>place</wf><wf>for</wf>
<instance id="a" lemma="loan" pos="NOUN">loans</instance></sentence><sentence><wf>the</wf>
<instance id="b" lemma="bank" pos="NOUN">bank</instance><wf>lent</wf></sentence></text></corpus>"""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    shapes = {
        f"embeddings.{name}_embeddings": (n, WIDTH)
        for name, n in [("word", 30522), ("position", 256), ("token_type", 2)]
    }
    linear = [
        *(f"attention.self.{name}" for name in ("query", "key", "value")),
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]
    shapes |= {f"encoder.layer.0.{name}": (WIDTH, WIDTH) for name in linear}
    weights = {f"{name}.weight": torch.randn(shape) / 6 for name, shape in shapes.items()}
    norms = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"]
    weights |= {f"{name}.LayerNorm.weight": torch.ones(WIDTH) for name in norms}
    weights |= {name.replace("weight", "bias"): torch.randn(WIDTH) / 6 for name in weights}
    save_file(weights, folder / "model.safetensors")
    config = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = model.contents.part("encoder").file("tokenizer.json.xz").read_bytes()
    (folder / "tokenizer.json").write_bytes(lzma.decompress(tokenizer))
    (folder / "semcor").mkdir()
    for name in ("br-a01", "br-a02"):
        (folder / "semcor" / name).write_text((DATA / "br-z01.sgml").read_text())
    (folder / "glosses.data.xml").write_text(GLOSS)
    (folder / "glosses.gold.key.txt").write_text("a loan%1:21:00::\nb bank%1:14:00::\n")
    return folder


def train(inputs, out, monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(len(wordnet().ids), 8)).astype(np.float16)
    monkeypatch.setattr(pipeline, "encode_definitions", lambda *_: vectors)
    recipe = pipeline.Recipe(str(inputs), str(inputs), epochs=3)
    files = inputs / "semcor", inputs / "glosses.data.xml", DATA / "sample.data.xml"
    pipeline.train_encoder(*files, out, None, recipe, "cpu")


def test_training_is_seeded_and_resumes_to_the_same_model(inputs, tmp_path, monkeypatch):
    train(inputs, tmp_path / "straight", monkeypatch)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "accuracy", lambda *_: 1 / 0)  # Stop after the first epoch.
        train(inputs, tmp_path / "resumed", monkeypatch)
    train(inputs, tmp_path / "resumed", monkeypatch)
    assert manifest(tmp_path / "resumed") == manifest(tmp_path / "straight")
    words = polyseme.load(tmp_path / "resumed").tag("The bank sells hot dogs.")
    assert [word.lemma for word in words] == ["bank", "sell", "hot_dog"]


def test_the_quantised_graph_agrees_with_pytorch(inputs, tmp_path):

    from polyseme.neural.training.export import export_encoder

    network = bert.Bert(str(inputs)).eval()
    export_encoder(network, tmp_path / "a.onnx")
    pieces = bert.framed(split(bert.load_tokenizer(str(inputs)), "The [SEP] bank closed.")[0])
    (states,) = onnxruntime.InferenceSession(tmp_path / "a.onnx").run(None, {"pieces": pieces})
    assert list(pieces).count(bert.SEP) == 1
    np.testing.assert_allclose(states[0], network([pieces[None]]).detach(), atol=0.1)
