"""The inventory `modern`, and wordnets in WN-LMF."""

import gzip
import json
import lzma
import pickle

import pytest
from conftest import DATA, WORDNET, labelled, senses_of, write_records

import polyseme
from polyseme import InputError

TINY = DATA / "tiny-lmf.xml"
RIVER = "We pulled the canoe up the muddy bank of the river."
MONEY = "The bank lent money."
BATTERY = "I charged my phone from a pocket bank with a USB cable."
TWEET = "She posted a tweet about the election."


def test_modern_has_the_senses_that_wordnet_withholds(model):
    modern = polyseme.load(inventory="modern")
    assert "tweet" not in senses_of(model, TWEET)
    sense = next(word.sense for word in modern.tag(TWEET) if word.text == "tweet")
    assert (sense.key, sense.supersense) == ("tweet%1:10:50::", "noun.communication")
    assert [s.key for s in sense.hypernyms] == ["message%1:10:01::"]
    assert (sense.ili, sense.nltk_name, sense.wn_id) == (None, None, None)
    assert senses_of(modern, "We heard the tweet of a sparrow.")["tweet"] == "tweet%1:11:00::"
    assert modern.tag(MONEY)[0].sense.ili == model.tag(MONEY)[0].sense.ili == "i81364"
    assert pickle.loads(pickle.dumps(modern)).contents.inventory.name == "modern"


def test_a_file_answers_with_its_own_keys_and_a_new_sense_competes():
    tiny = polyseme.load(inventory=TINY)
    keys = [senses_of(tiny, text)["bank"] for text in (RIVER, MONEY, BATTERY)]
    assert keys == ["bank%1:17:09::", "bank%1:14:00::", "tiny-bank-3"]
    shore, lender = (tiny.tag(text)[0].sense for text in (RIVER, MONEY))
    assert (shore.synset, shore.ili) == ("tiny-shore", WORDNET.sense("bank%1:17:01::").ili)
    assert (shore.definition, shore.examples) == (
        "the side of a river; 'the edge'",
        ("a steep bank",),
    )
    assert [sense.lemma for sense in lender.hypernyms] == ["cafe_bar"]
    assert tiny.senses("bank")[0].sense == lender  # The prior comes through the interlingual index.
    assert senses_of(tiny, MONEY, "first-sense")["bank"] == shore.key


def test_its_ids_open_in_wn(tmp_path, monkeypatch):
    import wn

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(TINY, progress_handler=None)
    sense = polyseme.load(inventory=TINY).tag(MONEY)[0].sense
    assert wn.synset(sense.wn_id).definition() == sense.definition


@pytest.mark.parametrize(("suffix", "compress"), [(".gz", gzip.compress), (".xz", lzma.compress)])
def test_a_stored_model_keeps_its_inventory(tmp_path, cli, suffix, compress):
    (file := tmp_path / f"w.xml{suffix}").write_bytes(compress(TINY.read_bytes()))
    labels = write_records(tmp_path / "a.jsonl", [labelled(RIVER, "bank", "tiny-shore")])
    cli("train", labels, "--out", tmp_path / "m", "--inventory", file)
    file.unlink()
    record = json.loads(cli("tag", "--text", RIVER, "--model", tmp_path / "m", "--format", "jsonl"))
    assert [word["sense"] for word in record["words"]] == ["bank%1:17:09::"]
    with pytest.raises(InputError, match=f"stored with the inventory w.xml{suffix}"):
        polyseme.load(tmp_path / "m", inventory="modern")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"en-GB"', '"fr"', "the language of tiny is 'fr'"),
        ("</Lexicon>", "", "the wordnet is damaged"),
        (
            '<Synset id="tiny-cafe"',
            '<Synset id="other"',
            "has the synset tiny-cafe, which it lacks",
        ),
        ("Lexicon", "LexiconExtension", "only extends another"),
        ("LexicalEntry", "p", "has no Lexicon with nouns"),
        (' synset="tiny-shore"', "", "line 7: a Sense has no synset"),
    ],
)
def test_a_bad_wordnet_is_refused(tmp_path, old, new, cause):
    (tmp_path / "w.xml").write_text(TINY.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        polyseme.load(inventory=tmp_path / "w.xml")


@pytest.mark.parametrize(("name", "cause"), [("oewn", "is not an inventory"), ("a.xml", "No such")])
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        polyseme.load(inventory=name)


def test_the_spacy_component_keeps_the_inventory():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("polyseme", config={"inventory": "modern"})
    again = spacy.blank("en")
    again.add_pipe("polyseme").from_bytes(nlp.get_pipe("polyseme").to_bytes())
    assert again(TWEET)[3]._.sense.hypernyms[0].lemma == "message"


def test_a_chosen_inventory_can_be_changed_again():
    modern = polyseme.load(inventory="modern")
    assert modern.with_inventory("3.0").contents.inventory is WORDNET
    assert modern.contents.inventory.resolve("tweet-1050-n", "tweet") == "tweet%1:10:50::"


def test_a_file_s_numbers_order_senses_and_a_wordless_synset_is_passed_over(tmp_path):
    (path := tmp_path / "w.xml").write_text(
        """<LexicalResource><Lexicon id="w" language="en_GB">
        <LexicalEntry id="a"><Lemma writtenForm="caf&#233;" partOfSpeech="n"/>
          <Sense id="second" synset="top" n="2"/><Sense id="first" synset="low" n="1"/>
        </LexicalEntry>
        <Synset id="top"><Definition>a place</Definition></Synset>
        <Synset id="gap"><SynsetRelation relType="hypernym" target="top"/></Synset>
        <Synset id="low"><Definition>a small restaurant</Definition>
          <SynsetRelation relType="hypernym" target="gap"/></Synset>
        </Lexicon></LexicalResource>"""
    )
    first, second = polyseme.load(inventory=path).contents.inventory.senses("cafe", "NOUN")
    assert (first.key, first.hypernyms, first.synonyms) == ("first", (second,), ())
