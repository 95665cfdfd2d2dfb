"""The ways to choose a sense. A new method is one file and one line here."""

from typing import Any

from polyseme.contents import Contents
from polyseme.errors import InputError
from polyseme.methods.base import Method
from polyseme.methods.clusters import Clusters
from polyseme.methods.first_sense import FirstSense
from polyseme.methods.local_context import LocalContext
from polyseme.methods.neural import Neural
from polyseme.methods.predominant import Predominant

METHODS: dict[str, type[Method[Any]]] = {
    method.name: method for method in (FirstSense, Predominant, LocalContext, Clusters, Neural)
}


def methods_for(specification: str, contents: Contents) -> list[Method[Any]]:
    """Return the methods to try in turn for `NAME` or `NAME:OPTIONS`. Only `auto` has several."""
    trained = contents.examples.method
    if specification == trained.partition(":")[0]:
        specification = trained  # With the options that it was trained with.
    if specification == "auto":
        chosen = [trained] if trained.startswith(Neural.name) else [trained, Neural.name]
        return [method for name in chosen for method in methods_for(name, contents)]
    name, _, options = specification.partition(":")
    if name not in METHODS:
        raise InputError(f"{specification!r} is not a method. Use auto, {', '.join(METHODS)}.")
    return [METHODS[name](contents, options)]
