"""Read labelled data, and report what looks wrong in it with its file and line."""

import dataclasses
import difflib
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from polyseme import formats
from polyseme.document import Document, Span
from polyseme.errors import InputError
from polyseme.formats import spreadsheet
from polyseme.formats.walking import Paths, sources
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold, stems
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.examples import Definition, Example
from polyseme.text.occurrences import occurrences

PLACES_SHOWN = 10

log = logging.getLogger(__name__)


def read_labelled(
    paths: Paths, format: str | None, relabel: Mapping[str, str], inventory: Inventory
) -> tuple[list[Document], list[Definition]]:
    """Return the documents with their labelled spans alone, and the glossaries' definitions."""
    documents, definitions = [], []
    for source, kind in sources(paths, format, formats.labelled_formats()):
        if kind == "csv" and spreadsheet.is_glossary(source):
            rows = list(spreadsheet.read_glossary(source))
            found = [_glossary_example(row, inventory) for row in rows if row.example]
            definitions += [_definition(row, relabel, inventory) for row in rows]
        else:
            rows, found = [], list(formats.reader(kind)(source, inventory))
        spans = [span for document in found for span in document.spans or ()]
        if not rows and not any(span.senses for span in spans):
            hint = "Put NAME.gold.key.txt beside NAME.data.xml." if kind == "unified" else ""
            raise InputError(f"{source.name}: has no word with a sense. {hint or 'Label some.'}")
        warn_of([(s.place, "has no sense, and is skipped") for s in spans if not s.senses], 1)
        warn_of(
            [
                (f"{source.name}, text {n}", "has no words, and is skipped")
                for n, d in enumerate(found, 1)
                if d.spans is None
            ],
            1,
        )
        documents += [_relabelled(document, relabel) for document in found]
    _report_strays(documents, inventory)
    return documents, definitions


def examples_of(documents: Iterable[Document], inventory: Inventory) -> list[Example]:
    """Return the examples that can be learned from."""
    examples = []
    unknown, names, absent = [], [], []
    for document in documents:
        for span in document.spans or ():
            word = document.text[span.start : span.end]
            for label in span.senses:
                if span.is_name:
                    names.append((span.place, f"{word!r} is a name, and is skipped"))
                elif inventory.is_key(label) and not inventory.sense(label):
                    unknown.append((span.place, f"{label} is not in WordNet 3.0, and is skipped"))
                else:
                    lemma, pos = _word(inventory, span.lemma, word, span.pos, label)
                    if not _is_form_of(word, lemma, inventory):
                        absent.append(
                            (span.place, f"the span holds {word!r}, which is not {lemma!r}")
                        )
                    examples.append(Example(document.text, span.start, span.end, lemma, pos, label))
    warn_of(names, 1)
    warn_of(unknown)
    warn_of(absent)
    # "pods" and "pod" with one label are one word, even where WordNet does not say so.
    labels = {(example.lemma, example.sense) for example in examples}
    bases = {
        lemma: stem
        for lemma, label in labels
        for stem in stems(lemma, "NOUN")
        if (stem, label) in labels
    }
    return [e._replace(lemma=bases.get(e.lemma, e.lemma)) for e in examples]


def warn_of(problems: Sequence[tuple[str, str]], shown: int = PLACES_SHOWN) -> None:
    """Warn of the first few problems of one kind, and count the rest."""
    for number, (place, problem) in enumerate(problems[:shown], 1):
        rest = len(problems) - shown if number == shown else 0
        log.warning("%s: %s%s.", place, problem, f" (and {rest:,} more like it)" if rest else "")


def _word(
    inventory: Inventory, lemma: str | None, text: str, pos: str | None, label: str
) -> tuple[str, str | None]:
    if sense := inventory.sense(label):
        return sense.lemma, pos and sense.pos
    if pos not in PARTS_OF_SPEECH:
        pos = "NOUN" if pos == "PROPN" else None
    guesses = [pos] if pos else PARTS_OF_SPEECH
    bases = (
        base
        for guess in guesses
        for base in inventory.morphology.lemmas(fold(text), guess, guess == "NOUN")
    )
    return fold(lemma or "") or next(bases, fold(text)), pos


def _is_form_of(text: str, lemma: str, inventory: Inventory) -> bool:
    # The span of a phrasal verb may hold the verb alone.
    return bool(occurrences(text, lemma.partition("_")[0], inventory.morphology))


def _definition(
    row: spreadsheet.GlossaryRow, relabel: Mapping[str, str], inventory: Inventory
) -> Definition:
    label = relabel.get(row.sense, row.sense)
    if row.pos not in (None, "PROPN", *PARTS_OF_SPEECH):
        raise InputError(
            f"{row.place}: {row.pos!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV."
        )
    if inventory.is_key(label) and not inventory.sense(label):
        raise InputError(
            f"{row.place}: {label} is not in WordNet 3.0. `polyseme senses` lists keys."
        )
    return Definition(*_word(inventory, row.word, row.word, row.pos, label), label, row.definition)


def _glossary_example(row: spreadsheet.GlossaryRow, inventory: Inventory) -> Document:
    text = row.example or ""
    if not (found := occurrences(text, row.word, inventory.morphology)):
        raise InputError(
            f"{row.place}: the word {row.word!r} is not in its example. Mend that row."
        )
    return Document(
        text, spans=(Span(*found[0], row.word, row.pos, (row.sense,), place=row.place),)
    )


def _relabelled(document: Document, relabel: Mapping[str, str]) -> Document:
    spans = (span for span in document.spans or () if span.senses)
    renamed = (
        dataclasses.replace(span, senses=tuple(relabel.get(s, s) for s in span.senses))
        if relabel
        else span
        for span in spans
    )
    return dataclasses.replace(document, spans=tuple(renamed))


def _report_strays(documents: Iterable[Document], inventory: Inventory) -> None:
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for span in document.spans or ():
            for label in span.senses:
                if not inventory.is_key(label):
                    lemma, _ = _word(
                        inventory, span.lemma, document.text[span.start : span.end], None, label
                    )
                    places[lemma][label].append(span.place)
    for labels in places.values():
        counts = Counter({label: len(found) for label, found in labels.items()})
        for stray, usual in _strays(counts):
            advice = f"is {stray!r} a slip for {usual!r}? It is kept; --relabel can correct it"
            warn_of([(place, advice) for place in labels[stray]])


def _strays(counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """A stray label differs from a commoner one in its case, or is rare and nearly the same."""
    labels = [label for label, _ in counts.most_common()]
    for place, label in enumerate(labels):
        for usual in labels[:place]:
            alike = difflib.SequenceMatcher(None, label, usual).ratio() >= 0.75
            numbered = re.sub(r"\d+|\b\w$|_\w$", "", label) == re.sub(r"\d+|\b\w$|_\w$", "", usual)
            edits = sum(line[0] != " " for line in difflib.ndiff(label, usual))
            slip = alike and edits <= 2 and not numbered and 2 * counts[label] <= counts[usual]
            if slip or label.casefold() == usual.casefold():
                yield label, usual
                break
