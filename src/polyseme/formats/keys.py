"""Key files: one `ID SENSE...` line for each target."""

from typing import TextIO

from polyseme.errors import InputError
from polyseme.formats import Tagged
from polyseme.formats.source import Source


def read_keys(source: Source) -> dict[str, tuple[str, ...]]:
    keys: dict[str, tuple[str, ...]] = {}
    for number, line in source.lines():
        match line.split():
            case [identifier]:
                raise InputError(
                    f"{source.name}:{number}: {identifier!r} has no sense. Write `ID SENSE`, or "
                    "leave the line out."
                )
            case [identifier, *senses]:
                keys[identifier] = tuple(dict.fromkeys([*keys.get(identifier, ()), *senses]))
    return keys


def write(tagged: Tagged, out: TextIO, alternatives: int) -> None:
    """A target with no id of its own is named after its document and its offsets."""
    for number, (document, words) in enumerate(tagged, 1):
        for word in words:
            if word.sense:
                name = word.id or f"{document.id or number}.{word.start}-{word.end}"
                out.write(
                    " ".join("_".join(cell.split()) for cell in (name, word.sense.key)) + "\n"
                )
