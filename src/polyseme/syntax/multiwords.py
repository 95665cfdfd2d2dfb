"""An inventory's multiwords in a parse: "hot dogs", "took place", "well-known", "of course"."""

from collections.abc import Iterator
from typing import NamedTuple

from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.parse import LABELS, TAGS, AlignedParse
from polyseme.syntax.analyser import Analysis
from polyseme.syntax.roles import NAME

# After a verb these usually keep their own meaning: "live in Rome" is not WordNet's "live in".
_FREE_PREPOSITIONS = {"in", "on", "to", "at", "into", "by", "for", "with", "from", "over", "up"}


class Multiword(NamedTuple):
    rows: range
    lemma: str
    pos: str

    @property
    def entry(self) -> str:
        return f"{self.lemma} {self.pos}"


def matches(inventory: Inventory, analysis: Analysis, first: int) -> list[Multiword]:
    """Return every multiword that the tokens from `first` on could spell, the longest first."""
    parse = analysis.tokens.parse
    entries, starts, _ = inventory.multiwords(tuple(_forms(analysis, first)))
    found: list[Multiword] = []
    keys = [form for form in _forms(analysis, first) if form in starts]
    row, hyphens = first + 1, False
    while keys and row < len(parse):
        if parse.words[row] == "-" and not (parse.spaces[row - 1] or parse.spaces[row]):
            row, hyphens = row + 1, True
            continue
        if parse.sentence_starts[row]:
            break
        keys = [f"{key}_{form}" for key in keys for form in _forms(analysis, row)]
        row += 1
        spellings = [entry for key in keys for entry in entries.get(key, ())]
        # "well known" may stand for "well-known", and "co-operate" for "cooperate".
        spellings.sort(key=lambda entry: ("-" in entry) != hyphens)
        found[:0] = [Multiword(range(first, row), *entry.split()) for entry in spellings]
        if hyphens:
            closed = [key.replace("_", "") for key in keys]
            found += [
                Multiword(range(first, row), lemma, pos)
                for lemma in closed
                for pos in PARTS_OF_SPEECH
                if inventory.has(lemma, pos)
            ]
        keys = [key for key in keys if key in starts]
    return sorted(found, key=lambda multiword: -len(multiword.rows))


def is_doubtful(tokens: AlignedParse, multiword: Multiword) -> bool:
    """Tell whether this is just a verb and a common preposition, and so more likely literal."""
    parse, last = tokens.parse, multiword.rows[-1]
    free = LABELS[parse.labels[last]] == "prep" and parse.words[last] in _FREE_PREPOSITIONS
    return multiword.pos == "VERB" and len(multiword.rows) == 2 and free


def fits(inventory: Inventory, analysis: Analysis, multiword: Multiword) -> bool:
    """Tell whether the parse lets these tokens be one word of that part of speech."""
    tokens, readings = analysis
    parse, rows, pos = tokens.parse, multiword.rows, multiword.pos
    first, last, head = rows[0], rows[-1], tokens.head(rows)
    tag = {row: TAGS[parse.tags[row]] for row in rows}
    label = {row: LABELS[parse.labels[row]] for row in rows}
    outward = [row for row in rows if parse.heads[row] == row or int(parse.heads[row]) not in rows]
    if not parse.spaces[first:last].any():  # Hyphens bind it, so only its class is in doubt.
        return pos == "ADJ" or label[head] != "amod" or not inventory.has(multiword.lemma, "ADJ")
    if pos == "NOUN":
        # In "hot dog stand", both "hot" and "dog" may hang from "stand".
        together = len(outward) == 1 or all(parse.heads[row] > last for row in outward)
        is_noun = tag[head].startswith("NN") and tag[first] not in ("DT", "IN", "PRP")
        is_noun &= label[last] != "prep"
        return (together and is_noun) or all(readings.pos[row] == NAME for row in rows)
    if pos == "VERB":
        return outward == [first] and readings[first].pos == "VERB" and tag[last] != "TO"
    # An adjective or adverb is closed: "in front of" holds no "in front", nor "on time" a "time".
    around = range(max(first - 3, 0), min(last + 5, len(parse)))
    leaks = any(
        row not in rows
        and int(parse.heads[row]) in rows
        and (row > last or parse.heads[row] != head)
        for row in around
        if LABELS[parse.labels[row]] not in ("punct", "cc", "conj")
    )
    modifies_noun = label[head] in ("amod", "acomp", "attr", "oprd", "compound")
    if inventory.has(multiword.lemma, "ADJ") and inventory.has(multiword.lemma, "ADV"):
        return len(outward) == 1 and not leaks and modifies_noun == (pos == "ADJ")
    is_phrase = not tag[head].startswith(("VB", "NN")) or label[head] in ("amod", "npadvmod")
    return len(outward) == 1 and not leaks and is_phrase


def _forms(analysis: Analysis, row: int) -> Iterator[str]:
    """Yield a token's own spelling and its lemma, since any part of a multiword may inflect."""
    form = fold(analysis.tokens.parse.words[row])
    yield form
    lemma = next(iter(analysis.readings[row].lemmas), form).partition("_")[0]
    if lemma != form:
        yield lemma
