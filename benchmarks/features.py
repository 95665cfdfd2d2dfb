"""What each feature costs through each interface, on 1,000 words and on 100,000.

    python benchmarks/features.py DATA

The text is the OANC's travel writing and science, and Wikinews. Commands include their start-up.
"""

import csv
import html
import re
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import spacy
from common import POLYSEME, first_words, measure, table, write_corpus
from fastapi.testclient import TestClient

import polyseme
from polyseme.formats import OUTPUTS
from polyseme.web.app import create_app

SIZES = 1000, 100_000
data = Path(sys.argv[1])
files = [*data.glob("corpus/general/oanc-[ts]*"), *data.glob("corpus/general/wikinews-*")]


def command(*arguments):
    return measure(POLYSEME, *arguments)[0]


def call(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def inputs(folder, paragraphs):
    """Write the same paragraphs in each format."""
    paths = {
        name: folder / f"text.{name}" for name in ("txt", "jsonl", "csv", "xlsx", "html", "md")
    }
    for name in "txt", "md":
        paths[name].write_text("\n\n".join(paragraphs), encoding="utf-8")
    page = "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in paragraphs)
    paths["html"].write_text(f"<html><body>{page}</body></html>", encoding="utf-8")
    write_corpus(paths["jsonl"], paragraphs)
    rows, book = [["text"], *([paragraph] for paragraph in paragraphs)], openpyxl.Workbook()
    with paths["csv"].open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    for row in rows:
        book.active.append(row)
    book.save(paths["xlsx"])
    return paths


def examples(path, text):
    """Label the uses of a few common words by turns, which makes about one example in 100 words."""
    uses = re.finditer(r"\b(time|year|city|cell|part|work|first|new|used|world)\b", text)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = (
            (" ".join(text[max(use.start() - 100, 0) : use.end() + 100].split()), use[0], n % 2)
            for n, use in enumerate(uses)
        )
        csv.writer(file).writerows([("text", "word", "sense"), *rows])
    return path


def costs(folder, size):
    whole = "\n\n".join(first_words(files, size, 3))
    paragraphs = [" ".join(each.split()) for each in whole.split("\n\n") if each.strip()]
    paths, fast = inputs(folder, paragraphs), ("--method", "fast")
    for name, path in paths.items():
        yield f"`tag` from {name}", command("tag", path, *fast, "--format", "jsonl")
    for name in (name for name in OUTPUTS if name != "jsonl"):
        yield f"`tag` to {name}", command("tag", paths["jsonl"], *fast, "--format", name)

    model, nlp = polyseme.load(), spacy.blank("en")
    nlp.add_pipe("polyseme", config={"method": "fast"})
    client = TestClient(create_app([polyseme.load()], []), base_url="http://127.0.0.1")

    def post(text):
        client.post("/api/tag", json={"text": text, "method": "fast"}).raise_for_status()

    nlp("It starts."), post("It starts.")
    model.tag(whole, "fast")  # So that the first of the next three does not fill the caches.
    yield "one `tag` call", call(model.tag, whole, "fast")
    yield "`tag_many` of paragraphs", call(list, model.tag_many(paragraphs, "fast"))
    yield "a `tag` call a paragraph", call(list, (model.tag(text, "fast") for text in paragraphs))
    yield "spaCy's `pipe`", call(list, nlp.pipe(paragraphs))
    yield "a request a paragraph", call(list, map(post, paragraphs))

    index, labels = folder / "index", examples(folder / "labels.csv", whole)
    yield "`index`", command("index", paths["jsonl"], *fast, "--out", index)
    yield "`search`", command("search", index, "be")
    yield "`discover WORD`", command("discover", index, "be")
    yield "`train`", command("train", labels, "--out", folder / "trained")
    yield "`evaluate`", command("evaluate", labels, "--model", folder / "trained", *fast)
    built = folder / "built"
    yield (
        "`build --only domain`",
        command("build", paths["txt"], "--only", "domain", "--out", built),
    )
    yield "`compare`", command("compare", built)
    for name in "senses", "similar", "sketch", "cluster":
        yield f"`{name}`", command(name, "time", "--model", built)


with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
    columns = [
        dict(costs(Path(folder), n)) for folder, n in zip((small, large), SIZES, strict=True)
    ]
table(
    ["Seconds", *(f"{size:,} words" for size in SIZES)],
    ((name, *(f"{column[name]:.2f}" for column in columns)) for name in columns[0]),
)
