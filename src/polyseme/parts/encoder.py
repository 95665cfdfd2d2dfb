"""Run the encoder's network with ONNX Runtime: from text to a state for each word piece."""

import lzma
import os
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from polyseme.parts.pieces import cases, covered, split
from polyseme.parts.states import Encoded, States
from polyseme.parts.tuning import Tuning
from polyseme.storage.arrays import Array
from polyseme.storage.part import Part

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
            part.read("encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self._session._model_bytes = None  # It keeps them only to start again on another provider.
        settings = lzma.decompress(part.read("tokenizer.json.xz"))
        self._tokenizer = Tokenizer.from_str(settings.decode())
        self.fingerprint = part.fingerprint
        self.tuning = Tuning(**part.facts["tuning"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._width: int = self._session.get_outputs()[0].shape[-1]

    def encode(self, text: str, spans: Sequence[tuple[int, int]]) -> Encoded:
        return self.read(text, spans).of(spans)

    def read(self, text: str, spans: Sequence[tuple[int, int]]) -> States:
        """Run the windows that hold any part of these spans."""
        start = max(min(a for a, _ in spans) - CONTEXT_CHARACTERS, 0)
        end = max(b for _, b in spans) + CONTEXT_CHARACTERS
        pieces, offsets = split(self._tokenizer, text[start:end])
        offsets += start
        capitals = cases(text, offsets)
        needed = np.zeros(len(pieces), bool)
        for first, last in covered(offsets, spans).tolist():
            needed[first:last] = True

        tuning = self.tuning
        # Where windows overlap, a piece takes more from the one in which it has more context.
        sums = np.zeros((len(pieces), self._width), np.float32)
        weights = np.full(len(sums), 1e-9, np.float32)
        for first, last in windows(len(pieces), tuning.window, tuning.overlap):
            if needed[first:last].any():
                states = self.run(pieces[first:last], capitals[first:last])
                inward = np.minimum(np.arange(1, last - first + 1), np.arange(last - first, 0, -1))
                sums[first:last] += states[1:-1] * inward[:, None]
                weights[first:last] += inward
        return States(offsets, sums / weights[:, None])

    def run(self, pieces: Array, capitals: Array) -> Array:
        """Return the states of one window, with those of the two pieces that frame it."""
        framed = np.concatenate([[self.tuning.first_piece], pieces, [self.tuning.last_piece]])
        inputs = {"pieces": framed, "cases": np.pad(capitals, 1)}
        states: Array = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return states


def windows(length: int, longest: int, overlap: int) -> list[tuple[int, int]]:
    """Cover a run of pieces with the fewest windows of one size that overlap enough."""
    if length <= longest:
        return [(0, length)]
    count = -(-(length - overlap) // (longest - overlap))
    size = -(-(length - overlap) // count) + overlap
    return [
        (start, start + size) for start in np.linspace(0, length - size, count).astype(int).tolist()
    ]
