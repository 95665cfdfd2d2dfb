"""`polyseme discover`: the groups of a word's uses, and the words that seem to lack a sense."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.algebra import Array, unit
from polyseme.corpus import grouping, novelty
from polyseme.corpus.concordance import REACH, Concordance, Hit, Query, of_word, senses_of
from polyseme.corpus.index_folder import Index
from polyseme.document import Document, Reason, Span
from polyseme.errors import InputError, ModelError
from polyseme.inventory.morphology import stems
from polyseme.inventory.sense import Sense
from polyseme.inventory.stopwords import STOPWORDS
from polyseme.model import Location, Model
from polyseme.parts.contents import Contents
from polyseme.targets.uses import Use, view_uses
from polyseme.text.word_tokens import word_tokens
from polyseme.threads import in_batches

MOST_USES = 600  # Of one word, that are read again.
USES_OF_EACH = 60  # The same, for each word of a ranking.
LEAST_USES = 3  # In which a ranked word lacks a sense.
TOPIC_WEIGHT = 0.4  # Of the words around a use, beside its place among the senses.
SHOWN = 8  # Typical words, and neighbours.
_MAYBE_CUT = re.compile(r"^\S*\s+"), re.compile(r"\s+\S*$")


@dataclass(frozen=True, slots=True)
class Group:
    """Uses of one meaning. It is `new` if no known sense fits them, not even the `nearest`.

    `uses` has the most typical first. Of a frequent word it is a sample, and `size` an estimate.
    """

    word: str
    number: int
    new: bool
    size: int
    nearest: Sense | None
    typical_words: tuple[str, ...]
    neighbours: tuple[str, ...]
    uses: tuple[Hit, ...]


def discover(
    index: Location | Index,
    word: str | None = None,
    *,
    limit: int = 30,
    sample: int | None = None,
    model: Model | None = None,
) -> list[Group]:
    """Group a word's uses by their contexts, the largest group first.

    With no word, return a new group for each of the `limit` words with the most evidence for one.
    """
    opened = index if isinstance(index, Index) else Index(index, model)
    if not opened.model.contents.decides_jointly:
        raise ModelError("this model's encoder is too old to tell a new sense. Train it again.")
    if word is None:
        return list(_ranked(opened, limit, sample or USES_OF_EACH))
    found = Concordance(opened, of_word(opened.model, word))
    if not (hits := list(found.hits(sample or MOST_USES, spread=True))):
        raise InputError(f"the index has no use of {word!r}. Check the spelling.")
    scale = sum(count.uses for count in found.counts()) / len(hits)
    uses = _Uses(opened, hits)
    clusters = grouping.clusters(uses.contexts, uses.shares, uses.novelty)
    return [uses.group(number, cluster, scale) for number, cluster in enumerate(clusters, 1)]


def _ranked(index: Index, limit: int, sample: int) -> Iterator[Group]:
    """A word's evidence grows with the share of its uses that lack a sense, and with their number.

    A capital mostly marks a name, which is no missing sense.
    """
    lacking = r"reason IN (?, ?) AND regexp_full_match(text, '\p{Ll}[\p{Ll} -]{2,}')"
    reasons = [Reason.MISSING, Reason.UNKNOWN]
    with index.database() as database:
        rows = database.execute(
            f"""SELECT lemma, count_if(is_lacking), count(*),
                count(DISTINCT document) FILTER (is_lacking)
            FROM (SELECT *, coalesce({lacking}, false) AS is_lacking FROM words)
            GROUP BY lemma HAVING count_if(is_lacking) >= {LEAST_USES}""",
            reasons,
        ).fetchall()

    def evidence(row: tuple[str, int, int, int]) -> tuple[float, str]:
        lemma, lacks, uses, texts = row
        return -math.sqrt(lacks / uses) * math.log(1 + math.sqrt(lacks * texts)) ** 2, lemma

    words = {row[0] for row in rows} - STOPWORDS
    singular = (r for r in rows if r[0] in words and words.isdisjoint(stems(r[0], "NOUN")))
    for lemma, lacks, *_ in sorted(singular, key=evidence)[:limit]:
        query = Query(f"lemma = ? AND {lacking}", [lemma, *reasons])
        hits = list(Concordance(index, query).hits(sample, spread=True))
        uses = _Uses(index, hits)
        nearest = int(uses.shares.sum(axis=0).argmax()) if uses.senses else None
        yield uses.group(1, grouping.Bunch(np.arange(len(hits)), nearest, True), lacks / len(hits))


class _Uses:
    """What the encoder makes of some uses of a word."""

    def __init__(self, index: Index, hits: Sequence[Hit]) -> None:
        self._contents = index.model.contents
        self._hits = hits
        self.senses = list(
            dict.fromkeys(s for w in {h.lemma: 0 for h in hits} for s in senses_of(index.model, w))
        )
        columns = {sense.key: column for column, sense in enumerate(self.senses)}
        self.shares = np.zeros((len(hits), len(self.senses)))

        def view(some: list[Hit]) -> list[Use]:
            return view_uses(self._contents, [line_of(hit) for hit in some])

        views = list(in_batches(view, iter(hits), lambda _: 1, 100, None))
        self._vectors = np.array([use.vector for use in views])
        self.contexts = unit(
            np.hstack([self._vectors, TOPIC_WEIGHT * np.array([u.topic for u in views])])
        )
        for row, (hit, use) in enumerate(zip(hits, views, strict=True)):
            for sense, share in zip(use.senses, use.shares, strict=False):
                if (column := columns.get(sense.key)) is not None:
                    self.shares[row, column] = share
            # Alone, the span cannot show a user's sense, nor a verb whose particle stands apart.
            if hit.sense in columns and hit.sense not in map(str, use.senses):
                self.shares[row] = np.arange(len(columns)) == columns[hit.sense]
        self._words = [_content_words(hit) for hit in hits]

    def novelty(self, clusters: Sequence[Array]) -> Array:
        centres = unit(np.array([self._vectors[members].mean(axis=0) for members in clusters]))
        shares = np.array([self.shares[members].mean(axis=0) for members in clusters])
        return novelty.log_odds(self._contents, self.senses, centres, shares)

    def group(self, number: int, cluster: grouping.Bunch, scale: float) -> Group:
        members = cluster.members
        likeness = self.contexts[members] @ self.contexts[members].mean(axis=0)
        ((lemma, _),) = Counter(self._hits[n].lemma for n in members.tolist()).most_common(1)
        return Group(
            lemma,
            number,
            cluster.is_new,
            round(scale * len(members)),
            None if cluster.sense is None else self.senses[cluster.sense],
            self._typical(members),
            _neighbours(self._contents, self._vectors[members].mean(axis=0), lemma),
            tuple(self._hits[n] for n in members[np.argsort(-likeness, kind="stable")].tolist()),
        )

    def _typical(self, members: Array) -> tuple[str, ...]:
        """Rank words by their count in the group, times the log of how much it favours them."""
        inside = Counter(word for n in members.tolist() for word in self._words[n])
        everywhere = Counter(word for words in self._words for word in words)
        others = len(self._words) - len(members)

        def weight(word: str) -> tuple[float, str]:
            elsewhere = (everywhere[word] - inside[word] + 1) / (others + 100)
            return -inside[word] * math.log(inside[word] / len(members) / elsewhere), word

        return tuple(sorted(inside, key=weight)[:SHOWN])


def line_of(hit: Hit) -> Document:
    """Return a hit's line in whole words, with the hit as its one span."""
    left, right = hit.left, hit.right
    if hit.start > len(left):
        left = _MAYBE_CUT[0].sub("", left)
    if len(right) >= REACH:
        right = _MAYBE_CUT[1].sub("", right)
    span = Span(len(left), len(left) + len(hit.text))
    return Document(left + hit.text + right, hit.id, (span,))


def _content_words(hit: Hit) -> set[str]:
    text = line_of(hit).text
    forms = {token.form for token in word_tokens(text, 0, len(text))}
    own = {hit.lemma, *hit.text.lower().split()}
    return {form for form in forms - own - STOPWORDS if form.isalpha() and len(form) > 2}


def _neighbours(contents: Contents, vector: Array, lemma: str) -> tuple[str, ...]:
    """Name the other words whose senses lie nearest."""
    (rows,), _ = contents.sense_vectors.nearest(vector[None], 3 * SHOWN)
    words = (contents.inventory.members(row)[0] for row in rows.tolist())
    others = (word.replace("_", " ") for word in words if f"_{lemma}_" not in f"_{word.lower()}_")
    return tuple(dict.fromkeys(others))[:SHOWN]
