"""One distribution over all that a word could be: its outcomes, its formula, and its labels."""

import lzma
import math

import numpy as np
import pytest
from conftest import WORDNET, senses_of, write_records
from tokenizers import Tokenizer

import polyseme
from polyseme import Document, Span
from polyseme.learning.neural_network import lessons
from polyseme.learning.neural_network.exercises import Setter
from polyseme.learning.neural_network.lessons import Lesson, Mark
from polyseme.parts import decision
from polyseme.parts.decision import FUNCTION_WORD, LISTED, MISSING, UNLISTED_NAME, Table, Weights
from polyseme.targets.outcomes import OutcomeLister
from polyseme.text.word_tokens import word_tokens

LISTER = OutcomeLister(WORDNET, {"take%2:35:00::": 9})


def tokens_of(text):
    return word_tokens(text, 0, len(text))


def test_words_without_a_parser():
    text = "It\u2019s 5 o'clock in the U.S., isn't it? See http://a.example/dog or a@b.example."
    assert [
        token.form for token in tokens_of(text)
    ] == "it 's 5 o'clock in the u.s. is n't it see or".split()


@pytest.mark.parametrize(
    ("text", "lemmas", "phrases"),
    [
        ("swinging", {"swing", "swinge", "swinging"}, set()),
        ("spoonsful", {"spoonful"}, set()),
        ("took off", {"take"}, {"take_off"}),
        ("took her coat off.", {"take"}, {"take_off"}),
        ("took it, off", {"take"}, set()),
        ("took\n\noff", {"take"}, set()),
        ("cut rates", {"cut"}, {"cut-rate", "cut_rate"}),
        ("cuts rates", {"cut"}, set()),
        ("hot-dogs", {"hot"}, {"hot-dog", "hot_dog"}),
        ("non-specific", {"non"}, {"nonspecific"}),
        ("re-sent", {"re"}, set()),
        ("Dr. Johnson", {"dr."}, {"dr._johnson"}),
    ],
)
def test_every_reading_that_the_spelling_allows_competes(text, lemmas, phrases):
    tokens = tokens_of(text)
    assert {lemma for lemma, _, _ in LISTER.lemmas(text, tokens[0])} == lemmas
    assert {
        entry[0] for phrase in LISTER.phrases(text, tokens, 0) for entry in phrase.lemmas
    } == phrases


def test_the_distribution_is_its_formula():
    text, random = "takes off", np.random.default_rng(0)
    tokens = tokens_of(text)
    lemmas, phrases = LISTER.lemmas(text, tokens[0]), LISTER.phrases(text, tokens, 0)
    question = LISTER.question(lemmas, phrases, [[0, 1], [1, 2]], 0)
    table = Table.of([question, LISTER.question((), [], [[0, 1], [1, 2]], 1)])
    heads, cosines = random.normal(size=(2, 11)), random.uniform(size=table.kind.shape)
    w = Weights(9, 0.5, 0.2, -1, -2, 0.7, topic_weight=3, missing_multiword_bias=0.4)
    topics = random.uniform(size=len(cosines))
    logs = decision.Terms(table, heads, decision.Likenesses(cosines, topics)).logs(w)
    shares = np.split(np.exp(logs), table.sizes[:1])

    roles = np.exp(heads[0, :5]) / np.exp(heads[0, :5]).sum()
    missing, name, inflection, opens, _, capital = np.exp(heads[0, 5:])
    alone, joined = {}, {}
    for n, (kind, option, role, _, _, inflected, proper, count, total) in enumerate(
        question.outcomes.rows
    ):
        fit = math.exp(w.scale * (cosines[n] - 0.5)) * (count / total) ** 0.5 * total**0.2
        fit *= math.exp(3 * topics[n]) * capital**proper
        fit = fit if kind == LISTED else missing * math.exp(0.4 if option else -1)
        if option:
            joined[n] = fit * opens * math.exp(heads[1, decision.CLOSES] + w.multiword_bias)
        elif kind == UNLISTED_NAME:
            alone[n] = name * math.exp(w.name_bias)
        elif kind == FUNCTION_WORD:
            function = n
        else:
            alone[n] = fit * roles[int(role)] * inflection**inflected
    odds = {n: (1 - roles[0]) * value / sum(alone.values()) for n, value in alone.items()}
    odds |= {function: roles[0], **joined}
    assert joined and shares[1].sum() == pytest.approx(1)
    assert dict(enumerate(shares[0])) == pytest.approx(
        {n: v / sum(odds.values()) for n, v in odds.items()}, rel=1e-4
    )


@pytest.mark.parametrize(
    ("mark", "kinds", "options"),
    [
        (Mark(0, 4, "take", ("take%2:35:00::",)), {LISTED}, {0}),
        (Mark(0, 8, "take_off", ("take_off%2:38:00::",)), {LISTED}, {1}),
        (
            Mark(0, 8, "take_off", (), "literal"),
            {LISTED, MISSING, UNLISTED_NAME, FUNCTION_WORD},
            {0},
        ),
        (Mark(0, 8, "take_off", (), "missing"), {MISSING}, {1}),
        (Mark(0, 4, "take", (), "name"), {UNLISTED_NAME}, {0}),
    ],
)
def test_which_outcomes_a_label_calls_right(model, mark, kinds, options):
    settings = lzma.decompress(model.contents.shelf["encoder"].read("tokenizer.json.xz"))
    setter = Setter(WORDNET, Tokenizer.from_str(settings.decode()), None)
    ((_, (problem,)),) = setter([Lesson("Took off.", [mark])])
    kind, option, *_ = problem.question.outcomes.rows[problem.right].T
    assert (set(kind), set(option)) == (kinds, options)


def test_a_label_needs_the_very_text_that_it_was_made_on(tmp_path):
    text = "It rained. The bank closed."
    label = {"id": "a", "start": 15, "end": 19, "check": lessons.text_check(text, 15, 19)}
    label |= {"lemma": "bank", "pos": None, "senses": [], "reason": "missing"}
    (lesson,) = lessons.in_context(
        [label], write_records(tmp_path / "a.jsonl", [{"id": "a", "text": text}])
    )
    assert lesson.text[lesson.marks[0].start : lesson.marks[0].end] == "bank"
    with pytest.raises(polyseme.InputError, match="lacks the text of 1 label"):
        lessons.in_context(
            [label], write_records(tmp_path / "a.jsonl", [{"id": "a", "text": f"{text}!"}])
        )


def test_a_word_that_no_sense_fits_gets_none_unless_its_lemma_is_given(model):
    text = "I wrote the script in Python."
    assert "Python" not in senses_of(model, text)
    found, given = model.tag(Document(text, spans=(Span(22, 28), Span(22, 28, "python", "NOUN"))))
    assert (found.sense, found.reason) == (None, "it is a name that WordNet does not list")
    assert given.sense.lemma == "python"


def test_a_lone_candidate_is_not_certain(model):
    (_, word) = model.tag("She dredged the kitchen.")
    assert len(word.ranking) == 1 and 0.5 < word.confidence < 1
