import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import Document, Span
from polyseme.text.passages import MAX_PASSAGE, passages


@pytest.mark.parametrize("method", ["first-sense", "auto"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She dredged the canal.", "dredged/dredge/VERB canal/canal/NOUN"),
        ("I fed the zorblet.", "fed/feed/VERB"),
        ("They left on the left.", "left/leave/VERB left/left/NOUN"),
        ("It was as good as his.", "was/be/VERB good/good/ADJ"),
        ("She has not been eating.", "eating/eat/VERB"),
        ("STORM CLOSES HARBOUR", "STORM/storm/NOUN CLOSES/close/VERB HARBOUR/harbour/NOUN"),
        ("The Price Of Oil", "Price/price/NOUN Oil/oil/NOUN"),
        ("He gave up hot dogs.", "gave up/give_up/VERB hot dogs/hot_dog/NOUN"),
        ("He gave it up.", "gave/give_up/VERB"),
        ("The \x1b[32mcanal\x1b[0m froze.", "canal/canal/NOUN froze/freeze/VERB"),
        ("We live in Rome.", "live/live/VERB Rome/rome/NOUN"),
        ("I met Tom Baker and Rose Green.", "met/meet/VERB"),
        ("Apple released a phone.", "released/release/VERB phone/phone/NOUN"),
        ("It is a well-known café.", "is/be/VERB well-known/well-known/ADJ café/cafe/NOUN"),
        ("She didn\u2019t take\r\npart.", "take\r\npart/take_part/VERB"),
        ("\ufeff\U0001f600 The ca\u00adnal froze.", "ca\u00adnal/canal/NOUN froze/freeze/VERB"),
    ],
)
def test_targets_and_lemmas(model, method, text, expected):
    words = model.tag(text, method)
    assert " ".join(f"{word.text}/{word.lemma}/{word.pos}" for word in words) == expected


def test_the_encoder_mends_the_parse_of_a_headline(model):
    words = model.tag("Stock prices fall as bank cuts rates")
    assert [(word.lemma, word.pos) for word in words[-2:]] == [("cut", "VERB"), ("rate", "NOUN")]


def candidates(model, text, word):
    (tagged,) = (w for w in model.tag(text, "first-sense") if w.text == word)
    return {sense.key for sense, _ in tagged.ranking}


def test_each_occurrence_has_its_own_offsets(model):
    assert [w.start for w in model.tag("The seal broke the seal.") if w.text == "seal"] == [4, 19]


def test_satellites_are_candidates(model):
    assert any("%5" in key for key in candidates(model, "We took a brisk walk.", "brisk"))


def test_a_plural_has_its_own_senses_and_its_singular_s(model):
    keys = candidates(model, "She cleaned her glasses.", "glasses")
    assert {key.partition("%")[0] for key in keys} == {"glass", "glasses"}


def test_a_name_has_only_the_senses_of_names(model):
    assert candidates(model, "They flew to Turkey.", "Turkey") == {"turkey%1:15:00::"}


def test_given_targets_come_back_in_their_order_with_a_reason_if_unanswered(model):
    spans = Span(16, 21), Span(4, 11, pos="ADV"), Span(0, 3), Span(4, 11, "dredge", "VERB")
    words = model.tag(Document("She dredged the canal.", spans=spans))
    assert [word.sense and word.lemma for word in words] == ["canal", None, None, "dredge"]
    assert "ADV" in words[1].reason


def test_hard_wrapped_text_gets_the_same_senses(model):
    text = "The funding body approved the final report, and the bank raised its interest rate."
    wrapped = text.replace("body ", "body\r\n").replace("interest ", "interest\n")
    assert [w.sense for w in model.tag(wrapped)] == [w.sense for w in model.tag(text)]


@pytest.mark.parametrize("unit", ["A dog barked. ", "dog ", "!", "x"])
def test_text_without_line_breaks_is_cut_into_bounded_passages(unit):
    text = unit * (30_000 // len(unit))
    spans = list(passages(text))
    assert "".join(text[a:b] for a, b in spans) == text
    assert max(b - a for a, b in spans) <= MAX_PASSAGE


PROSE = st.lists(
    st.text(st.characters(), max_size=4)
    | st.sampled_from([" dog ", " gave up", "\n\n", "HOT-", "."])
).map("".join)


@given(PROSE, st.sampled_from(["auto", "local-context"]))
def test_offsets_match_in_any_text(model, text, method):
    end = 0
    for word in model.tag(text, method):
        assert end <= word.start < word.end
        assert text[word.start : word.end] == word.text
        end = word.end


@given(PROSE.filter(bool), st.data())
def test_any_given_span_gets_one_word(model, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = Span(start, data.draw(st.integers(start + 1, len(text))))
    (word,) = model.tag(Document(text, spans=(span,)))
    assert (word.start, word.end) == (span.start, span.end)
    assert word.sense or word.reason


@pytest.mark.parametrize("method", ["neural", "fast", "first-sense"])
def test_every_method_gives_particles_and_reasons(model, method):
    words = {w.text: w for w in model.tag("She gave the zorblet up.", method, every_word=True)}
    assert (words["gave"].lemma, words["gave"].particle) == ("give_up", (21, 23))
    assert "function" in words["the"].reason and "does not list" in words["zorblet"].reason
