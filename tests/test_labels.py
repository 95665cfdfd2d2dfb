"""Labelled data as people write it, and what an evaluation makes of it."""

import pytest
from conftest import EXAMPLES, labelled, senses_of, write_records

import polyseme
from polyseme import InputError


def table(tmp_path, *rows, name="a.csv"):
    (tmp_path / name).write_text("\n".join(["text,word,sense", *rows]))
    return tmp_path / name


def examples(path, **options):
    model = polyseme.train(path, path.with_name("m"), method="clusters", **options)
    return model.contents.examples.labelled


@pytest.mark.parametrize(
    ("inflected", "base"),
    [
        ("cranes", "crane"),
        ("Mice", "mouse"),
        ("banks", "bank"),
        ("stocks", "stock"),
        ("zorbs", "zorb"),
        ("tackled", "tackle"),
        ("charged", "charge"),
        ("CRANES", "crane"),
    ],
)
def test_the_forms_of_a_word_are_one_word(tmp_path, inflected, base):
    path = table(tmp_path, f"The {inflected} fell.,{inflected},one", f"A {base} rose.,{base},two")
    assert [example.lemma for example in examples(path)] == [base, base]
    report = polyseme.evaluate(path, model=polyseme.load(tmp_path / "m"), polysemous=True)
    assert (report.overall.items, list(report.breakdowns["word"])) == (2, [base])


def test_forms_that_come_in_two_runs_are_one_word_and_a_name_is_no_plural(tmp_path):
    examples(
        table(
            tmp_path,
            "The zorbs fell.,zorbs,one",
            "It runs iOS.,iOS,os",
            "I use Windows.,Windows,os",
        )
    )
    later = examples(table(tmp_path, "A zorb rose.,zorb,two"), model=polyseme.load(tmp_path / "m"))
    assert [example.lemma for example in later] == ["zorb", "ios", "windows", "zorb"]


def test_the_first_occurrence_is_taken_with_a_warning(tmp_path, caplog):
    path = table(
        tmp_path, "The cranes passed a crane.,crane,bird", "The banker left the bank.,bank,firm"
    )
    assert [e.text[e.start : e.end] for e in examples(path)] == ["cranes", "bank"]
    assert "a.csv:2: 'crane' occurs 2 times" in caplog.text and "a.csv:3" not in caplog.text


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ({"start": 4, "end": 9, "sense": "bird"}, "'rrow ', which cuts a word"),
        ({"start": 13, "end": 16, "sense": "bird"}, "'cra', which cuts a word"),
        ({"start": 9, "end": 13, "lemma": "crane"}, "'the ', which cannot be 'crane'"),
        ({"start": 9, "end": 12, "sense": "crane%1:05:00::"}, "'the', which cannot be 'crane'"),
    ],
)
def test_stale_offsets_are_refused_with_their_line(tmp_path, word, message):
    records = [{"text": "A."}, {"text": "Tomorrow the crane flies.", "words": [word]}]
    with pytest.raises(InputError, match=rf"a\.jsonl:2: .*{message}"):
        list(polyseme.read(write_records(tmp_path / "a.jsonl", records)))


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("did", "do"),
        ("went", "go_on"),
        ("Mr", "mister"),
        ("5", "five"),
        ("colour", "color"),
        ("more", "much"),
    ],
)
def test_other_spellings_of_a_lemma_are_not_stale(tmp_path, word, lemma):
    record = labelled("Mr Lee didn't colour 5 more, and went.", word, None, lemma=lemma)
    (document,) = polyseme.read(write_records(tmp_path / "a.jsonl", [record]))
    assert document.spans[0].lemma == lemma


@pytest.mark.parametrize(
    ("word", "label", "key"),
    [
        ("cranes", "crane.n.05", "crane%1:05:00::"),
        ("autos", "car.n.01", "auto%1:06:00::"),
        ("auto", "omw-en-02958343-n", "auto%1:06:00::"),
        ("final", "final%3:00:00:ultimate:00", "final%5:00:00:ultimate:00"),
        ("Rome", "Rome%1:15:00::", "rome%1:15:00::"),
    ],
)
def test_other_names_of_a_wordnet_sense_are_that_sense(tmp_path, word, label, key):
    path = write_records(tmp_path / "a.jsonl", [labelled(f"The {word}.", word, label, id="t")])
    assert [example.sense for example in examples(path)] == [key]
    (tmp_path / "a.key").write_text(f"t {key}")
    assert polyseme.evaluate(path, predictions=tmp_path / "a.key").overall.f1 == 1


def test_folds_score_the_model_s_own_method(tmp_path):
    model = polyseme.train(EXAMPLES / "cranes.csv", tmp_path / "m", method="clusters:majority")
    report = polyseme.evaluate(EXAMPLES / "cranes.csv", model=model, folds=3)
    assert report.overall.precision == 0.5


@pytest.mark.parametrize("where", ["model", "data"])
def test_folds_keep_a_glossary(tmp_path, where):
    rows = "The server restarted the pod.,pod,k8s-pod", "Peas ripen in a green pod.,pod,{}"
    glossary = polyseme.train(EXAMPLES / "glossary.csv", tmp_path / "m")
    path = table(tmp_path, *(row.format(senses_of(glossary, "A pea pod.")["pod"]) for row in rows))
    assert polyseme.evaluate(path, folds=2).overall.correct == 0
    data, model = (
        (path, glossary) if where == "model" else ([path, EXAMPLES / "glossary.csv"], None)
    )
    assert polyseme.evaluate(data, model=model, folds=2).breakdowns["word"]["pod"].f1 == 1


def test_a_glossary_may_define_a_plural_and_its_singular(tmp_path):
    (tmp_path / "a.csv").write_text("word,sense,definition\ndamages,1,money awarded\ndamage,1,harm")
    model = polyseme.train(tmp_path / "a.csv", tmp_path / "m", method="clusters")
    assert [entry.lemma for entry in model.contents.examples.glossary] == ["damages", "damage"]


def test_a_rerun_keeps_the_method_and_relabel_reaches_the_stored_examples(tmp_path):
    examples(path := table(tmp_path, "A seal swam.,seal,animl"))
    model = polyseme.train(path, tmp_path / "m")
    assert model.contents.examples.method == "clusters"
    later = examples(
        table(tmp_path, "Wax seal.,seal,stamp"), model=model, relabel={"animl": "animal"}
    )
    assert [example.sense for example in later] == ["animal", "stamp"]


def test_a_group_s_name_reaches_rows_that_spell_the_group_otherwise(tmp_path):
    rows = "try,1,rugby,,He scored a try.", "Try,1 ,,,A late try won it.", "try,2,,,Give it a try."
    (tmp_path / "a.csv").write_text("\n".join(["word,group,sense,nearest,text", *rows]))
    assert [example.sense for example in examples(tmp_path / "a.csv")] == ["rugby", "rugby"]
