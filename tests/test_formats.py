import gzip
import io
import json
import lzma
import re
import shutil
import zipfile

import pytest
from conftest import DATA, EXAMPLES, WORDNET, labelled, write_records
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import polyseme
from polyseme import Document, InputError, formats
from polyseme.formats import ngrams, source
from polyseme.formats.csv_output import write_rows
from polyseme.formats.keys import read_keys
from polyseme.formats.source import Source


def targets(documents):
    return [(d.text[s.start : s.end], s.lemma, s.senses) for d in documents for s in d.spans]


def written(model, documents, format):
    out = io.StringIO(newline="")
    formats.writer(format)(model.stream(documents), out, formats.Style(2))
    return out.getvalue()


def reread(text, format):
    return list(formats.reader(format)(Source.of_bytes("a", text.encode()), WORDNET))


def test_unified_xml_finds_its_gold_keys():
    (document,) = polyseme.read(DATA / "sample.data.xml")
    assert document.text == "The bank gave up its loans.\n\nZorblets swim."
    assert targets([document])[1] == (
        "gave up",
        "give_up",
        ("give_up%2:40:01::", "give_up%2:40:00::"),
    )


def test_semcor_reads_the_same_as_sgml_and_as_nltk_s_xml(tmp_path):
    (original,) = polyseme.read(DATA / "br-z01.sgml")
    assert original.text == "Smith & Sons didn't sell hot dogs that year."
    assert [span.is_name for span in original.spans] == [True, False, False, False]
    assert original.spans[-1].senses == ("year%1:28:02::", "year%1:28:01::")
    xml = re.sub(r"=([^\s>]+)", r'="\1"', (DATA / "br-z01.sgml").read_text()).replace("&", "&amp;")
    (tmp_path / "br-z01.xml").write_text(xml)
    assert list(polyseme.read(tmp_path / "br-z01.xml")) == [original]


def test_senseval_without_a_root_and_with_html_entities():
    documents = list(polyseme.read(DATA / "sample.test"))
    assert documents[0].text == "Grill \u00bd a sea bass with salt & pepper."
    assert targets(documents) == [
        ("bass", "bass", ("bass%fish",)),
        ("basses", "bass", ("bass%music",)),
    ]
    assert documents[1].spans[0].place.endswith("sample.test:9")


def test_xml_loads_no_external_entity(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    (tmp_path / "a.xml").write_text(
        f'<!DOCTYPE corpus [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
        "<corpus><text><sentence><wf>&x;</wf></sentence></text></corpus>"
    )
    with pytest.raises(InputError, match=r"a\.xml:1: broken XML") as error:
        list(polyseme.read(tmp_path / "a.xml"))
    assert "hunter2" not in str(error.value)


def test_conllu_changes_only_the_misc_column(model):
    original = (DATA / "sample.conllu").read_text()
    output = written(model, polyseme.read(DATA / "sample.conllu"), "conllu")
    rows = [line.split("\t") for line in output.split("\n")]
    assert [row[:9] for row in rows] == [line.split("\t")[:9] for line in original.split("\n")]
    misc = {row[1]: row[9] for row in rows if len(row) == 10}
    assert misc["give"].startswith("Sense=give_up%2") and misc["give"].endswith("SenseTokens=2")
    assert misc["bank"].startswith("SpaceAfter=No|Sense=bank%1")
    assert misc["did"] == misc["up"] == "_"
    assert written(model, reread(output, "conllu"), "conllu") == output


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace("text,word,sense", " Text , WORD ,Sense"),
        lambda text: "My examples,,\n\n" + text.replace("\n", "\n,,\n"),
        lambda text: "sep=,\n" + text.replace("\n", ",\n").rstrip(),
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, change):
    (tmp_path / "a.csv").write_bytes(change((EXAMPLES / "cranes.csv").read_text()).encode())
    assert list(polyseme.read(tmp_path / "a.csv")) == list(polyseme.read(EXAMPLES / "cranes.csv"))


def test_compressed_files_archives_and_folders(tmp_path):
    content = b'{"text": "a"}\n\n{"text": "b"}'
    (tmp_path / "1.jsonl.gz").write_bytes(gzip.compress(content))
    (tmp_path / "2.JSONL.xz").write_bytes(lzma.compress(content))
    (tmp_path / ".hidden.txt").write_text("no")
    assert [document.text for document in polyseme.read(tmp_path)] == list("abab")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("x/a.jsonl", content)
    tar = shutil.make_archive(tmp_path / "cranes", "xztar", EXAMPLES, "cranes.csv")
    assert len(list(polyseme.read([tmp_path / "a.zip", tar]))) == 14


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"fine\ncaf\xe9", r"a\.txt:2: .*--encoding"),
        ("a.txt", "text".encode("utf-16"), r"a\.txt:1: .*UTF-8"),
        ("a.txt.gz", gzip.compress(b"text" * 99)[:-9], "cannot be read"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', r"a\.jsonl:2: broken JSON"),
        ("a.jsonl", b'{"body": "a"}', r'a\.jsonl:1: .*"text"'),
        ("a.jsonl", b"[" * 100_000, "nested deeper"),
        ("a.md", b">" * 100_000, "nested deeper"),
        ("a.jsonl", b'{"text": "a", "words": [{"start": 0, "end": 9}]}', ":1: .*outside the text"),
        ("a.jsonl", b'{"text": "ab", "words": [{"start": 0, "end": 1, "text": "b"}]}', "holds 'a'"),
        ("a.jsonl", b'{"text": "a", "words": [{"start": 0, "end": 1, "pos": "NN"}]}', "'NN'"),
        ("a.csv", b"body\nA dog.", "column named 'text'"),
        ("a.csv", b"text\nA dog, barking.", r"a\.csv:2: the row has 2 cells"),
        ("a.csv", b'text\n"A dog.\nA cat.', r"a\.csv:2: broken CSV"),
        ("a.csv", b"text,word\nA dog.,dog\nA cat.,dog", r"a\.csv:3: the word 'dog' is not in"),
        ("a.conllu", b"1 dog dog NOUN", r"a\.conllu:1: .*10 columns"),
        ("a.conllu", b"1\tdog\t_\t_\t_\t_\t7\t_\t_\t_", "HEAD"),
        ("a.xml", b"<rss></rss>", "XML with the root <rss>"),
        ("a.xml", b'<instance id="a"><context>a</context></instance>', r"a\.xml:1: .*<head>"),
    ],
)
def test_bad_input_is_reported_with_its_place(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(polyseme.read(tmp_path / name))


def test_a_record_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD", 10)
    with pytest.raises(InputError, match="limit of 10"):
        reread("a\n" * 6, "text")


@pytest.mark.parametrize(
    "content",
    [
        "<S> the cat\t30\n",
        "_START_ the cat\t1990\t10\t5\t2\n_START_ the cat\t1991\t20\t9\t2\n",
        "_START_ the_DET cat_NOUN\t1990\t30\t2\nthe _NOUN_ sat\t1990\t7\t1\n",
        "_START_ the cat\t1990,10,2\t1991,20,3\n",
        "<S> the/DT cat/NN\t30\n",
        "<S> the cat\t30\t12\t4\n",
        "ngram,freq\n<S> the cat,30\n",
    ],
)
def test_ngram_layouts(content):
    assert list(ngrams.read(Source.of_bytes("a", content.encode()))) == [([".", "the", "cat"], 30)]


def test_an_ngram_count_with_commas_is_refused():
    with pytest.raises(InputError, match="a:1: not an n-gram"):
        list(ngrams.read(Source.of_bytes("a", b"the cat\t1,200,000")))


def test_a_record_keeps_its_text_its_id_and_its_other_fields(model, tmp_path):
    records = [{"id": 7, "text": "", "lang": "en"}, labelled("A zorblet.", "zorblet", "x")]
    output = written(model, polyseme.read(write_records(tmp_path / "a.jsonl", records)), "jsonl")
    first, second = map(json.loads, output.splitlines())
    assert first == {"id": 7, "text": "", "lang": "en", "words": []}
    assert second["words"][0]["sense"] is None


def test_text_stays_text(model):
    text = '<script>alert("dog")</script> [bold]cat[/bold]'
    documents = [Document("A dog."), Document(text, "\x1b[2J<b>")]
    page = html.fromstring(written(model, documents, "html"))
    assert not page.xpath("//script | //b")
    assert page.xpath("//p[@class='text']")[1].text_content() == text
    assert "\\x1b[2J<b>" in written(model, documents, "table")
    write_rows(out := io.StringIO(), ["a", "b"], [["=1+1", -2]])
    assert out.getvalue().splitlines()[1] == "'=1+1,-2"


TEXTS = st.lists(
    st.text(st.characters(), max_size=3) | st.sampled_from([" hot dogs", " ran. ", "\n"])
).map("".join)


@given(TEXTS)
def test_json_lines_come_back_the_same(model, text):
    text = json.loads(json.dumps(text))  # JSON itself joins two surrogates that stand side by side.
    (document,) = reread(written(model, [text], "jsonl"), "jsonl")
    assert document.text == text
    assert targets([document]) == [(w.text, w.lemma, (w.sense.key,)) for w in model.tag(text)]


@given(TEXTS)
def test_conllu_and_keys_come_back_the_same(model, text):
    output = written(model, [text], "conllu")
    assert "".join(line for d in reread(output, "conllu") for line in d.conllu) == output
    assert output.count("Sense=") == len(words := model.tag(text))
    keys = read_keys(Source.of_bytes("a", written(model, [text], "key").encode()))
    assert keys == {f"1.{w.start}-{w.end}": {w.sense.key: 1} for w in words}


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")).map("a{}".format))
def test_csv_comes_back_the_same(text):
    write_rows(out := io.StringIO(newline=""), ["id", "text"], [["1", text]])
    assert [document.text for document in reread(out.getvalue(), "csv")] == [text]
