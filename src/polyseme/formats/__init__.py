"""The formats that are read and written. A new one is one file and one line here.

A format is imported when it is first used, so that the command can list them all and start quickly.
"""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TextIO, TypeAlias

from polyseme.errors import InputError

if TYPE_CHECKING:
    from polyseme.document import Document, Word
    from polyseme.formats.source import Source
    from polyseme.inventory.base import Inventory

Reader: TypeAlias = "Callable[[Source, Inventory], Iterator[Document]]"
Tagged: TypeAlias = "Iterable[tuple[Document, Iterable[Word]]]"
Writer: TypeAlias = "Callable[[Tagged, TextIO, int], None]"  # With the number of alternatives.


class Input(NamedTuple):
    reader: str | None  # None if it holds no documents.
    suffixes: tuple[str, ...] = ()
    elements: tuple[str, ...] = ()  # Those that tell it from other XML.
    has_labels: bool = False


_XML = ".xml", ".sgml", ".test", ".train"
INPUTS = {
    "text": Input("plain:read", ("", ".txt", ".text", ".md", ".rst")),
    "jsonl": Input("jsonl:read", (".jsonl", ".ndjson", ".json"), has_labels=True),
    "csv": Input("spreadsheet:read", (".csv", ".tsv"), has_labels=True),
    "conllu": Input("conllu:read", (".conllu", ".conll")),
    "unified": Input("unified:read", _XML, ("text",), has_labels=True),
    "senseval": Input("senseval:read", _XML, ("lexelt", "instance"), has_labels=True),
    "semcor": Input("semcor:read", _XML, ("contextfile",), has_labels=True),
    "ngrams": Input(None),
}
OUTPUTS = {
    "table": "table:write",
    "jsonl": "jsonl:write",
    "key": "keys:write",
    "conllu": "conllu:write",
    "html": "page:write",
}


def document_formats() -> list[str]:
    return [name for name, entry in INPUTS.items() if entry.reader]


def labelled_formats() -> list[str]:
    return [name for name, entry in INPUTS.items() if entry.has_labels]


def reader(name: str) -> Reader:
    read: Reader = pkgutil.resolve_name(f"{__name__}.{INPUTS[name].reader}")
    return read


def writer(name: str) -> Writer:
    if name not in OUTPUTS:
        raise InputError(f"{name!r} is not an output format. Use {', '.join(OUTPUTS)}.")
    write: Writer = pkgutil.resolve_name(f"{__name__}.{OUTPUTS[name]}")
    return write
