"""The work folder: batches for the labeller, keys that it never sees, and its answers."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]
PAGE_CHARACTERS = 90_000


@dataclass
class Reading:
    """What a batch's answers gave, and what is wrong with them."""

    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Batch:
    """Its name is a kind and a number, as in `words-007`."""

    work: Path
    name: str

    @property
    def kind(self) -> str:
        return self.name.rpartition("-")[0]

    def write(self, groups: Iterable[str], items: list[Record]) -> None:
        """Store what the labeller reads, in pages, and the items that its numbers stand for."""
        pages = [""]
        for group in groups:
            if len(pages[-1]) + len(group) > PAGE_CHARACTERS:
                pages.append("")
            pages[-1] += group + "\n"
        for folder in "batches", "keys", "answers":
            (self.work / folder).mkdir(parents=True, exist_ok=True)
        for number, page in enumerate(pages, 1):
            (self.work / "batches" / f"{self.name}.{number}.txt").write_text(page, encoding="utf-8")
        self._key.write_text(json.dumps(items), encoding="utf-8")

    def items(self) -> list[Record]:
        items: list[Record] = json.loads(self._key.read_bytes())
        return items

    def answers(self) -> list[str]:
        """Return the lines of all its answer files. A correction comes after what it corrects."""
        paths = sorted((self.work / "answers").glob(f"{self.name}.*txt"))
        lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
        return [line.strip() for line in lines if line.strip()]

    @property
    def _key(self) -> Path:
        return self.work / "keys" / f"{self.name}.json"


def batches(work: Path, *kinds: str) -> Iterator[Batch]:
    for kind in kinds:
        for path in sorted((work / "keys").glob(f"{kind}-*.json")):
            yield Batch(work, path.stem)


def new_batch(work: Path, kind: str) -> Batch:
    return Batch(work, f"{kind}-{len(list(batches(work, kind))) + 1:03}")


def in_batches(groups: Iterable[list[Record]], size: int) -> Iterator[list[list[Record]]]:
    """Deal whole groups into batches of about `size` items."""
    batch: list[list[Record]] = []
    for group in groups:
        batch.append(group)
        if sum(map(len, batch)) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
