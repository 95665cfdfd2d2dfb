"""The whole trainer, on a BERT of a few thousand random weights."""

import functools
import json
import lzma
import shutil

import numpy as np
import onnxruntime
import pytest
from conftest import DATA, manifest, sentences

import polyseme
from polyseme.inventory.modern import modern
from polyseme.parts.pieces import split

torch = pytest.importorskip("torch", reason="needs the train extra")

from safetensors.torch import save_file  # noqa: E402

from polyseme.learning.neural_network import (  # noqa: E402
    bert,
    defining,
    definitions,
    distillation,
    imitation,
    loop,
    pipeline,
    supervision,
    warm_start,
)
from polyseme.learning.neural_network.packing import Packed  # noqa: E402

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
    tokenizer = model.contents.shelf["encoder"].read("tokenizer.json.xz")
    (folder / "tokenizer.json").write_bytes(lzma.decompress(tokenizer))
    (folder / "semcor").mkdir()
    for name in ("br-a01", "br-a02"):
        (folder / "semcor" / name).write_text((DATA / "br-z01.sgml").read_text())
    (folder / "glosses.data.xml").write_text(GLOSS)
    (folder / "glosses.gold.key.txt").write_text("a loan%1:21:00::\nb bank%1:14:00::\n")
    return folder


def train(inputs, out, monkeypatch, epochs=3, start=None, **more):
    vectors = np.random.default_rng(0).normal(size=(len(modern().ids), 8)).astype(np.float16)
    monkeypatch.setattr(pipeline, "encode_definitions", lambda *_: vectors)
    monkeypatch.setattr(definitions, "_text", lambda inventory, row: inventory.members(row)[0])
    monkeypatch.setattr(defining, "MOST_SYNSETS", 50)
    recipe = pipeline.Recipe(str(inputs), str(inputs), epochs=epochs, **more)
    files = inputs / "semcor", inputs / "glosses.data.xml", [DATA / "sample.data.xml"]
    pipeline.train_encoder(pipeline.Materials(*files), out, None, recipe, start, "cpu")


def test_training_is_seeded_and_resumes_to_the_same_model(inputs, tmp_path, monkeypatch):
    train(inputs, tmp_path / "straight", monkeypatch)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(supervision, "accuracy", lambda *_: 1 / 0)  # Stop after the first epoch.
        train(inputs, tmp_path / "resumed", monkeypatch)
    train(inputs, tmp_path / "resumed", monkeypatch)
    assert manifest(tmp_path / "resumed") == manifest(tmp_path / "straight")
    report = polyseme.evaluate(DATA / "sample.data.xml", model=polyseme.load(tmp_path / "resumed"))
    assert report.overall.attempted == 4


def test_the_quantised_graph_agrees_with_pytorch(inputs):
    from polyseme.learning.neural_network.export import export_encoder

    network = bert.Bert(str(inputs)).eval()
    network.cases.data.normal_()
    pieces = split(bert.load_tokenizer(str(inputs)), "The [SEP] bank closed.")[0]
    framed = np.pad(pieces, 1, constant_values=network.frame)
    (states,) = onnxruntime.InferenceSession(export_encoder(network)).run(
        None, {"vectors": network.pieces.data[framed][None].numpy(), "cases": framed[None] % 3}
    )
    assert network.frame == (101, 102) and 102 not in pieces
    text = Packed.of([[np.stack([pieces, pieces])]])._replace(cases=framed % 3)
    np.testing.assert_allclose(states[0], network(text).detach(), atol=0.1)


def test_our_bert_equals_the_reference_implementation(tmp_path, inputs):
    transformers = pytest.importorskip("transformers", reason="needs the dev extra")
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
    reference = transformers.BertModel(transformers.BertConfig(hidden_size=WIDTH, **sizes)).eval()
    for weights in reference.parameters():  # Its biases start at 0, and its norms at 1.
        weights.data += torch.randn_like(weights) / 6
    reference.save_pretrained(tmp_path)
    shutil.copy(inputs / "tokenizer.json", tmp_path)
    rows = [[[2000, 3000, 4000], [7, 8]], [[5000]]]
    expected = [
        reference(torch.tensor([[101, *pieces, 102]])).last_hidden_state[0]
        for row in rows
        for pieces in row
    ]
    text = Packed.of([[np.array([pieces, [0] * len(pieces)]) for pieces in row] for row in rows])
    torch.testing.assert_close(
        bert.Bert(str(tmp_path)).eval()(text), torch.cat(expected), atol=1e-4, rtol=0
    )


def write_tagfiles(folder, sizes):
    """Write a file of each size for each of two senses, which a colour tells apart."""
    folder.mkdir()
    for size in sizes:
        for letter, cue, sense in ("a", "red", "1:04:00::"), ("b", "blue", "1:21:00::"):
            use = f"<wf>{cue}</wf>" * 3 + f"<wf lemma=bank lexsn={sense}>bank</wf>"
            (folder / f"br-{letter}{size:02}").write_text(
                f"<contextfile>{use * size}</contextfile>"
            )
    return folder


@pytest.mark.parametrize("is_taught", [False, True])
def test_training_learns_what_the_context_tells(inputs, tmp_path, monkeypatch, is_taught):
    """The cues are arbitrary and the senses equally common, so only learning can tell them."""
    folder = shutil.copytree(inputs, tmp_path / "inputs", ignore=lambda *_: ["semcor"])
    write_tagfiles(folder / "semcor", range(2, 12))
    monkeypatch.setattr(pipeline, "fit_weights", lambda scored, guess, names: guess)
    monkeypatch.setattr(
        pipeline, "Recipe", functools.partial(pipeline.Recipe, rate=0.01, batch_pieces=256)
    )
    monkeypatch.setattr(pipeline, "STUDENT_RATE", 0.01)
    monkeypatch.setattr(imitation, "BATCH_PIECES", (256, 256))
    teaching = {"teacher": str(inputs), "pieces": 100_000} if is_taught else {}
    train(folder, tmp_path / "m", monkeypatch, epochs=4, **teaching)
    unseen = write_tagfiles(tmp_path / "unseen", [1, 13])
    assert polyseme.evaluate(unseen, model=polyseme.load(tmp_path / "m")).overall.f1 == 1


def test_a_changed_label_does_not_resume_the_old_run(inputs, tmp_path, monkeypatch):
    folder = shutil.copytree(inputs, tmp_path / "inputs")
    train(folder, tmp_path / "m", monkeypatch, epochs=1)
    (folder / "glosses.gold.key.txt").write_text("a loan%1:21:00::\nb bank%1:17:01::\n")
    train(folder, tmp_path / "m", monkeypatch, epochs=1)
    assert len(list(tmp_path.glob("m.work/*/checkpoint.safetensors"))) == 2


def test_a_warm_start_gives_the_network_that_was_stored(inputs, tmp_path, monkeypatch):
    monkeypatch.setattr(warm_start, "IMITATION_STEPS", 5)
    train(inputs, tmp_path / "first", monkeypatch, epochs=1)
    first = polyseme.load(tmp_path / "first")
    monkeypatch.setattr(pipeline, "fit", lambda *_: None)
    train(inputs, tmp_path / "second", monkeypatch, start=first)
    (document,) = polyseme.read(DATA / "sample.data.xml")
    models = [model.contents for model in (first, polyseme.load(tmp_path / "second"))]
    states = [m.encoder.read_many([(document.text, [(0, 9)])])[0].pieces for m in models]
    np.testing.assert_allclose(*states, atol=1e-3)
    np.testing.assert_allclose(*(m.decision_head(states[0]) for m in models), atol=1e-5)
    np.testing.assert_allclose(*(m.sense_vectors.of_rows(np.arange(99)) for m in models), atol=1e-3)


def test_a_student_learns_its_teachers_states_and_serves_no_other(inputs, tmp_path, monkeypatch):
    train(inputs, tmp_path / "m", monkeypatch, epochs=1)
    with pytest.raises(polyseme.ModelError, match="Make one with `polyseme distil`"):
        polyseme.load(tmp_path / "m").tag("A bank.", "fast")
    (corpus := tmp_path / "corpus.txt").write_text(" ".join(sentences(200)))

    def error(pieces):
        plan = distillation.Plan(pieces, layers=1, heads=1, inner_width=WIDTH // 2)
        distillation.distil(
            [polyseme.read(corpus)], polyseme.load(tmp_path / "m"), tmp_path / "m", None, plan
        )
        large = polyseme.load(tmp_path / "m").contents
        states = [
            c.encoder.read_many([("The cook ate a pie.", [(0, 9)])])[0].pieces
            for c in (large, large.fast())
        ]
        return np.abs(states[0] - states[1]).mean()

    assert error(200_000) < 0.7 * error(1)
