"""What the benchmarks share. Each takes the data folder that docs/results.md describes."""

import dataclasses
import json
import logging
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil

import polyseme
from polyseme.evaluation.items import Answer, Item, Selection, as_documents
from polyseme.evaluation.measures import Score
from polyseme.inventory.princeton import princeton
from polyseme.learning.from_examples.labels import LabelReader
from polyseme.parse import AlignedParse, Parse
from polyseme.targets.blocks import blocks

WORDNET = princeton()
POLYSEME = str(Path(sys.executable).with_name("polyseme"))
logging.getLogger("polyseme").setLevel(logging.ERROR)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, a row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def labelled_documents(paths: object, **relabel: str) -> list[polyseme.Document]:
    return LabelReader(WORDNET, relabel=relabel).read(paths)[0]


def tree_megabytes(process: psutil.Process) -> float:
    try:
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]) / 1e6
    except psutil.Error:
        return 0.0


def measure(*command: object) -> tuple[float, float]:
    """Return a command's seconds, and the peak megabytes of it and its children together."""
    started, peak = time.perf_counter(), 0.0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, tree_megabytes(process))
            time.sleep(0.01 if time.perf_counter() < started + 2 else 0.05)
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - started, peak


def first_words(files: Iterable[Path], count: int, spread: int = 1) -> Iterator[str]:
    """Yield every `spread`th document, until there are `count` words. The last is cut short."""
    for number, document in enumerate(polyseme.read(sorted(files))):
        if number % spread:
            continue
        paragraphs = []
        for paragraph in document.text.split("\n\n"):
            if count > 0:
                paragraphs.append(paragraph)
                count -= len(paragraph.split())
        yield "\n\n".join(paragraphs)
        if count <= 0:
            return


def write_corpus(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def parsed(
    model: polyseme.Model, documents: Sequence[polyseme.Document]
) -> list[polyseme.Document]:
    """Parse documents once, for the sake of many runs over them."""
    results = []
    for document in documents:
        parts = [block.analysis().tokens for block in blocks(document, model.contents)]
        starts, ends = (np.concatenate([getattr(t, n) for t in parts]) for n in ("starts", "ends"))
        tokens = AlignedParse(Parse.join([t.parse for t in parts]), starts, ends)
        results.append(dataclasses.replace(document, parsed=tokens))
    return results


def answers(
    model: polyseme.Model,
    method: str,
    documents: Sequence[polyseme.Document],
    items: Sequence[Item],
) -> list[Answer]:
    tagged = model.tag_many(as_documents(documents, items), method)
    return [Answer.of(word) for words in tagged for word in words]


def f1(model: polyseme.Model, method: str, documents: Sequence[polyseme.Document]) -> float:
    items = Selection().apply(documents, model.contents.overlay)
    found = answers(model, method, documents, items)
    return 100 * Score.of(list(zip(items, found, strict=True))).f1
