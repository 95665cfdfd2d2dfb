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
Writer: TypeAlias = "Callable[[Tagged, TextIO, Style], None]"


class Style(NamedTuple):
    """What the user wants of a writer."""

    alternatives: int = 0
    names_files: bool = False


class Input(NamedTuple):
    reader: str | None  # None if it holds no documents.
    suffixes: tuple[str, ...] = ()
    opening: str = ""  # A pattern for the names of its first elements, each with a space after it.
    has_labels: bool = False
    is_binary: bool = False


_XML = ".xml", ".sgml", ".test", ".train"
INPUTS = {
    "text": Input("plain:read", ("", ".txt", ".text", ".rst")),
    "lines": Input("plain:read_lines"),
    "html": Input("html_prose:read", (".html", ".htm", ".xhtml"), "html "),
    "markdown": Input("markdown_prose:read", (".md", ".markdown", ".mdown", ".mkd")),
    "jsonl": Input("jsonl:read", (".jsonl", ".ndjson", ".json"), has_labels=True),
    "csv": Input("spreadsheet:read_csv", (".csv", ".tsv", ".tab"), has_labels=True),
    "xlsx": Input("spreadsheet:read_xlsx", (".xlsx", ".xlsm"), has_labels=True, is_binary=True),
    "conllu": Input("conllu:read", (".conllu", ".conll")),
    "unified": Input("unified:read", _XML, "(corpus )?(text )+(sentence )+(wf|instance) ", True),
    "senseval": Input("senseval:read", _XML, r"(\S+ )?(lexelt|instance (answer )*context) ", True),
    "semcor": Input("semcor:read", _XML, "contextfile ", has_labels=True),
    "key": Input(None, (".key", ".key.txt"), has_labels=True),
    "ngrams": Input(None),
}
OUTPUTS = {
    "table": "table:write",
    "jsonl": "jsonl:write",
    "csv": "csv_output:write",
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
