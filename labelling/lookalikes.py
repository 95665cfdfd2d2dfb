"""Sentences that only look as if they held a WordNet sense: names, and idioms meant literally."""

from collections import Counter
from pathlib import Path

from labelling import sentences
from labelling.words import bases, describe, numbered
from labelling.work import Batch, Reading, in_batches, new_batch
from polyseme import Sense
from polyseme.inventory.morphology import fold

IDIOMS = {"VERB": 1700, "NOUN": 900, "ADV": 450, "ADJ": 200}
BATCH_IDIOMS = 820
NAME_TOPICS = (
    "companies, brands, shops, cars, apps, software, programming languages and other products",
    "people (first names, surnames, nicknames), bands, sports teams, ships, films and magazines",
)


def ask_for_names(work: Path) -> None:
    for topic in NAME_TOPICS:
        new_batch(work, "names").write([f"Find 550 names of this kind: {topic}."], [])


def read_names(batch: Batch) -> Reading:
    reading = Reading()
    for name, written in sentences.answer_lines(batch):
        form = fold(name)
        lemmas = [base for base in (form, *sorted(bases(form))) if any(numbered(base))]
        if written != ["-"] and lemmas:
            word = {"lemma": lemmas[0], "pos": "PROPN", "sense": None, "reason": "name"}
            sentences.add(reading, name, written, word)
    return reading


def ask_for_twins(work: Path, counts: Counter[str]) -> None:
    """`counts` says how often the corpus spells each multiword."""
    room, groups = dict(IDIOMS), []
    for lemma, _ in counts.most_common():
        senses = [sense for _, sense in numbered(lemma)]
        pos = senses[-1].pos or ""
        if room[pos] and not all(map(_is_kind_of_its_head, senses)):
            room[pos] -= 1
            groups.append([{"lemma": lemma}])
    for batch in in_batches(groups, BATCH_IDIOMS):
        shown = (
            f"{number}> {item['lemma'].replace('_', ' ')}\n"
            + "\n".join(
                f"{name} {describe(s, example=False)}" for name, s in numbered(item["lemma"])
            )
            for number, (item,) in enumerate(batch, 1)
        )
        new_batch(work, "twins").write(shown, [item for (item,) in batch])


def read_twins(batch: Batch) -> Reading:
    reading, answers = Reading(), dict(sentences.answer_lines(batch))
    for number, item in enumerate(batch.items(), 1):
        name, *written = answers.get(str(number)) or ["-"]
        if sense := dict(numbered(item["lemma"])).get(name):
            word = item | {"pos": sense.pos}
            sentences.add(reading, str(number), written[:1], word | {"sense": sense.key})
            literal = word | {"sense": None, "reason": "literal"}
            sentences.add(reading, str(number), written[1:], literal)
        elif name != "-":
            reading.problems.append(f"{number}: {name} is no sense of {item['lemma']}")
    return reading


def _is_kind_of_its_head(sense: Sense) -> bool:
    """A "high school" is a school, so that it has no literal twin, unlike a "hot dog"."""
    head = sense.lemma.rpartition("_")[2]
    above = list(sense.hypernyms)
    for hypernym in above:
        above += hypernym.hypernyms if sense.pos == "NOUN" else ()
    return sense.pos == "NOUN" and any(head in (h.lemma, *h.synonyms) for h in above)
