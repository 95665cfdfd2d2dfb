import itertools
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import WORDNET, run, senses_of, sentences

import polyseme
from polyseme import Document, InputError, ModelError, Span
from polyseme.algebra import softmax
from polyseme.methods.base import Scores
from polyseme.parts.encoder import windows
from polyseme.tagger import Tagger
from polyseme.targets.target import Target

WINDOW, OVERLAP = 254, 64
TEXT = "Regular exercise keeps the body healthy. The gardener grows plants from vegetable seeds."


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Regular exercise keeps the body healthy.", "body%1:08:00::"),
        ("The funding body approved the final report.", "body%1:14:00::"),
    ],
)
def test_the_2008_paper_s_examples(model, text, key):
    assert senses_of(model, text)["body"] == key


@pytest.mark.parametrize("method", ["neural", "first-sense", "predominant", "local-context"])
def test_a_method_answers_in_its_own_name_with_shares_of_one_in_all(model, method):
    words = model.tag(TEXT, method)
    assert {word.pos for word in words} >= {"NOUN", "VERB", "ADJ"}
    for word in words:
        assert word.method == method
        total = sum(share for _, share in word.ranking)
        assert 0.5 < total < 1 if method == "neural" else total == pytest.approx(1)
        assert word.ranking[0] == (word.sense, word.confidence)


def test_local_context_abstains_without_a_relation(model):
    (word,) = model.tag(Document("body", spans=(Span(0, 4, "body", "NOUN"),)), "local-context")
    assert (word.sense, word.reason) == (None, "local-context has no evidence")


def test_local_context_can_back_off_to_nearby_words(tmp_path):
    topics = ["cake pie oven", "dog cat fur", "car bus road", "pen ink page", "sun moon sky"]
    lines = ["The {}, the {} and the {}.".format(*topic.split()) for topic in topics] * 20
    (tmp_path / "a.txt").write_text("\n\n".join(lines))
    settings = polyseme.BuildSettings(thesauri=("proximity",))
    model = polyseme.build(
        tmp_path / "a.txt", tmp_path / "m", only=["thesaurus"], settings=settings, workers=1
    )
    text = "The cake was near an oven."
    assert "cake" not in senses_of(model, text, "local-context")
    assert senses_of(model, text, "local-context:back-off=yes")["cake"].startswith("cake%1:13")
    with pytest.raises(ModelError, match="--thesaurus core"):
        model.tag("Old dogs bark.", "predominant:paper")


def test_a_synonym_among_the_neighbours_gives_finite_scores(model):
    ranked = model.senses("car")
    assert ranked[0].sense.key == "car%1:06:00::"
    assert "automobile" in {neighbour.lemma for neighbour in model.similar("car")}
    assert sum(item.prevalence for item in ranked) == pytest.approx(1)


def test_wordnet_s_order_of_senses_plays_no_part_in_the_ranking(model):
    senses = WORDNET.senses("plant", "NOUN")
    ranking = model.contents.ranking("", "both")
    forward, backward = (ranking.votes("plant NOUN", order) for order in (senses, senses[::-1]))
    assert np.array_equal(forward.shares, backward.shares[:, ::-1])
    target, tie = Target(0, 5, "plant", "NOUN", senses), ("x", Scores(np.full(4, 0.25)))
    tagger = Tagger([], 0, False)
    targets = target, target._replace(senses=senses[::-1])
    assert len({tagger._word("plant", each, tie).sense for each in targets}) == 1


def test_keyness_favours_a_sense_whose_definition_has_the_corpus_s_words(built, model):
    def shares(tagger, method):
        (word,) = tagger.tag(Document("tart", spans=(Span(0, 4, "tart", "NOUN"),)), method)
        return {sense.key: share for sense, share in word.ranking}

    plain, keyed = (shares(built, f"predominant:keyness={weight}") for weight in (0, 0.5))
    pie, prostitute = "tart%1:13:00::", "tart%1:18:00::"
    assert keyed[pie] / keyed[prostitute] > 1.2 * plain[pie] / plain[prostitute]
    assert shares(model, "predominant") == shares(model, "predominant:keyness=0")
    with pytest.raises(InputError, match="0 to 5"):
        shares(built, "local-context:keyness=999")


def test_hash_seeds_change_nothing():
    arguments = "tag", "--text", TEXT, "--format", "jsonl", "--alternatives", 99, "--explain"
    first, second = (run(*arguments, env=os.environ | {"PYTHONHASHSEED": s}).stdout for s in "12")
    assert first == second != ""


@pytest.mark.parametrize("method", ["auto", "fast", "local-context"])
def test_threads_batches_and_other_documents_change_nothing(model, method):
    texts = [TEXT, "", " ".join(sentences(60)), *sentences(13)]
    alone = [model.tag(text, method) for text in texts]
    fresh = polyseme.load()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: fresh.tag(text, method), texts)) == alone
    assert list(model.tag_many(texts[::-1], method)) == alone[::-1]


def test_context_crosses_sentences(model):
    ending = " They reached the bank."
    river = senses_of(model, "The swimmers fought the current of the muddy river." + ending)
    money = senses_of(model, "The robbers wanted cash from the vault and the tellers." + ending)
    assert river["bank"] == "bank%1:17:01::" != money["bank"]


def test_a_stream_reads_only_a_few_texts_ahead(model):
    texts = iter(["A dog."] * 1000)
    assert next(model.tag_many(texts, workers=2))[0].lemma == "dog"
    assert len(list(texts)) > 900


def test_a_text_of_several_blocks_is_tagged_to_its_end(model):
    text = "The canal froze. " * 2500
    assert [w.start for w in model.tag(text, "first-sense")][::2] == list(range(4, len(text), 17))


@pytest.mark.parametrize("length", [1, WINDOW, WINDOW + 1, 1000, 4321])
def test_windows_cover_the_text_and_overlap(length):
    spans = windows(length, WINDOW, OVERLAP)
    assert (spans[0][0], spans[-1][1]) == (0, length)
    assert all(end - start <= WINDOW for start, end in spans)
    assert all(a[1] - b[0] >= OVERLAP for a, b in itertools.pairwise(spans))


def test_a_threshold_withholds_the_unsure_answers(model):
    sure = [word for word in model.tag(TEXT) if word.confidence >= 0.9]
    assert model.tag(TEXT, threshold=0.9) == sure
    assert 0 < len(sure) < len(model.tag(TEXT))


@pytest.mark.parametrize("method", ["neural", "predominant", "local-context"])
def test_an_explanation_adds_up_to_the_answer(built, model, method):
    tagger = built if method == "neural" else model
    words = [w for w in tagger.tag(TEXT, method, explain=True) if len(w.ranking) > 1]
    assert words
    for word in words:
        best, rival = np.sum([(e.weight, e.rival_weight) for e in word.evidence], axis=0)
        best, rival = softmax(np.array([best, rival])) if method == "neural" else (best, rival)
        assert rival / best == pytest.approx(word.ranking[1][1] / word.confidence, rel=1e-3)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("lesk", "not a method"),
        ("predominant:fast", "no preset"),
        ("local-context:windows=3", "no setting"),
        ("local-context:prior=nan", "cannot be"),
        ("local-context:relations=verbs", "not a group"),
        ("predominant:similarity=path", "jcn"),
    ],
)
def test_bad_method_names_and_options_are_refused(model, method, message):
    with pytest.raises(InputError, match=message):
        model.tag(TEXT, method)


def test_clusters_needs_training(model):
    with pytest.raises(ModelError, match="polyseme train"):
        model.tag(TEXT, "clusters")


def test_a_model_pickles_as_its_path(built):
    assert len(pickle.dumps(built)) < 500
    assert pickle.loads(pickle.dumps(built)).tag(TEXT) == built.tag(TEXT)


def test_a_stream_keeps_the_words_that_were_not_yet_read(model):
    texts = ["The canal froze. " * 1500, "", TEXT]
    assert [list(words) for _, words in list(model.stream(texts, "first-sense"))] == list(
        model.tag_many(texts, "first-sense")
    )


FORK = """
import multiprocessing, polyseme
model = polyseme.load()
def count(text):
    return len(model.tag(text))
results = model.tag_many(["A dog.", *["The canal froze again. " * 300] * 4])
next(results)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(count, ["The river froze."]).get(120), len(list(results)))
"""


def test_a_child_that_is_forked_while_threads_tag_can_tag():
    assert subprocess.check_output([sys.executable, "-c", FORK], text=True).split() == ["2", "4"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_one_core_gets_one_thread():
    script = (
        "import os; os.sched_setaffinity(0, list(os.sched_getaffinity(0))[:1]);"
        "from polyseme.threads import thread_count; print(thread_count())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"1"


@pytest.mark.parametrize("word", ["banks", "parks", "stocks"])
def test_a_form_that_is_a_word_itself_has_its_base_s_senses_too(model, word):
    nouns = [item.sense.lemma for item in model.senses(word, "NOUN")]
    assert {word, word[:-1]} == set(nouns)
    assert {item.sense.lemma for item in model.senses("boss")} == {"boss"}


def test_senses_and_compare_give_the_same_estimate(built, model, cli):
    (difference,) = (d for d in polyseme.compare(built, model, words="tart") if d.pos == "NOUN")
    ranked = built.senses("tart", "NOUN")
    assert (ranked[0].sense, ranked[0].share) == (difference.first.sense, difference.first.share)
    assert sum(item.uses for item in ranked) == pytest.approx(difference.first.uses, abs=2)
    assert (
        cli("senses", "tart", "--model", built.path).split()[:6]
        == "pos share uses sense thesaurus vote".split()
    )
    assert {d.pos for d in polyseme.compare(built, model, words=["try"])} == {"NOUN", "VERB"}
