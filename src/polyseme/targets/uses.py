"""Single uses of words as the encoder sees them, with all that they could be left open."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.algebra import Array
from polyseme.document import Document
from polyseme.inventory.sense import Sense
from polyseme.parts.contents import Contents
from polyseme.parts.decision import LISTED, Question
from polyseme.targets.blocks import Block
from polyseme.targets.weighing import Scales


class Use(NamedTuple):
    """`rows`, `shares` and `cosines` are those of its `senses`, and then of their rivals."""

    vector: Array  # In the space of the senses.
    topic: Array
    senses: tuple[Sense, ...]
    rows: Array
    shares: Array
    cosines: Array
    roles: Array  # The probability that it is a function word, and of each part of speech.


def view_uses(contents: Contents, documents: Sequence[Document]) -> list[Use]:
    """Read the spans of short documents."""
    blocks = [Block(d, 0, len(d.text), list(d.spans or ()), contents) for d in documents]
    scales = Scales(blocks)
    places = [
        (document.text, span.start, span.end, pieces)
        for number, document in enumerate(documents)
        for span in document.spans or ()
        for pieces in scales.pieces(number, [(span.start, span.end)])
    ]
    return view(scales, places)


def view(scales: Scales, places: Sequence[tuple[str, int, int, Sequence[int]]]) -> list[Use]:
    """A place is a text, a span of it, and that's first and past-the-last piece."""
    lister = scales.lister
    questions = [
        Question(lister.outcomes(lister.of_span(text, start, end)), [(first, last, first)])
        for text, start, end, (first, last) in places
    ]
    if not questions:
        return []
    verdicts, uses = scales.weigh(questions), []
    for question, option, vector, topic in zip(
        questions, verdicts.options, *scales.vectors(questions), strict=True
    ):
        (senses,), kinds = question.outcomes.options, question.outcomes.kinds
        shares = verdicts.shares[option.first : option.first + len(kinds)]
        count = int((kinds == LISTED).sum())
        rows = question.outcomes.synsets[:count]
        cosines = verdicts.cosines[option.first : option.first + count]
        roles = scales.roles[question.pieces[0][0]]
        uses.append(Use(vector, topic, senses, rows, shares[:count], cosines, roles))
    return uses
