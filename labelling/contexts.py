"""Choose the uses of single words that get a label."""

import functools
import itertools
import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

import polyseme
from labelling.corpus import WORD, Sentence
from labelling.words import Entry, bases, by_frequency, numbered
from labelling.work import Record
from polyseme.inventory.stopwords import STOPWORDS
from polyseme.storage.progress import bar

POLYSEMOUS, MONOSEMOUS, CAPITALISED = 8300, 1500, 2000  # Words of each kind.
USES_OF_OTHERS = 4  # Of each word that is monosemous or capitalised.
POOL = 1.67  # A word's uses that are tagged, for each that is drawn at random.
PATIENCE = 8  # Sentences tried for each use wanted. Most of "house" is not the verb.
SCARCE, MORE_PATIENCE = 8, 60  # A word that got fewer uses is sought again, for that many.
UNSURE, UNSURE_SHARE = 0.7, 0.45  # Below this confidence, up to this share of the random draw.
SENTENCES_A_TEXT = 60


def quotas() -> dict[Entry, int]:
    """Return how many uses of each word to draw at random: more if frequent or ambiguous."""
    entries = [entry for entry in by_frequency() if "_" not in entry.lemma]
    polysemous = [entry for entry in entries if len(entry.senses) > 1][:POLYSEMOUS]
    monosemous = [entry for entry in entries if len(entry.senses) == 1][:MONOSEMOUS]
    return dict.fromkeys(monosemous, USES_OF_OTHERS) | {
        entry: round(7.5 + 0.75 * len(entry.senses) + 420 / math.sqrt(rank + 30))
        for rank, entry in enumerate(polysemous, 1)
    }


def pool(sentences: Sequence[Sentence], quota: Mapping[Entry, int]) -> list[Record]:
    """Return the uses that `draw` chooses from."""
    wanted = {e: round(n * (POOL if len(e.senses) > 1 else 1)) for e, n in quota.items()}
    return top_up(list(_tagged_uses(sentences, wanted, PATIENCE)), sentences, quota)


def top_up(
    uses: list[Record], sentences: Sequence[Sentence], quota: Mapping[Entry, int]
) -> list[Record]:
    found = Counter(_entry(use) for use in uses if use["fair"])
    scarce = {e: SCARCE for e in quota if len(e.senses) > 1 and found[e] < SCARCE}
    again = list(_tagged_uses(sentences, scarce, MORE_PATIENCE))
    found_again = Counter(_entry(use) for use in again if use["fair"])
    better = {entry for entry in scarce if found_again[entry] > found[entry]}
    return [u for u in uses if _entry(u) not in better] + [u for u in again if _entry(u) in better]


def _entry(use: Record) -> Entry:
    return Entry(use["lemma"], use["pos"])


def _tagged_uses(
    sentences: Iterable[Sentence], quota: Mapping[Entry, int], tries: int
) -> Iterator[Record]:
    """Tag the sentences that could hold a word that is still wanted, and yield every use.

    A use is `fair` if its word was wanted then. Those are the first in a random order, and so a
    random sample, while the others depend on the words beside them.
    """
    wanted = dict(quota)
    patience = {entry: tries * count for entry, count in wanted.items()}
    by_lemma = defaultdict(list)
    for entry in quota:
        by_lemma[entry.lemma].append(entry)
    seen: set[tuple[Entry, str]] = set()

    @functools.cache
    def entries(word: str) -> list[Entry]:
        return [entry for base in bases(word.lower()) for entry in by_lemma.get(base, ())]

    def useful() -> Iterator[tuple[Sentence, set[Entry]]]:
        for sentence in sentences:
            found = {
                entry
                for word in WORD.findall(sentence.text)
                for entry in entries(word)
                if wanted[entry] > 0 and patience[entry] > 0 and (entry, sentence.id) not in seen
            }
            for entry in found:
                patience[entry] -= 1
            if found:
                yield sentence, found

    groups: deque[list[tuple[Sentence, set[Entry]]]] = deque()

    def texts() -> Iterator[str]:
        source = useful()
        while group := list(itertools.islice(source, SENTENCES_A_TEXT)):
            groups.append(group)
            yield "".join(f"{sentence.text}\n\n" for sentence, _ in group)

    with bar("Tagging", sum(wanted.values())) as advance:
        for words in polyseme.load().tag_many(texts()):
            group, start = iter(groups.popleft()), 0
            sentence, found = next(group)
            for word in words:
                while word.start > start + len(sentence.text):
                    start += len(sentence.text) + 2
                    sentence, found = next(group)
                entry = Entry(word.lemma, word.pos or "")
                if entry in quota and (entry, sentence.id) not in seen:
                    fair = entry in found and wanted[entry] > 0
                    if fair or (word.confidence or 0) < UNSURE:
                        seen.add((entry, sentence.id))
                        shift = sentence.start - start
                        item = sentence.item(word.start + shift, word.end + shift)
                        guess = {"guess": str(word.sense), "confidence": word.confidence}
                        yield item | entry._asdict() | guess | {"fair": fair}
                    if fair:
                        wanted[entry] -= 1
                        advance(1)


def draw(uses: Iterable[Record], quota: Mapping[Entry, int]) -> Iterator[Record]:
    """Take each word's quota at random, and then those of the rest that the tagger doubts most."""
    by_entry = defaultdict(list)
    for use in uses:
        by_entry[_entry(use)].append(use)
    for entry, pool in by_entry.items():
        pool.sort(key=lambda use: not use["fair"])
        count = min(quota[entry], sum(use["fair"] for use in pool))
        yield from (use | {"draw": "random"} for use in pool[:count])
        doubtful = [use for use in pool[count:] if use["confidence"] < UNSURE]
        doubtful.sort(key=lambda use: use["confidence"])
        limit = round(UNSURE_SHARE * quota[entry])
        yield from (use | {"draw": "unsure"} for use in doubtful[:limit])


def capitalised(sentences: Sequence[Sentence]) -> Iterator[Record]:
    """Yield uses, inside a sentence, of the commonest capitalised words that WordNet spells."""
    counts: Counter[str] = Counter()
    uses: dict[str, dict[str, Record]] = defaultdict(dict)
    for sentence in sentences:
        for match in WORD.finditer(sentence.document, sentence.start + 1, sentence.end):
            word = match[0]
            if word[0].isupper() and (lemma := _lemma(word.lower())):
                counts[word] += 1
                if (
                    len(uses[word]) < USES_OF_OTHERS
                    and not sentence.document[match.start() - 1].isalpha()
                ):
                    item = sentence.item(*match.span()) | {"lemma": lemma, "draw": "capital"}
                    uses[word].setdefault(sentence.id, item)
    for word, _ in counts.most_common(CAPITALISED):
        yield from uses[word].values()


@functools.cache
def _lemma(form: str) -> str | None:
    """Return the lemma with the most senses, unless its only sense leaves nothing to ask."""
    if form in STOPWORDS or len(form) == 1:
        return None
    count, lemma = max((len(list(numbered(base))), base) for base in bases(form))
    return lemma if count > 1 else None
