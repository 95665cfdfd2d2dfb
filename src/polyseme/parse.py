"""A dependency parse in columns, so that one piece of code serves a sentence and a corpus."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from polyseme.algebra import Array
from polyseme.storage import arrays

# Penn Treebank tags and ClearNLP labels, as in spaCy's English pipelines. A stored parse holds
# positions in these lists, so add only at their ends. The first entry stands for any other.
TAGS = tuple(
    """XX $ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS
    NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB
    ``""".split()
)
LABELS = tuple(
    """dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound
    conj csubj csubjpass dative det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass
    nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl
    xcomp""".split()
)
TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
LABEL_IDS = {label: number for number, label in enumerate(LABELS)}


@dataclass(frozen=True)
class Parse:
    """One row a token. `heads` holds row numbers, and a sentence's root is its own head."""

    words: list[str]
    spaces: Array
    sentence_starts: Array
    tags: Array
    labels: Array
    heads: Array

    def __len__(self) -> int:
        return len(self.words)

    def tagged(self, *tags: str) -> Array:
        """Mark the tokens that have one of these tags."""
        return np.array([tag in tags for tag in TAGS])[self.tags]

    def labelled(self, *labels: str) -> Array:
        """Mark the tokens that depend on their head through one of these labels."""
        return np.array([label in labels for label in LABELS])[self.labels]

    def rows(self, first: int, last: int) -> Self:
        """Return some whole sentences."""
        return type(self)(
            self.words[first:last],
            self.spaces[first:last],
            self.sentence_starts[first:last],
            self.tags[first:last],
            self.labels[first:last],
            self.heads[first:last] - first,
        )

    def text(self) -> str:
        """Write the tokens out. `offsets` says where each begins."""
        gaps = self._gaps().tolist()
        return "".join(word + " " * gap for word, gap in zip(self.words, gaps, strict=True))

    def lengths(self) -> Array:
        return np.fromiter(map(len, self.words), np.int64, len(self))

    def offsets(self) -> Array:
        widths = self.lengths() + self._gaps()
        offsets: Array = np.cumsum(widths) - widths
        return offsets

    def _gaps(self) -> Array:
        gaps: Array = self.spaces | np.roll(self.sentence_starts, -1)
        return gaps

    @classmethod
    def empty(cls) -> Self:
        flags, numbers = np.zeros(0, bool), np.zeros(0, np.uint8)
        return cls([], flags, flags, numbers, numbers, np.zeros(0, np.int64))

    @classmethod
    def join(cls, parses: Sequence[Self]) -> Self:
        firsts = np.cumsum([0, *map(len, parses)])
        return cls(
            [word for parse in parses for word in parse.words],
            np.concatenate([parse.spaces for parse in parses]),
            np.concatenate([parse.sentence_starts for parse in parses]),
            np.concatenate([parse.tags for parse in parses]),
            np.concatenate([parse.labels for parse in parses]),
            np.concatenate([p.heads + first for p, first in zip(parses, firsts, strict=False)]),
        )

    def save(self, path: Path) -> None:
        forms: dict[str, int] = {}
        words = [forms.setdefault(word, len(forms)) for word in self.words]
        columns = {
            "forms": arrays.pack(forms),
            "words": np.array(words, np.min_scalar_type(len(forms))),
            "spaces": self.spaces,
            "sentence_starts": self.sentence_starts,
            "tags": self.tags,
            "labels": self.labels,
            "head_distances": (self.heads - np.arange(len(self))).astype(np.int16),
        }
        arrays.save(path, columns, zipfile.ZIP_DEFLATED)

    @classmethod
    def load(cls, path: Path) -> Self:
        columns = arrays.load(path)
        forms = np.array(arrays.unpack(columns.pop("forms")), object)
        words = forms[columns.pop("words")].tolist()
        heads = columns.pop("head_distances") + np.arange(len(words))
        return cls(words=words, heads=heads, **columns)


@dataclass(frozen=True)
class AlignedParse:
    """A parse, and where its tokens stand in a text."""

    parse: Parse
    starts: Array
    ends: Array

    def between(self, start: int, end: int) -> Self:
        """Return the whole sentences that lie between two offsets."""
        first, last = np.searchsorted(self.starts, [start, end]).tolist()
        return type(self)(
            self.parse.rows(first, last), self.starts[first:last], self.ends[first:last]
        )

    def covering(self, start: int, end: int) -> range:
        """Return the rows of the tokens that overlap a span."""
        return range(self.ends.searchsorted(start, "right"), self.starts.searchsorted(end))

    def head(self, rows: range) -> int:
        """Return the row that the others depend on, or the last of several such."""
        heads = self.parse.heads
        outward = (
            row for row in reversed(rows) if heads[row] == row or int(heads[row]) not in rows
        )
        return next(outward, rows[-1])
