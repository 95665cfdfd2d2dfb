"""Read labelled data: documents with labelled spans, glossaries, and key files."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from polyseme import formats
from polyseme.document import Document, Span
from polyseme.errors import InputError
from polyseme.formats import spreadsheet
from polyseme.formats.keys import is_gold, read_keys
from polyseme.formats.source import Source
from polyseme.formats.walking import Paths, sources
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.learning.from_examples import headwords
from polyseme.learning.from_examples.doubts import warn_of, warn_of_strays
from polyseme.parts.examples import Definition, Example
from polyseme.text.occurrences import could_be

SENSEVAL_MARKS = {"P": "a name", "U": "a use that no sense fits"}


@dataclass(frozen=True)
class LabelReader:
    inventory: Inventory
    format: str | None = None
    encoding: str | None = None
    relabel: Mapping[str, str] = field(default_factory=dict)

    def read(
        self, paths: Paths, answers: Collection[Path] = ()
    ) -> tuple[list[Document], list[Definition]]:
        """Return the documents with their labelled spans alone, and the glossaries' definitions.

        A key file labels the targets that lack labels, unless it is among a system's `answers`.
        """
        files: dict[str, list[Document]] = {}
        definitions: list[Definition] = []
        key_files = []
        for source, kind in sources(paths, self.format, self.encoding, formats.labelled_formats()):
            if kind == "key":
                if not any(Path(source.name).resolve() == path.resolve() for path in answers):
                    key_files.append(Source.of_bytes(source.plain_name, source.text().encode()))
                continue
            found, defined = self._read_file(source, kind)
            definitions += defined
            if found or not defined:
                files.setdefault(source.name, []).extend(found)
        if key_files and not files and not definitions:
            files = {source.name: self._bare_items(source) for source in key_files}

        documents = []
        for name, found in files.items():
            documents += self._checked(name, _with_keys(found, key_files))
        warn_of_strays(
            (headwords.of_span(self.inventory, document, span, label)[0], label, span.place)
            for document in documents
            for span in document.spans or ()
            for label in span.senses
            if not self.inventory.is_key(label) and label not in SENSEVAL_MARKS
        )
        return documents, definitions

    def label(self, label: str, word: str) -> str:
        return self.inventory.resolve(self.relabel.get(label, label), word)

    def _read_file(self, source: Source, kind: str) -> tuple[list[Document], list[Definition]]:
        if kind not in spreadsheet.ROWS:
            return list(formats.reader(kind)(source, self.inventory)), []
        documents, definitions = [], []
        for row in spreadsheet.with_groups_named(spreadsheet.ROWS[kind](source, "word", "text")):
            if "text" in row.cells:
                documents.append(spreadsheet.as_document(row, self.inventory))
                continue
            entry = spreadsheet.as_glossary_row(row)
            definitions.append(self._definition(entry))
            if entry.example:
                place = spreadsheet.locate(entry.example, entry.word, "", row.place, self.inventory)
                span = Span(*place, entry.word, entry.pos, (entry.sense,), place=row.place)
                documents.append(Document(entry.example, spans=(span,)))
        return documents, definitions

    def _definition(self, row: spreadsheet.GlossaryRow) -> Definition:
        label = self.label(row.sense, row.word)
        if row.pos not in (None, "PROPN", *PARTS_OF_SPEECH):
            raise InputError(
                f"{row.place}: {row.pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV."
            )
        if self.inventory.is_key(label) and not self.inventory.sense(label):
            raise InputError(
                f"{row.place}: {label} is not in {self.inventory.title}. "
                "`polyseme senses` lists keys."
            )
        word = headwords.headword(self.inventory, row.word, row.word, row.pos, label)
        return Definition(*word, label, row.definition, row.word)

    def _bare_items(self, source: Source) -> list[Document]:
        """A key file alone has no text. Its items can still score another key file."""
        return [
            Document(
                "_", name, (Span(0, 1, senses=tuple(senses), id=name),), reason="it has no text"
            )
            for name, senses in read_keys(source).items()
        ]

    def _checked(self, name: str, documents: Sequence[Document]) -> list[Document]:
        spans = [span for document in documents for span in document.spans or ()]
        if not any(span.senses for span in spans):
            raise InputError(
                f"{name}: has no word with a sense. Label some. If the labels are in a key file, "
                "name that file too, or put it beside NAME.data.xml as NAME.gold.key.txt."
            )
        warn_of(
            [(span.place, "has no sense, and is skipped") for span in spans if not span.senses], 1
        )
        wordless = [n for n, document in enumerate(documents, 1) if document.spans is None]
        warn_of([(f"{name}, text {n}", "has no words, and is skipped") for n in wordless], 1)

        def relabelled(document: Document, span: Span) -> Span:
            word = span.lemma or document.text[span.start : span.end]
            labels = tuple(self.label(label, word) for label in span.senses)
            return span if labels == span.senses else dataclasses.replace(span, senses=labels)

        return [
            dataclasses.replace(d, spans=tuple(relabelled(d, s) for s in d.spans or () if s.senses))
            for d in documents
        ]


def _with_keys(documents: list[Document], key_files: Iterable[Source]) -> list[Document]:
    spans = [span for document in documents for span in document.spans or ()]
    ids = {span.id for span in spans if span.id}
    fitting = {s.name: keys for s in key_files if ids & (keys := read_keys(s, ids)).keys()}
    if any(span.senses for span in spans):
        others = [
            (name, "is not used, since the data has labels")
            for name in fitting
            if not is_gold(name)
        ]
        warn_of(others, 1)
        return documents
    if len(fitting) > 1:
        raise InputError(
            f"{' and '.join(fitting)}: each labels the same targets. Name the data and one of them."
        )
    gold = next(iter(fitting.values()), {})

    def labelled(span: Span) -> Span:
        return dataclasses.replace(span, senses=tuple(gold.get(span.id or "", ())))

    return [
        dataclasses.replace(d, spans=d.spans and tuple(map(labelled, d.spans))) for d in documents
    ]


def examples_of(documents: Sequence[Document], inventory: Inventory) -> list[Example]:
    """Return the examples that can be learned from."""
    uses = [(d, span, label) for d in documents for span in d.spans or () for label in span.senses]
    marks = SENSEVAL_MARKS if any(s.id and inventory.is_key(label) for _, s, label in uses) else {}
    examples = []
    unknown, names, absent = [], [], []
    for document, span, label in uses:
        word = document.text[span.start : span.end]
        if document.reason:
            raise InputError("a key file has no text to learn from. Name its XML too.")
        if span.is_name or label in marks:
            names.append((span.place, f"{word!r} is {marks.get(label, 'a name')}, and is skipped"))
        elif inventory.is_key(label) and not inventory.sense(label):
            unknown.append((span.place, f"{label} is not in {inventory.title}, and is skipped"))
        else:
            lemma, pos = headwords.of_span(inventory, document, span, label)
            if not could_be(word, lemma, inventory.morphology):
                absent.append((span.place, f"the span holds {word!r}, which is not {lemma!r}"))
            examples.append(Example(document.text, span.start, span.end, lemma, pos, label))
    warn_of(names, 1)
    warn_of(unknown)
    warn_of(absent)
    return examples
