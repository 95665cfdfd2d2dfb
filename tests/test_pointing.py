"""One word at an offset, the words with no sense, and the words that decided an answer."""

import math

import pytest

from polyseme import Document, InputError, Span

TEXT = "Filler goes here. " * 200 + "She took her wet coat off, of course, and thanked the zorblet."


def at(model, word, **options):
    return model.sense_at(TEXT, TEXT.rindex(word), **options)


def test_an_idiom_is_found_from_any_of_its_words(model):
    assert at(model, "off,").start == TEXT.index("took") and at(model, "took").lemma == "take_off"
    assert TEXT[slice(*at(model, "took").particle)] == "off"
    course = at(model, "course")
    assert (course.text, TEXT[course.start : course.end]) == ("of course", "of course")
    assert at(model, " course") is None


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("the", "it is a function word here"),
        ("zorblet", "WordNet does not list this word"),
        (".", "it is not a word"),
    ],
)
def test_a_word_with_no_sense_has_the_true_reason(model, word, reason):
    found = at(model, word)
    assert (found.text, found.sense, found.reason) == (word, None, reason)


@pytest.mark.parametrize("offset", [-1, len(TEXT)])
def test_an_offset_outside_the_text_is_refused(model, offset):
    with pytest.raises(InputError, match="outside the text"):
        model.sense_at(TEXT, offset)


def test_every_word_adds_only_words_with_a_reason(model):
    text = "I wrote the 3 scripts in Python, and gave them up."
    every = model.tag(text, every_word=True)
    assert [word for word in every if word.sense] == model.tag(text)
    assert " ".join(word.text for word in every) == "I wrote the 3 scripts in Python and gave them"
    assert all(word.sense or word.reason for word in every)


def test_a_cue_weighs_what_leaving_it_out_changes(model):
    text = "We had a bass and a guitar."
    word = model.sense_at(text, text.index("bass"), explain=True)
    assert word.cues[0].text == "guitar" == text[word.cues[0].start : word.cues[0].end]

    def log_odds(text):
        (found,) = model.tag(Document(text, spans=(Span(9, 13, "bass"),)))
        best, rival = (dict(found.ranking)[sense] for sense, _ in word.ranking[:2])
        return math.log(best / rival)

    expected = log_odds(text) - log_odds(text.replace("guitar", ""))
    assert word.cues[0].weight == pytest.approx(expected, abs=1e-3)
    assert word.cues == model.tag(text, explain=True)[1].cues and not model.tag(text)[1].cues
