"""Every file of the model-labelled data, and the tools that make it."""

import json
from collections import Counter

import pytest
from conftest import WORDNET, write_records

import polyseme
from labelling import answers, corpus, keeping, labels, multiwords, sentences, store
from labelling.words import by_frequency, is_form
from labelling.work import Batch
from polyseme.inventory.modern import modern
from polyseme.learning.neural_network.lessons import random_counts


def parts(kind):
    return ["dev"] if kind in store.DOMAINS else store.PARTS


@pytest.fixture(scope="module")
def data():
    kinds = *store.LABELLED, *store.WRITTEN
    return {(k, p): list(store.load(store.ROOT, k, [p])) for k in kinds for p in parts(k)}


def of(data, *kinds):
    return [record for (kind, _), records in data.items() if kind in kinds for record in records]


def test_no_file_is_left_out(data):
    expected = {store.path_of(store.ROOT, *name) for name in data} | {store.ROOT / store.SUPPLEMENT}
    assert set(store.ROOT.glob("*/*")) == expected


def test_the_counts(data):
    words, phrases = of(data, "words"), of(data, "multiwords")
    assert len(words) >= 160_000 and len(phrases) >= 15_000 and len(of(data, "semcor")) >= 24_000
    assert sum("particle" in label for label in phrases) >= 2000
    polysemous = [entry for entry in by_frequency() if len(entry.senses) > 1][:8000]
    assert {entry.lemma for entry in polysemous} <= {label["lemma"] for label in words + phrases}
    written = Counter(record["words"][0]["sense"] for record in of(data, "senses"))
    assert written.total() >= 75_000 and sum(count >= 3 for count in written.values()) >= 20_000
    reasons = Counter(record["words"][0].get("reason") for record in of(data, "names", "twins"))
    assert min(reasons["name"], reasons["literal"]) >= 3000


def test_a_label_has_senses_of_its_lemma_or_a_reason_and_no_sentence(data):
    found = of(data, *store.LABELLED)
    fields = {"id", "start", "end", "check", "text", "lemma", "pos", "senses", "draw"}
    for label in found:
        assert fields <= label.keys() <= fields | {"particle", "reason", "drawn_as", "supplement"}
        assert len(label["text"]) == label["end"] - label["start"] and len(label["check"]) == 8
        lemma = label["lemma"].rpartition("_")[0] if "particle" in label else label["lemma"]
        assert is_form(label["text"], lemma), label
        senses = list(map(WORDNET.sense, label["senses"]))
        assert len(senses) <= 2 and all(sense.lemma == label["lemma"] for sense in senses)
        assert (
            label["pos"] == senses[0].pos if senses else label["reason"] in labels.REASONS.values()
        )
    assert len({(label["check"], label["text"], label["lemma"]) for label in found}) == len(found)


def test_a_sentence_holds_a_form_of_its_lemma_and_occurs_once(data):
    found = of(data, *store.WRITTEN)
    for text, word in ((record["text"], word) for record in found for word in record["words"]):
        assert text[word["start"] : word["end"]] == word["text"]
        particle = text[slice(*word["particle"])] if "particle" in word else ""
        assert is_form(f"{word['text']} {particle}", word["lemma"]), text
        if sense := WORDNET.sense(word["sense"] or ""):
            assert (sense.lemma, sense.pos) == (word["lemma"], word["pos"])
        else:
            assert word["sense"] is None and word["reason"] in labels.REASONS.values()
    assert len({keeping.words_of(record["text"]) for record in found}) == len(found)


def test_the_product_reads_the_written_sentences(data):
    assert sum(1 for _ in polyseme.read(store.ROOT / "written")) == len(of(data, *store.WRITTEN))


def test_a_twentieth_is_held_out_whole(data):
    for (kind, part), records in data.items():
        if kind in store.DOMAINS:
            continue
        assert {store.part_of(store.unit_of(kind, record)) for record in records} == {part}
        assert part == "train" or 0.025 < len(records) / len(of(data, kind)) < 0.08


def test_the_supplement(data):
    entries = store.load_supplement(store.ROOT)
    uses = Counter(record["words"][0]["supplement"] for record in of(data, "supplement"))
    assert len(entries) == len(uses) >= 1500
    for entry in entries:
        assert WORDNET.is_key(entry["key"]) and not WORDNET.sense(entry["key"])
        assert WORDNET.sense(entry["hypernym"]).pos == entry["pos"]
        assert entry["definition"] and uses[entry["key"]] >= 4


def test_the_default_prior_comes_from_the_labels(model, data):
    counts = random_counts(data["words", "train"] + data["multiwords", "train"], modern())
    assert all(model.contents.prior.counts[key] >= count - 1e-3 for key, count in counts.items())


def test_from_a_corpus_to_a_batch_to_kept_labels(tmp_path):
    text = "The plane [sic] took off from the runway. She took her wet coat off and sat down."
    found = corpus.shuffled_sentences(
        write_records(tmp_path / "a.jsonl", [{"id": "a", "text": text}]), 0
    )
    items = [
        item | {"guess": "hidden"}
        for item in multiwords.draw(found)[0]
        if item["lemma"] == "take_off"
    ]
    labels.ask(tmp_path, "multiwords", items)
    batch, page = Batch(tmp_path, "multiwords-001"), next(tmp_path.glob("batches/*")).read_text()
    assert (
        "(sic) [took off] from" in page
        and "[took] her wet coat [off]" in page
        and "hidden" not in page
    )
    (tmp_path / "answers" / "multiwords-001.a.txt").write_text("take off 1:l 2:v99")
    assert answers.read(batch).problems[0].startswith("2: v99 is no answer")
    (tmp_path / "answers" / "multiwords-001.z.txt").write_text("2:l")
    keeping.keep_labels(tmp_path, tmp_path / "data", keeping.Reserved(["She took her wet coat"]))
    (label,) = store.load(tmp_path / "data", "multiwords")
    assert (label["text"], label["reason"]) == ("took off", "literal")
    assert label["check"] == corpus.text_check(text, label["start"], label["end"])
    assert "runway" not in json.dumps(label)


@pytest.mark.parametrize(
    "marked", ["It flew over the bay.", "The [bird] flew off.", "A [crane]fly flew by."]
)
def test_a_sentence_without_its_target_is_refused(marked):
    with pytest.raises(ValueError, match=r"target|brackets"):
        sentences.record(marked, {"lemma": "crane"})


def test_sentences_are_not_kept_before_they_are_read_blind(tmp_path, monkeypatch, capsys):
    record = {"text": "A crane flew.", "words": [{"start": 2, "end": 7, "lemma": "crane"}]}
    monkeypatch.setattr(keeping, "batches", lambda work, kind: [Batch(work, f"{kind}-001")])
    monkeypatch.setattr(answers, "checked", lambda batch: [record])
    assert not list(keeping.good_records(tmp_path, "senses"))
    assert "ask-blind" in capsys.readouterr().out
    assert list(keeping.good_records(tmp_path, "modern")) == [record]
