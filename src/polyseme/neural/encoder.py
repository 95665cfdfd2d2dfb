"""Run the encoder with ONNX Runtime, and hold the sense vectors that it is compared with."""

import lzma
import os
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from polyseme import arrays
from polyseme.arrays import Array, unit
from polyseme.neural.pieces import CLS, SEP, covered, split
from polyseme.neural.prior import sense_weights
from polyseme.neural.states import Encoded, States
from polyseme.store import Part
from polyseme.wordnet.inventory import Sense, wordnet

WINDOW = 254  # Pieces.
OVERLAP = 64
CONTEXT_CHARACTERS = 600  # Read on each side of the outermost targets.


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
        # An encoder stored by release 0.1.0 has none, and leaves the targets to the parser.
        self._roles = (stored["roles"], stored["roles_bias"]) if "roles" in stored else None
        self._vectors = stored["vectors"]  # Row 0 is zero, for synsets that never compete.
        self._rows = np.cumsum(stored["has_vector"]) * stored["has_vector"]
        self._counts = dict(
            zip(arrays.unpack(stored["keys"]), stored["counts"].tolist(), strict=True)
        )
        self._words: dict[tuple[str, ...], tuple[Array, Array]] = {}

    @property
    def knows_roles(self) -> bool:
        return self._roles is not None

    def encode(self, text: str, spans: Sequence[tuple[int, int]]) -> Encoded:
        return self.read(text, spans).of(spans)

    def read(self, text: str, spans: Sequence[tuple[int, int]]) -> States:
        """Run the windows that hold any part of these spans."""
        start = max(min(a for a, _ in spans) - CONTEXT_CHARACTERS, 0)
        end = max(b for _, b in spans) + CONTEXT_CHARACTERS
        pieces, offsets = split(self._tokenizer, text[start:end])
        offsets += start
        needed = np.zeros(len(pieces), bool)
        for first, last in covered(offsets, spans).tolist():
            needed[first:last] = True

        # Where windows overlap, a piece takes more from the one in which it has more context.
        sums = np.zeros((len(pieces), len(self._projection)), np.float32)
        weights = np.full(len(sums), 1e-9, np.float32)
        for first, last in windows(len(pieces)):
            if needed[first:last].any():
                ids = np.concatenate([[CLS], pieces[first:last], [SEP]]).astype(np.int64)
                (states,) = self._session.run(None, {"pieces": ids})
                inward = np.minimum(np.arange(1, last - first + 1), np.arange(last - first, 0, -1))
                sums[first:last] += states[0, 1:-1] * inward[:, None]
                weights[first:last] += inward
        return States(offsets, sums / weights[:, None])

    def roles(self, states: Array) -> Array:
        """Return the log probability of each role, for the states of tokens' first pieces."""
        assert self._roles is not None
        weights, bias = self._roles
        scores = np.einsum("ij,jk->ik", states, weights) + bias
        logs: Array = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return logs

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
