"""Run the encoder's network with ONNX Runtime: from text to a state for each word piece."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.algebra import Array
from polyseme.parts.piece_table import PieceTable
from polyseme.parts.pieces import cases, covered, split
from polyseme.parts.states import States, TopicSums
from polyseme.parts.tuning import Tuning
from polyseme.storage.part import Part

CONTEXT_CHARACTERS = 300  # Read on each side of the outermost targets.
BUNDLE_PIECES = 384  # More in one run would not stay in the processor's cache.

Spans = Sequence[tuple[int, int]]


class _Text(NamedTuple):
    offsets: Array
    pieces: Array
    cases: Array
    windows: list[tuple[int, int]]


class Encoder:
    def __init__(self, network: Part, table: PieceTable) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, when the library starts.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Each run stays on its caller's thread, so that workers scale with the cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is already fused wherever that helps.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It would keep a plan for every shape.
        self._session = onnxruntime.InferenceSession(
            network.read("encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self._session._model_bytes = None  # It keeps them only to start again on another provider.
        self.table = table
        self.fingerprint = network.fingerprint
        self.tuning = Tuning(**network.facts["tuning"])
        self._takes_ids = self._session.get_inputs()[0].name == "pieces"
        self._width: int = self._session.get_outputs()[0].shape[-1]

    def topic(self, text: str, start: int, end: int) -> Array:
        """Return the topic around a span. That needs no run of the network."""
        cut = self._cut(text, [(start, end)])
        firsts, ends = covered(cut.offsets, [(start, end)]).T
        edges = np.array([0, len(cut.pieces)])
        topic: Array = TopicSums(self.table.topics(cut.pieces), edges).around(firsts, ends)[0]
        return topic

    def read_many(self, requests: Sequence[tuple[str, Spans]]) -> list[States]:
        """Run the windows that hold any part of each text's spans.

        Those of one length run together. No row of the graph depends on another window.
        """
        texts = [self._cut(*request) for request in requests]
        by_length = defaultdict(list)
        for number, text in enumerate(texts):
            for first, last in text.windows:
                by_length[last - first].append((number, first, last))
        found: dict[tuple[int, int, int], Array] = {}
        for length, alike in by_length.items():
            step = max(BUNDLE_PIECES // length, 1)
            for bundle in (alike[start : start + step] for start in range(0, len(alike), step)):
                pieces = np.array([texts[n].pieces[first:last] for n, first, last in bundle])
                capitals = np.array([texts[n].cases[first:last] for n, first, last in bundle])
                found |= zip(bundle, self.run(pieces, capitals)[:, 1:-1], strict=True)
        return [
            self._joined(text, [found[number, *window] for window in text.windows])
            for number, text in enumerate(texts)
        ]

    def run(self, pieces: Array, capitals: Array) -> Array:
        """Return the states of a matrix of windows, with those of the pieces that frame each."""
        framed, cased = np.zeros((2, len(pieces), pieces.shape[1] + 2), np.int64)
        framed[:, 0], framed[:, -1] = self.tuning.first_piece, self.tuning.last_piece
        framed[:, 1:-1], cased[:, 1:-1] = pieces, capitals
        if self._takes_ids:  # A graph of format 1 takes one window of ids.
            return np.vstack([self._session.run(None, {"pieces": ids})[0] for ids in framed])
        states: Array = self._session.run(
            None, {"vectors": self.table.vectors(framed), "cases": cased}
        )[0]
        return states

    def _cut(self, text: str, spans: Spans) -> _Text:
        start = max(min(a for a, _ in spans) - CONTEXT_CHARACTERS, 0)
        end = max(b for _, b in spans) + CONTEXT_CHARACTERS
        pieces, offsets = split(self.table.tokenizer, text[start:end])
        offsets += start
        wanted = windows(len(pieces), self.tuning.window, self.tuning.overlap)
        if len(wanted) > 1:
            firsts, ends = covered(offsets, spans).T
            wanted = [(a, b) for a, b in wanted if ((firsts < b) & (ends > a)).any()]
        return _Text(offsets, pieces, cases(text, offsets), wanted if len(pieces) else [])

    def _joined(self, text: _Text, states: Sequence[Array]) -> States:
        """Where windows overlap, a piece takes more from the one in which it has more context."""
        topics = self.table.topics(text.pieces)
        if text.windows == [(0, len(text.pieces))]:
            return States(text.offsets, states[0], topics)
        joined, done = np.zeros((len(text.pieces), self._width), np.float32), 0
        for (first, last), its in zip(text.windows, states, strict=True):
            shared = max(done - first, 0)
            fade = np.linspace(0, 1, shared + 2, dtype=np.float32)[1:-1, None]
            joined[first : first + shared] += fade * (its[:shared] - joined[first : first + shared])
            joined[first + shared : last], done = its[shared:], last
        return States(text.offsets, joined, topics)


def windows(length: int, longest: int, overlap: int) -> list[tuple[int, int]]:
    """Cover a run of pieces with the fewest windows of one size that overlap enough."""
    if length <= longest:
        return [(0, length)]
    count = -(-(length - overlap) // (longest - overlap))
    size = -(-(length - overlap) // count) + overlap
    return [
        (start, start + size) for start in np.linspace(0, length - size, count).astype(int).tolist()
    ]
