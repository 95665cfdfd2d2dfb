"""The fast code against slow, literal versions of the 2008 paper's formulas."""

import functools
import math
import random
from collections import Counter

import numpy as np
import pytest
from conftest import WORDNET

import polyseme
from polyseme import Document, Span
from polyseme.inventory.similarity import Jcn
from polyseme.syntax.readings import Lemmatiser
from polyseme.syntax.relations import extract

NOUNS = ["plant", "factory", "tree", "bank", "car", "automobile", "flower", "company", "zorblet"]
PARTNERS = {
    "subject": ("VB", "nsubj", ["grow", "close", "fall"]),
    "object": ("VB", "obj", ["grow", "build", "water", "drive"]),
    "adjective": ("JJ", "amod", ["green", "large", "old"]),
    "compound": ("NN", "compound", ["steel", "garden"]),
}
K = 5


def sentence(noun, relation, other):
    tag, label, _ = PARTNERS[relation]
    if tag == "VB":
        rows = [(noun, "NN", 2, label), (other, tag, 0, "root")]
    else:
        rows = [(noun, "NN", 0, "root"), (other, tag, 1, label)]
    lines = (f"{n}\t{w}\t_\t_\t{t}\t_\t{h}\t{d}\t_\t_\n" for n, (w, t, h, d) in enumerate(rows, 1))
    return "".join(lines) + "\n"


class Literal:
    def __init__(self, triples):
        self.counts = Counter(triples)
        self.total, self.lin = functools.cache(self.total), functools.cache(self.lin)
        self.nouns = [noun for noun in NOUNS if self.total(noun) >= 10]

    def total(self, w=None, r=None, x=None):
        pattern = w, r, x
        return sum(
            count
            for triple, count in self.counts.items()
            if all(wanted in (None, part) for wanted, part in zip(pattern, triple, strict=True))
        )

    def i(self, w, r, x):
        if not self.counts[w, r, x]:
            return 0
        given_both = self.counts[w, r, x] / self.total(w, r)
        return max(math.log(given_both / (self.total(None, r, x) / self.total(None, r))), 0)

    def lin(self, w, n):
        t_w, t_n = ({t[1:] for t in self.counts if self.i(word, *t[1:]) > 0} for word in (w, n))
        shared = sum(self.i(w, *f) + self.i(n, *f) for f in t_w & t_n)
        return shared / (sum(self.i(w, *f) for f in t_w) + sum(self.i(n, *f) for f in t_n))

    def neighbours(self, w):
        scores = {n: self.lin(w, n) for n in self.nouns if n != w}
        return {n: scores[n] for n in sorted(scores, key=scores.get)[::-1][:K] if scores[n]}

    def ranking(self, w, weight):
        senses = WORDNET.senses(w, "NOUN")
        scores = {
            sense: sum(
                weight(n) * dss * wnss(sense, n) / sum(wnss(other, n) for other in senses)
                for n, dss in self.neighbours(w).items()
                if WORDNET.has(n, "NOUN")
            )
            for sense in senses
        }
        return {s: score / sum(scores.values()) for s, score in scores.items() if score}


@functools.cache
def jcn():
    return Jcn(WORDNET, WORDNET.array("bnc_counts"))


@functools.cache
def wnss(sense, neighbour):
    theirs = WORDNET.senses(neighbour, "NOUN")
    return max(jcn()(np.array([sense.row]), np.array([s.row]))[0, 0] for s in theirs)


@pytest.fixture(scope="module", params=range(3))
def pair(request, tmp_path_factory):
    choose = random.Random(request.param).choice
    relations = (choose(list(PARTNERS)) for _ in range(400))
    triples = [(choose(NOUNS), r, choose(PARTNERS[r][2])) for r in relations]
    triples += [("shrub", "object", "water")] * 9  # One short of an entry.
    folder = tmp_path_factory.mktemp("random")
    (folder / "a.conllu").write_text("".join(sentence(*triple) for triple in triples))
    settings = polyseme.BuildSettings(thesauri=("core",), neighbours=K)
    model = polyseme.build(
        folder / "a.conllu", folder / "m", only=["thesaurus"], settings=settings, workers=1
    )
    return model, Literal(triples)


def test_the_thesaurus_is_equation_12(pair):
    model, literal = pair
    for noun in NOUNS:
        found = {n.lemma: n.similarity for n in model.similar(noun, "NOUN")}
        assert found == pytest.approx(literal.neighbours(noun), abs=6e-4)
    assert model.similar("shrub") == []


def test_predominant_is_equation_11(pair):
    model, literal = pair
    for noun in ("plant", "car", "tree"):
        document = Document(noun, spans=(Span(0, len(noun), noun, "NOUN"),))
        (word,) = model.tag(document, "predominant:paper")
        assert dict(word.ranking) == pytest.approx(literal.ranking(noun, lambda n: 1), abs=2e-3)


def test_local_context_is_equation_15(pair, tmp_path):
    model, literal = pair
    answered = []
    for verb in PARTNERS["object"][2]:
        for adjective in PARTNERS["adjective"][2]:
            path = tmp_path / "a.conllu"
            extra = f"3\t{adjective}\t_\t_\tJJ\t_\t1\tamod\t_\t_\n"
            path.write_text(sentence("plant", "object", verb)[:-1] + extra)
            words = model.tag(next(polyseme.read(path)), "local-context:paper")
            here = [("object", verb), ("adjective", adjective)]
            shared = [feature for feature in here if literal.i("plant", *feature) > 0]
            expected = literal.ranking(
                "plant", lambda n, s=shared: sum(literal.i(n, *f) for f in s)
            )
            found = next((dict(word.ranking) for word in words if word.text == "plant"), {})
            assert found == pytest.approx(expected, abs=2e-3)
            answered.append(bool(found))
    assert any(answered)


def relations(model, text):
    parse = model.contents.analyser.parser.parse([text])
    return {
        f"{parse.words[head]} {relation} {parse.words[dependent]}"
        for relation, heads, dependents in extract(
            parse, Lemmatiser(WORDNET)(parse).pos, proximity=False
        )
        for head, dependent in zip(heads, dependents, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The gardener grows green plants.",
            "grows subject gardener; grows object plants; plants adjective green",
        ),
        (
            "The report was approved by the committee.",
            "approved object report; approved subject committee",
        ),
        (
            "She bought apples and pears.",
            "bought object apples; bought object pears; apples coordination pears",
        ),
        ("We travel by bike.", "travel _by bike"),
        (
            "I saw the dog that barked loudly.",
            "saw object dog; barked subject dog; barked adverb loudly",
        ),
        ("The farmer's dog is old.", "dog possession farmer; is subject dog; dog predicate old"),
    ],
)
def test_relations(model, text, expected):
    assert relations(model, text) == set(expected.split("; "))
