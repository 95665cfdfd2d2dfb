"""Senseval, CoNLL-U, n-grams and key files, as their publishers define them."""

import io

import pytest
from conftest import DATA

import polyseme
from polyseme import InputError, formats
from polyseme.formats import ngrams
from polyseme.formats.keys import read_keys
from polyseme.formats.source import Source
from polyseme.formats.walking import sources

SAMPLE = DATA / "sample.data.xml"
SENSEVAL = """<?xml version="1.0" encoding="iso-8859-1" ?>
<corpus lang='english'><lexelt item="call.v">
<instance id="call.001"><context>
News [/head] [p] &bquo;They [hi] <head sats="call_off.001:0">called</head> [/hi] the f\xeate
<sat id="call_off.001:0">off</sat>&equo; &lsqb;again&rsqb;.
</context></instance>
<instance id="call.002"><context>We <head>call</head>her Pat.</context></instance>
</lexelt></corpus>"""
KEY = "call call.001\t call_off%2:41:00:: call_off%2:42:00::\ncall call.002\t P call%2:32:02::\n"


@pytest.fixture
def senseval(tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "task" / "test.xml").write_text(SENSEVAL, encoding="latin-1")
    (tmp_path / "task" / "Answers.key").write_text(KEY)
    return tmp_path / "task"


@pytest.mark.parametrize("name", ["test.xml", "test.pos", "test.txt"])
def test_senseval_s_markup_and_satellites(senseval, name):
    first, second = polyseme.read((senseval / "test.xml").rename(senseval / name))
    assert first.text == 'News\n\n"They called the f\xeate off" [again].'
    assert (first.text[first.spans[0].start : first.spans[0].end], first.spans[0].lemma) == (
        "called",
        "call_off",
    )
    assert (second.text, second.spans[0].lemma) == ("We call her Pat.", "call")


def test_senseval_s_key_file_labels_its_data_and_its_answers_have_weights(senseval):
    assert polyseme.evaluate(senseval, "first-sense").overall.correct == 2
    (senseval / "mine.key").write_text(
        "call call.002 call%2:32:02::/3 call%2:32:01::/1 !! unsure\n"
    )
    report = polyseme.evaluate(senseval, predictions=senseval / "mine.key")
    assert (report.overall.items, report.overall.attempted, report.overall.correct) == (2, 1, 0.75)
    with pytest.raises(InputError, match="each labels the same targets"):
        polyseme.evaluate(senseval)
    files = senseval / "test.xml", senseval / "Answers.key"
    trained = polyseme.train(files, senseval / "m", method="clusters")
    assert "P" not in {example.sense for example in trained.contents.examples.labelled}


def test_two_key_files_are_compared_with_or_without_the_text(tmp_path, cli):
    (tmp_path / "a.key").write_text("d0.s0.t0 bank%1:14:00::\nd0.s0.t1 give_up%2:40:00::\n")
    (tmp_path / "b.txt").write_text("d0.s0.t0 bank%1:17:01::\nd0.s0.t1 give_up%2:40:00::\n")
    for gold in SAMPLE, DATA / "sample.gold.key.txt":
        report = polyseme.evaluate(
            gold, predictions=tmp_path / "a.key", against=str(tmp_path / "b.txt")
        )
        assert (report.comparison.against, report.comparison.difference) == ("b.txt", 0.5)
    with pytest.raises(InputError, match="not a key file, nor one of auto"):
        polyseme.evaluate(SAMPLE, against="missing.key")


def test_scoring_by_supersense(tmp_path):
    (tmp_path / "a.key").write_text("d0.s0.t0 bank%1:14:01::\nd0.s0.t1 give_up%2:42:00::\n")
    fine, coarse = (
        polyseme.evaluate(SAMPLE, predictions=tmp_path / "a.key", supersense=s)
        for s in (False, True)
    )
    assert (fine.overall.correct, coarse.overall.correct) == (0, 1)
    assert "level:supersense" in coarse.signature


def test_another_inventory_or_language_is_refused(tmp_path):
    (tmp_path / "a.data.xml").write_text(SAMPLE.read_text())
    (tmp_path / "a.gold.key.txt").write_text("d0.s0.t0 bn:00008364n\n")
    with pytest.raises(InputError, match=r"'bn:00008364n', is a sense of WordNet"):
        polyseme.evaluate(tmp_path / "a.data.xml")
    with pytest.raises(InputError, match="not of the inventory of the labels"):
        polyseme.evaluate(tmp_path / "a.data.xml", predictions=DATA / "sample.gold.key.txt")
    assert (
        polyseme.evaluate(
            tmp_path / "a.data.xml", predictions=tmp_path / "a.gold.key.txt"
        ).overall.f1
        == 1
    )
    for text in (
        '<corpus lang="fr"><text><sentence><wf>a</wf></sentence></text></corpus>',
        SENSEVAL.replace("english", "fr"),
    ):
        (tmp_path / "b.xml").write_text(text, encoding="latin-1")
        with pytest.raises(InputError, match="language is 'fr'"):
            list(polyseme.read(tmp_path / "b.xml"))


def conllu(*rows):
    lines = (
        f"{n}\t{w}\t_\t{upos}\t{xpos}\t{feats}\t{head}\t{label}\t_\t_\n"
        for n, (w, upos, xpos, feats, head, label) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def test_upos_and_features_decide_where_xpos_is_not_penn_s(model, tmp_path):
    sentence = conllu(
        ("Old", "ADJ", "POS", "Degree=Pos", 2, "amod"),
        ("dogs", "NOUN", "PL-NOM", "Number=Plur", 3, "nsubj"),
        ("saw", "VERB", "PAST", "Mood=Ind|Tense=Past", 0, "root"),
    )
    (tmp_path / "a.conllu").write_text(
        f"# newpar\n{sentence}{sentence}# newpar id = p2\n{sentence}"
    )
    (document,) = polyseme.read(tmp_path / "a.conllu")
    assert document.text == "Old dogs saw Old dogs saw\n\nOld dogs saw"
    found = [(word.text, word.lemma) for word in model.tag(document, "first-sense")]
    assert found == [("Old", "old"), ("dogs", "dog"), ("saw", "see")] * 3


def test_conllu_output_has_sentence_ids_and_paragraphs(model):
    formats.writer("conllu")(
        model.stream(["A dog. A cat.\n\nA cow.", "A pig."]), out := io.StringIO(), formats.Style()
    )
    comments = [
        line[2:] for line in out.getvalue().splitlines() if line[:1] == "#" and "text" not in line
    ]
    assert comments == [
        *("newdoc", "newpar", "sent_id = 1-1", "sent_id = 1-2", "newpar", "sent_id = 1-3"),
        *("newdoc", "newpar", "sent_id = 2-1"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "the_DET cat_NOUN\t1990,30,2\nthe_DET cat\t1990,30,2\nthe cat\t1990,30,2\n",
        "the_DET cat_NOUN\t1990,30,2\n",
        "the cat\t30\nTotal\t30\n",
    ],
)
def test_an_ngram_is_counted_once(content):
    assert list(ngrams.read(Source.of_bytes("a", content.encode()))) == [(["the", "cat"], 30)]


def test_files_beside_ngram_counts_are_each_what_they_are(tmp_path, caplog):
    files = {
        "googlebooks-eng-all-totalcounts-20120701.txt": " \t1505,32059,231,1\t1507,49586,477,1\t",
        "total": "1024908267229\n",
        "vocab": "cat\t200\n",
        "vocab_cs": "cat\t200\n",
        "2gm-0000": "the cat\t40\n",
        "notes-on-3grams.txt": "We counted these in May.",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    kinds = {
        s.name.rpartition("/")[2]: kind
        for s, kind in sources(tmp_path, None, None, ["text", "ngrams"])
    }
    assert kinds == {"2gm-0000": "ngrams", "vocab": "ngrams", "notes-on-3grams.txt": "text"}
    assert "and 1 more (a list of n-gram totals)" in caplog.text and "vocab_cs" in caplog.text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("art-n 1 a/1e-05\nart-n 2 b", {"1": {"a": 1e-5}, "2": {"b": 1}}),
        ("bank.1 bank.n.01 bank.n.02", {"bank.1": {"bank.n.01": 1, "bank.n.02": 1}}),
    ],
)
def test_a_key_file_s_layout_without_its_data(content, expected):
    assert read_keys(Source.of_bytes("a", content.encode())) == expected


def test_conllu_files_without_a_last_empty_line_stay_apart(tmp_path, cli):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(
            conllu(("dog", "NOUN", "_", "_", 0, "root")).rstrip()
        )
    assert (
        len(cli("tag", tmp_path, "--format", "conllu", "--method", "first-sense").split("\n\n"))
        == 2
    )
