"""Files as people have them, and the formats that pipelines want."""

import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
import tracemalloc

import openpyxl
import pytest
from conftest import DATA, EXAMPLES, run, senses_of, write_records

import polyseme
from polyseme import Document, InputError
from polyseme.formats import source


def texts(path, **options):
    return [document.text for document in polyseme.read(path, **options)]


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        (
            "a.xml",
            b'<?xml version="1.0"?><TEI><text><body><p>A dog.</p></body></text></TEI>',
            "<TEI>",
        ),
        ("a.xml", b"<mediawiki><page><text>A dog.</text></page></mediawiki>", "<mediawiki>"),
        ("a.xml", b"<corpus><text><sentence>A dog.</sentence></text></corpus>", "<corpus>"),
        ("a.rtf", b"{\\rtf1 A dog.}", "RTF"),
        ("a.txt", b"{\\rtf1 A dog.}", "RTF"),
        ("a", b"%PDF-1.7\n", "PDF"),
        ("a.txt", b"1\r\n00:00:01,000 --> 00:00:02,000\r\nA dog.", "SRT"),
        ("a.docx", b"PK\x03\x04", "docx"),
        ("a.parquet", b"PAR1\x15", "Parquet"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd", "zst"),
        ("a.txt", gzip.compress(b"A dog."), "gzip"),
    ],
)
def test_another_format_is_refused_or_reported_by_its_name(tmp_path, caplog, name, content, format):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"this is .*{format}"):
        texts(tmp_path / name)
    (tmp_path / "b.txt").write_text("A cat.")
    assert texts(tmp_path) == ["A cat."]
    assert f"skipped {name}" in caplog.text and format in caplog.text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_is_named_and_never_guessed(tmp_path, encoding, cli):
    path = tmp_path / "a.csv"
    path.write_bytes("text,word,sense\r\nThe caf\xe9\u2019s crane.,crane,x\r\n".encode(encoding))
    with pytest.raises(InputError, match=r"a\.csv:\d: .*--encoding"):
        texts(path)
    assert texts(path, encoding=encoding) == ["The caf\xe9\u2019s crane."]
    cli("train", path, "--encoding", encoding, "--out", tmp_path / "m", "--method", "clusters")
    assert "100.0" in cli("evaluate", path, "--encoding", encoding, "--model", tmp_path / "m")
    with pytest.raises(InputError, match="'klingon' is not an encoding"):
        texts(path, encoding="klingon")


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
@pytest.mark.parametrize(
    "body",
    [
        "<corpus><text><sentence><wf>caf\xe9</wf></sentence></text></corpus>",
        '<instance id="a"><context><head>caf\xe9</head></context></instance>',
        "<contextfile><s><wf>caf\xe9</wf></s></contextfile>",
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, body, encoding):
    (tmp_path / "a.xml").write_bytes(
        f'<?xml version="1.0" encoding="{encoding}"?>{body}'.encode(encoding)
    )
    assert texts(tmp_path / "a.xml") == ["caf\xe9"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id\ttext\n1\t"Open it\n2\tNow.\n3\tIt is 9"\n', ['"Open it', "Now.", 'It is 9"']),
        ('id\ttext\n1\t"Go," he said.\n\n2\tNo.', ['"Go," he said.', "No."]),
        (
            'id\ttext\n1\t"""Go,"" he said."\n2\t"Two\n\nlines"\n3\t"A\ttab"',
            ['"Go," he said.', "Two\n\nlines", "A\ttab"],
        ),
        ('id\ttext\tnote\n1\t"Open it\n2\tIt is 9"', ['"Open it', 'It is 9"']),
        ('id\ttext\tnote\n1\t"Two\nlines"\tx', ["Two\nlines"]),
        ("text\nOne, two\n", ["One, two"]),
    ],
)
def test_a_row_of_tsv_is_a_line_unless_a_spreadsheet_quoted_it(tmp_path, content, expected):
    (tmp_path / "a.tsv").write_text(content)
    assert texts(tmp_path / "a.tsv") == expected


def test_a_data_row_is_no_header(tmp_path):
    (tmp_path / "a.csv").write_text("id,kind,body\n1,photo,A cat\n2,text,A dog\n3,film,A cow\n")
    with pytest.raises(InputError, match=r"a\.csv:1: this header has no column named 'text'"):
        texts(tmp_path / "a.csv")


def test_a_column_named_words_is_passed_on(tmp_path, cli):
    (tmp_path / "a.csv").write_text("Text,Words\nA dog.,2\n")
    record = json.loads(cli("tag", tmp_path / "a.csv", "--format", "jsonl"))
    assert (record["Words"], record["words"][0]["text"]) == ("2", "dog")


def test_a_workbook_with_examples_a_glossary_and_notes(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Ask the editor about these."])
    for name in ("cranes", "glossary"):
        sheet = book.create_sheet(name)
        for row in [
            ["My senses"],
            [],
            *csv.reader((EXAMPLES / f"{name}.csv").read_text().splitlines()),
        ]:
            sheet.append(row)
    book["cranes"].append(["A seal swam.", "seal", 1])
    book.save(tmp_path / "a.xlsx")
    model = polyseme.train(tmp_path / "a.xlsx", tmp_path / "m")
    senses = senses_of(model, "A crane spread its wings. A seal swam. I opened a pull request.")
    assert (senses["crane"], senses["seal"], senses["pull request"]) == ("bird", "1", "code-review")
    assert "skipped the sheet 'Sheet'" in caplog.text
    assert texts(tmp_path / "a.xlsx")[:-1] == texts(EXAMPLES / "cranes.csv")
    (tmp_path / "b.xlsx").write_text("text")
    with pytest.raises(InputError, match="not a workbook"):
        texts(tmp_path / "b.xlsx")


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_an_archive_reads_as_its_folder_does(tmp_path, caplog, packing):
    files = {
        "a.txt": b"one",
        "b.txt.gz": gzip.compress(b"two"),
        "social.work/c.txt": b"three",
        ".DS_Store": b"\0",
        "__MACOSX/._a.txt": b"\0",
        ".checkpoints/a.txt": b"old",
        "d.docx": b"PK",
    }
    path = tmp_path / "README_texts"
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    shutil.copytree(DATA / "format-1", path / "model")
    for name in ("sample.data.xml", "sample.gold.key.txt"):
        shutil.copy(DATA / name, path)
    found = list(polyseme.read(shutil.make_archive(path, packing, path) if packing else path))
    assert sorted(d.text for d in found if not d.spans) == ["one", "three", "two"]
    assert [d for d in found if d.spans] == list(polyseme.read(DATA / "sample.data.xml"))
    assert "d.docx (docx)" in caplog.text and ".checkpoints" in caplog.text
    assert "DS_Store" not in caplog.text and "model" not in caplog.text


@pytest.mark.parametrize("redirect", ["> z.jsonl", ">> z.jsonl", "| tee z.jsonl"])
def test_output_in_the_input_folder_is_not_read(tmp_path, redirect):
    write_records(tmp_path / "a.jsonl", [{"text": "A dog barked. " * 20}] * 40)
    command = (
        f"ulimit -f 20000; {sys.executable} -m polyseme tag . --method first-sense --format jsonl"
    )
    subprocess.run(
        f"{command} {redirect}", shell=True, cwd=tmp_path, check=True, capture_output=True
    )
    assert len((tmp_path / "z.jsonl").read_text().splitlines()) == 40


def test_short_lines_past_the_limit_are_refused_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD", 1_000_000)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"ab\n" * 5_000_000))
    documents = polyseme.read(tmp_path / "a.txt.gz")
    tracemalloc.start()
    with pytest.raises(InputError, match="limit of 1,000,000"):
        next(documents)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * source.MAX_RECORD


def test_each_line_as_a_record():
    output = run("tag", "--lines", "--format", "jsonl", stdin="A dog\r\n\nhot\ndogs").stdout
    records = list(map(json.loads, output.splitlines()))
    assert [(r["id"], r["text"], len(r["words"])) for r in records] == [
        ("<stdin>:1", "A dog", 1),
        ("<stdin>:2", "", 0),
        ("<stdin>:3", "hot", 1),
        ("<stdin>:4", "dogs", 1),
    ]


def test_given_tokens_are_never_split(model):
    tokens = ["She", "ca", "n't", "give", "up", "", "ice cream", "or", "cat/dog", "canals", "."]
    document = Document.from_tokens(tokens)
    assert [document.text[start:end] for start, end in document.tokens] == tokens
    assert [(w.text, w.lemma) for w in model.tag(document)] == [
        ("give up", "give_up"),
        ("ice cream", "ice_cream"),
        ("canals", "canal"),
    ]
    assert (
        len(model.tag(Document.from_tokens("The canal froze .".split() * 2000), "first-sense"))
        == 4000
    )
    assert model.tag(Document.from_tokens([])) == []
    with pytest.raises(TypeError):
        Document.from_tokens("The bank")


def test_csv_has_a_row_a_word_and_no_formula(tmp_path, cli):
    path = write_records(
        tmp_path / "a.jsonl", [{"id": "=1+1", "text": "A dog barked."}, {"text": None}]
    )
    dog, barked, null = csv.DictReader(
        io.StringIO(cli("tag", path, "--format", "csv", "--alternatives", 1))
    )
    assert (dog["file"], dog["id"], dog["start"], dog["sense"]) == (
        str(path),
        "'=1+1",
        "2",
        "dog%1:05:00::",
    )
    assert barked["lemma"] == "bark" and barked["sense_2"] not in ("", barked["sense"])
    assert (null["id"], null["text"], null["reason"]) == ("2", "", "the text is null")


def test_the_table_names_each_of_several_files(tmp_path, cli):
    (tmp_path / "a.txt").write_text("A dog.")
    write_records(tmp_path / "b.jsonl", [{"id": 7, "text": "A cat."}])
    headings = [part.splitlines()[0] for part in cli("tag", tmp_path).split("\n\n")]
    assert headings == [str(tmp_path / "a.txt"), f"{tmp_path / 'b.jsonl'}: 7"]
    assert cli("tag", tmp_path / "a.txt").startswith("word")


def test_a_null_text_does_not_stop_a_run(tmp_path, cli, caplog):
    records = [{"id": 1, "text": None, "year": 2020}, {"text": "A dog."}, {"text": None}]
    output = cli("tag", write_records(tmp_path / "a.jsonl", records), "--format", "jsonl")
    first, second, _ = map(json.loads, output.splitlines())
    assert first == {"id": 1, "text": None, "reason": "the text is null", "year": 2020, "words": []}
    assert second["words"] and "a.jsonl:1: the text is null, in 2 record(s)" in caplog.text


def test_what_a_file_says_of_its_encoding_outranks_the_option(tmp_path):
    xml = "<corpus><text><sentence><wf>caf\xe9</wf></sentence></text></corpus>"
    (tmp_path / "a.csv").write_text("Results, 2024\nid,text\n1,caf\xe9", encoding="utf-8-sig")
    (tmp_path / "b.xml").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>{xml}', encoding="utf-8"
    )
    (tmp_path / "c.xml").write_text(xml, encoding="latin-1")
    (tmp_path / "vocab.tsv").write_text("text\tn\tm\ncaf\xe9\t1\tx", encoding="latin-1")
    assert texts(tmp_path, encoding="latin-1") == ["caf\xe9"] * 4


def test_a_name_with_a_timestamp_is_no_part_of_a_model(tmp_path):
    (tmp_path / "tweets.202401011200.json").write_text('{"text": "A bird sang."}\n')
    shutil.copytree(DATA / "format-2", tmp_path / "model")
    assert texts(tmp_path) == ["A bird sang."]
