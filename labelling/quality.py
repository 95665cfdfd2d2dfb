"""Ask for second readings, and report how good the data is."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from labelling import answers, labels, store
from labelling.corpus import Sentence
from labelling.sentences import SENTENCES_A_SENSE
from labelling.words import numbered
from labelling.work import Record, batches

TWICE = {"words": 1000, "multiwords": 400}
ALONE = 500  # Written sentences that are read away from the others of their word.


def ask_twice(work: Path) -> None:
    """Have a sample labelled again, by a labeller who sees no first answer."""
    items = [
        item | {"kind": kind, "first": item["senses"] or [item["reason"]]}
        for kind, count in TWICE.items()
        for item in _sample(work, kind, count)
    ]
    for record in _sample(work, "senses", ALONE):
        items.append(_as_item(record) | {"kind": "senses", "first": [record["words"][0]["sense"]]})
    labels.ask(work, "twice", ({k: v for k, v in i.items() if k != "reason"} for i in items))


def ask_blind(work: Path) -> None:
    """Have the written sentences labelled like any others, but for those that have been."""
    done = {item["sentence"] for batch in batches(work, "blind") for item in batch.items()}
    items = map(_as_item, _records(work, *store.READ_BLIND))
    labels.ask(
        work, "blind", (i for i in items if i["sentence"] not in done and any(numbered(i["lemma"])))
    )


def _as_item(record: Record) -> Record:
    text, (word,) = record["text"], record["words"]
    item = Sentence("", text, 0, len(text)).item(word["start"], word["end"], word.get("particle"))
    return item | {"lemma": word["lemma"], "sentence": text}


def report(work: Path) -> Iterator[str]:
    """Yield the figures of the data card. Where an answer has two senses, the first counts."""
    words = list(_records(work, "words"))
    for name in sorted({record["set"] for record in words if "set" in record}):
        found = [record for record in words if record.get("set") == name]
        ours = _share(_first(record) in record["gold"] for record in found)
        theirs = _share(record["guess"] in record["gold"] for record in found)
        yield f"{name}: labeller {ours}, tagger {theirs}"
    for kind in (*TWICE, "senses"):
        found = [record for record in _records(work, "twice") if record["kind"] == kind]
        same = _share(_first(r) == r["first"][0] for r in found)
        overlap = _share(not {_first(r), *r["senses"]}.isdisjoint(r["first"]) for r in found)
        yield f"{kind}, twice: the same {same}, overlapping {overlap}"
    found = list(_records(work, "semcor"))
    yield f"second opinion, as SemCor: {_share(_first(r) in r['gold'] for r in found)}"
    yield f"second opinion, as the tagger: {_share(_first(r) == r['guess'] for r in found)}"
    for kind in (*store.LABELLED, *store.WRITTEN):
        checked = [answers.checked(batch) for batch in batches(work, kind)]
        rates = [r for records in checked if (r := answers.pass_rate(kind, records)) is not None]
        written = (word for records in checked for r in records for word in r.get("words", ()))
        if confirmed := [word["confirmed"] for word in written if "confirmed" in word]:
            yield f"{kind}, read blind: {_share(confirmed)} confirmed"
        if rates:
            yield f"{kind}: {len(rates)} batches pass from {min(rates):.1%} to {max(rates):.1%}"


def census(root: Path) -> Iterator[str]:
    """Yield the counts of the data card."""
    for kind in (*store.LABELLED, *store.WRITTEN):
        sizes = {part: sum(1 for _ in store.load(root, kind, [part])) for part in store.PARTS}
        words = [record.get("words", [record])[0] for record in store.load(root, kind)]
        yield f"{kind}: {sizes}, {len({word['lemma'] for word in words}):,} lemmas"
        for field in "draw", "reason":
            yield f"  {field}: {dict(Counter(word.get(field) for word in words).most_common())}"
        senses = Counter(key for w in words for key in w.get("senses", [w.get("sense")])[:1] if key)
        ample = sum(count >= SENTENCES_A_SENSE for count in senses.values())
        yield f"  senses: {len(senses):,}, of which {ample:,} have {SENTENCES_A_SENSE} or more"
    yield f"supplement: {len(store.load_supplement(root)):,} senses"


def _records(work: Path, *kinds: str) -> Iterator[Record]:
    return (record for batch in batches(work, *kinds) for record in answers.read(batch).records)


def _sample(work: Path, kind: str, count: int) -> list[Record]:
    found = list(_records(work, kind))
    return random.Random(0).sample(found, min(count, len(found)))


def _first(label: Record) -> str:
    return str(label["senses"][0] if label["senses"] else label["reason"])


def _share(passes: Iterable[bool]) -> str:
    counts = Counter(passes)
    return f"{counts[True] / max(counts.total(), 1):.1%} of {counts.total():,}"
