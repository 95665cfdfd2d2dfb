"""Choose the senses that have few examples, and ask for sentences that show them."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from labelling.words import WORDNET, Entry, by_frequency, describe
from labelling.work import Record, in_batches, new_batch
from polyseme import Sense

FEW = 3  # A sense with fewer labelled uses needs sentences.
FINE_SHADE_DELAY = 2  # Such a sense waits as if its word were this many times further down.
BATCH_SENSES = 750


def ask(work: Path, counts: Mapping[str, int], done: Collection[str], total: int) -> None:
    """Write batches for the `total` neediest senses. Those in `done` have sentences already."""
    entries = [entry for entry in by_frequency() if len(entry.senses) > 1]
    needy = [
        (rank * delay, rank, sense.key)
        for rank, entry in enumerate(entries, 1)
        for sense, delay in _needs(entry, counts)
        if sense.key not in done
    ]
    chosen = {key for _, _, key in sorted(needy)[:total]}
    groups = (
        [{**entry._asdict(), "sense": s.key} for s in entry.senses if s.key in chosen]
        for entry in entries
    )
    for batch in in_batches(filter(None, groups), BATCH_SENSES):
        items = [item for group in batch for item in group]
        numbers = {item["sense"]: number for number, item in enumerate(items, 1)}
        new_batch(work, "senses").write((_show(group[0], numbers) for group in batch), items)


def _needs(entry: Entry, counts: Mapping[str, int]) -> Iterator[tuple[Sense, int]]:
    """A sense is plainly different if no sense with examples shares its supersense."""
    shown = {sense.supersense for sense in entry.senses if counts.get(sense.key, 0) >= FEW}
    for sense in entry.senses:
        if counts.get(sense.key, 0) < FEW:
            is_plain = sense.supersense not in shown and not WORDNET.is_name(sense)
            yield sense, 1 if is_plain else FINE_SHADE_DELAY
            shown.add(sense.supersense)


def _show(item: Record, numbers: Mapping[str, int]) -> str:
    lines = [f"# {item['lemma'].replace('_', ' ')} ({item['pos'].lower()})"]
    for sense in Entry(item["lemma"], item["pos"]).senses:
        if sense.key in numbers:
            lines.append(f"{numbers[sense.key]}> {describe(sense)}")
        else:
            lines.append(f"- {describe(sense, example=False)[:90]}")
    return "\n".join(lines)
