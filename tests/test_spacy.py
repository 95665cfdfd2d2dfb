import shutil
import subprocess
import sys

import pytest
import spacy
from conftest import EXAMPLES
from spacy.tokens import DocBin

import polyseme
from polyseme.syntax.parser_model import parser_folder

TEXTS = [
    "The funding body approved the final report.",
    "",
    "He gave up hot dogs.\n\n  A crane flew.",
]


def pipeline(exclude=(), **config):
    nlp = spacy.load(parser_folder(), exclude=["ner", *exclude])
    nlp.add_pipe("polyseme", config=config)
    return nlp


def senses(doc):
    return [(span.text, span.kb_id_) for span in doc.spans["senses"]]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def test_the_component_agrees_with_the_library(nlp, model):
    for doc, text in zip(nlp.pipe(TEXTS), TEXTS, strict=True):
        assert senses(doc) == [(word.text, word.sense.key) for word in model.tag(text)]
    doc = nlp(TEXTS[2])
    assert doc[0]._.sense is None
    assert doc[3]._.sense == doc[4]._.sense == doc[3:5]._.sense
    assert doc[3]._.sense.lemma == "hot_dog" and 0 < doc[3]._.sense_confidence <= 1


def test_senses_survive_docbin(nlp):
    doc = nlp(TEXTS[0])
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert [t._.sense for t in copy] == [t._.sense for t in doc]
    assert copy[2]._.sense_confidence == doc[2]._.sense_confidence


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_several_processes_and_no_import(tmp_path, nlp, start):
    (tmp_path / "script.py").write_text(f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({start!r})
    nlp = spacy.load({str(parser_folder())!r})
    nlp.add_pipe("polyseme")
    nlp("The bank closed.")
    print([[str(t._.sense) for t in doc] for doc in nlp.pipe({TEXTS!r}, n_process=2, batch_size=1)])
""")
    result = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=300
    )
    assert result.stdout.strip() == str([[str(t._.sense) for t in nlp(text)] for text in TEXTS])


def test_a_saved_pipeline_carries_its_model(tmp_path):
    polyseme.train(EXAMPLES / "glossary.csv", tmp_path / "m")
    nlp = pipeline(model=str(tmp_path / "m"))
    nlp.to_disk(tmp_path / "nlp")
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "m")
    sense = spacy.load(tmp_path / "nlp")("I opened a pull request.")[3]._.sense
    assert (sense.key, sense.definition[:10]) == ("code-review", "a proposal")


def test_a_tagger_is_needed_and_a_parser_is_not(nlp):
    assert senses(pipeline(exclude=["parser"])(TEXTS[2])) == senses(nlp(TEXTS[2]))
    blank = spacy.blank("en")
    blank.add_pipe("polyseme")
    with pytest.raises(polyseme.InputError, match="no tagger runs before it"):
        blank("A dog.")
