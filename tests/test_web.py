"""The API of `polyseme serve`."""

import contextlib
import json
import re
import subprocess
import sys

import httpx
import pytest
from conftest import DATA, senses_of, write_records

import polyseme
from polyseme.document import Reason
from polyseme.web.reference import EXAMPLES

SCRIPT = "<script>document.title = 'ran'</script> <img src=x onerror=alert(1)>"
LOADS = "girders", "beams", "pipes", "containers", "slabs", "crates"
TEXTS = [
    f"\U0001f600 {SCRIPT} The crane lifted a car.",
    *(f"The crane lifted steel {load} at the building site." for load in LOADS),
    *(f"A tower crane hoisted the {load} onto the roof." for load in LOADS),
    "They bought a zorblax and two more zorblax parts.",
]


@contextlib.contextmanager
def serving(folder):
    """Serve an index of the texts, and a second model to compare."""
    records = ({"id": f"<b>{n}</b>", "year": 2001 + n % 2, "text": t} for n, t in enumerate(TEXTS))
    polyseme.index(write_records(folder / "corpus.jsonl", records), folder / "index", workers=1)
    options = ["--port", "0", "--index", folder / "index", "--compare", DATA / "format-2"]
    command = [sys.executable, "-m", "polyseme", "serve", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with (
        serving(tmp_path_factory.mktemp("served")) as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        yield client


def get(api, route, **parameters):
    return api.get(f"/api/{route}", params=parameters).raise_for_status().json()


def test_the_api_answers_as_the_library_does(api, model):
    text = "The funding body met."
    words = api.post("/api/tag", json={"text": text}).json()["words"]
    assert {word["text"]: word["sense"] for word in words} == senses_of(model, text)
    given = api.post("/api/tag", json={"text": text, "words": [{"start": 0, "end": 3}]}).json()
    assert given["words"][0]["sense"] is None
    (sense, *_) = api.get("/api/senses", params={"word": "car"}).json()
    assert (sense["nltk_name"], sense["wn_id"]) == ("car.n.01", "omw-en-02958343-n")


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"text": "a"}, "headers": {"Host": "elsewhere.example"}}, 400),
        ({"json": {"text": "a" * 100_001}}, 413),
        ({"content": b" " * 1_000_001}, 413),
        ({"content": iter([b"{}"])}, 411),
        ({"json": {"text": "a", "model": "some/folder"}}, 422),
        ({"json": {"text": "a", "words": [{"start": 0, "end": 5}]}}, 400),
        ({"json": {"text": "a dog", "method": "clusters"}}, 400),
        ({"json": {"text": "a dog", "inventory": "some/file.xml"}}, 400),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
    ],
)
def test_bad_requests_are_refused_with_the_cause(api, request_, status):
    response = api.post("/api/tag", **request_)
    assert response.status_code == status
    assert isinstance(response.json()["detail"], str)


def test_no_file_outside_the_page_is_served(api):
    assert api.get("/%2e%2e/app.py").status_code == 404


def test_every_word_comes_with_a_sense_or_a_reason(api):
    reply = api.post("/api/tag", json={"text": "The dog barked 12 times.", "every_word": True})
    words = reply.json()["words"]
    assert [word["text"] for word in words] == ["The", "dog", "barked", "12", "times"]
    assert all(bool(word["sense"]) != ("reason" in word) for word in words)
    assert words[0]["reason"] == Reason.FUNCTION


def test_the_page_has_words_for_every_reason(api):
    wording = api.get("/wording.js").text
    assert all(f'"{text}"' in wording for name, text in vars(Reason).items() if name.isupper())


def test_the_word_at_an_offset_comes_with_its_cues(api):
    text = "\U0001f600 The bank approved the mortgage loan."
    request = {"text": text, "offset": text.index("bank") + 1, "explain": True}
    word = api.post("/api/sense-at", json=request).json()
    assert word["text"] == text[word["start"] : word["end"]] == "bank"
    assert word["cues"] and all(text[c["start"] : c["end"]] == c["text"] for c in word["cues"])
    assert api.post("/api/sense-at", json=request | {"offset": 1}).json() is None
    assert api.post("/api/sense-at", json=request | {"offset": 99}).status_code == 400


def test_the_modern_inventory_adds_senses(api):
    assert get(api, "about") == {"inventories": ["3.0", "modern"], "has_index": True}
    usual, modern = (get(api, "senses", word="tweet", inventory=n) for n in ("3.0", "modern"))
    assert {sense["sense"] for sense in usual} < {sense["sense"] for sense in modern}


def test_each_model_has_a_distribution(api):
    found = get(api, "distributions", word="bank", pos="NOUN")
    assert found["models"] == ["default", "format-2"]
    totals = map(sum, zip(*(sense["shares"] for sense in found["senses"]), strict=True))
    assert list(totals) == pytest.approx([1, 1])


def test_a_search_counts_and_quotes(api):
    assert "year" in get(api, "fields")
    found = get(api, "search", word="cranes", by="year", limit=2)
    assert sum(count["uses"] for count in found["counts"]) == 13
    assert {count["value"] for count in found["counts"]} == {2001, 2002}
    assert [hit["left"] + hit["text"] + hit["right"] for hit in found["hits"]] == TEXTS[:2]
    hits = get(api, "search", word="zorblax", no_sense=True)["hits"]
    assert hits and all(hit["sense"] is None and hit["reason"] for hit in hits)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("search?word=crane&by=yr", 400, "no field 'yr'"),
        ("search?word=crane&sense=dog", 400, "not a sense of 'crane'"),
        ("search?word=crane&limit=501", 422, "limit"),
        ("discover?word=walrus", 400, "no use of 'walrus'"),
    ],
)
def test_a_bad_query_of_the_index_is_refused(api, path, status, cause):
    response = api.get(f"/api/{path}")
    assert response.status_code == status and cause in response.json()["detail"]


def test_groups_have_examples_to_label(api):
    groups = get(api, "discover", word="crane")
    assert sum(group["size"] for group in groups) == 13
    examples = [example for group in groups for example in group["examples"]]
    assert {each["text"][each["start"] : each["end"]] for each in examples} == {"crane"}
    assert all(group["new"] for group in get(api, "discover"))


def fields_of(reply):
    """Name a reply's fields at every depth."""
    if isinstance(reply, dict):
        inner = {f"{name}.{field}" for name, value in reply.items() for field in fields_of(value)}
        return inner | reply.keys()
    return set().union(*map(fields_of, reply)) if isinstance(reply, list) else set()


def test_the_reference_has_a_true_example_of_every_route(api):
    examples, page = json.loads(EXAMPLES.read_bytes()), api.get("/docs").text
    paths = api.get("/openapi.json").json()["paths"]
    assert examples.keys() == paths.keys() and page.count("Example reply") == len(paths)
    for path, example in examples.items():
        request = example["request"]
        if path in ("/api/search", "/api/discover"):
            request |= {"word": "crane"}
        is_post = "post" in paths[path]
        reply = api.post(path, json=request) if is_post else api.get(path, params=request)
        assert fields_of(example["reply"]) <= fields_of(reply.raise_for_status().json()), path
