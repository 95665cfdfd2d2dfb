"""Ways to group items, to see where a method does well."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from polyseme.document import Document, Span
from polyseme.evaluation.items import Item, as_documents
from polyseme.inventory.base import Inventory
from polyseme.inventory.overlay import Overlay
from polyseme.methods.local_context import Relations, context_features
from polyseme.parts.contents import Contents
from polyseme.syntax.relations import GROUPS
from polyseme.targets.blocks import blocks
from polyseme.targets.given import GivenTargets

Groups: TypeAlias = dict[str, list[int]]  # The places of each group's items.


def plain_breakdowns(items: Sequence[Item]) -> dict[str, Groups]:
    """Group by part of speech, and by word where there are few enough to list."""
    groups = {"part of speech": _group(items, lambda n: [items[n].pos or "unknown"])}
    if len({item.lemma for item in items}) <= 50:
        groups["word"] = _group(items, lambda n: [items[n].lemma])
    return groups


def analysis(
    contents: Contents, documents: Sequence[Document], items: Sequence[Item]
) -> dict[str, Groups]:
    """Group by polysemy, the rank of the right sense, corpus frequency, relation and PMI."""
    database = contents.database
    features = list(_features(contents, as_documents(documents, items)))
    numbers = [database.numbers.get(f"{item.lemma} {item.pos}") for item in items]
    group_of = {r: name for name in GROUPS if name not in ("core", "all") for r in GROUPS[name]}

    def frequency(n: int) -> float:
        return 0 if (number := numbers[n]) is None else int(database.frequencies[number])

    def relations(n: int) -> list[str]:
        return sorted({group_of.get(slot, str(slot)) for slot, _ in features[n]}) or ["none"]

    def pmi(n: int) -> float:
        known = [(slot, database.numbers[x]) for slot, x in features[n] if x in database.numbers]
        word = np.array([] if numbers[n] is None else [numbers[n]], int)
        found = (database.pairs(r.relation).look_up(word, r.side, x).sum() for r, x in known)
        return float(max(found, default=0))

    return {
        "polysemy": _ranges(items, lambda n: items[n].polysemy, [0, 1, 2, 3, 5, 10]),
        "right sense": _group(items, lambda n: [_rank(items[n], contents.inventory)]),
        "corpus frequency": _ranges(items, frequency, [0, 100, 1000, 10_000]),
        "relation": _group(items, relations),
        "highest PMI": _ranges(items, pmi, [0, 0.001, 1, 2, 4]),
    }


def _features(contents: Contents, documents: Sequence[Document]) -> Iterator[Relations]:
    for document in documents:
        found: dict[Span, Relations] = {}
        for block in blocks(document, contents):
            (targets,) = GivenTargets(Overlay(contents.inventory))([block])
            found |= dict(
                zip(block.spans or (), context_features(block, targets, False), strict=True)
            )
        yield from (found[span] for span in document.spans or ())


def _rank(item: Item, inventory: Inventory) -> str:
    senses = inventory.senses(item.lemma, item.pos or "")
    return "the first" if senses and senses[0].key in item.span.senses else "not the first"


def _group(items: Sequence[Item], names: Callable[[int], list[str]]) -> Groups:
    groups = defaultdict(list)
    for n in range(len(items)):
        for name in names(n):
            groups[name].append(n)
    return dict(sorted(groups.items()))


def _ranges(items: Sequence[Item], value: Callable[[int], float], edges: list[float]) -> Groups:
    names = [
        *(f"{a:g} to under {b:g}" for a, b in itertools.pairwise(edges)),
        f"{edges[-1]:g} or more",
    ]
    groups = _group(items, lambda n: [names[bisect.bisect_right(edges, value(n)) - 1]])
    return {name: groups[name] for name in names if name in groups}
