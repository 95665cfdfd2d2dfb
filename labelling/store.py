"""The files under `data/`: JSON Lines, each kind in a training and a development part."""

import json
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from labelling.work import Record
from polyseme.storage.atomic import writing

ROOT = Path(__file__).parent.parent / "data"
SUPPLEMENT = Path("supplement", "senses.jsonl")
DOMAINS = "finance", "sports"  # Nothing that ships is trained on these.
LABELLED = "words", "multiwords", "semcor", "all-words", *DOMAINS
READ_BLIND = "senses", "supplement", "names", "twins"
WRITTEN = *READ_BLIND, "modern", "everyday"
PARTS = "train", "dev"
HELD_OUT = 20  # One in this many.


def part_of(unit: str) -> str:
    """Say where a document's labels go, or a sense's sentences."""
    return "train" if zlib.crc32(unit.encode()) % HELD_OUT else "dev"


def unit_of(kind: str, record: Record) -> str:
    """Name what is held out whole: a document, a sentence, or its sense, name or phrase."""
    if kind in LABELLED:
        return str(record["id"])
    if kind in ("modern", "everyday"):
        return str(record["text"])
    (word,) = record["words"]
    return str(word["lemma"] if kind in ("names", "twins") else word["sense"] or word["supplement"])


def path_of(root: Path, kind: str, part: str) -> Path:
    return root / ("labelled" if kind in LABELLED else "written") / f"{kind}.{part}.jsonl.xz"


def load(root: Path, kind: str, parts: Iterable[str] = PARTS) -> Iterator[Record]:
    for path in (path_of(root, kind, part) for part in parts):
        if path.exists():
            yield from map(json.loads, lzma.decompress(path.read_bytes()).splitlines())


def save(root: Path, kind: str, records: list[Record], order: Callable[[Record], Any]) -> None:
    for part in ["dev"] if kind in DOMAINS else PARTS:
        chosen = (r for r in records if kind in DOMAINS or part_of(unit_of(kind, r)) == part)
        with writing(path_of(root, kind, part)) as draft:
            draft.write_bytes(lzma.compress(_lines(sorted(chosen, key=order))))


def load_supplement(root: Path) -> list[Record]:
    path = root / SUPPLEMENT
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def save_supplement(root: Path, entries: Iterable[Record]) -> None:
    with writing((root / SUPPLEMENT).resolve()) as draft:
        draft.write_bytes(_lines(sorted(entries, key=lambda entry: entry["key"])))


def _lines(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
