"""The encoder's view of a trained model's examples: stored for speed, and remade when stale."""

import itertools
from collections.abc import Sequence

import numpy as np

from polyseme.parts.encoder import Encoder
from polyseme.parts.examples import VECTORS_FILE, Example, Examples
from polyseme.parts.states import Encoded
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.storage.progress import bar
from polyseme.text.passages import BLOCK_CHARACTERS


class ExampleVectors:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._known: dict[tuple[str, int, int], arrays.Array] = {}

    def __call__(self, examples: Sequence[Example], progress: bool = False) -> Encoded:
        """Return the examples' vectors, after encoding those that are not yet known."""
        missing = sorted({example[:3] for example in examples if example[:3] not in self._known})
        with bar("Encoding examples", len(missing), show=progress and bool(missing)) as advance:
            for (text, _), group in itertools.groupby(
                missing, lambda e: (e[0], e[1] // BLOCK_CHARACTERS)
            ):
                places = list(group)
                encoded = self._encoder.encode(text, [place[1:] for place in places])
                self._known.update(
                    zip(places, np.stack(encoded, 1).astype(np.float16), strict=True)
                )
                advance(len(places))
        vectors = np.array([self._known[example[:3]] for example in examples], np.float32)
        return Encoded(vectors[:, 0], vectors[:, 1])

    def restore(self, part: Part) -> None:
        """Take the stored vectors, unless another encoder made them."""
        if part.facts.get("encoder") == self._encoder.fingerprint:
            places = (example[:3] for example in Examples.load(part).everything)
            self._known.update(
                zip(places, arrays.load(part.open(VECTORS_FILE))["vectors"], strict=True)
            )
