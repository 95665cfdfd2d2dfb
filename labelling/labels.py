"""Batches of uses to label, and the labels in their answers."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from labelling.words import WORDNET, describe, numbered
from labelling.work import Batch, Reading, Record, in_batches, new_batch
from polyseme.inventory.base import Inventory
from polyseme.inventory.modern import modern

BATCH_ITEMS = 1400
REASONS = {"m": "missing", "x": "name", "o": "other", "f": "function", "l": "literal"}
_ANSWER = re.compile(r"(\d+):(\S+)")


def ask(work: Path, kind: str, items: Iterable[Record], *, every_pos: bool = True) -> None:
    """Write batches. Words and their uses are shuffled, so no place tells how an item was drawn."""
    chance = random.Random(kind)
    by_lemma = defaultdict(list)
    for item in items:
        by_lemma[item["lemma"]].append(item)
    groups = [chance.sample(group, len(group)) for group in by_lemma.values()]
    chance.shuffle(groups)
    for batch in in_batches(groups, BATCH_ITEMS):
        shown, items_shown, number = [], [], 0
        for group in batch:
            lemma, parts = group[0]["lemma"], {item.get("pos") for item in group}
            lines = [f"# {lemma.replace('_', ' ')}"]
            senses = dict(numbered(lemma, _inventory(kind)))
            for name, sense in senses.items():
                if every_pos or sense.pos in parts:
                    lines.append(f"{name} {describe(sense)}")
            # The supplement may grow before the answers are read, and its numbers with it.
            keys = {name: sense.key for name, sense in senses.items()}
            items_shown += [item | {"keys": keys} for item in group]
            lines += [f"{n} {item['context']}" for n, item in enumerate(group, number + 1)]
            number += len(group)
            shown.append("\n".join(lines))
        new_batch(work, kind).write(shown, items_shown)


def read(batch: Batch) -> Reading:
    """Give each item its `senses`, or else a `reason`."""
    reading, answers = Reading(), dict(_ANSWER.findall(" ".join(batch.answers())))
    for number, item in enumerate(batch.items(), 1):
        answer, keys = answers.get(str(number)), item.pop("keys")
        if answer and (label := _label(answer, keys)):
            reading.records.append(item | label)
        else:
            problem = f"{answer} is no answer for" if answer else "no answer, under"
            reading.problems.append(f"{number}: {problem} {item['lemma']}: {item['context']}")
    return reading


def _inventory(kind: str) -> Inventory:
    """The words of everyday sentences are shown with the supplement's senses too."""
    return modern() if kind == "all-words" else WORDNET


def _label(answer: str, keys: dict[str, str]) -> Record | None:
    if answer in REASONS:
        return {"senses": [], "reason": REASONS[answer]}
    names = list(dict.fromkeys(answer.split("/")))
    if len(names) > 2 or not all(name in keys for name in names):
        return None
    return {"senses": [keys[name] for name in names]}
