import re
import shutil

import pytest
from conftest import EXAMPLES, labelled, manifest, senses_of, write_records

import polyseme
from polyseme import InputError
from polyseme.storage import arrays
from polyseme.storage import manifest as store
from polyseme.storage.part import Part
from polyseme.storage.updating import write_parts

BIRD = "A crane flew over the lake and the marsh with its wings spread."
MACHINE = "The crane hoisted concrete and steel at the building site."
BOTH = ["neural", "clusters"]


def answers(model):
    return [senses_of(model, text)["crane"] for text in (BIRD, MACHINE)]


@pytest.mark.parametrize("method", BOTH)
def test_own_words_get_own_senses_and_other_words_wordnet_s(tmp_path, method):
    model = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", method=method)
    assert answers(model) == ["bird", "machine"]
    words = {word.text: word for word in model.tag("Cranes nest by the canal.", explain=True)}
    assert (words["Cranes"].method, str(words["Cranes"].sense)) == (method, "bird")
    assert words["Cranes"].evidence
    assert (words["canal"].method, words["canal"].sense.supersense) == ("neural", "noun.artifact")
    assert list(senses_of(model, BIRD, "clusters")) == ["crane"]
    listed = [str(item.sense) for item in model.senses("crane")]
    assert set(listed[:2]) == {"bird", "machine"} and "crane%2:29:00::" in listed
    assert "crane%1:05:00::" not in listed
    assert senses_of(model, "Crane your neck to see it.")["Crane"] == "crane%2:29:00::"


@pytest.mark.parametrize("preset", ["paper", "wordnet", "words"])
def test_the_paper_s_settings_and_baselines_fit_their_training_data(tmp_path, preset):
    model = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", method=f"clusters:{preset}")
    assert polyseme.evaluate(EXAMPLES / "cranes.csv", model=model).overall.f1 > 0.9


def test_a_glossary_alone(tmp_path):
    model = polyseme.train(EXAMPLES / "glossary.csv", tmp_path / "m")
    senses = senses_of(model, "The server restarted two pods after my pull requests were deployed.")
    assert (senses["pods"], senses["pull requests"]) == ("k8s-pod", "code-review")
    (pod,) = (w for w in model.tag("The beans ripen in a green pod.") if w.text == "pod")
    assert pod.sense.definition.startswith("the long case")


def test_a_label_without_a_part_of_speech_applies_to_names_and_one_with_does_not_to_verbs(tmp_path):
    records = [
        labelled("We wrote it in Java.", "Java", "language"),
        labelled("A plant.", "plant", "x", pos="n"),
    ]
    path = write_records(tmp_path / "a.jsonl", records)
    model = polyseme.train(path, tmp_path / "m", closed=True)
    senses = senses_of(model, "They planted two plants in Java.")
    assert (senses["Java"], senses["plants"], senses["planted"][:7]) == ("language", "x", "plant%2")


@pytest.mark.parametrize("method", BOTH)
def test_one_corrected_wordnet_key_leaves_the_other_senses_reachable(tmp_path, method):
    text = "The pilot put the aircraft into a steep bank."
    path = write_records(tmp_path / "a.jsonl", [labelled(text, "bank", "bank%1:04:00::")])
    model = polyseme.train(path, tmp_path / "m", method=method)
    assert senses_of(model, text)["bank"] == "bank%1:04:00::"
    money = "The bank accepts deposits, cashes checks and lends money for a mortgage."
    assert senses_of(model, money)["bank"] == "bank%1:14:00::"
    assert (
        senses_of(model, "We pulled the canoe up the river bank, out of the water.")["bank"]
        == "bank%1:17:01::"
    )


def test_the_tool_s_own_output_trains_it(tmp_path, cli):
    output = re.sub(r"crane%[\d:]+", "wader", cli("tag", "--text", BIRD, "--format", "jsonl"))
    (tmp_path / "a.jsonl").write_text(output)
    cli("train", tmp_path / "a.jsonl", "--out", tmp_path / "m")
    assert senses_of(polyseme.load(tmp_path / "m"), BIRD)["crane"] == "wader"


def test_training_on_a_model_keeps_what_it_had(built, tmp_path):
    first = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "a", model=built)
    second = polyseme.train(EXAMPLES / "glossary.csv", tmp_path / "b", model=first)
    assert second.similar("cake") == built.similar("cake")
    assert answers(second) == ["bird", "machine"]
    assert senses_of(second, "I opened a pull request.")["pull request"] == "code-review"


@pytest.mark.parametrize("method", BOTH)
def test_a_trained_model_refits_when_the_default_is_swapped(tmp_path, monkeypatch, built, method):
    polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", method=method)
    encoder = store.read_parts(store.DEFAULT_MODEL)["encoder"]
    senses = arrays.load(encoder.open("senses.npz"))
    turned = {name: -senses[name] for name in ("projection", "bias", "vectors")}
    arrays.save(tmp_path / "senses.npz", senses | turned)
    default = shutil.copytree(store.DEFAULT_MODEL, tmp_path / "default")
    other = Part({**encoder.files, "senses.npz": tmp_path / "senses.npz"}, encoder.facts)
    write_parts(default, {"encoder": other, "clusters": built.contents.shelf.own["clusters"]})
    monkeypatch.setattr(store, "DEFAULT_MODEL", default)

    model = polyseme.load(tmp_path / "m")
    assert not model.contents.example_vectors._known  # Those of the old encoder are not trusted.
    assert answers(model) == ["bird", "machine"]


def test_doubtful_rows_are_reported_with_their_place_and_kept(tmp_path, caplog):
    records = [labelled(f"A tank {n}.", "tank", "tank%container") for n in range(4)] + [
        labelled("A tank.", "tank", "ank%container"),
        labelled("The tank.", "The", "tank%container", lemma="tank", text="The"),
        labelled("A bank.", "bank", "bank%1:99:00::"),
        labelled("A bank.", "bank", None),
    ]
    path = write_records(tmp_path / "a.jsonl", records)
    polyseme.train(path, tmp_path / "m", method="clusters")
    for expected in (
        ":5: is 'ank%container' a slip",
        ":6: the span holds 'The'",
        ":7: bank%1:99",
        ":8: has no sense",
    ):
        assert f"a.jsonl{expected}" in caplog.text
    assert manifest(tmp_path / "m")["parts"]["examples"]["facts"]["examples"] == 6
    mended = polyseme.train(
        path, tmp_path / "n", method="clusters", relabel={"ank%container": "tank%container"}
    )
    assert [str(item.sense) for item in mended.senses("tank") if not item.sense.synset] == [
        "tank%container"
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,sense,definition\npod,a,", r"a\.csv:2: a glossary needs"),
        ("word,sense,definition,example\npod,a,b,No such word.", r"a\.csv:2: the word 'pod'"),
        ("text,word,sense\nA pod.,pod,", "has no word with a sense"),
    ],
)
def test_unusable_labelled_data_is_refused(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        polyseme.train(tmp_path / "a.csv", tmp_path / "m")
    assert not (tmp_path / "m").exists()
