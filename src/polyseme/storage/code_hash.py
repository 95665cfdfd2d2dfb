"""A hash of the code that a stage runs, so that a change to it makes the stage's results stale."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from polyseme.storage.part import digest, short_hash

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"from polyseme([\w.]*) import (\([^)]*\)|.*)")


@functools.cache
def code_hash(module: str) -> str:
    """Cover a module of this package, and all of the package that it imports, however deep."""
    found: set[Path] = set()
    pending = list(_files(module.removeprefix("polyseme")))
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            for source, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
                for name in re.findall(r"\w+", names):
                    pending += list(_files(f"{source}.{name}")) or _files(source)
    return short_hash([digest(path.read_text(encoding="utf-8").encode()) for path in sorted(found)])


def _files(module: str) -> Iterator[Path]:
    """A package counts whole, since its list of methods or of formats imports them by name."""
    path = _ROOT.joinpath(*module.split("."))
    if path.is_dir():
        yield from path.rglob("*.py")
    elif path.with_suffix(".py").is_file():
        yield path.with_suffix(".py")
