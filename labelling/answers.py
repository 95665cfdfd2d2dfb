"""Read any batch's answers, and judge whether the batch is good enough to keep."""

import functools
from collections.abc import Callable
from pathlib import Path

from labelling import labels, lookalikes, sentences, supplement
from labelling.store import DOMAINS
from labelling.work import Batch, Reading, Record, batches

SURE = 0.9
ENOUGH = 20  # Checkable items, to judge a batch by.
# A batch is done again if less than this share of its checkable items pass. Slipped numbers or
# careless reading fall far below, and the batches that were kept lie well above.
_CHECKED_BY_TAGGER = "words", "all-words", *DOMAINS
FLOORS = {
    **dict.fromkeys(_CHECKED_BY_TAGGER, 0.8),
    "semcor": 0.5,
    "senses": 0.8,
    "supplement": 0.6,
    "names": 0.8,
    "twins": 0.7,
}
_READERS: dict[str, Callable[[Batch], Reading]] = {
    "senses": sentences.read,
    "modern": sentences.read,
    "supplement": supplement.read,
    "names": lookalikes.read_names,
    "twins": lookalikes.read_twins,
}


def read(batch: Batch) -> Reading:
    return _READERS.get(batch.kind, labels.read)(batch)


def checked(batch: Batch) -> list[Record]:
    """Return a batch's records. A sentence that was read blind says whether that confirmed it."""
    records = read(batch).records
    for record in records if batch.kind in _READERS else ():
        if blind := _blind_readings(batch.work).get(record["text"]):
            (word,) = record["words"]
            if word["sense"]:
                word["confirmed"] = word["sense"] in blind["senses"]
            else:
                word["confirmed"] = not blind["senses"]
    return records


def pass_rate(kind: str, records: list[Record]) -> float | None:
    """Return the share of a batch that agrees with a second judge, or None if it has none."""
    if kind in _CHECKED_BY_TAGGER:
        sure = (r for r in records if r.get("confidence", 0) >= SURE and r["senses"])
        passes = [r["guess"] in r["senses"] for r in sure]
    elif kind == "semcor":
        passes = [bool({r["guess"], *r["gold"]} & set(r["senses"])) for r in records]
    else:
        words = (word for record in records for word in record.get("words", ()))
        passes = [word["confirmed"] for word in words if "confirmed" in word]
    return sum(passes) / len(passes) if len(passes) >= ENOUGH else None


@functools.cache
def _blind_readings(work: Path) -> dict[str, Record]:
    return {r["sentence"]: r for batch in batches(work, "blind") for r in read(batch).records}
