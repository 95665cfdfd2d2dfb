"""What a token is in its sentence: a function word, a part of speech, or a name."""

from polyseme.inventory.sense import PARTS_OF_SPEECH

NONE, NOUN, VERB, ADJ, ADV, NAME = range(6)
POS_CODES: dict[str | None, int] = {pos: n for n, pos in enumerate(PARTS_OF_SPEECH, NOUN)}
