"""Plain text: a whole file is one document, or each line is."""

from collections.abc import Iterator

from polyseme.document import Document
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory

PIECE_CHARACTERS = 1_000_000


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    yield Document(source.text(), source.name)


def read_lines(source: Source, inventory: Inventory) -> Iterator[Document]:
    """An empty line is a document too, so that the output stays in step with the input."""
    for number, line in source.lines():
        yield Document(line.rstrip("\r\n"), f"{source.name}:{number}")


def read_in_pieces(source: Source, inventory: Inventory) -> Iterator[Document]:
    """Stream a corpus file of any size, cut between paragraphs where it has them."""
    lines: list[str] = []
    size = 0
    for _, line in source.lines():
        lines.append(line)
        size += len(line)
        if size >= PIECE_CHARACTERS * (1 if line.isspace() else 2):
            yield Document("".join(lines), source.name)
            lines, size = [], 0
    yield Document("".join(lines), source.name)
