"""A quantised transformer in ONNX Runtime: token ids to mean token states."""

import os
from itertools import groupby
from pathlib import Path

import numpy as np

from hubbub.models.compiling import parallel_map
from hubbub.models.pieces import Floats

BATCH_TOKENS = 512  # Keeps a batch's activations in the core's own cache.


class Encoder:
    """A text's states never depend on its batch: scales are fixed and nothing is padded."""

    def __init__(self, graph: Path) -> None:
        # ONNX Runtime reports its use to Microsoft, unless it is told not to before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # On Windows, or if it was loaded already.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A batch on each core beats every core on one batch.
        options.enable_mem_pattern = False  # It would keep a plan for every shape.
        # The graph is built as it should run; the fused layer norm is eight times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, ids: list[list[int]]) -> Floats:
        def length(row: int) -> int:
            return len(ids[row])

        def run(rows: list[int]) -> None:
            batch = np.array([ids[row] for row in rows], np.int64)
            states[rows] = self._session.run(None, {"ids": batch})[0].mean(axis=1)

        batches = []
        for tokens, group in groupby(sorted(range(len(ids)), key=length, reverse=True), length):
            rows, size = list(group), max(1, BATCH_TOKENS // tokens)
            batches += [rows[at : at + size] for at in range(0, len(rows), size)]
        states = np.empty((len(ids), self._session.get_outputs()[0].shape[-1]), np.float32)
        parallel_map(run, batches)
        return states
