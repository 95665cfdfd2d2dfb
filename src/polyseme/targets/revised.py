"""The targets of running text, with the parser's view of each token weighed against the encoder's.

`roles` has a row for each token, with the log probability of each of `ROLES`.
"""

import dataclasses

import numpy as np

from polyseme.parse import Parse
from polyseme.parts.tuning import Tuning
from polyseme.storage.arrays import Array
from polyseme.syntax.analyser import Analysis
from polyseme.syntax.multiwords import Multiword
from polyseme.syntax.readings import Lemmatiser
from polyseme.syntax.roles import ADJ, ADV, CONTINUES, NAME, NONE, NOUN, POS_CODES, VERB
from polyseme.targets.blocks import Block
from polyseme.targets.from_parse import ParseTargets
from polyseme.targets.target import Target

_TAGS = {NOUN: "NNS", VERB: "VBD", ADJ: "JJR", ADV: "RBR"}  # These let a form be inflected or not.


class RevisedTargets(ParseTargets):
    def __call__(self, block: Block) -> list[Target]:
        tokens, contents = block.analysis().tokens, block.contents
        if not len(tokens.starts):
            return []
        states = block.states().of_first_pieces(np.stack([tokens.starts, tokens.ends], 1))
        return self.revise(block, contents.role_head(states))

    def revise(self, block: Block, roles: Array) -> list[Target]:
        tuning, lemmatiser = block.contents.encoder.tuning, block.contents.analyser.lemmatiser
        analysis = _revised(block.analysis(), roles, tuning, lemmatiser)
        return self.choose(block, analysis, lambda m: _apartness(m, roles) > tuning.split_margin)


def _revised(analysis: Analysis, roles: Array, tuning: Tuning, lemmatiser: Lemmatiser) -> Analysis:
    """Give a token another part of speech where the encoder is sure of one that is listed."""
    parse, readings = analysis.tokens.parse, analysis.readings
    margins = np.where(readings.pos == NAME, tuning.name_margin, tuning.pos_margin)
    # To the encoder, the "Baker" of "Mr. Baker" is no name, but the rest of one.
    agreement = np.maximum(roles[np.arange(len(roles)), readings.pos], roles[:, CONTINUES])
    gains = roles[:, : ADV + 1] - (agreement + margins)[:, None]
    gains[:, NONE] = -np.inf
    # The parse is the better judge of a phrasal verb, and of a preposition that has an object.
    settled = readings.particles >= 0
    settled[readings.particles[settled]] = True
    settled[parse.heads[parse.labelled("pobj")]] = True
    sentences = np.cumsum(parse.sentence_starts)
    settled |= np.bincount(sentences)[sentences] < tuning.min_tokens
    distinct, kinds, pos = list(readings.distinct), readings.kinds.copy(), readings.pos.copy()
    for row in np.flatnonzero((gains.max(axis=1) > 0) & ~settled).tolist():
        if not _is_open_to_doubt(parse, row):
            continue
        for role in np.argsort(-gains[row])[: (gains[row] > 0).sum()].tolist():
            found = readings[row]
            if POS_CODES.get(found.pos) != role or not found.lemmas:
                found = lemmatiser.reading(parse.words[row], _TAGS[role])
            if POS_CODES.get(found.pos) == role and found.lemmas:
                kinds[row], pos[row] = len(distinct), role
                distinct.append(found)
                break
    revised = dataclasses.replace(readings, distinct=distinct, kinds=kinds, pos=pos)
    return Analysis(analysis.tokens, revised)


def _apartness(multiword: Multiword, roles: Array) -> float:
    """Return how sure the encoder is that the parts of a multiword are separate words here."""
    first, rest = roles[multiword.rows[0]], roles[multiword.rows[1:]]
    apart = (rest[:, :CONTINUES].max(axis=1) - rest[:, CONTINUES]).mean()
    role = POS_CODES[multiword.pos]
    fitting = max(first[role], first[NAME]) if role == NOUN else first[role]
    return float(apart + first[:CONTINUES].max() - fitting)


def _is_open_to_doubt(parse: Parse, row: int) -> bool:
    """A reader needs no sense for "25", and the encoder cannot tell "did" from "n't"."""
    following = "".join(parse.words[row + 1 : row + 2])
    shares_a_piece = not parse.spaces[row] and following[:1].isalpha()
    return any(map(str.isalpha, parse.words[row])) and not shares_a_piece
