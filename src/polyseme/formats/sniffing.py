"""Tell a file's format by its name, and which kind of XML it is by its first elements."""

import re
from pathlib import Path

from polyseme.errors import InputError
from polyseme.formats import INPUTS, ngrams
from polyseme.formats.source import Source


def format_of(source: Source, maybe_ngrams: bool) -> str | None:
    stem = Path(source.name).name.partition(".")[0]
    if maybe_ngrams and ngrams.FILE_NAME.fullmatch(stem):
        return "ngrams"
    kinds = [kind for kind, entry in INPUTS.items() if source.suffix in entry.suffixes]
    is_tagfile = re.fullmatch(r"br-[a-r]\d\d", stem) and not source.suffix
    if not is_tagfile and not any(INPUTS[kind].elements for kind in kinds):
        return next(iter(kinds), None)
    by_element = {element: kind for kind, entry in INPUTS.items() for element in entry.elements}
    with source.binary() as file:
        elements = re.findall(r"<(\w+)", file.read(100_000).replace(b"\0", b"").decode("latin-1"))
    if found := next(filter(None, map(by_element.get, elements)), None):
        return found
    raise InputError(
        f"{source.name}: not SemCor, Senseval or unified XML. For other markup, save its text "
        "as .txt, or pass `--input-format text`."
    )
