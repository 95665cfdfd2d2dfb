"""What every method has: settings, and a way to score the candidate senses of targets."""

import dataclasses
import math
import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.parts.contents import Contents
from polyseme.targets.blocks import Block
from polyseme.targets.target import Target

Settings = TypeVar("Settings")


class Term(NamedTuple):
    """One addend of a score: what it is, and what it adds for each candidate."""

    kind: str
    name: str
    weights: Array


class Scores(NamedTuple):
    """A share for each candidate, of 1 in all or less. `terms` is called for an explanation."""

    shares: Array
    terms: Callable[[], Iterable[Term]] = tuple


class Method(ABC, Generic[Settings]):
    name: ClassVar[str]
    presets: ClassVar[Mapping[str, Any]]  # Instances of a dataclass; one is called "default".
    learns: ClassVar[bool] = False  # From labelled examples, and so knows a user's own senses.
    needs_examples: ClassVar[bool] = False
    uses_encoder: ClassVar[bool] = False  # Which then finds the targets too.

    def __init__(self, contents: Contents, options: str = "") -> None:
        """`options` is a preset, settings such as `window=5`, or both, apart by commas."""
        self.contents = contents
        self.settings: Settings = self.presets["default"]
        for option in sorted(filter(None, options.split(",")), key=lambda option: "=" in option):
            name, assigns, value = option.strip().partition("=")
            if assigns:
                self.settings = self._with(name.replace("-", "_"), value)
            elif name in self.presets:
                self.settings = self.presets[name]
            else:
                raise InputError(
                    f"{self.name} has no preset {name!r}. Use {', '.join(self.presets)}."
                )

    @classmethod
    def can_tag(cls, contents: Contents) -> bool:
        return bool(contents.examples) or not cls.needs_examples

    @abstractmethod
    def score(self, block: Block, targets: Sequence[Target]) -> list[Scores | None]:
        """Score each target's senses, or abstain with None. Every target has some."""

    def _with(self, name: str, text: str) -> Any:
        settings: Any = self.settings
        types = typing.get_type_hints(type(settings))
        if name not in types:
            known = ", ".join(types).replace("_", "-") or "none"
            raise InputError(f"{self.name} has no setting {name!r}. It has: {known}.")
        kind = types[name]
        choices = {"yes": True, "no": False} if kind is bool else {}
        if typing.get_origin(kind) is Literal:
            choices = {choice: choice for choice in typing.get_args(kind)}
        try:
            value = choices[text] if choices else kind(text)
            if isinstance(value, int | float) and not 0 <= value < math.inf:
                raise ValueError(value)
        except (KeyError, ValueError) as error:
            wanted = ", ".join(choices) or f"a {'whole ' if kind is int else ''}number, 0 or more"
            raise InputError(f"{self.name}: {name} cannot be {text!r}. Use {wanted}.") from error
        return dataclasses.replace(settings, **{name: value})
