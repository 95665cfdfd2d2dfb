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

MARGIN = 2.0  # How far the encoder must prefer another part of speech to overrule the parser.
NAME_MARGIN = 5.0  # The same for a name. It is wider, since the encoder sees no capitals.
SPLIT_MARGIN = 5.0  # The same for a multiword that the parse accepts,
JOIN_MARGIN = 3.0  # and for one that it rejects.
_TAGS = {NOUN: "NNS", VERB: "VBD", ADJ: "JJR", ADV: "RBR"}  # These let a form be inflected or not.


def revised(parse: Parse, words: Words, roles: Array) -> Words:
    """Give a token another part of speech where the encoder is sure of one that WordNet has."""
    margins = np.where(words.pos == NAME, NAME_MARGIN, MARGIN)
    gains = roles[:, : ADV + 1] - (roles[np.arange(len(roles)), words.pos] + margins)[:, None]
    gains[:, NONE] = -np.inf
    in_phrasal_verb = (words.particles >= 0) | np.isin(np.arange(len(roles)), words.particles)
    readings, kinds, pos = list(words.readings), words.kinds.copy(), words.pos.copy()
    for row in np.flatnonzero((gains.max(axis=1) > 0) & ~in_phrasal_verb).tolist():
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


def is_one_word(multiword: Multiword, by_parse: bool, roles: Array) -> bool:
    """Tell whether some tokens are this multiword here, given what the parse alone suggests."""
    first, rest = roles[multiword.rows[0]], roles[multiword.rows[1:]]
    joined = (rest[:, CONTINUES] - rest[:, :CONTINUES].max(axis=1)).mean()
    role = POS_CODES[multiword.pos]
    fitting = max(first[role], first[NAME]) if role == NOUN else first[role]
    odds = joined + fitting - first[:CONTINUES].max()
    return bool(odds > (-SPLIT_MARGIN if by_parse else JOIN_MARGIN))


def _is_open_to_doubt(parse: Parse, row: int) -> bool:
    """A reader needs no sense for "25", and the encoder cannot tell "did" from "n't"."""
    following = "".join(parse.words[row + 1 : row + 2])
    shares_a_piece = not parse.spaces[row] and following[:1].isalpha()
    return any(map(str.isalpha, parse.words[row])) and not shares_a_piece
