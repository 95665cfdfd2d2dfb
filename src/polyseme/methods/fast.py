"""The method `neural` with the small encoder, which learned to give the large one's states."""

from polyseme.methods.neural import Neural
from polyseme.parts.contents import Contents


class Fast(Neural):
    name = "fast"

    def __init__(self, contents: Contents, options: str = "") -> None:
        super().__init__(contents.fast(), options)

    @classmethod
    def can_tag(cls, contents: Contents) -> bool:
        return contents.has_fast
