"""The grammatical relations between the content words of a parse."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.parse import Parse
from polyseme.syntax.roles import ADJ, ADV, NAME, NONE, NOUN, VERB

PREPOSITIONS = tuple(
    """about across after against along among around as at before behind between by during for
    from in into like near of off on over through to toward under upon with within
    without""".split()
)
PROXIMITY_WINDOW = 5  # Content words on each side, within the sentence.
SYMMETRIC = ("coordination", "apposition", "near")
HEAD, DEPENDENT = 0, 1


class Slot(NamedTuple):
    """The side that a word takes in a relation. This is the r of the paper's <w, r, x>."""

    relation: str
    side: int

    def __str__(self) -> str:
        preposition = self.relation.removeprefix("_")
        usual = f"~ {preposition} X", f"X {preposition} ~"
        return _DESCRIPTIONS.get(self.relation, usual)[self.side]

    def describe(self, other: str) -> str:
        """Say the slot with its other word, as in "object of keep"."""
        return str(self).replace("X", other)


_DESCRIPTIONS = {
    "subject": ("has subject X", "subject of X"),
    "object": ("has object X", "object of X"),
    "adjective": ("has adjective X", "adjective of X"),
    "compound": ("has noun modifier X", "noun modifier of X"),
    "adverb": ("has adverb X", "adverb of X"),
    "degree": ("has degree X", "degree of X"),
    "predicate": ("is X", "said of X"),
    "possession": ("belongs to X", "possesses X"),
    "coordination": ("and/or X",) * 2,
    "apposition": ("in apposition to X",) * 2,
    "near": ("near the word X",) * 2,
}


def _slots(*relations: str) -> tuple[Slot, ...]:
    return tuple(Slot(r, side) for r in relations for side in range(1 if r in SYMMETRIC else 2))


GROUPS = {
    # For nouns, these are the paper's four. The other parts of speech take their inverses.
    "core": (*_slots("subject", "object", "adjective", "adverb", "degree"), Slot("compound", HEAD)),
    "modifiers": (Slot("compound", DEPENDENT), *_slots("predicate")),
    "prepositions": _slots(*(f"_{word}" for word in PREPOSITIONS)),
    "coordination": _slots("coordination"),
    "apposition": _slots("apposition"),
    "possession": _slots("possession"),
}
GROUPS["all"] = tuple(slot for slots in GROUPS.values() for slot in slots)
GROUPS["proximity"] = _slots("near")
GRAMMATICAL = tuple(dict.fromkeys(slot.relation for slot in GROUPS["all"]))


def slots_of(groups: str) -> tuple[Slot, ...]:
    """Return the slots of groups that are joined by `+`, as in `core+prepositions`."""
    for group in groups.split("+"):
        if group not in GROUPS:
            raise InputError(f"{group!r} is not a group of relations. Use {', '.join(GROUPS)}.")
    return tuple(dict.fromkeys(slot for group in groups.split("+") for slot in GROUPS[group]))


def extract(parse: Parse, pos: Array, *, proximity: bool) -> Iterator[tuple[str, Array, Array]]:
    """Yield each relation with the rows of its heads and of its dependents.

    A symmetric relation gives each pair once. Names and pronouns take part in none.
    """
    rows = np.arange(len(parse))
    noun, verb, adjective, adverb = (pos == code for code in (NOUN, VERB, ADJ, ADV))
    content = (pos != NONE) & (pos != NAME)

    # In "buy apples and pears", the pears are bought too.
    conjunct = parse.labelled("conj")
    first = np.where(conjunct, parse.heads, rows)
    for _ in range(4):
        first = first[first]
    heads = parse.heads[first]

    def labelled(*labels: str) -> Array:
        marks: Array = parse.labelled(*labels)[first]
        return marks

    def pairs(marks: Array, head: Array, dependent: Array = rows) -> tuple[Array, Array]:
        return head[marks], dependent[marks]

    # In "the report that they approved", the pronoun stands for the report.
    relative = parse.tagged("WDT", "WP") & parse.labelled("relcl")[heads]
    argument = np.where(relative, parse.heads[heads], rows)
    of_verb = noun[argument] & verb[heads]
    participle = verb & labelled("acl") & noun[heads]
    above = heads[heads]  # Of a preposition's object: the word that the phrase modifies.
    agent = noun & labelled("pobj") & labelled("agent")[heads] & verb[above]

    yield "subject", *pairs(of_verb & labelled("nsubj"), heads, argument)
    yield "subject", *pairs(agent, above)
    yield "subject", *pairs(participle & parse.tagged("VBG"), rows, heads)
    yield "object", *pairs(of_verb & labelled("dobj", "nsubjpass"), heads, argument)
    yield "object", *pairs(participle & parse.tagged("VBN"), rows, heads)
    yield "adjective", *pairs(adjective & labelled("amod", "compound") & noun[heads], heads)
    yield "compound", *pairs(noun & labelled("compound", "nmod", "amod") & noun[heads], heads)
    yield "adverb", *pairs(adverb & labelled("advmod", "neg") & verb[heads], heads)
    yield "degree", *pairs(adverb & labelled("advmod") & (adjective | adverb)[heads], heads)
    yield "possession", *pairs(noun & labelled("poss") & noun[heads], heads)
    yield "apposition", *pairs(noun & parse.labelled("appos") & noun[parse.heads], parse.heads)
    yield "coordination", *pairs(conjunct & content & (pos == pos[parse.heads]), parse.heads)

    subjects = np.full(len(parse), -1)
    is_subject = noun & parse.labelled("nsubj")
    subjects[parse.heads[is_subject]] = rows[is_subject]
    yield (
        "predicate",
        *pairs(adjective & labelled("acomp") & (subjects[heads] >= 0), subjects[heads]),
    )

    objects = np.flatnonzero(noun & labelled("pobj") & labelled("prep")[heads] & content[above])
    words = np.array([parse.words[row].lower() for row in heads[objects].tolist()], object)
    for word in sorted(set(words) & set(PREPOSITIONS)):
        yield f"_{word}", above[objects[words == word]], objects[words == word]

    if proximity:
        places, sentences = rows[content], np.cumsum(parse.sentence_starts)[content]
        for distance in range(1, PROXIMITY_WINDOW + 1):
            together = sentences[distance:] == sentences[:-distance]
            yield "near", *pairs(together, places[:-distance], places[distance:])
