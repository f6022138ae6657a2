"""BERT's forward pass in numpy, for a model with no ONNX file and for a Python with no onnxruntime."""

import ctypes
import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Rows = NDArray[np.float32]

_WORDS = "embeddings.word_embeddings.weight"


class BertNetwork:
    def __init__(self, path: Path, config: dict[str, Any]) -> None:
        if fault := unsupported(config):
            raise ValueError(fault)
        _use_one_thread()
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-12)
        file = cast(Any, safe_open(path, framework="numpy"))
        names = {name.removeprefix("bert."): name for name in file.keys()}  # noqa: SIM118 - not a dict
        # Most of a multilingual model is this table, of which a text needs a few rows.
        self._words = file.get_slice(names.pop(_WORDS))
        self._weights: dict[str, Rows] = {
            name: file.get_tensor(stored).astype(np.float32, copy=False)
            for name, stored in names.items()
            if name.startswith(("embeddings.", "encoder."))
        }

    def __call__(self, ids: list[int]) -> Rows:
        rows = np.concatenate([self._words[each : each + 1] for each in ids], dtype=np.float32)
        rows += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        rows += self._weights["embeddings.token_type_embeddings.weight"][0]
        rows = self._normalized(rows, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._attention(rows, f"{layer}.attention.self")
            rows = self._added(rows, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(rows, f"{layer}.intermediate.dense"))
            rows = self._added(rows, widened, f"{layer}.output")
        return rows

    def _attention(self, rows: Rows, name: str) -> Rows:
        query, key, value = (
            self._linear(rows, f"{name}.{part}").reshape(len(rows), self._heads, -1).transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Rows = (shares / shares.sum(axis=-1, keepdims=True)) @ value
        return mixed.transpose(1, 0, 2).reshape(len(rows), -1)

    def _added(self, rows: Rows, update: Rows, name: str) -> Rows:
        return self._normalized(rows + self._linear(update, f"{name}.dense"), name)

    def _linear(self, rows: Rows, name: str) -> Rows:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalized(self, rows: Rows, name: str) -> Rows:
        spread = np.sqrt(rows.var(axis=-1, keepdims=True) + self._epsilon)
        scaled: Rows = (rows - rows.mean(axis=-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def unsupported(config: dict[str, Any]) -> str | None:
    """Why this configuration cannot be run here, if it cannot."""
    for key, needed in (
        ("model_type", "bert"),
        ("hidden_act", "gelu"),
        ("position_embedding_type", "absolute"),
    ):
        if (found := config.get(key, needed)) != needed:
            return f"to run without ONNX, its {key} must be {needed}, and it is {found}"
    return None


def _use_one_thread() -> None:
    """On a busy machine OpenBLAS's threads wait for each other, ten times slower. numpy has no switch."""
    with suppress(LookupError, AttributeError, OSError):
        library = ctypes.CDLL(sys.modules["numpy._core._multiarray_umath"].__file__)
        library.scipy_openblas_set_num_threads64_(1)


def _gelu(rows: Rows) -> Rows:
    """numpy has no erf. This is Abramowitz and Stegun's 7.1.26, which is right to 1.5e-7."""
    size = np.abs(rows)
    t = 1 / (1 + 0.3275911 / math.sqrt(2) * size)
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    activated: Rows = (rows + size * (1 - series * np.exp(-size * size / 2))) / 2
    return activated
