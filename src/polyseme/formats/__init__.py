"""Readers and writers of documents. A new format is one file and one line here."""

import logging
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TextIO, TypeAlias

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats import (
    conllu,
    jsonl,
    keys,
    ngrams,
    page,
    plain,
    semcor,
    senseval,
    spreadsheet,
    table,
    unified,
)
from polyseme.formats.source import Source
from polyseme.word import Word

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": plain.read,
    "jsonl": jsonl.read,
    "csv": spreadsheet.read,
    "conllu": conllu.read,
    "unified": unified.read,
    "senseval": senseval.read,
    "semcor": semcor.read,
}
WRITERS: dict[str, Callable[[Iterable[tuple[Document, Iterable[Word]]], TextIO, int], None]] = {
    "table": table.write,
    "jsonl": jsonl.write,
    "key": keys.write,
    "conllu": conllu.write,
    "html": page.write,
}
LABELLED = ("jsonl", "csv", "unified", "senseval", "semcor")
_EXTENSIONS = {
    "text": ("", ".txt", ".text", ".md", ".rst"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv", ".tsv"),
    "conllu": (".conllu", ".conll"),
    "markup": (".xml", ".sgml", ".test", ".train"),
}
_FIRST_ELEMENTS = {
    "contextfile": "semcor",
    "lexelt": "senseval",
    "instance": "senseval",
    "text": "unified",
}

log = logging.getLogger(__name__)


def read(paths: Paths, format: str | None = None) -> Iterator[Document]:
    """Stream the documents of files, folders and archives. `-` is standard input."""
    for source, kind in sources(paths, format, READERS):
        yield from READERS[kind](source)


def sources(
    paths: Paths, format: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    """Yield each input with its format. Of a folder or an archive, only usable files count."""
    if format is not None and format not in usable:
        raise InputError(f"{format!r} is not an input format here. Use {', '.join(usable)}.")
    for path in as_paths(paths):
        source = Source.stdin() if str(path) == "-" else Source.file(path)
        if path.is_dir():
            yield from _contents(source.name, _files(path), format, usable)
        elif source.suffix in (".tar", ".tgz", ".zip"):
            yield from _contents(source.name, source.members(), format, usable)
        elif (kind := format or _format(source, "ngrams" in usable) or "text") in usable:
            yield source, kind
        else:
            with source.binary():  # A missing file should be reported as that.
                raise InputError(
                    f"{source.name}: by its name this is {kind}, which cannot be used here. Use "
                    f"{', '.join(usable)}; --input-format overrides the name."
                )


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def _files(folder: Path) -> Iterator[Source]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.suffix == ".work":
            continue
        if not path.is_dir():
            yield Source.file(path)
        elif not (path / "polyseme.json").exists():
            yield from _files(path)


def _contents(
    name: str, files: Iterable[Source], format: str | None, usable: Collection[str]
) -> Iterator[tuple[Source, str]]:
    used, skipped = 0, []
    for source in files:
        if Path(source.name).name.startswith("._"):  # What macOS adds to an archive.
            continue
        if (kind := format or _format(source, "ngrams" in usable)) and kind in usable:
            used += 1
            yield source, kind
        elif kind != "text" and "README" not in source.name:  # Nor are key files worth a word.
            skipped.append(source.name)
    if not used:
        raise InputError(f"{name}: holds no file to read. Use {', '.join(usable)}.")
    if skipped:
        log.warning(
            "%s: skipped %d file(s) of other formats, such as %s.", name, len(skipped), skipped[0]
        )


def _format(source: Source, maybe_ngrams: bool) -> str | None:
    stem = Path(source.name).name.partition(".")[0]
    if maybe_ngrams and ngrams.FILE_NAME.fullmatch(stem):
        return "ngrams"
    kind = next((kind for kind, known in _EXTENSIONS.items() if source.suffix in known), None)
    if kind != "markup" and not (re.fullmatch(r"br-[a-r]\d\d", stem) and not source.suffix):
        return kind
    with source.binary() as file:
        elements = re.findall(r"<(\w+)", file.read(100_000).replace(b"\0", b"").decode("latin-1"))
    if found := next(filter(None, map(_FIRST_ELEMENTS.get, elements)), None):
        return found
    raise InputError(
        f"{source.name}: not SemCor, Senseval or unified XML. For other markup, save its text "
        "as .txt, or pass `--input-format text`."
    )
