"""The encoder's say on targets, with its probabilities set by hand."""

import numpy as np
import pytest

from polyseme import Document
from polyseme.syntax.roles import ADJ, ADV, CONTINUES, NAME, NONE, NOUN, ROLES, VERB
from polyseme.targets.blocks import blocks
from polyseme.targets.revised import RevisedTargets

SURE, UNSURE = 9.0, 1.0


def targets(model, text, beliefs):
    """The encoder agrees with the parser, except that it gives these tokens a role by a margin."""
    (block,) = blocks(Document(text), model.contents)
    tokens, words = block.analysis()
    roles = np.where(np.array(ROLES) == words.pos[:, None], 0.0, -SURE)
    for word, (role, margin) in beliefs.items():
        row = tokens.parse.words.index(word)
        roles[row] -= margin
        roles[row, role] = 0
    return " ".join(
        f"{t.lemma}/{t.pos}" for t in RevisedTargets(model.contents.overlay).revise(block, roles)
    )


@pytest.mark.parametrize(
    ("text", "beliefs", "expected"),
    [
        ("She saw the ducks.", {}, "see/VERB duck/NOUN"),
        ("She saw the ducks.", {"ducks": (VERB, SURE)}, "see/VERB duck/VERB"),
        ("She saw the ducks.", {"ducks": (VERB, UNSURE)}, "see/VERB duck/NOUN"),
        ("She saw the ducks.", {"ducks": (ADV, SURE)}, "see/VERB duck/NOUN"),
        ("She saw the ducks.", {"ducks": (NONE, SURE)}, "see/VERB duck/NOUN"),
        ("It has 25 or nine.", {"25": (ADJ, SURE), "nine": (ADJ, SURE)}, "have/VERB nine/ADJ"),
        ("She didn't eat.", {"did": (VERB, SURE), "n't": (ADV, SURE)}, "eat/VERB"),
        ("He gave it up.", {"gave": (NOUN, SURE), "up": (ADV, SURE)}, "give_up/VERB"),
        ("I phoned the Board.", {"Board": (NOUN, 3.0)}, "phone/VERB"),
        ("I phoned the Board.", {"Board": (NOUN, SURE)}, "phone/VERB board/NOUN"),
        ("I phoned the Board.", {"Board": (NAME, SURE)}, "phone/VERB"),
        ("I fed the hot dog.", {"dog": (NOUN, SURE)}, "feed/VERB hot/ADJ dog/NOUN"),
        (
            "I fed the hot dog.",
            {"dog": (CONTINUES, SURE), "hot": (NOUN, SURE)},
            "feed/VERB hot_dog/NOUN",
        ),
        ("We live in Rome.", {"in": (CONTINUES, SURE)}, "live/VERB rome/NOUN"),
        ("bank", {"bank": (VERB, SURE)}, "bank/NOUN"),
        ("It lay on the mat.", {"on": (ADV, SURE)}, "lie/VERB mat/NOUN"),
    ],
)
def test_only_a_sure_encoder_overrules_the_parser(model, text, beliefs, expected):
    assert targets(model, text, beliefs) == expected
