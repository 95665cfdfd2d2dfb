"""How typical of a corpus a word or a sense is, set against general text."""

import functools
import re

import numpy as np

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.parts.thesaurus.database import Database

# Added to a word's observed and expected counts, so that neither a rare word nor a small corpus
# says much. The second is a share of the corpus.
SMOOTHING_COUNT, SMOOTHING_SHARE = 5.0, 2e-6
NEUTRAL_WORDS = 2  # Added to each definition, so that a short one says less.


class Keyness:
    """The log of a word's frequency in a corpus over what general text would predict."""

    def __init__(self, corpus: Database, general: Database, inventory: Inventory) -> None:
        self._inventory = inventory
        self._corpus, self._general = corpus, general
        size = float(corpus.frequencies.sum())
        self._scale = size / float(general.frequencies.sum())
        self._smoothing = SMOOTHING_COUNT + SMOOTHING_SHARE * size
        self._of_form = functools.cache(self._look_up)

    def of_entry(self, entry: str) -> float:
        observed = _frequency(self._corpus, entry)
        expected = _frequency(self._general, entry) * self._scale
        return float(np.log((observed + self._smoothing) / (expected + self._smoothing)))

    def of_senses(self, lemma: str, synsets: Array) -> Array:
        """Return, for each synset, the mean over its definition and the lemma's synonyms."""
        inventory, means = self._inventory, []
        for row in synsets.tolist():
            text = " ".join([inventory.first_member(row).definition or "", *inventory.members(row)])
            forms = sorted(set(re.findall("[a-z]{3,}", text.lower())) - {lemma})
            known = [value for form in forms if (value := self._of_form(form)) is not None]
            means.append(sum(known) / (len(known) + NEUTRAL_WORDS))
        return np.array(means)

    def _look_up(self, form: str) -> float | None:
        for pos in ("NOUN", "VERB", "ADJ"):
            for lemma in self._inventory.morphology.lemmas(form, pos, True)[:1]:
                if (entry := f"{lemma} {pos}") in self._general.numbers:
                    return self.of_entry(entry)
        return None


def _frequency(database: Database, entry: str) -> int:
    number = database.numbers.get(entry)
    return 0 if number is None else int(database.frequencies[number])
