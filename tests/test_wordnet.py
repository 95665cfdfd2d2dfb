import math
import random
import warnings

import numpy as np
import pytest

from polyseme.resources.wordnet_data import wordnet_folder
from polyseme.wordnet.compiler import ancestors
from polyseme.wordnet.inventory import wordnet
from polyseme.wordnet.morphology import lemmas
from polyseme.wordnet.similarity import JCN_CAP, ExtendedLesk, Jcn, synset_counts


@pytest.fixture(scope="module")
def nltk_readers(tmp_path_factory):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):  # It would look for NLTK's own download.
            return None

    folder = tmp_path_factory.mktemp("nltk")
    for path in (wordnet_folder() / "dict").iterdir():  # NLTK seeks by offsets that assume LF.
        (folder / path.name).write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None), WordNetICCorpusReader(str(folder), ".*").ic("ic-bnc.dat")


def rows(*keys):
    return np.array([wordnet().sense(key).row for key in keys])


def test_every_sense_key_goes_to_its_synset_and_back():
    inventory = wordnet()
    for line in (wordnet_folder() / "dict" / "index.sense").read_text().splitlines():
        key, offset, *_ = line.split()
        sense = inventory.sense(key)
        assert (sense.key, sense.synset[:8]) == (key, offset)
        assert sense.lemma in map(str.lower, inventory.members(sense.row))


@pytest.mark.parametrize("pos", ["n", "v"])
def test_jcn_agrees_with_nltk(nltk_readers, pos):
    reader, content = nltk_readers
    counts, ids = wordnet().array("bnc_counts"), wordnet().ids
    usable = [row for row, name in enumerate(ids) if name[-1] == pos and counts[row]]
    start = random.Random(0).randrange(len(usable) - 10)
    chosen = np.array(random.Random(1).sample(usable, 20) + usable[start : start + 10])
    synsets = [reader.synset_from_pos_and_offset(pos, int(ids[row][:8])) for row in chosen]
    expected = [[min(a.jcn_similarity(b, content), JCN_CAP) for b in synsets] for a in synsets]
    np.testing.assert_allclose(Jcn(counts)(chosen, chosen), expected, rtol=1e-6)


def test_ids_open_the_same_sense_in_nltk(nltk_readers):
    for key in random.Random(0).sample(wordnet().keys, 300):
        sense = wordnet().sense(key)
        synset = nltk_readers[0].synset(sense.nltk_name)
        assert f"omw-en-{synset.offset():08}-{synset.pos()}" == sense.wn_id
        assert synset.lexname() == sense.supersense
        above = synset.hypernyms() + synset.instance_hypernyms()
        assert {int(s.synset[:8]) for s in sense.hypernyms} == {s.offset() for s in above}


def test_a_sense_has_its_synonyms_and_examples():
    car = wordnet().sense("car%1:06:00::")
    assert car.synonyms == ("auto", "automobile", "machine", "motorcar")
    assert car.examples == ("he needs a car to get to work",)
    assert '"' not in car.definition


def test_information_content_from_three_words_is_smoothed():
    jcn = Jcn(synset_counts({"dog NOUN": 1, "bark VERB": 1, "zorblet NOUN": 1}))
    dog, cat, idea = rows("dog%1:05:00::", "cat%1:05:00::", "idea%1:09:00::")
    to_cat, to_idea = jcn(np.array([dog]), np.array([cat, idea]))[0]
    assert math.inf > to_cat > to_idea > 0


def test_extended_lesk_is_the_weighted_overlap_of_extended_glosses():
    inventory = wordnet()
    lengths = inventory.array("phrase_lengths")

    def phrases(row):
        near = [row, *inventory.links("relatives")[[row]].indices]
        return set(inventory.links("phrases")[near].indices)

    chosen = rows("hot%3:00:01::", "warm%3:00:01::", "quickly%4:02:00::", "dog%1:05:00::")
    expected = [
        [sum(1 if lengths[p] == 1 else 2 for p in phrases(a) & phrases(b)) for b in chosen]
        for a in chosen
    ]
    assert ExtendedLesk()(chosen, chosen).tolist() == expected
    assert expected[0][1] > expected[0][3]


def test_a_taxonomy_with_a_cycle_terminates():
    assert ancestors(0, [[1], [2], [0, 3], []]) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("form", "pos", "inflected", "expected"),
    [
        ("saw", "VERB", True, ("see",)),
        ("saw", "VERB", False, ("saw",)),
        ("hoping", "VERB", True, ("hope",)),
        ("crosses", "NOUN", True, ("cross",)),
        ("doses", "NOUN", True, ("dose",)),
        ("glasses", "NOUN", True, ("glass", "glasses")),
        ("species", "NOUN", True, ("species",)),
        ("installed", "VERB", True, ("install",)),
        ("mice", "NOUN", True, ("mouse",)),
    ],
)
def test_lemmas(form, pos, inflected, expected):
    assert lemmas(form, pos, inflected) == expected
