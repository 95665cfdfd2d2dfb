"""Index, search, discover, name, train."""

import csv
import io
import itertools
import json
import math
import shutil

import pytest
from conftest import DATA, run, sentences, write_records

import polyseme
from polyseme import InputError
from polyseme.corpus import catalogue, indexing
from polyseme.corpus.index_folder import Index

BIRD, MACHINE = "crane%1:05:00::", "crane%1:06:00::"
RECORDS = [
    {"id": 1, "year": 2001, "text": "\U0001f600 Two cranes nested among the reeds and laid eggs."},
    {"id": 2, "year": 2001, "text": "The crane lifted steel girders at the building site."},
    {"id": 3, "year": 2002, "text": "A tower crane hoisted concrete. The crane's operator slept."},
    {"id": 4, "Text": "other", "tags": ["a"], "text": "A bird sang beside the automobile."},
    {"id": 5, "year": 2002, "text": ""},
    {"id": 6, "year": 2002, "text": "=1+1 \ud800 <script> The crane lifted a car."},
]


def make(folder, records, **options):
    corpus = write_records(folder / "corpus.jsonl", records)
    return polyseme.index(corpus, folder / "it's [a]=1", workers=1, **options)


def ids(index, word, **options):
    return [hit.id for hit in polyseme.search(index, word, **options)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    make(folder, RECORDS)
    return folder / "it's [a]=1"


def test_a_search_finds_what_the_tagger_finds(index, model):
    expected = [
        (record["id"], word.start, word.end, word.sense.key, round(word.confidence, 4))
        for record in RECORDS
        for word in model.tag(record["text"])
        if word.lemma == "crane"
    ]
    hits = list(polyseme.search(index, "Cranes"))
    assert [(h.id, h.start, h.end, h.sense, h.confidence) for h in hits if h.sense] == expected
    assert hits[0].left + hits[0].text + hits[0].right == RECORDS[0]["text"]


def test_by_sense_by_example_and_widened(index):
    assert ids(index, "crane", sense=BIRD) == ids(index, "crane", sense="crane.n.05") == [1]
    assert ids(index, "crane", like="The cranes migrate south, flapping their wings.") == [1]
    assert ids(index, "bird") == [4] and ids(index, "bird", hyponyms=True) == [1, 4]
    assert ids(index, "car") == [6] and ids(index, "car", synonyms=True) == [4, 6]
    assert ids(index, "'; DROP VIEW words; --") == []


def test_counts_split_by_a_field(index):
    counts = polyseme.search(index, "crane").counts("year")
    assert (counts[0].sense.key, counts[0].value, counts[0].uses) == (MACHINE, 2001, 1)
    assert (counts[-1].sense.key, counts[-1].value) == (BIRD, 2001)
    with pytest.raises(InputError, match=r"no field 'yr'\. Use year"):
        polyseme.search(index, "crane").counts("yr")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sense": "car%1:06:00::"}, "not a sense of 'crane'"),
        ({"like": "No bird here."}, "is not in the sentence"),
        ({"like": "a crane", "sense": BIRD}, "one or the other"),
    ],
)
def test_a_bad_query_is_refused(index, options, cause):
    with pytest.raises(InputError, match=cause):
        polyseme.search(index, "crane", **options)


def test_the_command_in_each_format(index, cli):
    table = cli("search", index, "crane")
    assert table.startswith("uses") and "[cranes] nested" in table
    lines = list(map(json.loads, cli("search", index, "crane", "--format", "jsonl").splitlines()))
    assert lines[0].items() >= {"id": 1, "start": 6, "end": 12, "sense": BIRD}.items()
    rows = list(csv.DictReader(io.StringIO(cli("search", index, "crane", "--format", "csv"))))
    assert len(rows) == len(lines) and rows[-1]["left"].startswith("'=1+1")
    assert "2002" in cli("search", index, "crane", "--by", "year")


def test_pandas_and_polars_open_it_as_it_is(index, tmp_path):
    import pandas
    import polars

    copy = shutil.copytree(index, tmp_path / "index")
    documents, words = (pandas.read_parquet(copy / name) for name in ("documents", "words"))
    assert list(documents.columns)[2:] == ["id", "file", "text", "year", "Text_", "tags"]
    assert set(words.merge(documents, on="document")["id"]) == {1, 2, 3, 4, 6}
    assert polars.read_parquet(copy / "words").shape == words.shape


def test_a_second_run_tags_only_what_changed(tmp_path):
    assert make(tmp_path, [*RECORDS, RECORDS[0]]) == (7, 7, 0)
    changed = [{"id": 9, "text": "The crane lifted a secret."}, RECORDS[4], RECORDS[0] | {"id": 8}]
    assert make(tmp_path, changed) == (3, 1, 5)
    assert ids(tmp_path / "it's [a]=1", "crane") == [9, 8]
    assert make(tmp_path, changed[1:]) == (2, 0, 1)
    assert not ids(tmp_path / "it's [a]=1", "secret")
    assert not any(path.is_dir() for path in (tmp_path / "it's [a]=1" / ".work").iterdir())


def test_a_long_text_is_shared_among_tasks_and_an_index_in_its_folder_is_passed_over(
    tmp_path, monkeypatch, model
):
    monkeypatch.setattr(catalogue, "TASK_CHARACTERS", 1)
    text = "\n\n".join(sentences(500)) + " The caf\u00e9's cake rose."
    (tmp_path / "long.txt").write_text(text, encoding="utf-8")
    for tagged in 1, 0:
        assert polyseme.index(tmp_path, tmp_path / "index", workers=1) == (1, tagged, 0)
    hits = [(h.start, h.confidence) for h in polyseme.search(tmp_path / "index", "cake") if h.sense]
    assert hits == [(w.start, round(w.confidence, 4)) for w in model.tag(text) if w.lemma == "cake"]


def test_a_form_finds_its_own_lemmas_and_an_open_index_follows_a_new_run(tmp_path):
    texts = "Prices rose.", "He got a pay rise.", "We took two zorblets.", "I took a zorblet."
    records = [{"id": n, "text": t, "lemma": "x", "n": math.nan} for n, t in enumerate(texts)]
    make(tmp_path, records)
    opened = Index(tmp_path / "it's [a]=1")
    assert (ids(opened, "rose"), ids(opened, "zorblet", no_sense=True)) == ([0], [2, 3])
    assert [count.value for count in polyseme.search(opened, "rose").counts("n")] == [None]
    make(tmp_path, records[1:])
    assert ids(opened.current(), "rise") == [1]


def test_a_stopped_run_resumes(tmp_path, monkeypatch, index):
    monkeypatch.setattr(catalogue, "TASK_CHARACTERS", 1)
    calls, real = itertools.count(), indexing._tagger

    def failing(*arguments):
        return real(*arguments) if next(calls) != 3 else 1 / 0

    monkeypatch.setattr(indexing, "_tagger", failing)
    with pytest.raises(ZeroDivisionError):
        make(tmp_path, RECORDS)
    with pytest.raises(InputError, match=r"not finished\. Run the same"):
        polyseme.search(tmp_path / "it's [a]=1", "crane")
    make(tmp_path, RECORDS)
    assert next(calls) == len(RECORDS) + 1
    assert ids(tmp_path / "it's [a]=1", "crane") == ids(index, "crane")


def test_a_damaged_index_is_named_and_mended(tmp_path):
    make(tmp_path, RECORDS)
    index = tmp_path / "it's [a]=1"
    (words,) = (index / "words").iterdir()
    words.write_bytes(words.read_bytes()[:100])
    result = run("search", index, "crane")
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "missing or damaged. Run the same `polyseme index` again" in result.stderr
    make(tmp_path, RECORDS)
    assert ids(index, "bird") == [4]
    (index / "polyseme-index.json").write_text("{")
    with pytest.raises(InputError, match="manifest is damaged"):
        polyseme.search(index, "crane")


def test_what_is_no_index_or_has_another_model_is_refused(tmp_path, index):
    with pytest.raises(InputError, match="not an index"):
        polyseme.search(tmp_path, "crane")
    with pytest.raises(InputError, match="another model made this index"):
        polyseme.search(index, "crane", model=polyseme.load(inventory="modern"))
    (tmp_path / "it's [a]=1").mkdir()
    (tmp_path / "it's [a]=1" / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="exists and is not an index"):
        make(tmp_path, RECORDS)


def test_an_index_of_format_1_opens():
    assert ids(DATA / "index-1", "crane", sense=MACHINE) == [2]
    assert polyseme.search(DATA / "index-1", "crane").counts("year")[0].value == 2001


def test_the_loop(tmp_path, cli):
    """Rugby's "try" is not in WordNet."""
    players = "winger", "prop", "hooker", "captain", "full-back", "flanker"
    scores = [
        "The {} scored a try under the posts after a scrum.",
        "A late try by the {} won the rugby match, and the conversion went over.",
        "Their {} ran in two tries in the second half at Twickenham.",
    ]
    attempts = ["The {} will try to open the jar.", "Did the {} try to sleep on the bus?"]
    texts = [text.format(player) for text in (*scores, *attempts) for player in players]
    corpus = write_records(
        tmp_path / "c.jsonl", ({"id": n, "text": t} for n, t in enumerate(texts))
    )
    cli("index", corpus, "--out", tmp_path / "i", "--workers", "1")
    lines = cli("discover", tmp_path / "i", "try", "--format", "jsonl").splitlines()
    (new,) = (group for group in map(json.loads, lines) if group["new"])
    assert {use["id"] for use in new["uses"]} == set(range(18)) and len(lines) == 2
    assert "try" in [group.word for group in polyseme.discover(tmp_path / "i")]
    assert "NEW: no known sense fits" in cli("discover", tmp_path / "i", "try")

    rows = list(
        csv.DictReader(io.StringIO(cli("discover", tmp_path / "i", "try", "--format", "csv")))
    )
    next(row for row in rows if row["new"] == "yes")["sense"] = "rugby-try"
    with (tmp_path / "named.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    trained = polyseme.train(tmp_path / "named.csv", tmp_path / "m")
    assert len(trained.contents.examples.labelled) == 18
    cli("index", corpus, "--out", tmp_path / "i", "--workers", "1", "--model", tmp_path / "m")
    assert ids(tmp_path / "i", "try", sense="rugby-try") == list(range(18))
    assert not any(group.new for group in polyseme.discover(tmp_path / "i", "try"))


def test_an_unlisted_word_is_found_in_its_regular_forms(tmp_path):
    texts = "We zorbled it.", "They are zorbling it.", "Two zorbles slept.", "A zorb slept."
    make(tmp_path, [{"id": n, "text": text} for n, text in enumerate(texts)])
    assert ids(tmp_path / "it's [a]=1", "zorble") == [0, 1, 2]


def test_each_group_is_named_by_its_own_lemma(tmp_path):
    flowers = [f"She planted a {colour} rose in the garden." for colour in ("red", "pink") * 8]
    prices = [f"Prices rose by {n} per cent." for n in range(2, 40)]
    make(tmp_path, [{"text": text} for text in flowers + prices])
    groups = polyseme.discover(tmp_path / "it's [a]=1", "rose")
    assert {(group.word, group.new) for group in groups} == {("rise", False), ("rose", False)}
