"""Labels on all the words of a sentence: of the corpus's, and of everyday ones that are written."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import polyseme
from labelling.corpus import Sentence
from labelling.words import WORDNET, numbered
from labelling.work import Record, batches, new_batch
from polyseme.inventory.modern import modern
from polyseme.inventory.stopwords import STOPWORDS
from polyseme.targets.outcomes import OutcomeLister
from polyseme.text.word_tokens import word_tokens

SENTENCES_A_BATCH = 900
MOST_USES = 350  # Of one word, in each kind of text.
USES_OF_FUNCTION_WORDS = 25  # Of one that the tagger gives no sense, or of one multiword.
LOWER_CASE_SHARE = 0.7
SHARES = {  # Of the corpus's sentences, by the start of their documents' ids.
    "wikipedia": 0.42,
    "https://en.wikinews": 0.14,
    "oanc": 0.18,
    "masc": 0.1,
    "openstax": 0.05,
    "ungdc": 0.04,
    "sotu": 0.03,
    "gutenberg": 0.04,
}
GENRES = (
    "talk at home between family and friends; plans, chores, obligations, children, pets",
    "recipes, reviews, shopping, clothes, do-it-yourself and car repair instructions",
    "software help pages and instructions, programmers' chat, support tickets, gadgets",
    "social media posts, text messages, forums; video games, films, music, dating",
    "office email and meetings, money, business, politics and court news, with headlines",
    "wildlife and nature notes, gardening, farming, weather, travel, towns and buildings",
    "sports reports and talk, fitness, hobbies, health, school and popular science",
    "plain storytelling, in which each sentence turns on a word with very different meanings",
    "plain sentences that turn on a noun with very different meanings",
    "the same for verbs, adjectives, and forms that belong to two words",
    "today's newspapers and magazines",
    "queries and headlines; names that are words; idioms meant literally; spoken remarks",
)


def ask_for_sentences(work: Path) -> None:
    for genre in GENRES:
        new_batch(work, "everyday").write([f"Write {SENTENCES_A_BATCH} sentences: {genre}."], [])


def of_today(sentences: Iterable[Sentence], total: int) -> list[Sentence]:
    """Take the first sentences of each source that read as prose, and are not thick with names."""
    room = {source: share * total for source, share in SHARES.items()}
    chosen = []
    for sentence in sentences:
        source = next((name for name in room if sentence.id.startswith(name)), None)
        if source and room[source] > 0 and sentence.text.endswith((".", "?", '."')):
            words = sentence.text.split()
            if sum(word.islower() for word in words) > LOWER_CASE_SHARE * len(words):
                room[source] -= 1
                chosen.append(sentence)
    return chosen


def uses(work: Path, of_corpus: list[Sentence]) -> list[Record]:
    """Return the words and multiwords of the sentences, wherever there is a choice to make."""
    texts = dict.fromkeys(text for batch in batches(work, "everyday") for text in batch.answers())
    sentences = [*of_corpus, *(Sentence(text, text, 0, len(text)) for text in texts)]
    random.Random(0).shuffle(sentences)
    lister, groups = OutcomeLister(modern(), None), defaultdict(list)
    tagged = polyseme.load().tag_many(sentence.text for sentence in sentences)
    for sentence, words in zip(sentences, tagged, strict=True):
        draw = "everyday" if sentence.id in texts else "sentence"
        for item in _items(sentence, words, lister):
            lemma = item["lemma"]
            is_minor = "guess" not in item and (lemma in STOPWORDS or "_" in lemma)
            groups[lemma, draw, is_minor].append(item | {"draw": draw})
    return [
        item
        for (*_, is_minor), items in groups.items()
        for item in items[: USES_OF_FUNCTION_WORDS if is_minor else MOST_USES]
    ]


def without_idioms_words(labels: Iterable[Record]) -> Iterator[list[Record]]:
    """Yield each text's labels in order, but for those on the words of an idiom."""
    by_text = defaultdict(list)
    for label in labels:
        by_text[label["id"]].append(label)
    for its in by_text.values():
        idioms = [label for label in its if "_" in label["lemma"] and label["senses"]]
        kept = [a for a in its if not any(b is not a and _covers(b, a) for b in idioms)]
        if kept:
            yield sorted(kept, key=lambda label: (label["start"], label["end"], label["lemma"]))


def as_records(labels: Iterable[Record]) -> list[Record]:
    """Gather the labels on everyday sentences, whose ids are their texts."""
    groups = without_idioms_words(label for label in labels if label["draw"] == "everyday")
    return [{"text": its[0]["id"], "words": list(map(_word, its))} for its in groups]


def _items(
    sentence: Sentence, words: list[polyseme.Word], lister: OutcomeLister
) -> Iterator[Record]:
    text, tagged = sentence.text, {word.start: word for word in words}
    tokens, shift = word_tokens(text, 0, len(text)), sentence.start
    for row, token in enumerate(tokens):
        word, found = tagged.get(token.start), {}
        lemmas = [lemma for lemma, _, _ in lister.lemmas(text, token)]
        if lemmas and len(token.form) > 1:
            lemma = word.lemma if word and word.lemma in lemmas else max(lemmas, key=_size)
            if _size(lemma) > 1 or (row and text[token.start].isupper()):
                found[lemma] = sentence.item(token.start + shift, token.end + shift)
        for phrase in lister.phrases(text, tokens, row):
            last = tokens[phrase.last].start + shift, tokens[phrase.last].end + shift
            place = (token.end + shift, last) if phrase.is_separated else (last[1], None)
            if "_" in phrase.lemmas[0][0]:
                found[phrase.lemmas[0][0]] = sentence.item(token.start + shift, *place)
        for lemma, item in found.items():
            is_guessed = word and word.lemma == lemma
            guess = {"guess": str(word.sense), "confidence": word.confidence} if word else {}
            yield item | {"lemma": lemma} | (guess if is_guessed else {})


@functools.cache
def _size(lemma: str) -> int:
    return len(list(numbered(lemma, modern())))


def _covers(idiom: Record, label: Record) -> bool:
    spans = [idiom["start"], idiom["end"]], idiom.get("particle", [0, 0])
    return any(start <= label["start"] < label["end"] <= end for start, end in spans)


def _word(label: Record) -> Record:
    word: Record = {
        name: label[name] for name in ("start", "end", "particle", "text") if name in label
    }
    sense = modern().sense(label["senses"][0]) if label["senses"] else None
    word |= {"lemma": label["lemma"], "pos": sense and sense.pos, "sense": None}
    if not sense:
        return word | {"reason": label["reason"]}
    if WORDNET.sense(sense.key):
        return word | {"sense": sense.key}
    return word | {"reason": "missing", "supplement": sense.key}
