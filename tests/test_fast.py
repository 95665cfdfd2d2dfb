"""The small encoder, through each interface."""

import json

import pytest
import spacy
from conftest import EXAMPLES, senses_of
from fastapi.testclient import TestClient

import polyseme
from polyseme.web.app import create_app

TEXT = "The funding body approved the final report."


def test_it_mostly_agrees_with_the_large_encoder(model):
    texts = [document.text for document in polyseme.read(EXAMPLES / "cranes.csv")]
    small, large = (
        {
            (number, word.start, word.end, word.sense.key)
            for number, words in enumerate(model.tag_many(texts, method))
            for word in words
        }
        for method in ("fast", "neural")
    )
    assert 0.75 < len(small & large) / len(large) < 1


def test_every_interface_gives_the_library_s_answer(model, cli):
    expected = senses_of(model, TEXT, "fast")
    confidences = [word.confidence for word in model.tag(TEXT, "fast")]
    assert confidences != [word.confidence for word in model.tag(TEXT)]

    client = TestClient(create_app([model], []), base_url="http://127.0.0.1")
    for record in (
        json.loads(cli("tag", "--text", TEXT, "--method", "fast", "--format", "jsonl")),
        client.post("/api/tag", json={"text": TEXT, "method": "fast"}).json(),
    ):
        assert {word["text"]: word["sense"] for word in record["words"]} == expected
        assert [w["confidence"] for w in record["words"]] == pytest.approx(confidences, abs=1e-3)

    nlp = spacy.blank("en")
    nlp.add_pipe("polyseme", config={"method": "fast"})
    doc = nlp(TEXT)
    assert {span.text: span.kb_id_ for span in doc.spans["senses"]} == expected


def test_it_takes_a_domain_s_prior(built, model):
    def shares(model, method):
        return dict(model.tag("The field.", method)[0].ranking)

    assert shares(built, "fast") != shares(model, "fast") == shares(built, "fast:domain=no")


def test_it_takes_a_user_s_senses(tmp_path):
    trained = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m")
    texts = "A crane waded in the marsh, hunting frogs.", "The crane lifted steel beams."
    assert [senses_of(trained, text, "fast")["crane"] for text in texts] == ["bird", "machine"]
