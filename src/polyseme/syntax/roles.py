"""What a token is in its sentence: no word of WordNet's, the start of one, or the rest of one."""

from polyseme.inventory.sense import PARTS_OF_SPEECH

ROLES = NONE, NOUN, VERB, ADJ, ADV, NAME, CONTINUES = range(7)
POS_CODES: dict[str | None, int] = {pos: n for n, pos in enumerate(PARTS_OF_SPEECH, NOUN)}
