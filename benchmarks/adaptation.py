"""What a model from a domain's raw text adds to the default tagger, in that domain and outside it.

    python benchmarks/adaptation.py DATA FOLDER

The models are built in FOLDER. A second run reuses their stages.
"""

import sys
from pathlib import Path

from common import f1, first_words, labelled_documents, table, write_corpus

import polyseme
from polyseme import Document, Span
from polyseme.learning.neural_network import lessons

DOMAINS = "finance", "sports"
data, folder = map(Path, sys.argv[1:3])
folder.mkdir(exist_ok=True)


def build(domain):
    """From 2M words: every fourth document of the corpus."""
    texts = first_words((data / "corpus" / domain).iterdir(), 2_000_000, 4)
    corpus = write_corpus(folder / f"{domain}-2m.jsonl", texts)
    return polyseme.build(corpus, corpus.with_suffix(""), only="domain", progress=True)


def model_labelled(domain):
    labels = lessons.records(Path(__file__).parent.parent / "data" / "labelled", f"{domain}.dev")
    found = lessons.in_context(
        [each for each in labels if each["senses"]], data / "corpus" / domain
    )
    return [
        Document(text, spans=(Span(mark.start, mark.end, mark.lemma, mark.pos, mark.senses),))
        for text, (mark,), *_ in found
    ]


models = {"default": polyseme.load(), **{domain: build(domain) for domain in DOMAINS}}
koeling = data / "labelled" / "koeling2005"
sets = {
    **{f"Koeling: {n}": labelled_documents(koeling / f"{n}.data.xml") for n in (*DOMAINS, "bnc")},
    **{f"Model-labelled: {domain}": model_labelled(domain) for domain in DOMAINS},
}
table(
    ["Model", *sets],
    ((name, *(f1(model, "auto", its) for its in sets.values())) for name, model in models.items()),
)
