"""Development data for adapting to a domain: uses of the words that are typical of its corpus."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import polyseme
from labelling import contexts
from labelling.corpus import WORD, Sentence
from labelling.words import Entry, bases
from labelling.work import Record
from polyseme.inventory.stopwords import STOPWORDS

WORDS, USES = 250, 10
SENTENCES_COUNTED = 30_000


def draw(sentences: Sequence[Sentence]) -> Iterator[Record]:
    """A word is typical by its count here, times the log of its share over its general share."""
    forms = Counter(
        word
        for s in sentences[:SENTENCES_COUNTED]
        for word in WORD.findall(s.text)
        if word.islower()
    )
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        counts.update(dict.fromkeys(bases(form) - STOPWORDS, count))
    database = polyseme.load().contents.database
    entries = [Entry(*name.rsplit(" ", 1)) for name in database.entries]
    general: Counter[str] = Counter()
    for entry, frequency in zip(entries, database.frequencies.tolist(), strict=True):
        general[entry.lemma] += frequency
    scale = general.total() / sum(counts[lemma] for lemma in general)
    commonest = {entry.lemma: entry for entry in reversed(entries)}

    def keyness(entry: Entry) -> float:
        count = counts[entry.lemma]
        return count * math.log(scale * (count + 1) / general[entry.lemma])

    ambiguous = (entry for entry in commonest.values() if len(entry.senses) > 2)
    quota = dict.fromkeys(sorted(ambiguous, key=keyness, reverse=True)[:WORDS], USES)
    uses = contexts.draw(contexts.pool(sentences, quota), quota)
    return (use for use in uses if use["draw"] == "random")
