"""Weigh the parser's view of each token against the encoder's.

`roles` has a row for each token, with the log probability of each of `ROLES`. The margins are in
those units, and were chosen on held-out SemCor and SemEval-2007.
"""

import dataclasses

import numpy as np

from polyseme.arrays import Array
from polyseme.text.multiwords import Multiword
from polyseme.text.parse import Parse
from polyseme.text.roles import ADJ, ADV, CONTINUES, NAME, NONE, NOUN, POS_CODES, VERB
from polyseme.text.words import Words, reading

MARGIN = 1.5  # How far the encoder must prefer another part of speech to overrule the parser.
NAME_MARGIN = 5.0  # The same for a name. It is wider, since the encoder sees no capitals.
SPLIT_MARGIN = 4.0  # The same for a multiword that the parse accepts.
MIN_TOKENS = 4  # WordNet's examples taught the encoder to read a bare "bank" as a command.
_TAGS = {NOUN: "NNS", VERB: "VBD", ADJ: "JJR", ADV: "RBR"}  # These let a form be inflected or not.


def revised(parse: Parse, words: Words, roles: Array) -> Words:
    """Give a token another part of speech where the encoder is sure of one that WordNet has."""
    margins = np.where(words.pos == NAME, NAME_MARGIN, MARGIN)
    # To the encoder, the "Baker" of "Mr. Baker" is no name, but the rest of one.
    agreement = np.maximum(roles[np.arange(len(roles)), words.pos], roles[:, CONTINUES])
    gains = roles[:, : ADV + 1] - (agreement + margins)[:, None]
    gains[:, NONE] = -np.inf
    # The parse is the better judge of a phrasal verb, and of a preposition that has an object.
    settled = words.particles >= 0
    settled[words.particles[settled]] = True
    settled[parse.heads[parse.labelled("pobj")]] = True
    sentences = np.cumsum(parse.sentence_starts)
    settled |= np.bincount(sentences)[sentences] < MIN_TOKENS
    readings, kinds, pos = list(words.readings), words.kinds.copy(), words.pos.copy()
    for row in np.flatnonzero((gains.max(axis=1) > 0) & ~settled).tolist():
        if not _is_open_to_doubt(parse, row):
            continue
        for role in np.argsort(-gains[row])[: (gains[row] > 0).sum()].tolist():
            found = words[row]
            if POS_CODES.get(found.pos) != role or not found.lemmas:
                found = reading(parse.words[row], _TAGS[role])
            if POS_CODES.get(found.pos) == role and found.lemmas:
                kinds[row], pos[row] = len(readings), role
                readings.append(found)
                break
    return dataclasses.replace(words, readings=readings, kinds=kinds, pos=pos)


def is_literal(multiword: Multiword, roles: Array) -> bool:
    """Tell whether the encoder is sure that the parts of a multiword are separate words here."""
    first, rest = roles[multiword.rows[0]], roles[multiword.rows[1:]]
    apart = (rest[:, :CONTINUES].max(axis=1) - rest[:, CONTINUES]).mean()
    role = POS_CODES[multiword.pos]
    fitting = max(first[role], first[NAME]) if role == NOUN else first[role]
    return bool(apart + first[:CONTINUES].max() - fitting > SPLIT_MARGIN)


def _is_open_to_doubt(parse: Parse, row: int) -> bool:
    """A reader needs no sense for "25", and the encoder cannot tell "did" from "n't"."""
    following = "".join(parse.words[row + 1 : row + 2])
    shares_a_piece = not parse.spaces[row] and following[:1].isalpha()
    return any(map(str.isalpha, parse.words[row])) and not shares_a_piece
