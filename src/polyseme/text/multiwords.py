"""WordNet's multiwords in a parse: "hot dogs", "took place", "well-known", "of course"."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from polyseme.text.parse import LABELS, TAGS, Tokens
from polyseme.text.roles import NAME
from polyseme.text.words import Words
from polyseme.wordnet.inventory import PARTS_OF_SPEECH, wordnet
from polyseme.wordnet.morphology import fold

# After a verb these usually keep their own meaning: "live in Rome" is not WordNet's "live in".
_FREE_PREPOSITIONS = {"in", "on", "to", "at", "into", "by", "for", "with", "from", "over", "up"}


class Multiword(NamedTuple):
    rows: range
    lemma: str
    pos: str

    @property
    def entry(self) -> str:
        return f"{self.lemma} {self.pos}"


@functools.cache
def _index() -> tuple[dict[str, list[str]], set[str]]:
    """Return the entries by their spelling with `_` for any gap, and every start of one."""
    entries: dict[str, list[str]] = {}
    starts = set()
    for entry in wordnet().entries:
        if "_" in entry or "-" in entry:
            key = entry.partition(" ")[0].replace("-", "_").replace("'s", "_'s")
            entries.setdefault(key, []).append(entry)
            while key := key.rpartition("_")[0]:
                starts.add(key)
    return entries, starts


def matches(tokens: Tokens, words: Words, first: int) -> list[Multiword]:
    """Return every multiword that the tokens from `first` on could spell, the longest first."""
    parse = tokens.parse
    entries, starts = _index()
    found: list[Multiword] = []
    keys = [form for form in _forms(tokens, words, first) if form in starts]
    row, hyphens = first + 1, False
    while keys and row < len(parse):
        if parse.words[row] == "-" and not (parse.spaces[row - 1] or parse.spaces[row]):
            row, hyphens = row + 1, True
            continue
        if parse.sentence_starts[row]:
            break
        keys = [f"{key}_{form}" for key in keys for form in _forms(tokens, words, row)]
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
                if wordnet().has(lemma, pos)
            ]
        keys = [key for key in keys if key in starts]
    return sorted(found, key=lambda multiword: -len(multiword.rows))


def is_doubtful(tokens: Tokens, multiword: Multiword) -> bool:
    """Tell whether this is just a verb and a common preposition, and so more likely literal."""
    parse, last = tokens.parse, multiword.rows[-1]
    free = LABELS[parse.labels[last]] == "prep" and parse.words[last] in _FREE_PREPOSITIONS
    return multiword.pos == "VERB" and len(multiword.rows) == 2 and free


def fits(tokens: Tokens, words: Words, multiword: Multiword) -> bool:
    """Tell whether the parse lets these tokens be one word of that part of speech."""
    parse, rows, pos = tokens.parse, multiword.rows, multiword.pos
    first, last, head = rows[0], rows[-1], tokens.head(rows)
    tag = {row: TAGS[parse.tags[row]] for row in rows}
    label = {row: LABELS[parse.labels[row]] for row in rows}
    outward = [row for row in rows if parse.heads[row] == row or int(parse.heads[row]) not in rows]
    if not parse.spaces[first:last].any():  # Hyphens bind it, so only its class is in doubt.
        return pos == "ADJ" or label[head] != "amod" or not wordnet().has(multiword.lemma, "ADJ")
    if pos == "NOUN":
        # In "hot dog stand", both "hot" and "dog" may hang from "stand".
        together = len(outward) == 1 or all(parse.heads[row] > last for row in outward)
        is_noun = tag[head].startswith("NN") and tag[first] not in ("DT", "IN", "PRP")
        is_noun &= label[last] != "prep"
        return (together and is_noun) or all(words.pos[row] == NAME for row in rows)
    if pos == "VERB":
        return outward == [first] and words[first].pos == "VERB" and tag[last] != "TO"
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
    if wordnet().has(multiword.lemma, "ADJ") and wordnet().has(multiword.lemma, "ADV"):
        return len(outward) == 1 and not leaks and modifies_noun == (pos == "ADJ")
    is_phrase = not tag[head].startswith(("VB", "NN")) or label[head] in ("amod", "npadvmod")
    return len(outward) == 1 and not leaks and is_phrase


def _forms(tokens: Tokens, words: Words, row: int) -> Iterator[str]:
    """Yield a token's own spelling and its lemma, since any part of a multiword may inflect."""
    form = fold(tokens.parse.words[row])
    yield form
    lemma = next(iter(words[row].lemmas), form).partition("_")[0]
    if lemma != form:
        yield lemma
