import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, TOPICS, WORDNET, manifest, senses_of, sentences, write_records
from filelock import FileLock

import polyseme
from polyseme import BuildSettings, InputError
from polyseme.corpus import parsing, shards
from polyseme.parse import Parse
from polyseme.parts.domain import shrunk
from polyseme.storage import arrays
from polyseme.syntax.readings import Lemmatiser
from polyseme.syntax.relations import extract

FOOD = set(TOPICS[1][3])


def build(corpus, out, **options):
    return polyseme.build(corpus, out, **{"workers": 1, "only": ["thesaurus"], **options})


def test_a_built_model_knows_its_corpus(built):
    assert {neighbour.lemma for neighbour in built.similar("cakes")[:4]} == FOOD - {"cake"}
    assert {c.relation for c in built.sketch("chef")} == {"subject of X"}
    assert built.senses("tart")[0].sense.supersense == "noun.food"
    assert built.similar("eat", "VERB") and built.similar("sweet", "ADJ")


def test_a_built_model_moves_the_tagger_toward_its_domain(built, model):
    def share(tagger, method="auto"):
        (word,) = (w for w in tagger.tag("We talked about the tart.", method) if w.text == "tart")
        return sum(share for sense, share in word.ranking if sense.supersense == "noun.food")

    assert share(built) > share(model) == share(built, "neural:domain=no")
    assert senses_of(built, "The canal froze.") == senses_of(model, "The canal froze.")


def test_thin_evidence_shrinks_to_the_general_distribution():
    general = np.array([0.8, 0.2])
    few, many = (shrunk(np.array([0.3, 0.7]) * count, general)[1] for count in (1, 1000))
    assert few < 0.22 and many > 0.67
    assert shrunk(1000 * general, general) == pytest.approx(general)


def test_compare_lists_differences_with_examples(built, model, cli):
    differences = polyseme.compare(built, model)
    assert [d.divergence for d in differences] == sorted(
        (d.divergence for d in differences), reverse=True
    )
    (ground,) = polyseme.compare(built, model, words=["stadium", "ground"], limit=1)
    assert ground.first.share > ground.first.other_share
    assert ground.first.uses > 40 and ground.second.uses is None
    assert any(d.first.example and d.lemma[:3] in d.first.example for d in differences)
    assert cli("compare", built.path, "--format", "csv").startswith("word,pos,divergence")


def stored_text(paths):
    """Return all the bytes of some files, with arrays unpacked, in lower case."""
    arrays_ = (a for p in paths if p.suffix == ".npz" for a in arrays.load(p).values())
    others = (p.read_bytes() for p in paths if p.suffix == ".json")
    assert {path.suffix for path in paths} <= {".npz", ".json"}
    return b"\n".join([*(array.tobytes() for array in arrays_), *others]).lower()


def test_a_built_model_holds_none_of_its_sentences(built):
    runs = {
        " ".join(text.lower().split()[n : n + 4]).encode()
        for text in sentences(800)
        for n in (0, 1, 2)
    }
    work = stored_text(list(Path(f"{built.path}.work").glob("pick_examples/*.npz")))
    assert any(run in work for run in runs)
    stored = stored_text(list(built.path.glob("[!.]*")))
    assert b"goalkeeper" in stored
    assert not any(run in stored for run in runs)


def test_every_kind_of_input_gives_the_same_model(corpus, built, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    write_records(folder / "a.jsonl", [{"text": text} for text in sentences(800)[:400]])
    rest = "\r\n\r\n".join(sentences(800)[400:]).replace(" the ", "\r\nthe ")
    (folder / "b.txt.gz").write_bytes(gzip.compress(rest.encode("utf-8-sig")))
    model = build(folder, folder / "model")
    assert model.similar("cake") == built.similar("cake")


def test_other_settings_need_no_second_parse(corpus, built, tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "_parser", None)
    settings = BuildSettings(thesauri=("core+prepositions",), neighbours=2)
    model = build(corpus, tmp_path / "m", work=f"{built.path}.work", settings=settings)
    assert len(model.similar("cake")) == 2


def test_a_killed_build_leaves_the_old_model_and_resumes(built, tmp_path):
    out, text = shutil.copytree(built.path, tmp_path / "m"), tmp_path / "big.txt"
    text.write_text("\n\n".join(sentences(1500, seed=1)))
    script = (
        "import sys, polyseme, polyseme.corpus.shards as s; s.SHARD_CHARACTERS = 3000;"
        "polyseme.build(sys.argv[1], sys.argv[2], only=['thesaurus'], workers=2, replace=True)"
    )
    command = [sys.executable, "-c", script, text, out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (parsed := list(tmp_path.glob("m.work/parse_shard/[!.]*.npz"))):
            assert process.poll() is None
            time.sleep(0.01)
        os.kill(process.pid, signal.SIGKILL)
    assert manifest(out) == manifest(built.path)
    assert polyseme.load(out).similar("cake") == built.similar("cake")
    written = parsed[0].stat().st_mtime_ns
    subprocess.run(command, check=True)
    assert parsed[0].stat().st_mtime_ns == written
    assert manifest(out)["parts"]["thesaurus"]["facts"]["corpus_words"] == 9000
    assert list(manifest(out)["parts"]) == ["thesaurus"]


def test_out_never_deletes_what_is_not_a_model(corpus, built, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(InputError, match="not a model"):
            build(corpus, out)
    out = shutil.copytree(built.path, tmp_path / "m")
    (out / "notes.txt").write_text("mine")
    build(corpus, out, work=f"{built.path}.work", settings=BuildSettings(neighbours=3))
    assert (out / "notes.txt").read_text() == (tmp_path / "notes.txt").read_text() == "mine"
    assert len(list(out.glob("thesaurus-*"))) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b" \n", "holds no text"),
        (b"\x89PNG\0", "an image"),
        (b"caf\xe9", "not UTF-8"),
        (b"A dog barked.", "too small"),
        (b"?!", "too small"),
    ],
)
def test_a_failed_build_names_the_file_and_writes_no_model(tmp_path, content, message):
    if content:
        (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.txt.*{message}"):
        build(tmp_path / "a.txt", tmp_path / "m", only=[])
    assert not (tmp_path / "m").exists()


def test_two_builds_cannot_share_a_work_folder(corpus, tmp_path):
    (tmp_path / "m.work").mkdir()
    with (
        FileLock(tmp_path / "m.work" / ".lock"),
        pytest.raises(InputError, match="another command"),
    ):
        build(corpus, tmp_path / "m")


def test_universal_dependencies_give_our_relations(tmp_path):
    (tmp_path / "a.conllu").write_text((DATA / "sample.conllu").read_text() * 3)
    (parse,) = shards.make_shards(
        tmp_path / "a.conllu", None, None, tmp_path, WORDNET
    ).parses.values()
    parse = Parse.load(parse)
    words = Lemmatiser(WORDNET)(parse)
    found = Counter(
        (words[head].entry, relation, words[dependent].entry)
        for relation, heads, dependents in extract(parse, words.pos, proximity=False)
        for head, dependent in zip(heads, dependents, strict=True)
    )
    assert found == {
        ("give_up VERB", "object", "bank NOUN"): 3,
        ("bank NOUN", "adjective", "old ADJ"): 3,
        ("swim VERB", "subject", "fish NOUN"): 3,
        ("swim VERB", "_in", "river NOUN"): 3,
    }
