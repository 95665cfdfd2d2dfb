"""What a model knows. Each part is opened when first needed, and the default supplies the rest."""

import copy
import functools
import json
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar

from polyseme import arrays
from polyseme.clusters.table import ClusterTable
from polyseme.errors import ModelError
from polyseme.neural.domain import Domain
from polyseme.store import Part
from polyseme.text.blocks import Reader
from polyseme.text.parser import Parser
from polyseme.thesaurus.database import Database
from polyseme.thesaurus.keyness import Keyness
from polyseme.training.examples import Examples

if TYPE_CHECKING:
    from polyseme.neural.encoder import Encoder
    from polyseme.neural.example_vectors import ExampleVectors
    from polyseme.thesaurus.ranking import Ranking

Value = TypeVar("Value")


class Contents:
    def __init__(self, own: Mapping[str, Part], default: Mapping[str, Part]) -> None:
        self.own = own
        self.default = default
        self._opened: dict[object, Any] = {}
        self._lock = threading.RLock()

    def part(self, name: str) -> Part:
        if part := self.own.get(name) or self.default.get(name):
            return part
        raise ModelError(f"The default model has no {name}. Install Polyseme again.")

    @property
    def database(self) -> Database:
        return self._once("database", lambda: Database(self.part("thesaurus")))

    def ranking(self, thesaurus: str, similarity: str, keyness: float = 0.0) -> "Ranking":
        from polyseme.thesaurus.ranking import Ranking

        name = thesaurus or self.database.thesauri[0]

        def make() -> Ranking:
            _, *general = self._both("thesaurus")  # Empty if the corpus is the general one.
            if not (keyness and general):
                return Ranking(self.database, name, similarity)
            typical = Keyness(self.database, Database(general[0]))
            return Ranking(self.database, name, similarity, (typical, keyness))

        return self._once((name, similarity, keyness), make)

    @property
    def reader(self) -> Reader:
        def read() -> Reader:
            files = (part.file("vocabulary.npz") for part in reversed(self._both("thesaurus")))
            lists = (arrays.unpack(arrays.load(file, "names")["names"]) for file in files)
            names = {name.lower(): name for found in lists for name in found}
            idioms = [json.loads(p.file("idioms.json").read_bytes()) for p in self._both("encoder")]
            return Reader(Parser(), names, next(iter(idioms), {}))

        return self._once("reader", read)

    @property
    def clusters(self) -> list[ClusterTable]:
        """This model's clusters if it has any, and the default's."""
        return self._once("clusters", lambda: [ClusterTable(p) for p in self._both("clusters")])

    @property
    def encoder(self) -> "Encoder":
        from polyseme.neural.encoder import Encoder

        return self._once("encoder", lambda: Encoder(self.part("encoder")))

    @property
    def domain(self) -> Domain | None:
        part = self.own.get("domain")
        return self._once("domain", lambda: Domain.load(part)) if part else None

    @functools.cached_property
    def examples(self) -> Examples:
        part = self.own.get("examples")
        return Examples.load(part) if part else Examples([], [])

    @property
    def example_vectors(self) -> "ExampleVectors":
        from polyseme.neural.example_vectors import ExampleVectors

        def read() -> ExampleVectors:
            vectors = ExampleVectors(self.encoder)
            if part := self.own.get("examples"):
                vectors.restore(part)
            return vectors

        return self._once("example_vectors", read)

    def trained_on(self, examples: Examples) -> Self:
        """Return a view with other examples. It shares all that is open."""
        view = copy.copy(self)
        view.examples = examples
        return view

    def _both(self, name: str) -> list[Part]:
        return [parts[name] for parts in (self.own, self.default) if name in parts]

    def _once(self, key: object, make: Callable[[], Value]) -> Value:
        if key not in self._opened:
            with self._lock:
                if key not in self._opened:
                    self._opened[key] = make()
        value: Value = self._opened[key]
        return value
