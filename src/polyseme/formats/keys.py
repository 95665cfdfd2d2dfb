"""Key files: `ID SENSE...` as in the unified framework, or Senseval's `ITEM ID SENSE/WEIGHT...`."""

import re
from collections.abc import Container
from typing import TextIO, TypeAlias

from polyseme.errors import InputError
from polyseme.formats import Style, Tagged
from polyseme.formats.source import DECOMPRESSORS, Source

Keys: TypeAlias = dict[str, dict[str, float]]  # By id, each sense's weight.
_GOLD = ".gold.key.txt"
_WEIGHTED = re.compile(r"(.+)/((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


def read_keys(source: Source, ids: Container[str | None] = ()) -> Keys:
    """A line is Senseval's if its second field is among the data's `ids`.

    With no data, it is so if lines share their first field, and each has its own second one.
    """
    lines = [
        (number, f) for number, line in source.lines() if (f := line.partition("!!")[0].split())
    ]
    pairs = {tuple(fields[:2]) for _, fields in lines if len(fields) > 2}
    has_items = not ids and len(pairs) == len(lines) > len({first for first, _ in pairs})
    keys: Keys = {}
    for number, fields in lines:
        if has_items or (len(fields) > 2 and fields[0] not in ids and fields[1] in ids):
            fields = fields[1:]
        if len(fields) == 1:
            raise InputError(
                f"{source.name}:{number}: {fields[0]!r} has no sense. Write `ID SENSE`, or leave "
                "the line out."
            )
        for field in fields[1:]:
            sense, weight = (
                weighted.groups() if (weighted := _WEIGHTED.fullmatch(field)) else (field, 1)
            )
            keys.setdefault(fields[0], {})[sense] = float(weight)
    return keys


def is_gold(name: str) -> bool:
    return name.removesuffix(next((s for s in DECOMPRESSORS if name.endswith(s)), "")).endswith(
        _GOLD
    )


def gold_beside(source: Source) -> Source | None:
    """Find `NAME.gold.key.txt` beside `NAME.data.xml`, in a folder or in an archive."""
    stem = re.sub(r"(?i)(\.data)?\.\w+$", "", source.plain_name)
    names = (f"{stem}{_GOLD}{suffix}" for suffix in ("", *DECOMPRESSORS))
    return next(filter(None, map(source.beside, names)), None)


def write(tagged: Tagged, out: TextIO, style: Style) -> None:
    """A target with no id of its own is named after its document and its offsets."""
    for number, (document, words) in enumerate(tagged, 1):
        for word in words:
            if word.sense:
                name = (
                    word.id
                    or f"{number if document.id is None else document.id}.{word.start}-{word.end}"
                )
                out.write(
                    " ".join("_".join(cell.split()) for cell in (name, word.sense.key)) + "\n"
                )
