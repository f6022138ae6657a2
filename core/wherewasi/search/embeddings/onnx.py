"""Running an ONNX model."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_FATAL_ONLY = 4
_OUTPUTS = ("sentence_embedding", "last_hidden_state", "token_embeddings")


class OnnxNetwork:
    def __init__(self, path: Path) -> None:
        # Its official builds report to their maker unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"], enable_fallback=False
        )
        self._inputs = {each.name: each.type for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        if not (usable := [name for name in _OUTPUTS if name in outputs] or outputs) or "logits" in usable:
            raise ValueError("it is not an embedding model")
        self._output = usable[0]

    def __call__(self, ids: list[int]) -> NDArray[np.float32]:
        known = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": [0] * len(ids),
            "position_ids": range(len(ids)),
        }
        feed = {
            name: np.array([known[name]], np.int32 if kind == "tensor(int32)" else np.int64)
            for name, kind in self._inputs.items()
            if name in known
        }
        return np.atleast_2d(self._session.run([self._output], feed)[0][0]).astype(np.float32)
