"""A user's senses beside the inventory's."""

import logging

import pytest
from conftest import DATA, EXAMPLES, labelled, senses_of, write_records

import polyseme
from polyseme import Document, Span

GLOSSARY = """word,sense,definition
IT,info-tech,information technology
US,ultrasound,ultrasound imaging
WHO,who-org,World Health Organization
OR,op-room,operating room
cloud,computing,remote servers that store data and run software over the internet
zorblet,pet,a small furry animal
"""
OWN = {line.split(",")[1] for line in GLOSSARY.splitlines()}


def from_glossary(folder, **options):
    (folder / "glossary.csv").write_text(GLOSSARY)
    return polyseme.train(folder / "glossary.csv", folder / "m", **options)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return from_glossary(tmp_path_factory.mktemp("own"))


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("It told us who was ill or well.", set()),
        ("IT IS RAINING, OR SO THEY SAY", set()),
        ("Dark clouds gathered over the hills.", set()),
        ("The US elected a new president.", set()),
        ("The IT department moved our backups to the cloud.", {"info-tech", "computing"}),
        ("A US scan showed a cyst, so she went to the OR.", {"ultrasound", "op-room"}),
        ("The WHO has two zorblets.", {"who-org", "pet"}),
    ],
)
def test_an_own_sense_takes_only_the_uses_that_fit_it(trained, text, own):
    assert OWN.intersection(senses_of(trained, text).values()) == own


def test_closed_senses_are_a_word_s_only_ones_and_stay_so(tmp_path):
    closed = from_glossary(tmp_path, closed=True)
    more = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", model=closed)
    assert senses_of(more, "Dark clouds hid it.").items() >= {
        ("clouds", "computing"),
        ("it", "info-tech"),
    }
    opened = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", model=more, closed=False)
    assert senses_of(opened, "Dark clouds hid it.")["clouds"].startswith("cloud%")


def test_one_corrected_word_leaves_its_other_uses_alone(tmp_path):
    record = labelled("Click the left button of the mouse.", "mouse", "gadget")
    model = polyseme.train(write_records(tmp_path / "a.jsonl", [record]), tmp_path / "m")
    animal = "The cat caught a mouse in the barn."
    assert senses_of(model, "My wireless mouse needs a battery.")["mouse"] == "gadget"
    assert senses_of(model, animal)["mouse"] == "mouse%1:05:00::"
    assert str(model.tag(Document(animal, spans=(Span(17, 22),)))[0].sense) == "mouse%1:05:00::"


def test_train_says_what_was_taken_over_and_a_given_target_gets_an_own_sense(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "polyseme"):
        model = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", progress=True)
    assert "bird takes over crane%1:05:00::" in caplog.text
    assert "machine takes over crane%1:06:00::" in caplog.text
    (word,) = model.tag(Document("Crane your neck.", spans=(Span(0, 5),)))
    assert str(word.sense) in ("bird", "machine")


def test_a_model_of_format_1_follows_the_same_rule():
    senses = senses_of(polyseme.load(DATA / "format-1"), "They crane their necks to see.")
    assert senses["crane"] == "crane%2:29:00::"
