"""The examples that a trained model keeps. Classifiers are fitted from them when first needed."""

import functools
import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeVar

from polyseme.inventory import princeton
from polyseme.inventory.base import Inventory
from polyseme.inventory.overlay import Overlay, is_in_capitals, stands_out
from polyseme.inventory.sense import Sense
from polyseme.storage.part import Part

FILE = "examples.json.xz"
VECTORS_FILE = "example-vectors.npz"


class Example(NamedTuple):
    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    sense: str

    @property
    def place(self) -> tuple[str, int, int]:
        return self.text, self.start, self.end


class Definition(NamedTuple):
    lemma: str
    pos: str | None
    sense: str
    text: str
    spelling: str = ""  # The glossary's, with its capitals.

    @property
    def subject(self) -> tuple[str, str | None, str]:
        return self.lemma, self.pos, self.sense

    @property
    def wording(self) -> tuple[str, str]:
        return self.sense, self.text

    def as_example(self) -> Example:
        """The encoder was trained to read "word: definition" as a use of that sense."""
        word = self.spelling if self.spelling.isupper() else self.lemma.replace("_", " ")
        return Example(f"{word}: {self.text}", 0, len(word), self.lemma, self.pos, self.sense)


Entry = TypeVar("Entry", Example, Definition)


@dataclass
class Examples:
    labelled: Sequence[Example]
    glossary: Sequence[Definition]
    method: str = "neural"  # What `auto` uses for these words.
    closed: bool = False  # Whether a word with senses of the user's has no others.

    def __bool__(self) -> bool:
        return bool(self.labelled or self.glossary)

    @functools.cached_property
    def everything(self) -> list[Example]:
        return [*self.labelled, *(definition.as_example() for definition in self.glossary)]

    def of(self, sense: Sense) -> list[Example]:
        """Return a sense's examples, its glossary definitions among them."""
        return self._by_sense.get((sense.lemma, sense.key), [])

    def definitions_of(self, sense: Sense) -> list[Definition]:
        return self._definitions.get((sense.lemma, sense.key), [])

    def uses_of(self, sense: Sense) -> list[Example]:
        """Return a sense's examples without its definitions, which come last among them."""
        return self.of(sense)[: len(self.of(sense)) - len(self.definitions_of(sense))]

    def over(self, inventory: Inventory) -> Overlay:
        """A word with any label that is not the inventory's has its labels as its own senses."""
        definitions = {(d.lemma, d.sense): d.text for d in self.glossary}
        words = defaultdict(list)
        for example in self.everything:
            words[example.lemma].append(example)
        overlay = Overlay(inventory, self.closed)
        for lemma, examples in words.items():
            known = {label: inventory.sense(label) for label in {e.sense for e in examples}}
            for pos in {example.pos for example in examples}:
                labels = sorted({e.sense for e in examples if e.pos in (None, pos)})
                if not all(map(known.get, labels)):
                    senses = (
                        known[label] or Sense(label, lemma, pos, definitions.get((lemma, label)))
                        for label in labels
                    )
                    overlay.add(lemma, pos, senses, {e.text[e.start : e.end] for e in examples})
            if not self.closed and all(
                is_in_capitals(*e.place) and stands_out(*e.place) for e in examples
            ):
                overlay.needs_capitals.add(lemma)
        return overlay

    def relabelled(self, label: Callable[[str, str], str]) -> Self:
        """`label` gives the new label for an old one and its word."""

        def renamed(entries: Sequence[Entry]) -> list[Entry]:
            return [e._replace(sense=label(e.sense, e.lemma)) for e in entries]

        return replace(self, labelled=renamed(self.labelled), glossary=renamed(self.glossary))

    def to_bytes(self) -> bytes:
        texts: dict[str, int] = {}
        labelled = [(texts.setdefault(e.text, len(texts)), *e[1:]) for e in self.labelled]
        content = {"texts": list(texts), "labelled": labelled, "glossary": self.glossary}
        return lzma.compress(json.dumps(content).encode(), preset=1)

    @classmethod
    def load(cls, part: Part | None, inventory: Inventory | None = None) -> Self:
        """Labels that were stored under another inventory are carried over to this one."""
        if part is None:
            return cls([], [])
        content = json.loads(lzma.decompress(part.read(FILE)))
        labelled = [Example(content["texts"][text], *rest) for text, *rest in content["labelled"]]
        glossary = [Definition(*row) for row in content["glossary"]]
        examples = cls(labelled, glossary, part.facts["method"], part.facts.get("closed", False))
        if inventory is None or inventory.name == part.facts.get("inventory", princeton.NAME):
            return examples
        labels = {example.sense: example.sense for example in examples.everything}
        carried = {old: new for new, old in inventory.rekeyed(labels).items()}
        return examples.relabelled(lambda label, _: carried.get(label, label))

    @functools.cached_property
    def _by_sense(self) -> dict[tuple[str, str], list[Example]]:
        examples = defaultdict(list)
        for example in self.everything:
            examples[example.lemma, example.sense].append(example)
        return examples

    @functools.cached_property
    def _definitions(self) -> dict[tuple[str, str], list[Definition]]:
        definitions = defaultdict(list)
        for definition in self.glossary:
            definitions[definition.lemma, definition.sense].append(definition)
        return definitions
