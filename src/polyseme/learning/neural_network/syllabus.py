"""Gather the training text from its sources, and hold some out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats.walking import read
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import Sense
from polyseme.learning.neural_network import lessons
from polyseme.learning.neural_network.lessons import Lesson, Mark, count_senses, is_fully_tagged
from polyseme.learning.neural_network.parsed_roles import parsed
from polyseme.syntax.analyser import Analyser

HOLD_OUT_EVERY = 15  # Of SemCor's fully tagged documents.
PARSED_LABELS, PARSED_SENTENCES = 3000, 25_000  # For the roles of their unlabelled words.
SEMCOR_WEIGHT = 0.01  # In the prior, of a tag of SemCor's beside a label.
EVERYDAY_WEIGHT = 0.5  # Of a label on a written sentence.
WRITTEN = "names", "senses", "supplement", "twins"  # The kinds with one label a sentence.
CONTRAST_EVERY = 10  # Of a word's written sentences, one is also set beside another.
MOST_HELD_OUT = 3000  # Of each kind of our own development data.
Held = TypeVar("Held")


@dataclass(frozen=True)
class Materials:
    semcor: Path
    glosses: Path
    dev: Sequence[Path]
    data: Path | None = None  # The model-labelled data,
    corpus: Path | None = None  # and the text that its labels point into.
    examples: Sequence[Path] = ()
    foreign: Path | None = None


class Syllabus:
    def __init__(self, materials: Materials, inventory: Inventory, analyser: Analyser) -> None:
        data, corpus = materials.data, materials.corpus
        if (data is None) != (corpus is None):
            raise InputError("--data and --corpus go together: the labels point into the corpus.")
        self.training, self.held_out = _split(
            sorted(_read(materials.semcor), key=lambda d: str(d.id))
        )
        second = lessons.records(data / "labelled", "semcor.train") if data else ()
        opinions = {label["check"]: label["senses"] for label in second}
        self.semcor = [
            lessons.of_document(d, opinions)._replace(
                rest="function" if is_fully_tagged(d) else "unknown"
            )
            for d in self.training
        ]
        self.definitions, self.sentences = _from_glosses(_read(materials.glosses), inventory)
        self.sentences += [
            lessons.of_document(d) for path in materials.examples for d in _read(path)
        ]
        self.sentences += map(_defined, _supplement(inventory))
        if materials.foreign:
            self.sentences += lessons.foreign(materials.foreign)
        self.given = {
            name: list(map(lessons.of_document, documents))
            for name, documents in [
                ("held-out SemCor", self.held_out),
                *((str(p), _read(p)) for p in materials.dev),
            ]
        }
        self.labels: list[Lesson] = []
        self.all_words: list[Lesson] = []
        self.modern: list[Lesson] = []
        self.raw: dict[str, list[Lesson]] = {}
        self.prior: dict[str, float] = dict(count_senses(self.semcor))
        if data and corpus:
            self._add_ours(data, corpus, inventory, analyser)
        self.prior = {key: count for key, count in self.prior.items() if inventory.sense(key)}

    @property
    def sources(self) -> list[list[Lesson]]:
        """All that is trained on."""
        like_users_text = self.all_words + self.modern
        return [self.semcor, self.definitions, self.sentences, self.labels, like_users_text]

    def _add_ours(self, data: Path, corpus: Path, inventory: Inventory, analyser: Analyser) -> None:
        def labels(*patterns: str) -> list[dict[str, Any]]:
            return [r for pattern in patterns for r in lessons.records(data / "labelled", pattern)]

        def written(part: str, *kinds: str) -> list[Lesson]:
            return [each for kind in kinds for each in lessons.written(data, f"{kind}.{part}")]

        train, dev = (labels(f"multiwords.{part}", f"words.{part}") for part in ("train", "dev"))
        if not train:
            raise InputError(f"{data}: has no labelled/words.train.jsonl. Name the data's folder.")
        dev = _spread([label for label in dev if label["draw"] != "unsure"])
        found = lessons.in_context(train + dev, corpus)
        self.labels = _partly_parsed(found[: len(train)], PARSED_LABELS, analyser)
        # Real uses that WordNet lacks are scarce, so they come twice.
        self.labels += [each for each in found[: len(train)] if each.marks[0].reason == "missing"]
        sentences = _partly_parsed(written("train", *WRITTEN), PARSED_SENTENCES, analyser)
        self.sentences += [*sentences, *_contrasts(sentences)]
        real = list(parsed(lessons.in_sentences(labels("all-words.train"), corpus), analyser))
        everyday = list(parsed(written("train", "everyday"), analyser))
        self.all_words, self.modern = real + everyday, written("train", "modern")
        self.raw = {
            "held-out labels": found[len(train) :],
            "held-out sentences": _spread(written("dev", *WRITTEN, "modern")),
            "held-out everyday sentences": written("dev", "everyday"),
        }
        weighed: list[tuple[float, Mapping[str, float]]] = [
            (SEMCOR_WEIGHT, self.prior),
            (1.0, lessons.random_counts(train, inventory)),
            (1.0, count_senses(real)),
            (EVERYDAY_WEIGHT, count_senses(everyday)),
        ]
        self.prior = defaultdict(float)
        for weight, counts in weighed:
            for key, count in counts.items():
                self.prior[key] += weight * count


def _supplement(inventory: Inventory) -> Iterator[Sense]:
    return map(inventory.first_member, np.flatnonzero(inventory.ilis == 0).tolist())


def _defined(sense: Sense) -> Lesson:
    word = sense.lemma.replace("_", " ")
    mark = Mark(0, len(word), sense.lemma, (sense.key,), None, sense.pos)
    return Lesson(f"{word}: {sense.definition}", [mark])


def _partly_parsed(found: list[Lesson], count: int, analyser: Analyser) -> list[Lesson]:
    step = len(found) // count + 1
    found[::step] = parsed(found[::step], analyser)
    return found


def _contrasts(sentences: Sequence[Lesson]) -> Iterator[Lesson]:
    """Set two senses of a word side by side. In real text a word mostly keeps to one."""
    by_lemma, random = defaultdict(list), np.random.default_rng(0)
    for number in random.permutation(len(sentences)).tolist():
        by_lemma[sentences[number].marks[0].lemma].append(sentences[number])
    for its in by_lemma.values():
        for first, second in zip(its[::CONTRAST_EVERY], its[1::CONTRAST_EVERY], strict=False):
            if first.marks[0].senses != second.marks[0].senses:
                others = random.integers(len(sentences), size=random.integers(3))
                some = [first, second, *(sentences[n] for n in others)]
                yield lessons.joined(some[n] for n in random.permutation(len(some)))


def _spread(items: list[Held]) -> list[Held]:
    return items[:: len(items) // MOST_HELD_OUT + 1]


def _read(path: Path) -> list[Document]:
    documents = [document for document in read(path) if document.spans]
    if not any(span.senses for document in documents for span in document.spans or ()):
        raise InputError(f"{path}: has no word with a sense. Name labelled data.")
    return documents


def _split(semcor: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    full = list(filter(is_fully_tagged, semcor))
    held_out = full[min(HOLD_OUT_EVERY, len(full)) // 2 :: HOLD_OUT_EVERY]
    ids = {document.id for document in held_out}
    training = [document for document in semcor if document.id not in ids]
    if not training or not held_out:
        raise InputError("--semcor needs two or more documents with nouns: one is held out.")
    return training, held_out


def _from_glosses(
    glosses: Sequence[Document], inventory: Inventory
) -> tuple[list[Lesson], list[Lesson]]:
    """Return the definitions and the examples. "word: definition" labels every sense once."""
    ids = (synset.replace("s", "a") for synset in inventory.ids)
    rows = {synset[-1] + synset[:8]: row for row, synset in enumerate(ids)}
    definitions, examples = [], []
    for gloss in glosses:
        definition, *others = list(_lines(gloss)) or [Lesson("", [])]
        examples += [example._replace(text=f"{example.text}.") for example in others]
        row = rows[str(gloss.id).replace("s", "a")]
        pos = inventory.first_member(row).pos or ""
        words = [inventory.senses(word.lower(), pos) for word in inventory.members(row)]
        words = [senses for senses in words if len(senses) > 1] or words
        sense = next(s for s in words[row % len(words)] if s.row == row)
        word = next(w for w in inventory.members(row) if w.lower() == sense.lemma).replace("_", " ")
        marks = [
            Mark(0, len(word), sense.lemma, (sense.key,), None, pos),
            *lessons.moved(definition.marks, len(word) + 2),
        ]
        definitions.append(Lesson(f"{word}: {definition.text}", marks))
    return definitions, examples


def _lines(gloss: Document) -> Iterator[Lesson]:
    marks = lessons.of_document(gloss).marks
    for line in re.finditer(".+", gloss.text):
        inside = [mark for mark in marks if line.start() <= mark.start < line.end()]
        yield Lesson(line[0].rstrip(";."), lessons.moved(inside, -line.start()))
