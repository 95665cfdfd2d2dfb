import shutil
import subprocess
import sys

import pytest
import spacy
from conftest import EXAMPLES
from spacy.tokens import Doc, DocBin

import polyseme
from polyseme.syntax import parser_model
from polyseme.syntax.parser_model import parser_folder

TEXTS = [
    "The funding body approved the final report.",
    "",
    "He gave up hot dogs.\n\n  A crane flew.",
]


def pipeline(exclude=("ner",), **config):
    nlp = spacy.load(parser_folder(), exclude=exclude)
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


@pytest.mark.parametrize("method", ["auto", "first-sense"])
def test_a_pipeline_needs_no_tagger_or_parser(method):
    blank = spacy.blank("en")
    blank.add_pipe("polyseme", config={"method": method})
    assert senses(blank(TEXTS[2])) == senses(pipeline(method=method)(TEXTS[2])) != []


STORY = "The mayor of New York City sold two old cars."


def by_token(doc):
    return {
        token.text: (token._.sense.key, token._.sense_confidence) for token in doc if token._.sense
    }


@pytest.mark.parametrize("reloaded", [False, True])
def test_senses_stay_on_their_words_when_tokens_are_merged_or_split(nlp, reloaded):
    doc = nlp(STORY)
    before, spans = by_token(doc), senses(doc)
    if reloaded:
        doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:6])
    assert reloaded or senses(doc) == spans
    assert (
        by_token(doc)["New York City"] == before["York"] and by_token(doc)["cars"] == before["cars"]
    )
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["may", "or"], [(doc[1], 1), doc[4]])
        retokenizer.merge(doc[6:8])
    assert by_token(doc)["may"] == by_token(doc)["or"] == before["mayor"]
    assert senses(doc)[-1] == ("old cars", before["cars"][0])
    assert by_token(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == by_token(doc)


def test_spacy_s_own_mergers_before_and_after(nlp):
    expected = by_token(nlp(STORY))
    after = pipeline(exclude=())
    after.add_pipe("merge_entities")
    assert {word: by_token(after(STORY))[word] for word in ("sold", "cars")} == {
        w: expected[w] for w in ("sold", "cars")
    }
    before = pipeline()
    before.add_pipe("merge_noun_chunks", before="polyseme")
    found = by_token(before(STORY))
    assert (found["The mayor"], found["two old cars"]) == (expected["mayor"], expected["cars"])


def test_senses_survive_joining_json_filtering_and_bytes(tmp_path):
    polyseme.train(EXAMPLES / "glossary.csv", tmp_path / "m")
    nlp = pipeline(model=str(tmp_path / "m"))
    first, second = nlp.pipe([STORY, "I opened a pull request."])
    expected = by_token(first) | by_token(second)
    joined = Doc.from_docs([first, second])
    assert by_token(joined) == expected
    copy = Doc(spacy.blank("en").vocab).from_json(joined.to_json())
    assert by_token(copy) == expected and copy[-2]._.sense == second[-2]._.sense
    first.spans["senses"] = [
        span for span in first.spans["senses"] if span.label_ == "noun.artifact"
    ]
    assert by_token(first) == {"cars": expected["cars"]}
    stored = nlp.to_bytes()
    shutil.rmtree(tmp_path / "m")
    assert by_token(pipeline().from_bytes(stored)(second.text)) == by_token(second)


def test_the_cached_parser_passes_its_check():
    assert parser_model._is_whole(parser_folder().parent)
