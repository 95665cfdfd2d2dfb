"""What a model knows. Each part is opened when it is first needed."""

import copy
import functools
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import numpy as np

from polyseme.algebra import Array
from polyseme.errors import ModelError
from polyseme.inventory.base import Inventory
from polyseme.inventory.overlay import Overlay
from polyseme.parts.cluster_table import ClusterTable
from polyseme.parts.decision import DecisionHead
from polyseme.parts.domain import Domain
from polyseme.parts.examples import Examples
from polyseme.parts.prior import Prior
from polyseme.parts.sense_vectors import SenseVectors
from polyseme.parts.thesaurus.database import Database
from polyseme.parts.thesaurus.keyness import Keyness
from polyseme.storage import arrays
from polyseme.storage.once import Once
from polyseme.storage.part import Shelf
from polyseme.syntax.analyser import Analyser

if TYPE_CHECKING:  # These import ONNX Runtime or SciPy, which many calls never need.
    from polyseme.parts.definer import Definer
    from polyseme.parts.encoder import Encoder
    from polyseme.parts.example_vectors import ExampleVectors
    from polyseme.parts.thesaurus.ranking import Ranking

RANKINGS = 8  # That are kept, since a weight of keyness may be any number.


class Contents:
    def __init__(self, shelf: Shelf, inventory: Inventory) -> None:
        self.shelf = shelf
        self.inventory = inventory
        self.once = Once()
        self.of_examples = Once()  # What depends on the user's examples.
        self._shared = Once()  # What no inventory changes.
        self._network = "encoder"  # The part whose graph tags.

    @property
    def database(self) -> Database:
        return self.once("database", lambda: Database(self.shelf["thesaurus"]))

    def ranking(self, thesaurus: str, similarity: str, keyness: float = 0.0) -> "Ranking":
        latest = self.once("rankings", lambda: functools.lru_cache(RANKINGS)(self._ranking))
        return latest(thesaurus or self.database.thesauri[0], similarity, keyness)

    def _ranking(self, name: str, similarity: str, keyness: float) -> "Ranking":
        from polyseme.parts.thesaurus.ranking import Ranking

        _, *general = self.shelf.both("thesaurus")  # Empty if the corpus is the general one.
        if not (keyness and general):
            return Ranking(self.inventory, self.database, name, similarity)
        typical = self.once(
            "keyness", lambda: Keyness(self.database, Database(general[0]), self.inventory)
        )
        return Ranking(self.inventory, self.database, name, similarity, (typical, keyness))

    @property
    def analyser(self) -> Analyser:
        def make() -> Analyser:
            files = (part.open("vocabulary.npz") for part in self.shelf.both("thesaurus")[::-1])
            lists = (arrays.load_strings(file, "names") for file in files)
            return Analyser(self.inventory, {n.lower(): n for names in lists for n in names})

        return self.once("analyser", make)

    @property
    def idioms(self) -> Mapping[str, bool]:
        """For the multiwords that labelled text has shown, whether they are usually one word."""
        return self.once(
            "idioms", lambda: dict(json.load(self.shelf["encoder"].open("idioms.json")))
        )

    @property
    def clusters(self) -> list[ClusterTable]:
        """This model's clusters if it has any, and the default's."""
        return self.once("clusters", lambda: list(map(ClusterTable, self.shelf.both("clusters"))))

    @property
    def encoder(self) -> "Encoder":
        """The encoder that tags. In the view that `fast` gives, it is the small one."""
        return self._encoder(self._network)

    @property
    def full_encoder(self) -> "Encoder":
        """The encoder that reads examples and definitions, for the small one too."""
        return self._encoder("encoder")

    @property
    def decides_jointly(self) -> bool:
        """Whether the encoder finds words and their lemmas itself. Earlier ones need the parse."""
        return "lemma_weight" in self.shelf["encoder"].facts

    @property
    def decision_head(self) -> DecisionHead:
        def make() -> DecisionHead:
            stored, facts = self._stored_senses, self.shelf[self._network].facts
            return DecisionHead(stored["heads"], stored["heads_bias"], facts)

        return self.once(("decision_head", self._network), make)

    @property
    def sense_vectors(self) -> SenseVectors:
        return self.once(
            "vectors", lambda: SenseVectors(self._stored_senses, self.inventory, self._define)
        )

    @property
    def definer(self) -> "Definer":
        from polyseme.parts.definer import Definer

        return self.once("definer", lambda: Definer(self.shelf["encoder"], self.full_encoder))

    @property
    def prior(self) -> Prior:
        return self.once("prior", lambda: Prior(self.shelf["encoder"], self.inventory))

    @property
    def domain(self) -> Domain | None:
        part = self.shelf.own.get("domain")
        return self.once("domain", lambda: Domain.load(part, self.inventory)) if part else None

    @functools.cached_property
    def examples(self) -> Examples:
        return Examples.load(self.shelf.own.get("examples"), self.inventory)

    @functools.cached_property
    def overlay(self) -> Overlay:
        """The inventory, with the senses of the user's examples laid over it."""
        return self.examples.over(self.inventory)

    @property
    def example_vectors(self) -> "ExampleVectors":
        from polyseme.parts.example_vectors import ExampleVectors

        def make() -> ExampleVectors:
            vectors = ExampleVectors(self.full_encoder)
            if part := self.shelf.own.get("examples"):
                vectors.restore(part)
            return vectors

        return self.once("example_vectors", make)

    def trained_on(self, examples: Examples) -> Self:
        """Return a view with other examples. It shares all that is open."""
        view = copy.copy(self)
        view.examples, view.overlay = examples, examples.over(self.inventory)
        view.of_examples = Once()
        return view

    def on(self, shelf: Shelf, inventory: Inventory) -> "Contents":
        """Return the same model with another inventory. They share their encoders."""
        other = Contents(shelf, inventory)
        other._shared = self._shared
        return other

    @property
    def has_fast(self) -> bool:
        teacher = self.shelf["encoder"].fingerprint
        return any(part.facts["teacher"] == teacher for part in self.shelf.both("fast")[:1])

    def fast(self) -> Self:
        """Return a view that tags with the small encoder. It shares all that is open."""
        if not self.has_fast:
            raise ModelError(
                "The method fast needs a small copy of this model's encoder, and it has none. "
                "Make one with `polyseme distil`, or use the method neural."
            )
        view = copy.copy(self)
        view._network = "fast"
        return view

    def _encoder(self, name: str) -> "Encoder":
        from polyseme.parts.encoder import Encoder
        from polyseme.parts.piece_table import PieceTable

        table = self._shared("pieces", lambda: PieceTable(self.shelf["encoder"]))
        return self._shared(name, lambda: Encoder(self.shelf[name], table))

    @property
    def _stored_senses(self) -> Mapping[str, Array]:
        return self._shared("senses", lambda: arrays.view(self.shelf["encoder"].read("senses.npz")))

    def _define(self, rows: Array) -> Array:
        from polyseme.parts import definer

        part = self.shelf["encoder"]
        if definer.FILE in part.files:
            return definer.of_synsets(lambda: self.definer, part.fingerprint, self.inventory, rows)
        if not self.inventory.ilis[rows].all():
            raise ModelError(
                f"This model's encoder is too old for the senses that the inventory "
                f"{self.inventory.title} adds to WordNet 3.0. Train it again, or use WordNet 3.0."
            )
        # Format 1 has no vector for a synset that is every one of its words' only sense.
        return np.zeros((len(rows), self._stored_senses["vectors"].shape[1]), np.int8)
