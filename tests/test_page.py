"""The page of `polyseme serve`, in a browser. No test needs the model to choose a given sense."""

import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from test_web import SCRIPT, serving

import polyseme
from polyseme.document import Reason

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

BIRD = "crane%1:05:00::"
PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1200, "height": 700}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served")) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser, url):
    with browser.new_context(viewport=DESKTOP, has_touch=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith((url, "blob:")) or problems.append(r.url))
        page.goto(url)
        expect(page.locator("#tagged")).to_be_visible()
        yield page
    assert problems == []


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def word(page, text):
    return button(page.locator("#tagged"), text)


def settle(page):
    expect(page.locator(".waiting")).to_have_count(0)


def tag(page, text):
    page.fill("#text", text)
    button(page, "Tag the text").click()
    settle(page)


def search(page, view, text):
    page.click(f"#{view}-tab")
    page.fill(f"#{view}-word", text)
    page.keyboard.press("Enter")
    settle(page)


def label(page, target, name):
    target.click()
    page.get_by_label("A label of your own").fill(name)
    page.keyboard.press("Enter")


def download(page, folder):
    """Return the file, and each of its labels with the text and the word that it points at."""
    page.click("#corrections-tab")
    with page.expect_download() as started:
        button(page, "Download").click()
    started.value.save_as(path := folder / "corrections.jsonl")
    records = map(json.loads, path.read_bytes().splitlines())
    return path, [
        (record["text"], record["text"][word["start"] : word["end"]], word["sense"])
        for record in records
        for word in record["words"]
    ]


def learned(path):
    examples = polyseme.train(path, path.with_name("model")).contents.examples.labelled
    return [(example.lemma, example.sense) for example in examples]


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_correct_reload_download_and_train(page, tmp_path):
    text = "\U0001f600 The crane lifted a zorblax."
    tag(page, text)
    word(page, "crane").click()
    settle(page)
    page.locator("#panel").get_by_role("button", name="more").click()
    page.check(f'#panel [value="{BIRD}"]')
    page.locator("#panel .choice button").click()
    label(page, word(page, "zorblax"), " my  gadget ")
    page.reload()
    expect(page.locator("#tagged .corrected")).to_have_text(["crane", "zorblax"])
    page.get_by_role("link", name="API").click()
    page.get_by_role("link", name="Back to the page").click()
    expect(page.locator("#text")).to_have_value(text)
    path, labels = download(page, tmp_path)
    assert labels == [(text, "crane", BIRD), (text, "zorblax", "my gadget")]
    assert learned(path) == [("crane", BIRD), ("zorblax", "my gadget")]


def test_undo_and_clear(page):
    tag(page, "The crane saw a dog.")
    label(page, word(page, "crane"), "   ")
    expect(page.locator("#panel .error")).to_contain_text("empty")
    expect(page.locator("#count")).to_be_hidden()
    label(page, word(page, "crane"), "first")
    button(page.locator("#panel"), "Undo").click()
    expect(page.locator("#tagged .corrected")).to_have_count(0)

    label(page, word(page, "crane"), "second")
    label(page, word(page, "dog"), "third")
    button(page, "Clear").click()
    page.click("#corrections-tab")
    listed = page.locator("#corrections li")
    button(listed.first, "Undo").click()
    expect(listed).to_contain_text(["third"])
    button(page, "Clear all").click()
    expect(listed).to_have_count(0)
    button(page.locator("#notice"), "Undo").click()
    page.reload()
    expect(listed).to_have_count(1)
    expect(page.locator("#text")).to_have_value("")


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_word_low_in_a_long_text_and_its_panel_are_both_in_view(page, size):
    page.set_viewport_size(size)
    tag(page, "A dog barked.\n\n" * 40 + "We saw the crane.")
    crane = word(page, "crane")
    crane.evaluate("node => node.scrollIntoView(false)")
    crane.tap()
    settle(page)
    expect(page.locator("#panel h2")).to_be_in_viewport(ratio=1)
    expect(page.locator("#panel .definition")).to_be_in_viewport(ratio=1)
    assert crane.evaluate(
        """node => {
            const { x, y, width, height } = node.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === node;
        }"""
    )
    assert fits_its_width(page)


def test_the_keyboard_reads_without_saving_and_then_corrects(page, tmp_path):
    tag(page, "The dog and the crane.")
    for key in ("Tab", "Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel h2")).to_contain_text("crane")
    expect(page.locator("#panel")).to_be_focused()
    settle(page)
    page.locator("#panel [type=radio]").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    chosen = page.locator("#panel :checked").input_value()
    expect(page.locator("#count")).to_be_hidden()
    for key in ("Tab", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("#panel")).to_be_hidden()
    expect(word(page, "crane")).to_be_focused()
    assert download(page, tmp_path)[1] == [("The dog and the crane.", "crane", chosen)]


def test_corrections_follow_an_edited_text(page, tmp_path):
    tag(page, "A crane stood there. We saw the crane with a dog.")
    label(page, word(page, "crane").last, "seen")
    label(page, word(page, "dog"), "pet")
    edited = "\U0001f600 A crane stood there. Then we saw the big crane with a cat."
    tag(page, edited)
    expect(page.locator("#tagged .corrected")).to_have_count(1)
    expect(word(page, "crane").last).to_have_class(re.compile("corrected"))
    expect(page.locator("#notice")).to_contain_text("Removed 1 correction")

    tag(page, "The crane flew away.")  # Another text, which leaves them as they are.
    expect(page.locator("#tagged .corrected")).to_have_count(0)
    assert download(page, tmp_path)[1] == [(edited, "crane", "seen")]


def test_each_kind_of_word_is_shown_as_what_it_is(page):
    text = "Zed looked it up 2 times at the ice\ncream van"

    def found(form, **fields):
        start = text.index(form)
        return {"start": start, "end": start + len(form), "text": form, "lemma": form, **fields}

    sense = {"sense": "key", "definition": "a definition", "confidence": 0.3}
    words = [
        found("Zed", reason=Reason.NAME),
        found("looked", **sense, particle=[14, 16]),
        found("it", reason=Reason.FUNCTION),
        found("2", reason=Reason.NO_WORD),
        found("ice\ncream", **sense | {"confidence": 0.9}),
        found("van", reason=Reason.MISSING),
    ]
    page.route("**/api/tag", lambda route: route.fulfill(json={"words": words}))
    tag(page, text)
    expect(page.locator("#tagged .word")).to_have_count(5)
    expect(page.locator("#tagged .senseless")).to_have_text(["Zed", "van"])
    expect(page.locator("#tagged .unsure")).to_have_text(["looked", "up"])
    assert word(page, "ice cream").evaluate("node => node.getClientRects().length") > 1
    word(page, "Zed").click()
    expect(page.locator("#panel")).to_contain_text("No sense fits")
    page.unroute("**/api/tag")
    tag(page, "... !")
    expect(page.locator("#reading")).to_contain_text("nothing to tag")


def test_only_the_chosen_word_is_explained(page):
    with page.expect_request("**/api/tag") as tagging:
        tag(page, "The bank approved the mortgage loan.")
    assert "explain" not in tagging.value.post_data_json
    word(page, "bank").click()
    expect(page.locator("#panel .cues li").first).to_have_text(re.compile(r"\w+"))
    expect(page.locator("#panel")).to_contain_text("of 10 senses of the noun")
    assert "bank%" not in page.locator("#panel").inner_text()


def test_the_modern_inventory_is_remembered_and_named_in_the_command(page):
    tweet = {"start": 0, "end": 5, "text": "tweet", "lemma": "tweet", "reason": Reason.MISSING}
    page.route("**/api/tag", lambda route: route.fulfill(json={"words": [tweet]}))
    tag(page, "tweet")
    page.select_option("#inventory", "modern")
    with page.expect_request("**/api/tag") as tagging:
        page.reload()
    assert tagging.value.post_data_json["inventory"] == "modern"
    label(page, word(page, "tweet"), "post")
    page.click("#corrections-tab")
    expect(page.locator("#command")).to_contain_text("--inventory modern")


def test_a_look_up_goes_by_part_of_speech_and_fails_in_place(page):
    page.set_viewport_size(PHONE)
    search(page, "lookup", "bank")
    expect(page.locator(".entry h3")).to_have_text(["bank noun", "bank verb"])
    for text in ("format-2 model", "Words that are used like it", "Described as"):
        expect(page.locator(".entry").first).to_contain_text(text)
    assert not re.search(r"\bX\b|~|%\d", page.locator("#entries").inner_text())
    assert fits_its_width(page)
    page.route("**/api/distributions?*", lambda route: route.abort())
    search(page, "lookup", "run")
    expect(page.locator("#entries")).to_have_text(re.compile("^The server does not answer"))
    expect(page.locator("#entries .error")).to_be_in_viewport()


def test_a_script_in_the_text_stays_text(page):
    text = f"\U0001f600 {SCRIPT} The dog barked."
    tag(page, text)
    expect(page.locator("#tagged")).to_have_text(text)
    label(page, word(page, "dog"), SCRIPT)
    page.click("#corrections-tab")
    expect(page.locator("#corrections")).to_contain_text(SCRIPT)
    assert (page.title(), page.locator("body script, img").count()) == ("Polyseme", 0)


def test_a_line_of_the_corpus_stays_text_and_can_be_corrected(page, tmp_path):
    search(page, "corpus", "crane")
    page.select_option("#field", "year")
    expect(page.locator("#chart .legend span")).to_have_text(["2001", "2002"])
    for bar in page.locator("#chart summary").all():
        bar.click()
    line = page.locator(".line", has_text=SCRIPT)
    expect(line).to_contain_text("<b>0</b>")
    settle(page)
    for more in reversed(button(page, "Show more lines").all()):
        more.click()
    expect(page.locator(".line")).to_have_count(13)
    label(page, button(line, "crane"), "hoist")
    expect(line.locator(".corrected")).to_have_text("crane")
    assert (page.title(), page.locator("body script, img, b").count()) == ("Polyseme", 0)
    ((text, *rest),) = download(page, tmp_path)[1]
    assert SCRIPT in text and rest == ["crane", "hoist"]


def test_a_named_group_trains_a_model(page, tmp_path):
    page.set_viewport_size(PHONE)
    search(page, "corpus", "crane")
    button(page, "Group its uses").click()
    group = page.locator(".group").first
    group.get_by_label("A name for this sense").fill("hoist")
    page.keyboard.press("Enter")
    expect(group).to_contain_text("saved as hoist")
    assert fits_its_width(page) and not page.locator("body script, img").count()
    path, labels = download(page, tmp_path)
    assert len(labels) >= 3 and learned(path) == [("crane", "hoist")] * len(labels)
    button(page.locator("#corrections"), "Undo").click()
    page.go_back()
    expect(button(group, "Name the group")).to_be_visible()


def test_the_ranked_words_lead_to_their_uses(page, url):
    (group, *_) = page.request.get(f"{url}/api/discover?word=crane").json()
    page.route("**/api/discover?", lambda route: route.fulfill(json=[group | {"new": True}]))
    page.click("#corpus-tab")
    button(page, "Find such words").click()
    page.click("#ranked summary")
    page.get_by_role("link", name="All uses of").click()
    expect(page.locator("#chart")).to_contain_text("13 uses")


def test_the_reference_fits_a_phone(page, url):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}/docs")
    expect(page.locator("section", has_text="POST /api/tag")).to_contain_text('"definition"')
    assert fits_its_width(page)
