import json
import shutil
from collections import Counter

import numpy as np
import pytest
from conftest import DATA, EXAMPLES, labelled, write_records
from lxml import html

import polyseme
from polyseme import Span
from polyseme.evaluation import measures
from polyseme.evaluation.folds import assign_folds
from polyseme.evaluation.items import Answer, Item

SAMPLE = DATA / "sample.data.xml"


def item(sense, text="", document=0):
    return Item(document, "bank " + text, Span(0, 4, senses=(sense,)), "bank", "NOUN", 10)


def test_a_key_file_is_scored_as_the_official_scorer_does(tmp_path):
    (tmp_path / "a.key").write_text(
        "d0.s0.t0 bank%1:14:00:: bank%1:17:01::\nd0.s0.t1 give_up%2:40:00::\n"
        "d0.s1.t1 swim%2:38:01::\n"
    )
    report = polyseme.evaluate(SAMPLE, predictions=tmp_path / "a.key")
    assert report.overall == measures.Score(5, 3, 1.5, 1.5, 0.5, 0.3, 0.375)
    assert report.breakdowns["part of speech"]["VERB"].precision == 0.5
    assert report.unknown_keys == 1


def test_key_output_scores_as_its_method_does(tmp_path, cli):
    (tmp_path / "a.key").write_text(
        cli("tag", SAMPLE, "--method", "first-sense", "--format", "key")
    )
    from_file = json.loads(cli("evaluate", SAMPLE, "--predictions", tmp_path / "a.key", "--json"))
    direct = polyseme.evaluate(SAMPLE, "first-sense")
    assert (from_file["attempted"], from_file["f1"]) == (4, direct.overall.f1)
    assert "method:first-sense" in direct.signature


def test_the_paper_s_items_are_nouns_without_names_and_multiwords():
    report = polyseme.evaluate(DATA / "br-z01.sgml", "first-sense", items="paper")
    assert [item.lemma for item, _ in report.results] == ["year"]
    assert report.overall.correct == 1


def test_raw_text_must_find_its_own_targets(tmp_path):
    record = labelled("She saw the log.", "saw", "saw%2:35:00::", lemma="saw", pos="VERB")
    path = write_records(tmp_path / "a.jsonl", [record])
    given, raw = (polyseme.evaluate(path, "first-sense", raw=raw) for raw in (False, True))
    assert given.overall.correct == 1
    assert raw.results[0][1].senses == ("see%2:39:00::",)


def test_folds_are_stratified_and_seeded_and_keep_copies_together():
    items = [item("a", str(n)) for n in range(20)] + [item("b", str(n)) for n in range(20, 30)]
    folds = assign_folds([*items, item("a", "0 ")], 5, seed=1)
    assert set(Counter(folds[:20]).values()) == {4} and set(Counter(folds[20:30]).values()) == {2}
    assert folds[-1] == folds[0]
    assert list(assign_folds(items, 5, 1)) == list(folds[:30]) != list(assign_folds(items, 5, 2))


def test_cross_validation_never_trains_on_the_item_that_it_tests(tmp_path, caplog):
    records = [labelled(f"The crane number {n}.", "crane", f"only-{n}") for n in range(4)]
    report = polyseme.evaluate(write_records(tmp_path / "a.jsonl", records), "clusters", folds=2)
    assert (report.overall.attempted, report.overall.correct) == (4, 0)
    assert "a.jsonl:1: 'only-0' has 1 example(s) for 2 folds" in caplog.text


def test_cross_validation_compares_two_methods():
    report = polyseme.evaluate(
        EXAMPLES / "cranes.csv", folds=3, repeats=2, against="clusters:majority"
    )
    assert report.overall.items == 24
    assert report.comparison.precision > report.comparison.other_precision == 0.5
    assert report.comparison.wilcoxon_p == 0.25


def test_paired_tests():
    items = [item("a", document=n) for n in range(100)]
    ours = [Answer(("a",))] * 90 + [Answer()] * 10
    theirs = [Answer(("b",))] * 9 + [Answer(("a",))] * 91
    result = measures.paired_test("x", items, ours, theirs, np.zeros(100, int))
    assert (result.items, result.difference, result.mcnemar_p) == (90, 0.1, pytest.approx(2 / 2**9))
    assert 0 < result.interval[0] < 0.1 < result.interval[1] < 0.2


def test_calibration_error_and_accuracy_by_type():
    results = [(item(sense), Answer(("a",), 0.95)) for sense in "aaab"]
    assert measures.calibration_error(results) == pytest.approx(0.2)
    assert measures.by_type(results) == (1, 1.0)


def test_the_html_report_has_plots_breakdowns_and_errors(tmp_path, cli):
    record = labelled("The <script> bank lent money.", "bank", "bank%1:04:00::")
    cli(
        "evaluate",
        write_records(tmp_path / "a.jsonl", [record]),
        SAMPLE,
        "--report",
        tmp_path / "r.html",
    )
    page = html.parse(tmp_path / "r.html")
    assert len(page.xpath("//svg")) == 2 and not page.xpath("//script")
    assert {"By relation", "By polysemy", "By corpus frequency", "By highest PMI"} <= set(
        page.xpath("//h2/text()")
    )
    assert "bank" in page.xpath("//mark/text()")


def test_answers_to_ids_that_repeat_are_refused(tmp_path):
    for name in "a", "b":
        shutil.copy(DATA / "sample.data.xml", tmp_path / f"{name}.data.xml")
        shutil.copy(DATA / "sample.gold.key.txt", tmp_path / f"{name}.gold.key.txt")
    with pytest.raises(polyseme.InputError, match="names several of the labelled items"):
        polyseme.evaluate(tmp_path, predictions=DATA / "sample.gold.key.txt")
