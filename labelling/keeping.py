"""Add the good batches of a work folder to the data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from labelling import all_words, answers, store
from labelling.supplement import SENTENCES_AN_ENTRY
from labelling.words import WORDNET
from labelling.work import Record, batches
from polyseme.inventory.modern import modern
from polyseme.inventory.princeton import sense_key
from polyseme.inventory.sense import PARTS_OF_SPEECH

FIRST_NUMBER = 50  # Of a supplement's key. WordNet's own go up to 15.
OPENING = 4  # Words, by which a sentence is looked up. A shorter one is no one's.
_LABEL_FIELDS = "id", "start", "end", "particle", "check", "text", "lemma"


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))


class Reserved:
    """Sentences that belong to other data, and so must not occur in ours."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_opening = defaultdict(set)
        for text in texts:
            for words in map(words_of, re.split(r"\n|(?<=[.!?]) (?=[A-Z])", text)):
                self._by_opening[words[:OPENING]].add(words)

    def occur_in(self, text: str) -> bool:
        words = words_of(text)
        return any(
            words[start : start + len(sentence)] == sentence
            for start in range(len(words) - OPENING + 1)
            for sentence in self._by_opening.get(words[start : start + OPENING], ())
        )


def good_records(work: Path, kind: str) -> Iterator[Record]:
    """Yield the records of the batches that pass their check, and name those that do not."""
    for batch in batches(work, kind):
        records = answers.checked(batch)
        rate = answers.pass_rate(kind, records)
        if rate is not None and rate < answers.FLOORS[kind]:
            print(f"{batch.name}: only {rate:.0%} pass. Have it done again.")
        elif kind in store.READ_BLIND and not any("confirmed" in r["words"][0] for r in records):
            print(f"{batch.name}: has not been read blind. Run ask-blind first.")
        else:
            yield from records


def keep_labels(work: Path, root: Path, reserved: Reserved) -> None:
    """Of labels on one stretch of text, which boilerplate repeats, only the first is kept."""
    fresh = {kind: _labelled(work, kind) for kind in store.LABELLED}
    contexts = (r for records in fresh.values() for r in records if store.part_of(r["id"]) == "dev")
    held_out = {words_of(record["context"]) for record in contexts}
    stored = {kind: list(store.load(root, kind)) for kind in fresh}
    seen = {_identity(label) for labels in stored.values() for label in labels}
    for kind, records in fresh.items():
        usable = (
            _label(record)
            for record in records
            if not reserved.occur_in(record["context"].replace("[", "").replace("]", ""))
            and (
                store.part_of(record["id"]) == "dev" or words_of(record["context"]) not in held_out
            )
        )
        kept = stored[kind]
        for label in usable:
            if _identity(label) not in seen:
                seen.add(_identity(label))
                kept.append(label)
        store.save(root, kind, kept, lambda label: (label["id"], label["start"], label["lemma"]))


def keep_sentences(work: Path, root: Path, reserved: Reserved) -> None:
    stored = {kind: list(store.load(root, kind)) for kind in store.WRITTEN}
    seen = {words_of(record["text"]) for records in stored.values() for record in records}
    for kind, kept in stored.items():
        fresh = []
        for record in _written(work, kind):
            words = words_of(record["text"])
            if words not in seen and not reserved.occur_in(record["text"]):
                seen.add(words)
                fresh.append(record)
        kept = [*kept, *(_with_keys(fresh, root) if kind == "supplement" else fresh)]
        store.save(root, kind, kept, lambda record: record["words"][0]["lemma"])


def _identity(label: Record) -> tuple[str, str, str]:
    return label["check"], label["text"], label["lemma"]


def _labelled(work: Path, kind: str) -> list[Record]:
    records = [r for r in good_records(work, kind) if r["draw"] not in ("blind", "everyday")]
    if kind == "all-words":
        return [label for its in all_words.without_idioms_words(records) for label in its]
    return records


def _written(work: Path, kind: str) -> Iterable[Record]:
    if kind == "everyday":
        return all_words.as_records(good_records(work, "all-words"))
    return good_records(work, kind)


def _label(record: Record) -> Record:
    """Keep the place and the labeller's answer, and neither the text nor the tagger's guess."""
    label = {name: record[name] for name in _LABEL_FIELDS if name in record}
    first = modern().sense(record["senses"][0]) if record["senses"] else None
    label |= {"pos": first and first.pos, "senses": list(filter(WORDNET.sense, record["senses"]))}
    if not first:
        label["reason"] = record["reason"]
    elif not WORDNET.sense(first.key):
        label |= {"senses": [], "reason": "missing", "supplement": first.key}
    label["draw"] = record["draw"]
    return label | ({"drawn_as": record["pos"]} if "pos" in record else {})


def _with_keys(records: list[Record], root: Path) -> list[Record]:
    """Store the new senses, each under a key that it keeps, and return their sentences.

    A sense is left out if most of its sentences were read blind as one that WordNet has.
    """
    entries = {(e["lemma"], e["definition"]): e for e in store.load_supplement(root)}
    by_entry = defaultdict(list)
    for record in records:
        entry = record["words"][0]["entry"]
        by_entry[entry["lemma"], entry["definition"]].append(record)
    taken, kept = {entry["key"] for entry in entries.values()}, []
    for name, group in by_entry.items():
        words = [record["words"][0] for record in group]
        doubted = sum(not word.get("confirmed", True) for word in words)
        if len(group) < SENTENCES_AN_ENTRY or 2 * doubted > len(group):
            continue
        if name not in entries:
            entries[name] = _entry(words[0]["entry"], taken)
            taken.add(entries[name]["key"])
        for word in words:
            del word["entry"]
            word["supplement"] = entries[name]["key"]
        kept += group
    store.save_supplement(root, entries.values())
    return kept


def _entry(entry: Record, taken: set[str]) -> Record:
    hypernym = WORDNET.sense(entry["hypernym"])
    assert hypernym
    kind, lexfile = PARTS_OF_SPEECH.index(entry["pos"]) + 1, WORDNET.lexfiles[hypernym.row]
    keys = (
        sense_key(entry["lemma"], f"{kind}:{lexfile:02}:{n}::") for n in range(FIRST_NUMBER, 100)
    )
    return {"key": next(key for key in keys if key not in taken), **entry}
