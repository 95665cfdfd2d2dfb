import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from conftest import senses_of
from playwright.sync_api import expect, sync_playwright

import polyseme

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def url(built):
    command = [sys.executable, "-m", "polyseme", "serve", "--port", "0", "--compare", built.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def api(url):
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def page(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith((url, "blob:")) or problems.append(r.url))
        expect.set_options(timeout=60_000)
        page.goto(url)
        yield page
        browser.close()
        assert problems == []


def test_the_api_answers_as_the_library_does(api, model):
    text = "The funding body met."
    words = api.post("/api/tag", json={"text": text}).json()["words"]
    assert {word["text"]: word["sense"] for word in words} == senses_of(model, text)
    given = api.post("/api/tag", json={"text": text, "words": [{"start": 0, "end": 3}]}).json()
    assert given["words"][0]["sense"] is None
    (sense, *_) = api.get("/api/senses", params={"word": "car"}).json()
    assert (sense["nltk_name"], sense["wn_id"]) == ("car.n.01", "omw-en-02958343-n")
    assert "/api/tag" in api.get("/openapi.json").json()["paths"]
    assert "POST /api/tag" in api.get("/docs").text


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
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
    ],
)
def test_bad_requests_are_refused_with_the_cause(api, request_, status):
    response = api.post("/api/tag", **request_)
    assert response.status_code == status
    assert isinstance(response.json()["detail"], str)


def test_no_file_outside_the_page_is_served(api):
    assert api.get("/%2e%2e/app.py").status_code == 404


@needs_chromium
def test_a_script_in_the_text_stays_text(page):
    text = "\U0001f600 <script>document.title = 'ran'</script> <img src=x> The dog barked."
    page.fill("#text", text)
    page.click("text=Tag")
    expect(page.locator("#tagged")).to_have_text(text)
    expect(page.locator("#tagged button").last).to_have_text("barked")
    assert (page.title(), page.locator("#tagged script, #tagged img").count()) == ("Polyseme", 0)


@needs_chromium
def test_a_correction_by_keyboard_on_a_phone_trains_a_model(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#text", "We saw the crane.")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#tagged button")).to_have_count(2)
    for key in ("Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#detail h2")).to_contain_text("crane")
    expect(page.locator("#detail")).to_contain_text("fit of the context")
    for title in ("Senses", "Neighbours", "Sketch", "Clusters"):
        expect(page.locator("#entry h3", has_text=title)).to_be_visible()
    expect(page.locator("#entry th").nth(1)).to_have_text("built")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    chosen = page.locator("label:has(:checked) small").inner_text()
    with page.expect_download() as download:
        page.press("#download", "Enter")
    download.value.save_as(tmp_path / "corrections.jsonl")
    trained = polyseme.train(tmp_path / "corrections.jsonl", tmp_path / "m")
    assert senses_of(trained, "We saw the crane.")["crane"] == chosen
