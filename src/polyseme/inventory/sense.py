"""One meaning of a word."""

from dataclasses import InitVar, dataclass, field
from typing import Protocol

PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")


class Lister(Protocol):
    """What a sense asks of the inventory that lists it."""

    def synonyms(self, row: int, lemma: str) -> tuple[str, ...]: ...
    def examples(self, row: int) -> tuple[str, ...]: ...
    def hypernyms(self, row: int) -> tuple["Sense", ...]: ...
    def ili(self, row: int) -> str | None: ...
    def nltk_name(self, row: int) -> str | None: ...
    def wn_id(self, row: int) -> str | None: ...


@dataclass(frozen=True)
class Sense:
    """One meaning of a word. A user's own sense has a label as its `key`, and no synset."""

    key: str
    lemma: str
    pos: str | None = None
    definition: str | None = None
    synset: str | None = None
    supersense: str | None = None
    row: int = field(default=-1, repr=False)  # The synset's place in its inventory's arrays.
    lister: InitVar[Lister | None] = None  # No field, so that `asdict` gives plain values.

    def __post_init__(self, lister: Lister | None) -> None:
        self._lister: Lister | None
        object.__setattr__(self, "_lister", lister)

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return self.key

    @property
    def synonyms(self) -> tuple[str, ...]:
        """The other words that can have this meaning."""
        return self._lister.synonyms(self.row, self.lemma) if self._lister else ()

    @property
    def examples(self) -> tuple[str, ...]:
        return self._lister.examples(self.row) if self._lister else ()

    @property
    def hypernyms(self) -> tuple["Sense", ...]:
        """The meanings directly above this one, each as the sense of its synset's first word."""
        return self._lister.hypernyms(self.row) if self._lister else ()

    @property
    def ili(self) -> str | None:
        """The synset's id in the interlingual index, as in `i35545`, which other wordnets share."""
        return self._lister.ili(self.row) if self._lister else None

    @property
    def nltk_name(self) -> str | None:
        """The name that opens this synset in NLTK, as in `wordnet.synset("body.n.02")`."""
        return self._lister.nltk_name(self.row) if self._lister else None

    @property
    def wn_id(self) -> str | None:
        """The id that opens this synset in `wn`: in its `omw-en`, or in the file's own lexicon."""
        return self._lister.wn_id(self.row) if self._lister else None
