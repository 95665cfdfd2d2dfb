"""Choose the runs of words that spell one of WordNet's multiwords, whether they are it or not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from labelling.corpus import WORD, Sentence
from labelling.words import WORDNET, bases, numbered
from labelling.work import Record
from polyseme.targets.outcomes import LONGEST_GAP, may_be_particle

# For each kind: how many of its commonest multiwords are taken, and how many uses of each.
QUOTAS = {"VERB": (1300, 6), "separated": (550, 5), "ADV": (600, 5), "NOUN": (1800, 3)}
LONGEST = 4


class Run(NamedTuple):
    kind: str
    lemma: str
    span: tuple[int, int]
    particle: tuple[int, int] | None = None


def draw(sentences: Iterable[Sentence]) -> tuple[list[Record], Counter[str]]:
    """Return the items, and how often each multiword was spelled."""
    index = _Index()
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in QUOTAS}
    uses: dict[tuple[str, str], dict[str, Record]] = defaultdict(dict)
    for sentence in sentences:
        for kind, lemma, span, particle in index.runs(sentence):
            counts[kind][lemma] += 1
            if len(uses[kind, lemma]) < QUOTAS[kind][1]:
                item = sentence.item(*span, particle) | {"lemma": lemma, "draw": "multiword"}
                uses[kind, lemma].setdefault(sentence.id, item)
    items = [
        item
        for kind, (size, _) in QUOTAS.items()
        for lemma, _ in counts[kind].most_common(size)
        for item in uses[kind, lemma].values()
    ]
    return items, sum(counts.values(), Counter())


class _Index:
    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}
        self._starts: set[str] = set()
        for entry in WORDNET.entries:
            lemma, pos = entry.split()
            if "_" in lemma and self._kinds.get(lemma) != "VERB":
                self._kinds[lemma] = "ADV" if pos == "ADJ" else pos
                parts = lemma.split("_")
                self._starts.update("_".join(parts[:n]) for n in range(1, len(parts)))

    def runs(self, sentence: Sentence) -> Iterator[Run]:
        words = list(WORD.finditer(sentence.document, sentence.start, sentence.end))
        for first, word in enumerate(words):
            heads = bases(word[0].lower()) & self._starts
            following: list[re.Match[str]] = []
            for after in words[first + 1 : first + LONGEST_GAP + 2] if heads else ():
                if sentence.document[words[first + len(following)].end() : after.start()] != " ":
                    break
                following.append(after)
            for head in sorted(heads):
                yield from self._together(head, word, following[: LONGEST - 1])
                yield from self._separated(head, word, following[1:])

    def _together(self, head: str, word: re.Match[str], rest: list[re.Match[str]]) -> Iterator[Run]:
        """A verb inflects at its start and a noun at its end. A name in capitals is no question."""
        start = head
        for last in rest:
            for base in sorted(bases(last[0].lower())):
                lemma, span = f"{start}_{base}", (word.start(), last.end())
                kind = self._kinds.get(lemma)
                head_fits = kind == "VERB" or head == word[0].lower()
                end_fits = kind == "NOUN" or base == last[0].lower()
                if kind and head_fits and end_fits and not (last[0].istitle() and _is_name(lemma)):
                    yield Run(kind, lemma, span)
            start += f"_{last[0].lower()}"
            if start not in self._starts:
                return

    def _separated(
        self, head: str, word: re.Match[str], rest: list[re.Match[str]]
    ) -> Iterator[Run]:
        for last in rest:
            lemma = f"{head}_{last[0]}"
            if self._kinds.get(lemma) == "VERB" and may_be_particle(
                last[0], last.string, last.end()
            ):
                yield Run("separated", lemma, word.span(), last.span())


def _is_name(lemma: str) -> bool:
    return all(WORDNET.is_name(sense) for _, sense in numbered(lemma))
