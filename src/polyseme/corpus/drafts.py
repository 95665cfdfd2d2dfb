"""Discovered groups as records, and as labelled examples whose labels are still to be written."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

from polyseme.corpus.discovery import Group, line_of
from polyseme.formats.jsonl import plain
from polyseme.inventory.base import Inventory
from polyseme.text.occurrences import occurrences

HEADER = "word", "group", "new", "size", "sense", "text", "start", "nearest", "typical words"
EXAMPLES = 20  # Of each group. They are spread over its more typical half.

log = logging.getLogger(__name__)


def record(group: Group) -> dict[str, Any]:
    fields: dict[str, Any] = plain(group)
    sentences = [" ".join(line_of(hit).text.split()) for hit in group.uses[:5]]
    return fields | {"sentences": sentences}


def rows(groups: Sequence[Group], inventory: Inventory) -> Iterator[Sequence[object]]:
    for group in groups:
        word, nearest = group.word.replace("_", " "), group.nearest
        about = word, group.number, "yes" if group.new else "no", group.size
        notes = (
            nearest and f"{nearest.key} {nearest.definition or ''}",
            ", ".join(group.typical_words),
        )
        if not (found := examples(group, inventory)):
            log.warning("%s %d: none of its lines can serve as an example.", word, group.number)
        for text, start, _ in found:
            yield *about, "", text, start, *notes


def examples(group: Group, inventory: Inventory) -> list[tuple[str, int, int]]:
    """Return lines in which `train` finds the word. None starts as a spreadsheet's formula does."""
    found: list[tuple[str, int, int]] = []
    step = max(len(group.uses) // (2 * EXAMPLES), 1)
    for hit in group.uses[::step][: 2 * EXAMPLES]:
        document = line_of(hit)
        (span,) = document.spans or ()
        left = re.sub(r"\s+", " ", re.sub(r"^\W+", "", document.text[: span.start]))
        text = left + " ".join(document.text[span.start :].split())
        spans = occurrences(text, group.word, inventory.morphology)
        found += [(text, start, end) for start, end in spans if start == len(left)]
    return list(dict.fromkeys(found))[:EXAMPLES]
