import math
import random
import re
import warnings

import numpy as np
import pytest
from conftest import WORDNET

from polyseme.inventory.compiler import ancestors
from polyseme.inventory.similarity import JCN_CAP, ExtendedLesk, Jcn, synset_counts
from polyseme.inventory.stopwords import STOPWORDS


@pytest.fixture(scope="module")
def nltk_readers(tmp_path_factory):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):  # It would look for NLTK's own download.
            return None

    folder = tmp_path_factory.mktemp("nltk")
    for path in (
        WORDNET.locate().parent / "dict"
    ).iterdir():  # NLTK seeks by offsets that assume LF.
        (folder / path.name).write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None), WordNetICCorpusReader(str(folder), ".*").ic("ic-bnc.dat")


def rows(*keys):
    return np.array([WORDNET.sense(key).row for key in keys])


def test_every_sense_key_goes_to_its_synset_and_back():
    inventory = WORDNET
    for line in (WORDNET.locate().parent / "dict" / "index.sense").read_text().splitlines():
        key, offset, *_ = line.split()
        sense = inventory.sense(key)
        assert (sense.key, sense.synset[:8]) == (key, offset)
        assert sense.lemma in map(str.lower, inventory.members(sense.row))


@pytest.mark.parametrize("pos", ["n", "v"])
def test_jcn_agrees_with_nltk(nltk_readers, pos):
    reader, content = nltk_readers
    counts, ids = WORDNET.array("bnc_counts"), WORDNET.ids
    usable = [row for row, name in enumerate(ids) if name[-1] == pos and counts[row]]
    start = random.Random(0).randrange(len(usable) - 10)
    chosen = np.array(random.Random(1).sample(usable, 20) + usable[start : start + 10])
    synsets = [reader.synset_from_pos_and_offset(pos, int(ids[row][:8])) for row in chosen]
    expected = [[min(a.jcn_similarity(b, content), JCN_CAP) for b in synsets] for a in synsets]
    np.testing.assert_allclose(Jcn(WORDNET, counts)(chosen, chosen), expected, rtol=1e-6)


def test_ids_open_the_same_sense_in_nltk(nltk_readers):
    for key in random.Random(0).sample(WORDNET.keys, 300):
        sense = WORDNET.sense(key)
        synset = nltk_readers[0].synset(sense.nltk_name)
        assert f"omw-en-{synset.offset():08}-{synset.pos()}" == sense.wn_id
        assert synset.lexname() == sense.supersense
        above = synset.hypernyms() + synset.instance_hypernyms()
        assert {int(s.synset[:8]) for s in sense.hypernyms} == {s.offset() for s in above}


def test_a_sense_has_its_synonyms_and_examples():
    car = WORDNET.sense("car%1:06:00::")
    assert car.synonyms == ("auto", "automobile", "machine", "motorcar")
    assert car.examples == ("he needs a car to get to work",)
    assert '"' not in car.definition


def test_information_content_from_three_words_is_smoothed():
    jcn = Jcn(WORDNET, synset_counts(WORDNET, {"dog NOUN": 1, "bark VERB": 1, "zorblet NOUN": 1}))
    dog, cat, idea = rows("dog%1:05:00::", "cat%1:05:00::", "idea%1:09:00::")
    to_cat, to_idea = jcn(np.array([dog]), np.array([cat, idea]))[0]
    assert math.inf > to_cat > to_idea > 0


def test_extended_lesk_is_the_weighted_overlap_of_extended_glosses(nltk_readers):
    """The glosses and the relatives come from NLTK, and the overlaps from the words themselves."""

    def gloss(synset):
        file = nltk_readers[0]._data_file(synset.pos())
        file.seek(synset.offset())
        return file.readline().partition(" | ")[2]

    def runs(key):
        synset = nltk_readers[0].lemma_from_key(key).synset()
        near = {synset, *(s for symbol in synset._pointers for s in synset._related(symbol))}
        for pointed in synset._lemma_pointers.values():
            near |= {nltk_readers[0].synset_from_pos_and_offset(*p[:2]) for p in pointed}
        found = set()
        for each in near:
            for clause in [*each.lemma_names(), *gloss(each).split(";")]:
                words = [w for w in re.findall("[a-z]+", clause.lower()) if w not in STOPWORDS]
                found |= {tuple(words[a : a + n]) for a in range(len(words)) for n in (1, 2, 3, 4)}
        return found

    keys = "hot%3:00:01::", "warm%3:00:01::", "quickly%4:02:00::", "dog%1:05:00::"
    expected = [[sum(min(len(run), 2) for run in runs(a) & runs(b)) for b in keys] for a in keys]
    assert ExtendedLesk(WORDNET)(rows(*keys), rows(*keys)).tolist() == expected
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
    assert WORDNET.morphology.lemmas(form, pos, inflected) == expected
