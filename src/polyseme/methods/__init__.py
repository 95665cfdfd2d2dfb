"""The ways to choose a sense. A new method is one file and one line here.

A method is imported when it is first used, so that the command can list them all and start quickly.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

from polyseme.errors import InputError

if TYPE_CHECKING:
    from polyseme.methods.base import Method
    from polyseme.parts.contents import Contents

METHODS = {
    "neural": "neural:Neural",
    "fast": "fast:Fast",
    "first-sense": "first_sense:FirstSense",
    "predominant": "predominant:Predominant",
    "local-context": "local_context:LocalContext",
    "clusters": "clusters:Clusters",
}
DEFAULT = "neural"


def method_names() -> list[str]:
    return ["auto", *METHODS]


def method_class(specification: str) -> "type[Method[Any]]":
    """Return the class behind `NAME` or `NAME:OPTIONS`."""
    name = specification.partition(":")[0]
    if name not in METHODS:
        raise InputError(f"{specification!r} is not a method. Use {', '.join(method_names())}.")
    kind: type[Method[Any]] = pkgutil.resolve_name(f"{__name__}.{METHODS[name]}")
    return kind


def methods_for(specification: str, contents: "Contents") -> "list[Method[Any]]":
    """Return the methods to try in turn. Only `auto` has several."""
    trained = contents.examples.method
    if specification == trained.partition(":")[0]:
        specification = trained  # With the options that it was trained with.
    if specification == "auto":
        chosen = [trained] if method_class(trained).uses_encoder else [trained, DEFAULT]
        return [method for name in chosen for method in methods_for(name, contents)]
    return [method_class(specification)(contents, specification.partition(":")[2])]
