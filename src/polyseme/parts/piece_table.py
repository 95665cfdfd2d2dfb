"""The word pieces that both encoders share: the tokeniser, and each piece's fixed vectors."""

import lzma

import numpy as np
from tokenizers import Tokenizer

from polyseme.algebra import Array
from polyseme.storage import arrays
from polyseme.storage.part import Part

FILE = "pieces.npz"


class PieceTable:
    def __init__(self, part: Part) -> None:
        self.tokenizer = Tokenizer.from_str(
            lzma.decompress(part.read("tokenizer.json.xz")).decode()
        )
        # An encoder of format 1 has its vectors inside its graph, and none of topics.
        self._stored = arrays.view(part.read(FILE)) if FILE in part.files else {}

    def vectors(self, pieces: Array) -> Array:
        vectors: Array = self._stored["vectors"][pieces] * self._stored["scales"][pieces, None]
        return vectors

    def topics(self, pieces: Array) -> Array:
        return self._stored["topics"][pieces] if self._stored else np.zeros((len(pieces), 0), int)
