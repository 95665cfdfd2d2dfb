"""HTML and Markdown: only the prose is tagged, with offsets into the file."""

import html
import io
import json

import pytest
from conftest import WORDNET
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme
from polyseme import formats
from polyseme.formats.source import Source


def document(text, format):
    (found,) = formats.reader(format)(Source.of_bytes("a", text.encode()), WORDNET)
    return found


def paragraphs(text, format):
    prose = document(text, format).prose.text
    return [" ".join(part.split()) for part in prose.split("\n\n") if part.strip()]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<html><head><title>Banks</title><style>p { color: red }</style>"
            '<script>if (a<b) run("</p>dog")</script></head><p class="lead">It <b>rain</b>ed.',
            ["Banks", "It rained."],
        ),
        (
            "<p>One\n\nline<br>more<p>Two<li>Three<td>Four",
            ["One line more", "Two", "Three", "Four"],
        ),
        (
            "caf&eacute; &amp; caf&#xe9;s &copy caf&eacutes R&D",
            ["caf\xe9 & caf\xe9s \xa9 caf\xe9s R&D"],
        ),
        (
            'See <a href="http://dog.example/cat" title="cow">this</a><img alt="pig">.',
            ["See this ."],
        ),
        ("Call <code>open(file)</code> now<pre>import dog</pre>Done", ["Call \u2026 now", "Done"]),
        ("bank<sup>1</sup> <a>Home</a><a>About</a> <tt>a<p>b", ["bank 1 Home About \u2026", "b"]),
        ("<p>An <code>open tag</p><p>ends with its block", ["An \u2026", "ends with its block"]),
        ("a<!-- dog --> <![if cat]>b<![ cow ]> <svg><text>pig</text></svg>c <a href='", ["a b c"]),
    ],
)
def test_the_prose_of_html(markup, expected):
    assert paragraphs(markup, "html") == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("---\ntitle: dog\n---\n# A *big* bank #\nText\r\nwraps.", ["A big bank", "Text wraps."]),
        ("Run `make dog`.\n\n```python\nimport cat\n```\n\n    cow()\n", ["Run \u2026 ."]),
        (
            '[a](http://x.example/bank "bank") bank ![pig](b.png) <http://cow.example>',
            ["a bank \u2026"],
        ),
        ("---\n# Slide\n\nIt rains.\n\n---\nEnd", ["Slide", "It rains.", "End"]),
        ("---\n\ntitle: dog\n...\nOne\n\n---\n", ["One"]),
        ("[the bank][1]\n\n[1]: http://dog.example", ["the bank"]),
        ("> 1. one\n>    two\n> - three", ["one two", "three"]),
        ("| a | b \\| c |\n|---|---|\n| a | ~~d~~ |", ["a", "b | c", "a", "d"]),
        ("2 * 3, snake_case, \\*star\\*, caf&eacute;", ["2 * 3, snake_case, *star*, caf\xe9"]),
        (
            "A <b>bold</b> <code>dog</code>\n\n<div>\nText<style>a{}</style>\n</div>",
            ["A bold \u2026", "Text"],
        ),
    ],
)
def test_the_prose_of_markdown(markup, expected):
    assert paragraphs(markup, "markdown") == expected


def test_offsets_point_into_the_file(model, tmp_path, cli):
    page = "<style>b { color: red }</style>\r\n<p>The caf&eacute; sells <b>hot</b> dogs.</p>"
    (tmp_path / "a.html").write_bytes(page.encode())
    (tmp_path / "b.md").write_text("[Canals](http://example.org/canals) froze.")
    first, second = map(json.loads, cli("tag", tmp_path, "--format", "jsonl").splitlines())
    assert first["text"] == page
    found = [(page[word["start"] : word["end"]], word["lemma"]) for word in first["words"]]
    assert found == [("caf&eacute;", "cafe"), ("sells", "sell"), ("hot</b> dogs", "hot_dog")]
    assert [(word["start"], word["text"]) for word in second["words"]] == [
        (1, "Canals"),
        (36, "froze"),
    ]


@pytest.mark.parametrize("output", ["conllu", "html"])
def test_writers_that_show_the_text_show_the_prose(model, output):
    out = io.StringIO()
    page = document("<style>p { color: red }</style><p>The <b>caf&eacute;</b> closed.", "html")
    formats.writer(output)(model.stream([page]), out, formats.Style())
    assert "color: red" not in out.getvalue()
    assert ("\tcaf\xe9\tcafe\t" if output == "conllu" else ">caf\xe9</span>") in out.getvalue()


def test_a_build_reads_only_the_prose(corpus, built, tmp_path):
    body = "".join(f'<p class="muddy cake">{line}</p>' for line in corpus.read_text().split("\n\n"))
    (tmp_path / "a.html").write_text(body.replace(" the ", " <i>the</i> "))
    model = polyseme.build(tmp_path / "a.html", tmp_path / "m", only="thesaurus", workers=1)
    assert model.similar("cake") == built.similar("cake")


def test_tags_in_plain_text_hide_no_words(model):
    tagged, plain = map(
        model.tag, ('The <b class="x">bank</b> raised rates.<br/>', "The bank raised rates.")
    )
    assert [(w.text, w.sense, w.confidence) for w in tagged] == [
        (w.text, w.sense, w.confidence) for w in plain
    ]


PIECES = [
    *(
        "<",
        ">",
        "</",
        "<b>",
        "</b>",
        "<p>",
        "<code>",
        "</code>",
        "<script>",
        "</script>",
        "<!--",
        "-->",
    ),
    *(
        "<![",
        "&",
        "&amp;",
        "&#",
        "&#0;",
        "&eacute",
        ";",
        '"',
        "=",
        "<a href=",
        "\n",
        "\r",
        "\r\n",
        "\t",
    ),
    *(
        "*",
        "**",
        "_",
        "`",
        "```",
        "[",
        "]",
        "](",
        ")",
        "![",
        "\\",
        "|",
        "|-|\n",
        "# ",
        "> ",
        "- ",
        "1. ",
    ),
    *("~~", "---", "\n\n", "    ", " ", " ", " dog ", "canal", " gave up "),
]
CHARACTERS = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff"), max_size=2
)
MARKUP = st.lists(st.sampled_from(PIECES) | CHARACTERS, max_size=40).map("".join)


@settings(max_examples=600)
@given(MARKUP, st.sampled_from(["html", "markdown"]))
def test_each_letter_of_the_prose_is_that_letter_of_the_file(text, format):
    prose, last = document(text, format).prose, 0
    for place, letter in enumerate(prose.text):
        if letter.isalpha():
            start, end = prose.to_file(place, place + 1)
            assert last <= start and letter in html.unescape(text[start:end])
            last = start


@given(MARKUP, st.sampled_from(["html", "markdown"]))
def test_offsets_hold_in_any_markup(model, text, format):
    last = 0
    for word in model.tag(document(text, format)):
        assert last <= word.start < word.end and text[word.start : word.end] == word.text
        last = word.end


WORDS = "The old bank gave up its hot dogs , and the crane raised steel beams .".split()
INLINE = {
    "html": ["{}", "<b>{}</b>", '<a href="/dog">{}</a>', "<span\nclass=cat><em>{}</em></span>"],
    "markdown": ["{}", "**{}**", "[{}](/dog)", "<u>{}</u>", "_{}_"],
}


@given(st.sampled_from(list(INLINE)), st.data())
def test_inline_tags_change_no_sense(model, format, data):
    forms = st.sampled_from(INLINE[format])
    marked = " ".join(data.draw(forms).format(word) if word.isalpha() else word for word in WORDS)
    found, expected = model.tag(document(marked, format)), model.tag(" ".join(WORDS))
    assert [(w.sense, w.confidence) for w in found] == [(w.sense, w.confidence) for w in expected]


@pytest.mark.parametrize(
    ("markup", "warning"),
    [("<pre>A poem</pre>", "a: has no prose"), ("If\na<b then stop", "a:2: a tag")],
)
def test_text_that_is_not_read_is_reported(caplog, markup, warning):
    document(markup, "html")
    assert warning in caplog.text
