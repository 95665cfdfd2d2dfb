"""Run the encoder with ONNX Runtime, and hold the sense vectors that it is compared with."""

import lzma
import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from polyseme import arrays
from polyseme.arrays import Array, unit
from polyseme.neural.pieces import CLS, SEP, split
from polyseme.neural.prior import sense_weights
from polyseme.store import Part
from polyseme.wordnet.inventory import Sense, wordnet

WINDOW = 254  # Pieces.
OVERLAP = 64
TOPIC = 32  # Pieces on each side of a word.
CONTEXT_CHARACTERS = 600  # Read on each side of the outermost targets.


class Encoded(NamedTuple):
    """For each span: its mean state, and the mean state of the text around it."""

    words: Array
    topics: Array


class Encoder:
    def __init__(self, part: Part) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, when the library starts.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Each window runs alone on its caller's thread. A result then depends on nothing else.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is already fused wherever that helps.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            part.file("encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )
        settings = lzma.decompress(part.file("tokenizer.json.xz").read_bytes())
        self._tokenizer = Tokenizer.from_str(settings.decode())
        self.fingerprint = part.fingerprint
        self.scale: float = part.facts["scale"]
        self.prior_weight: float = part.facts["prior_weight"]

        stored = arrays.load(part.file("senses.npz"))
        self._projection, self._bias = stored["projection"], stored["bias"]
        self._vectors = stored["vectors"]  # Row 0 is zero, for synsets that never compete.
        self._rows = np.cumsum(stored["has_vector"]) * stored["has_vector"]
        self._counts = dict(
            zip(arrays.unpack(stored["keys"]), stored["counts"].tolist(), strict=True)
        )
        self._words: dict[tuple[str, ...], tuple[Array, Array]] = {}

    def encode(self, text: str, spans: Sequence[tuple[int, int]]) -> Encoded:
        start = max(min(a for a, _ in spans) - CONTEXT_CHARACTERS, 0)
        end = max(b for _, b in spans) + CONTEXT_CHARACTERS
        pieces, ranges = split(
            self._tokenizer, text[start:end], [(a - start, b - start) for a, b in spans]
        )
        needed = np.zeros(len(pieces) + 1, bool)
        for first, last in ranges.tolist():
            needed[first:last] = True

        # Where windows overlap, a piece takes more from the one in which it has more context.
        sums = np.zeros((len(pieces) + 1, len(self._projection)), np.float32)
        weights = np.full(len(sums), 1e-9, np.float32)
        for first, last in windows(len(pieces)):
            if needed[first:last].any():
                ids = np.concatenate([[CLS], pieces[first:last], [SEP]]).astype(np.int64)
                (states,) = self._session.run(None, {"pieces": ids})
                inward = np.minimum(np.arange(1, last - first + 1), np.arange(last - first, 0, -1))
                sums[first:last] += states[0, 1:-1] * inward[:, None]
                weights[first:last] += inward
        totals = np.cumsum(
            np.vstack([sums[-1:], sums / weights[:, None]]), axis=0, dtype=np.float64
        )

        def means(firsts: Array, lasts: Array) -> Array:
            mean: Array = (totals[lasts] - totals[firsts]) / np.maximum(lasts - firsts, 1)[:, None]
            return mean.astype(np.float32)

        around = (ranges + np.array([-TOPIC, TOPIC])).clip(0, len(pieces))
        return Encoded(means(*ranges.T), means(*around.T))

    def project(self, states: Array) -> Array:
        """Carry words' states into the space of the senses."""
        # Not a BLAS product, whose rounding would depend on how many rows it is given.
        return unit(np.einsum("ij,jk->ik", states, self._projection) + self._bias)

    def candidates(self, senses: Sequence[Sense]) -> tuple[Array, Array]:
        """Return the unit vectors of WordNet senses, and the logs of their counts, centred on 0."""
        key = tuple(sense.key for sense in senses)
        if key not in self._words:
            weights: dict[Sense, float] = {}
            for lemma, pos in {(sense.lemma, sense.pos or "") for sense in senses}:
                word = wordnet().senses(lemma, pos)
                weights |= dict(zip(word, sense_weights(word, self._counts), strict=True))
            prior = np.log([weights[sense] for sense in senses])
            self._words[key] = self._rows[[sense.row for sense in senses]], prior - prior.mean()
        rows, prior = self._words[key]
        return unit(self._vectors[rows].astype(np.float32)), prior


def windows(length: int) -> list[tuple[int, int]]:
    """Cover a run of pieces with the fewest windows of one size that overlap enough."""
    if length <= WINDOW:
        return [(0, length)]
    count = -(-(length - OVERLAP) // (WINDOW - OVERLAP))
    size = -(-(length - OVERLAP) // count) + OVERLAP
    return [
        (start, start + size) for start in np.linspace(0, length - size, count).astype(int).tolist()
    ]
