"""The encoder's view of a trained model's examples: stored for speed, and remade when stale."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.algebra import Array
from polyseme.parts.encoder import Encoder, Spans
from polyseme.parts.examples import VECTORS_FILE, Example, Examples
from polyseme.parts.states import Encoded
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.storage.progress import bar
from polyseme.text.passages import BLOCK_CHARACTERS
from polyseme.threads import in_batches


class ExampleVectors:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._known: dict[tuple[str, int, int], Array] = {}

    def __call__(
        self, examples: Sequence[Example], workers: int | None = 1, progress: bool = False
    ) -> Encoded:
        """Return the examples' vectors, after encoding those that are not yet known."""
        missing = sorted(
            {example.place for example in examples if example.place not in self._known}
        )
        by_block = itertools.groupby(missing, lambda e: (e[0], e[1] // BLOCK_CHARACTERS))
        requests: Iterator[tuple[str, Spans]] = (
            (text, [place[1:] for place in group]) for (text, _), group in by_block
        )
        with bar("Encoding examples", len(missing), show=progress and bool(missing)) as advance:
            found = in_batches(self._encode, requests, _size, BLOCK_CHARACTERS, workers)
            for place, vector in zip(missing, found, strict=True):
                self._known[place] = vector
                advance(1)
        vectors = np.array([self._known[example.place] for example in examples], np.float32)
        return Encoded(vectors[:, 0], vectors[:, 1])

    def _encode(self, requests: list[tuple[str, Spans]]) -> list[Array]:
        read = zip(self._encoder.read_many(requests), requests, strict=True)
        stacks = (np.stack(states.of(spans), 1).astype(np.float16) for states, (_, spans) in read)
        return [vector for stack in stacks for vector in stack]

    def restore(self, part: Part) -> None:
        """Take the stored vectors, unless another encoder made them."""
        if part.facts.get("encoder") == self._encoder.fingerprint:
            places = (example.place for example in Examples.load(part).everything)
            self._known.update(
                zip(places, arrays.load(part.open(VECTORS_FILE))["vectors"], strict=True)
            )


def _size(request: tuple[str, Spans]) -> int:
    return min(len(request[0]), BLOCK_CHARACTERS)
