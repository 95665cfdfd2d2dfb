"""`polyseme search`: the uses of a word or a sense in an index."""

import difflib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polyseme import lookup
from polyseme.corpus import tables
from polyseme.corpus.index_folder import Index
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.inventory.morphology import fold, regular_forms, stems
from polyseme.inventory.sense import PARTS_OF_SPEECH, Sense
from polyseme.model import Location, Model
from polyseme.text.occurrences import occurrences

REACH = 120  # Characters on each side of a hit.
LISTED = "(SELECT unnest(from_json(?, '[\"VARCHAR\"]')))"  # A list among the parameters.


@dataclass(frozen=True, slots=True)
class Hit:
    """`number` is its document's place in the corpus, from 1. Offsets point into that's text."""

    id: str | int | None
    file: str | None
    number: int
    start: int
    end: int
    text: str
    lemma: str
    pos: str | None
    sense: str | None
    confidence: float | None
    reason: str | None
    left: str
    right: str


@dataclass(frozen=True, slots=True)
class Count:
    """`value` is that of the field by which the counts are split, if they are."""

    sense: Sense | None
    lemma: str
    uses: int
    value: Any = None


class Query(NamedTuple):
    """A condition on the table `words`. Whatever a user typed is among its parameters."""

    condition: str
    parameters: Sequence[object]


class Concordance:
    def __init__(self, index: Index, query: Query) -> None:
        self.index = index
        self._query = query

    def counts(self, by: str | None = None) -> list[Count]:
        """Count the uses of each sense, the commonest first, and for each value of a field."""
        value = f"documents.{tables.quoted(self._field(by))}" if by else "NULL"
        joined = "JOIN documents USING (document)" if by else ""
        with self.index.database() as database:
            rows = database.execute(
                f"""SELECT w.sense, w.lemma, count(*) AS uses, {value} AS value
                FROM (FROM words WHERE {self._query.condition}) AS w {joined} GROUP BY 1, 2, 4
                ORDER BY sum(count(*)) OVER (PARTITION BY w.sense, w.lemma) DESC, 1, 2, 4""",
                _as_json(self._query.parameters),
            ).fetchall()
        model = self.index.model
        return [Count(key and sense_of(model, key, row[0]), *row) for key, *row in rows]

    def hits(self, limit: int | None = None, *, spread: bool = False) -> Iterator[Hit]:
        """Yield the uses in the corpus's order. With `spread`, a limit takes a fixed sample."""
        order = "hash(document, start)" if spread else "number, start"
        cut = "" if limit is None else f"ORDER BY {order} LIMIT {int(limit)}"
        with self.index.database() as database:
            database.execute(
                f"""CREATE TEMP TABLE hits AS FROM (FROM words WHERE {self._query.condition})
                JOIN (SELECT document, number FROM documents) USING (document) {cut}""",
                _as_json(self._query.parameters),
            )
            left = database.execute("SELECT count(DISTINCT document) FROM hits").fetchall()[0][0]
            # A file at a time, so that no more of the corpus's text is ever held.
            for path in self.index.files["documents"]:
                its = tables.parquet([path])
                rows = database.execute(
                    f"""SELECT d.id, d.file, d.number, d.text, words FROM (
                        SELECT document, list(
                            (start, "end", text, lemma, pos, sense, confidence, reason)
                            ORDER BY start
                        ) AS words FROM hits GROUP BY document
                    ) JOIN (SELECT document, id, file, number, text FROM {its}) AS d
                    USING (document) ORDER BY 3"""
                ).fetchall()
                for name, file, number, text, words in rows:
                    for start, end, *rest in words:
                        around = text[max(start - REACH, 0) : start], text[end : end + REACH]
                        yield Hit(name, file, number, start, end, *rest, *around)  # type: ignore[call-arg]
                if not (left := left - len(rows)):
                    return

    def __iter__(self) -> Iterator[Hit]:
        return self.hits()

    def _field(self, name: str) -> str:
        names = fields(self.index)
        if found := next((each for each in names if each.lower() == name.lower()), None):
            return found
        listed = difflib.get_close_matches(name, names, 12, 0)
        raise InputError(f"the documents have no field {name!r}. Use {', '.join(listed)}.")


def search(
    index: Location | Index,
    word: str,
    *,
    sense: str | None = None,
    like: str | None = None,
    no_sense: bool = False,
    synonyms: bool = False,
    hyponyms: bool = False,
    model: Model | None = None,
) -> Concordance:
    """Find a word's uses: all, or those of one `sense`, of its sense in `like`, or of `no_sense`.

    `synonyms` adds the other words with those senses, and `hyponyms` the words for kinds of them.
    `model` is needed only if the one that made the index has moved.
    """
    opened = index if isinstance(index, Index) else Index(index, model)
    word = tables.storable(word).strip()
    if not word:
        raise InputError("the word is empty. Give a word or a phrase.")
    if sense is not None and like is not None:
        raise InputError("both --sense and --like were given. Give one or the other.")
    query, listed = of_word(opened.model, word), senses_of(opened.model, word)
    if no_sense:
        if sense is not None or like is not None or synonyms or hyponyms:
            raise InputError("--no-sense goes with no option that needs a sense. Give it alone.")
        return Concordance(opened, query._replace(condition=f"{query.condition} AND sense IS NULL"))
    if sense is not None or like is not None:
        chosen = (
            _like(opened, word, like) if like is not None else _named(opened, word, sense, listed)
        )
        query, listed = Query("(lemma = ? AND sense = ?)", [chosen.lemma, chosen.key]), [chosen]
    inventory = opened.model.contents.inventory
    rows = [each.row for each in listed if each.synset]
    wider = [*(rows if synonyms else ()), *(_below(inventory, rows) if hyponyms else ())]
    if wider:
        synsets = list(map(inventory.synset_id, wider))
        query = Query(f"(({query.condition}) OR synset IN {LISTED})", [*query.parameters, synsets])
    return Concordance(opened, query)


def fields(index: Index) -> list[str]:
    """Name the columns by which counts can be split."""
    with index.database() as database:
        names = [name for name, *_ in database.execute("DESCRIBE documents").fetchall()]
    return [name for name in names if name not in ("document", "number", "text")]


def of_word(model: Model, word: str) -> Query:
    """A word that is not listed has each of its forms as a lemma."""
    form, senses = fold(word), senses_of(model, word)
    lemmas = {form, *(sense.lemma for sense in senses)}
    if not senses:
        bases = {form, *stems(form, "NOUN"), *stems(form, "VERB")}
        lemmas |= {other for base in bases for other in regular_forms(base)}
    # "rose" is a form of the verb "rise", and not of the noun.
    condition = (
        f"lemma IN ({', '.join('?' * len(lemmas))}) AND (sense IS NULL OR sense IN {LISTED})"
    )
    return Query(condition, [*sorted(lemmas), [sense.key for sense in senses]])


def senses_of(model: Model, word: str) -> list[Sense]:
    """Return the senses of all that a word could be a form of, a user's among them."""
    contents = model.contents
    listed = lookup.listed_entries(contents.inventory, word)
    own = (s for pos in (None, *PARTS_OF_SPEECH) for s in contents.overlay.added(word, pos))
    theirs = (sense for entry in listed for sense in contents.inventory.senses(*entry))
    return list(dict.fromkeys([*own, *theirs]))


def sense_of(model: Model, key: str, lemma: str) -> Sense:
    found = (sense for sense in senses_of(model, lemma) if sense.key == key)
    return next(found, None) or Sense(key, lemma)


def _named(index: Index, word: str, label: str | None, listed: Sequence[Sense]) -> Sense:
    key = index.model.contents.inventory.resolve(label or "", word)
    if found := next((sense for sense in listed if sense.key == key), None):
        return found
    raise InputError(
        f"{label!r} is not a sense of {word!r}. A search without --sense lists those in use."
    )


def _like(index: Index, word: str, sentence: str) -> Sense:
    spans = occurrences(sentence, word, index.model.contents.inventory.morphology)
    if not spans:
        raise InputError(f"the word {word!r} is not in the sentence {sentence!r}. Put it in.")
    found = index.model.sense_at(sentence, spans[0][0], index.method)
    if found is None or found.sense is None:
        raise InputError(
            f"{word!r} has no sense in that sentence, since {found and found.reason}. Use "
            "--no-sense for such uses, or `polyseme discover` to group them."
        )
    return found.sense


def _below(inventory: Inventory, rows: Sequence[int]) -> list[int]:
    above, starts = inventory.array("ancestors"), inventory.array("ancestors_starts")
    found = starts.searchsorted(np.flatnonzero(np.isin(above, rows)), "right") - 1
    return sorted(set(found.tolist()) - set(rows))


def _as_json(parameters: Sequence[object]) -> list[object]:
    """DuckDB takes a long list far sooner as one string."""
    return [json.dumps(each) if isinstance(each, list) else each for each in parameters]
