"""Which uses of a word its own senses take, where they stand beside the inventory's.

An own sense takes over the listed senses that its definition or its examples show it to mean, and
with them all their uses. For any other use it competes with the nearest listed sense.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array, softmax, unit
from polyseme.inventory.sense import Sense
from polyseme.parts.contents import Contents
from polyseme.parts.decision import LISTED, WORD_CLASSES
from polyseme.parts.definer import as_use
from polyseme.targets.uses import Use
from polyseme.targets.weighing import lister_of

# The cosines above which a definition means a listed sense, and above which an example does.
DEFINITION_MEANS, EXAMPLE_MEANS = 0.75, 0.6
# The log odds of an own sense: a logistic regression, fitted with senses hidden from WordNet.
OWN_WEIGHT, RIVAL_WEIGHT, TOPIC_WEIGHT, COUNT_WEIGHT = 8.5, -7.2, 4.0, -0.7
DEFINITION_BIAS, EXAMPLES_BIAS = 0.1, -0.7
LEAST_RIVAL = 0.3  # The cosine that stands for a meaning that no one lists.
NEAREST = 3  # Of a sense's examples, with which a use is compared.
MOST_COUNTED, MOST_TOPICS = 25, 200  # Of a sense's examples.
SEVERAL_BIAS = 1.0  # A user who names several senses has mostly named all that the text has.
CAPITALS_BIAS = 2.0  # For a term such as "IT", where the text around it is not in capitals.
OTHER_ROLE = 0.01  # What is left of the odds in another part of speech.


class Share(NamedTuple):
    """The probability that a use has one of the own senses, and whether it gets one."""

    probability: float
    wins: bool


class _Evidence(NamedTuple):
    """What one sense's examples, or one of its definitions, look like."""

    vectors: Array
    topic: Array
    roles: Array
    bias: float

    def log_odds(self, use: Use) -> float:
        likeness = np.sort(self.vectors @ use.vector)[-NEAREST:].mean()
        return float(self.bias + OWN_WEIGHT * likeness + TOPIC_WEIGHT * (self.topic @ use.topic))


class Claim:
    """That of one word's own senses."""

    def __init__(self, contents: Contents, senses: tuple[Sense, ...]) -> None:
        self._contents = contents
        self._bias = SEVERAL_BIAS if len(senses) > 1 else 0.0
        lister, word = lister_of(contents), senses[0].lemma.replace("_", " ")
        outcomes = lister.outcomes(lister.of_span(word, 0, len(word)))
        self._rows = outcomes.synsets[outcomes.kinds == LISTED]
        self._evidence: list[_Evidence] = []
        self._taken: dict[int, Sense] = {}
        for sense in senses:
            if sense.synset:
                self._taken[sense.row] = sense
            self._read_examples(sense)
            self._read_definitions(sense)
        self.taken = {s: self._taken[s.row] for s in outcomes.options[0] if s.row in self._taken}

    def share(self, use: Use, is_acronym: bool) -> Share:
        is_taken = np.array([row in self._taken for row in use.rows.tolist()])
        agreements = [1.0 if is_acronym else float(e.roles @ use.roles) for e in self._evidence]
        own = max(
            evidence.log_odds(use) + math.log(min(2 * agreement + OTHER_ROLE, 1))
            for evidence, agreement in zip(self._evidence, agreements, strict=True)
        )
        rival = float(use.cosines[~is_taken].max(initial=LEAST_RIVAL))
        bias = self._bias + CAPITALS_BIAS if is_acronym else self._bias
        odds = math.exp(own + RIVAL_WEIGHT * rival + bias)
        taken = float(use.shares[is_taken].sum())
        share = taken + (1 - taken) * odds / (1 + odds)
        leads = is_taken[use.shares.argmax()] and use.shares.max() > 1 - use.shares.sum()
        return Share(share, bool(share > 0.5 or leads))

    def _read_examples(self, sense: Sense) -> None:
        contents = self._contents
        if not (examples := contents.examples.uses_of(sense)):
            return
        states = contents.example_vectors(examples).words
        vectors = contents.sense_vectors.project(states)
        topics = [contents.full_encoder.topic(*example.place) for example in examples[:MOST_TOPICS]]
        bias = EXAMPLES_BIAS + COUNT_WEIGHT * math.log(min(len(examples), MOST_COUNTED))
        self._evidence.append(
            _Evidence(vectors, unit(np.mean(topics, axis=0)), self._roles(states), bias)
        )
        if len(self._rows):
            cosines = vectors @ contents.sense_vectors.of_rows(self._rows).T
            is_meant = (cosines == cosines.max(axis=1, keepdims=True)) & (cosines > EXAMPLE_MEANS)
            # One example shows too little: a correction is just where the encoder was wrong.
            self._take(is_meant.sum(axis=0) > max(len(examples) / 2, 1), sense)

    def _read_definitions(self, sense: Sense) -> None:
        contents = self._contents
        for definition in contents.examples.definitions_of(sense):
            example = definition.as_example()
            (vector,), (topic,) = contents.definer(
                [as_use(example.text[: example.end], definition.text)]
            )
            roles = self._roles(contents.example_vectors([example]).words)
            self._evidence.append(_Evidence(vector[None], topic, roles, DEFINITION_BIAS))
            self._take(
                contents.sense_vectors.of_rows(self._rows) @ vector > DEFINITION_MEANS, sense
            )

    def _roles(self, states: Array) -> Array:
        roles: Array = softmax(self._contents.decision_head(states)[:, :WORD_CLASSES]).mean(axis=0)
        return roles

    def _take(self, is_meant: Array, sense: Sense) -> None:
        for row in self._rows[is_meant].tolist():
            self._taken.setdefault(row, sense)


def claim_of(contents: Contents, senses: tuple[Sense, ...]) -> Claim | None:
    """Return None where the own senses are the word's only ones."""
    if contents.overlay.is_closed or not contents.decides_jointly:
        return None
    return contents.of_examples(senses, functools.partial(Claim, contents, senses))


def taken_over(contents: Contents, senses: Sequence[Sense]) -> dict[Sense, Sense]:
    """Map each listed sense that one of a word's own has taken over to that one."""
    claim = claim_of(contents, tuple(senses))
    return {listed: own for listed, own in claim.taken.items() if listed != own} if claim else {}
