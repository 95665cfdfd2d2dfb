"""Senses in use today that WordNet 3.0 lacks: ask for them, and read the answers."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from labelling import sentences
from labelling.words import LETTERS, describe, numbered
from labelling.work import Batch, Reading, Record, in_batches, new_batch
from polyseme.inventory.morphology import fold

SENTENCES_AN_ENTRY = 4
USES_SHOWN = 3
BATCH_USES, BATCH_SENSES = 600, 260
TOPICS = (
    "computing: software, programming, hardware, data, security, machine learning",
    "the internet: social media, messaging, phones, streaming, video games, online shopping",
    "business: finance, start-ups, marketing, office life, law, politics, the news",
    "sport (football, rugby, cricket, tennis, basketball, cycling, motor racing) and fitness",
    "science: medicine, psychology, genetics, climate, energy, transport; food, travel and home",
    "slang and informal speech, relationships, identity, fashion, music, film and television",
)
_POS = {letter: pos for pos, letter in LETTERS.items()}


def ask_by_topic(work: Path) -> None:
    for topic in TOPICS:
        new_batch(work, "supplement").write([f"Find 260 senses in this field: {topic}."], [])


def ask_from_labels(work: Path, labels: Iterable[Record]) -> None:
    """Show the words that the labeller more than once found in a meaning that WordNet lacks."""
    by_lemma = defaultdict(list)
    for label in labels:
        if label.get("reason") == "missing":
            by_lemma[label["lemma"]].append(label)
    groups = (uses[:USES_SHOWN] for uses in by_lemma.values() if len(uses) > 1)
    for batch in in_batches(groups, BATCH_USES):
        shown = ["Add the senses behind these uses, if they are common today and still lacking."]
        for uses in batch:
            lemma = uses[0]["lemma"]
            shown += [
                f"# {lemma}",
                *(f"{n} {describe(s, example=False)}" for n, s in numbered(lemma)),
            ]
            shown += [f"> {use['context']}" for use in uses]
        new_batch(work, "supplement").write(shown, [])


def ask_for_more(work: Path, entries: Iterable[Record]) -> None:
    """Ask for further sentences, as for WordNet's rare senses."""
    by_lemma = defaultdict(list)
    for entry in entries:
        by_lemma[entry["lemma"]].append(entry)
    for batch in in_batches(by_lemma.values(), BATCH_SENSES):
        shown, items = [], []
        for group in batch:
            lemma = group[0]["lemma"]
            shown.append(f"# {lemma.replace('_', ' ')}")
            for entry in group:
                word = {"lemma": lemma, "pos": entry["pos"], "sense": None, "reason": "missing"}
                items.append(word | {"supplement": entry["key"]})
                shown.append(f"{len(items)}> {entry['pos']} {entry['definition']}")
        new_batch(work, "modern").write(shown, items)


def read(batch: Batch) -> Reading:
    """Return a record for each sentence. Its word holds the new sense's `entry`."""
    reading = Reading()
    for name, fields in sentences.answer_lines(batch):
        if fields == ["-"]:
            continue
        lemma, _, letter = name.rpartition(" ")
        if letter[:1] not in _POS or len(fields) < 2 + SENTENCES_AN_ENTRY:
            reading.problems.append(f"{name}: write WORD POS|HYPERNYM|DEFINITION and 4 sentences")
            continue
        above, _, number = fields[0].rpartition(" ")
        hypernym = dict(numbered(fold(above))).get(number)
        word = {"lemma": fold(lemma), "pos": _POS[letter[0]]}
        if not hypernym or hypernym.pos != word["pos"]:
            reading.problems.append(f"{name}: {fields[0]} is no WordNet {word['pos']}")
            continue
        entry = word | {"definition": fields[1], "hypernym": hypernym.key}
        label = word | {"sense": None, "reason": "missing", "entry": entry}
        sentences.add(reading, name, fields[2:], label)
    return reading
