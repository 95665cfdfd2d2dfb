"""Under which word an example or a definition is filed."""

import dataclasses
from collections.abc import Iterable

from polyseme.document import Document, Span
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold, stems
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parts.examples import Definition, Example, Examples


def headword(
    inventory: Inventory, lemma: str | None, text: str, pos: str | None, label: str
) -> tuple[str, str | None]:
    if sense := inventory.sense(label):
        return sense.lemma, pos and sense.pos
    if pos not in PARTS_OF_SPEECH:
        pos = "NOUN" if pos == "PROPN" else None
    guesses = [pos] if pos else PARTS_OF_SPEECH
    lemmas = inventory.morphology.lemmas
    bases = (base for guess in guesses for base in lemmas(fold(text), guess, guess == "NOUN"))
    return fold(lemma or "") or next(bases, fold(text)), pos


def of_span(
    inventory: Inventory, document: Document, span: Span, label: str
) -> tuple[str, str | None]:
    return headword(inventory, span.lemma, document.text[span.start : span.end], span.pos, label)


def bases_among(words: Iterable[str], inventory: Inventory) -> dict[str, str]:
    """Map each word that is a form of another of them, as "pods" is of "pod", to that other."""
    present, bases = set(words), {}
    for word in present:
        forms = [*inventory.morphology.lemmas(word, "NOUN", True)]
        if not any(inventory.has(word, pos) for pos in ("NOUN", "VERB")):  # Unlike "building".
            forms += inventory.morphology.lemmas(word, "VERB", True)
        if not any(inventory.has(word, pos) for pos in PARTS_OF_SPEECH):
            forms += [*stems(word, "NOUN"), *stems(word, "VERB")]
        if base := next((form for form in forms if form != word and form in present), None):
            bases[word] = base
    return bases


def merged(examples: Examples, inventory: Inventory) -> Examples:
    """File the forms of one word together. A key of the inventory's keeps its own lemma."""
    labelled, glossary = examples.labelled, examples.glossary
    entries: list[Example | Definition] = [*labelled, *glossary]
    bases = bases_among((entry.lemma for entry in entries), inventory)
    labels = {(entry.lemma, entry.sense) for entry in glossary}
    for entry in glossary:  # A glossary may well define both "damages" and "damage".
        is_listed = any(inventory.has(entry.lemma, pos) for pos in PARTS_OF_SPEECH)
        if is_listed or (bases.get(entry.lemma), entry.sense) in labels:
            bases.pop(entry.lemma, None)

    def lemma(entry: Example | Definition) -> str:
        return entry.lemma if inventory.sense(entry.sense) else bases.get(entry.lemma, entry.lemma)

    return dataclasses.replace(
        examples,
        labelled=[example._replace(lemma=lemma(example)) for example in labelled],
        glossary=[definition._replace(lemma=lemma(definition)) for definition in glossary],
    )
