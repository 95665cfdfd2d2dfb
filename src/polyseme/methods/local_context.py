"""Koeling and McCarthy 2008: only the neighbours that fit the word's relations here may vote."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.methods.base import Method, Scores, Term
from polyseme.methods.predominant import RankingSettings
from polyseme.syntax.relations import DEPENDENT, HEAD, SYMMETRIC, Slot, extract, slots_of
from polyseme.syntax.roles import POS_CODES
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target

Relations = list[tuple[Slot, str]]


@dataclass(frozen=True)
class ContextSettings(RankingSettings):
    relations: str = "all"  # The groups that are looked up.
    min_pmi: float = 0.0  # A relation counts if the target's own I is above this,
    support: int = 6  # or, unless this is 0, if that of so many of its neighbours is.
    prior: float = 0.2  # Added to every neighbour's MI, which mixes in equation 11.
    back_off: bool = False  # To nearby words and the proximity thesaurus.


class LocalContext(Method[ContextSettings]):
    name = "local-context"
    presets = {
        "default": ContextSettings(),
        "paper": ContextSettings("core", "jcn", 0.0, relations="core", support=0, prior=0.0),
    }

    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        settings = self.settings
        ways = [(settings.thesaurus, set(slots_of(settings.relations)))]
        if settings.back_off:
            ways.append(("proximity", set(slots_of("proximity"))))
        proximity = any(slot.relation == "near" for _, slots in ways for slot in slots)
        results = []
        for target, features in zip(
            targets, context_features(block, targets, proximity), strict=True
        ):
            attempts = (
                self.vote(
                    target, [feature for feature in features if feature[0] in slots], thesaurus
                )
                for thesaurus, slots in ways
            )
            results.append(next(filter(None, attempts), None))
        return results

    def vote(self, target: Target, features: Relations, thesaurus: str) -> Scores | None:
        """Equation 15: equation 11, with each neighbour weighted by its I in these relations."""
        ranking = self.contents.ranking(thesaurus, self.settings.similarity, self.settings.keyness)
        database = ranking.database
        if not features or not (votes := ranking.votes(target.entry, target.senses)):
            return None
        words = np.append(votes.neighbours, database.numbers[target.entry])
        evidence = []
        for slot, other in features:
            if other in database.numbers:
                found = database.pairs(slot.relation).look_up(
                    words, slot.side, database.numbers[other]
                )
                above = found > self.settings.min_pmi
                supported = 0 < self.settings.support <= above[:-1].sum()
                if (above[-1] or supported) and found[:-1].any():
                    evidence.append((slot.describe(other.rpartition(" ")[0]), found[:-1]))
        if not evidence:
            return None
        mi = sum(information for _, information in evidence)
        prior = self.settings.prior * votes.prevalence()
        scores = (mi * votes.dss) @ votes.shares + prior

        def terms() -> Iterator[Term]:
            if self.settings.prior:
                yield Term("prior", "prevalence", prior)
            for relation, information in evidence:
                for n in np.flatnonzero(information):
                    name = f"{database.word(votes.neighbours[n])[0]}, as {relation}"
                    yield Term("neighbour", name, information[n] * votes.dss[n] * votes.shares[n])

        return Scores(scores / scores.sum(), terms)


def context_features(block: Block, targets: Sequence[Target], proximity: bool) -> list[Relations]:
    """Return the <r, x> of each target. Its own part of speech overrules the tagger's."""
    tokens, readings = block.analysis()
    pos, heads = readings.pos.copy(), []
    for target in targets:
        rows = tokens.covering(target.start, target.end)
        heads.append(tokens.head(rows) if rows else -1)
        if rows and target.pos in POS_CODES:
            pos[heads[-1]] = POS_CODES[target.pos]
    features: dict[int, Relations] = defaultdict(list)
    for relation, above, below in extract(tokens.parse, pos, proximity=proximity):
        lower_side = HEAD if relation in SYMMETRIC else DEPENDENT
        for head, dependent in zip(above.tolist(), below.tolist(), strict=True):
            features[head].append((Slot(relation, HEAD), readings[dependent].entry or ""))
            features[dependent].append((Slot(relation, lower_side), readings[head].entry or ""))
    return [list(dict.fromkeys(features[head])) for head in heads]
