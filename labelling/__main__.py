"""The commands. README.md beside this file says how they fit together."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

import polyseme
from labelling import (
    all_words,
    answers,
    contexts,
    corpus,
    domains,
    gold,
    keeping,
    labels,
    lookalikes,
    multiwords,
    quality,
    rare_senses,
    store,
    supplement,
)
from labelling.words import WORDNET, describe, numbered
from labelling.work import Batch, batches
from polyseme.inventory.morphology import fold
from polyseme.learning.neural_network.lessons import count_senses, of_document

SENTENCES_FOR_CAPITALS, SENTENCES_FOR_MULTIWORDS = 400_000, 1_000_000
PROBLEMS_SHOWN = 60
Work = Annotated[Path, typer.Argument(help="The work folder.")]
Data = Annotated[Path, typer.Argument(help="The public data, laid out as docs/results.md says.")]
Root = Annotated[Path, typer.Option(help="The folder of the model-labelled data.")]

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.command()
def ask_words(work: Work, data: Data, seed: int = 0) -> None:
    """Draw uses of single words, and mix in some that people have labelled."""
    sentences, quotas = (
        corpus.shuffled_sentences(data / "corpus" / "general", seed),
        contexts.quotas(),
    )
    drawn = contexts.draw(contexts.pool(sentences, quotas), quotas)
    capitals = contexts.capitalised(sentences[:SENTENCES_FOR_CAPITALS])
    sets = gold.development(data)
    blind = [item for name in ("SemCor", "ELEXIS") for item in gold.blind(name, sets[name])]
    items = {(item["id"], item["start"]): item for item in itertools.chain(capitals, drawn, blind)}
    labels.ask(work, "words", items.values())


@app.command()
def ask_multiwords(work: Work, data: Data, seed: int = 0) -> None:
    """Draw runs of words that spell a multiword, and ask for literal twins of the commonest."""
    sentences = corpus.shuffled_sentences(data / "corpus" / "general", seed)
    items, counts = multiwords.draw(sentences[:SENTENCES_FOR_MULTIWORDS])
    labels.ask(work, "multiwords", items)
    lookalikes.ask_for_twins(work, counts)


@app.command()
def ask_semcor(work: Work, data: Data) -> None:
    """Ask for a second opinion on the tags that the tagger finds least likely."""
    labels.ask(work, "semcor", gold.least_likely(gold.semcor(data)[0]), every_pos=False)


@app.command()
def ask_senses(work: Work, data: Data, total: int, root: Root = store.ROOT) -> None:
    """Ask for sentences for this many more of the senses that have few examples."""
    counts = count_senses(map(of_document, gold.semcor(data)[0]))
    for kind in "words", "multiwords":
        counts.update(key for label in store.load(root, kind) for key in label["senses"][:1])
    done = {item["sense"] for batch in batches(work, "senses") for item in batch.items()}
    done |= {record["words"][0]["sense"] for record in store.load(root, "senses")}
    rare_senses.ask(work, counts, done, total)


@app.command()
def ask_names(work: Work) -> None:
    """Ask for sentences with names that look like words."""
    lookalikes.ask_for_names(work)


@app.command()
def ask_supplement(work: Work, from_labels: bool = False) -> None:
    """Ask for the senses that WordNet lacks: by field, or those that the labels point to."""
    if from_labels:
        found = (keeping.good_records(work, kind) for kind in ("words", "multiwords"))
        supplement.ask_from_labels(work, (r for r in itertools.chain(*found) if "gold" not in r))
    else:
        supplement.ask_by_topic(work)


@app.command()
def ask_modern(work: Work, root: Root = store.ROOT) -> None:
    """Ask for further sentences for the supplement's senses."""
    supplement.ask_for_more(work, store.load_supplement(root))


@app.command()
def ask_everyday(work: Work) -> None:
    """Ask for everyday sentences."""
    all_words.ask_for_sentences(work)


@app.command()
def ask_all_words(work: Work, data: Data, total: int, seed: int = 0) -> None:
    """Ask for a label on each word of the everyday sentences, and of this many of the corpus's."""
    sentences = corpus.shuffled_sentences(data / "corpus" / "general", seed)
    labels.ask(work, "all-words", all_words.uses(work, all_words.of_today(sentences, total)))


@app.command()
def ask_domains(work: Work, data: Data, seed: int = 0) -> None:
    """Draw uses from the two domains' corpora, for development alone."""
    for name in store.DOMAINS:
        sentences = corpus.shuffled_sentences(data / "corpus" / name, seed)
        labels.ask(work, name, domains.draw(sentences))


@app.command()
def ask_twice(work: Work) -> None:
    """Ask for a second label on a sample of the uses."""
    quality.ask_twice(work)


@app.command()
def ask_blind(work: Work) -> None:
    """Ask for a label on each written sentence, blind to what it was written for."""
    quality.ask_blind(work)


@app.command()
def look_up(work: Work, words: list[str], root: Root = store.ROOT) -> None:
    """For the labeller: show words' senses, in WordNet and in the supplement."""
    records = (r for batch in batches(work, "supplement") for r in answers.read(batch).records)
    entries = [*store.load_supplement(root), *(record["words"][0]["entry"] for record in records)]
    added = sorted({(entry["lemma"], entry["pos"], entry["definition"]) for entry in entries})
    for lemma in map(fold, words):
        print(f"# {lemma}")
        for name, sense in numbered(lemma):
            print(name, describe(sense, example=False)[:110])
        for _, pos, definition in (entry for entry in added if entry[0] == lemma):
            print(f"added {pos}: {definition}")


@app.command()
def check(work: Work, name: str) -> None:
    """For the labeller: list a batch's missing and malformed answers."""
    reading = answers.read(Batch(work, name))
    print(*reading.problems[:PROBLEMS_SHOWN], sep="\n")
    print(f"{len(reading.records)} good, {len(reading.problems)} to mend")


@app.command()
def keep(work: Work, data: Data, avoid: list[Path] | None = None, root: Root = store.ROOT) -> None:
    """Add the good batches to the data, but no sentence of development data or of --avoid."""
    others = [*itertools.chain(*gold.development(data).values()), *polyseme.read(avoid or [])]
    texts = [document.text for document in others]
    keeping.keep_labels(work, root, keeping.Reserved(texts))
    examples = (text for row in range(len(WORDNET.ids)) for text in WORDNET.examples(row))
    keeping.keep_sentences(work, root, keeping.Reserved([*texts, *examples]))


@app.command()
def report(work: Work, root: Root = store.ROOT) -> None:
    """Print the figures of the data card."""
    print(*quality.census(root), *quality.report(work), sep="\n")


app()
