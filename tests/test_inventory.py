"""A model owns its inventory, and two models may have different ones."""

import dataclasses
import json
import pickle

from conftest import WORDNET, senses_of

import polyseme
from polyseme.inventory.base import Inventory
from polyseme.inventory.compiler import Listing, Synset, Wordnet, compile_inventory
from polyseme.parts.contents import Contents

MONEY = "The bank lent money to the zorblets."
RIVER = "We pulled the canoe up the muddy bank of the river."


def ili(key):
    return int(WORDNET.ilis[WORDNET.sense(key).row])


def tiny_model(model, path, shore):
    synsets = [
        Synset("1-n", shore, "land", ["bank", "shore"], 'the side of a river; "a steep bank"'),
        Synset("2-n", 0, "thing", ["zorblet"], "a made-up creature"),
        Synset("3-n", ili("bank%1:14:00::"), "thing", ["bank"], "a firm that lends", parents=[1]),
    ]
    listings = [
        Listing("bank NOUN", 1, "riverside", 0),
        Listing("bank NOUN", 2, "lender", 2),
        Listing("shore NOUN", 1, "shore", 0),
        Listing("zorblet NOUN", 1, "creature", 1),
    ]
    compile_inventory(Wordnet(synsets, listings, ["land", "thing"], []), path)
    return polyseme.Model(Contents(model.contents.shelf, Inventory("tiny", path)))


def test_two_inventories_answer_side_by_side(model, tmp_path):
    tiny = tiny_model(model, tmp_path / "tiny.npz", ili("bank%1:17:01::"))
    for _ in range(2):  # Neither leaves anything in a cache of the other's.
        assert senses_of(tiny, MONEY) == {"bank": "lender", "zorblets": "creature"}
        assert list(senses_of(model, MONEY)) == ["bank", "lent", "money"]
        assert senses_of(tiny, RIVER) == {"bank": "riverside"}
        assert senses_of(model, RIVER)["bank"] == "bank%1:17:01::"
    assert senses_of(tiny, MONEY, "first-sense")["bank"] == "riverside"
    riverside, lender = (tiny.tag(text)[0].sense for text in (RIVER, MONEY))
    assert (riverside.synonyms, riverside.examples) == (("shore",), ("a steep bank",))
    assert [sense.key for sense in lender.hypernyms] == ["creature"]
    assert pickle.loads(pickle.dumps(riverside)).synonyms == ("shore",)


def test_a_sense_that_wordnet_lacks_gets_a_vector_from_its_definition(model, tmp_path):
    tiny = tiny_model(model, tmp_path / "tiny.npz", 0)
    assert [senses_of(tiny, text)["bank"] for text in (RIVER, MONEY)] == ["riverside", "lender"]


def test_a_word_pickles_small_and_turns_into_plain_values(model):
    (word,) = model.tag("A car.")
    assert len(pickle.dumps(word)) < 3000
    assert pickle.loads(pickle.dumps(word)).sense.synonyms == word.sense.synonyms
    assert json.loads(json.dumps(dataclasses.asdict(word)))["sense"]["key"] == "car%1:06:00::"


def test_interlingual_ids():
    keys = "able%3:00:00::", "entity%1:03:00::", "breathe%2:29:00::", "a_cappella%4:02:00::"
    assert [WORDNET.sense(key).ili for key in keys] == ["i1", "i35545", "i21778", "i18157"]
