"""Embeddings from a model that runs in this process."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.text import one_line, shorten
from wherewasi.search.embeddings import model_files
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.embeddings.inputs import Prompts
from wherewasi.search.embeddings.model_files import ModelFiles

Vectors = NDArray[np.float32]
Network = Callable[[list[int]], Vectors]
"""Takes one text's token ids, and gives a row for each token, or one row if the model pools them itself."""

_POOLINGS: dict[str, Callable[[Vectors], Vectors]] = {
    "mean": lambda rows: rows.mean(axis=0),
    "cls": lambda rows: rows[0],
    "lasttoken": lambda rows: rows[-1],
    "max": lambda rows: rows.max(axis=0),
}


def open_local(model: str, *, download: bool, progress: Progress | None, verify: bool) -> "LocalEmbedder":
    if not model_files.is_hub_name(model):
        return _open_folder(model)
    files = model_files.find(model)
    damaged = files.damaged() if files and verify else []
    if files and not damaged:
        try:
            return LocalEmbedder(model, files)
        except InvalidError:
            if not (damaged := files.damaged()):
                raise
    if download:
        return LocalEmbedder(model, _downloaded(model, progress, damaged))
    state = f"has a damaged {damaged[0]}" if damaged else "has not been downloaded yet"
    raise UnavailableError(f"The model {model} {state}.", "`wherewasi reindex` downloads it.")


def _downloaded(model: str, progress: Progress | None, again: list[str]) -> ModelFiles:
    from wherewasi.search.embeddings.downloads import fetch

    fetch(model, progress, again)
    if files := model_files.find(model):
        if not (damaged := files.damaged()):
            return files
        files.discard(damaged)
    raise UnavailableError(f"The model {model} arrived damaged.", "`wherewasi reindex` downloads it again.")


def _open_folder(model: str) -> "LocalEmbedder":
    if files := model_files.find(model):
        return LocalEmbedder(model, files)
    if not model_files.has_onnxruntime():
        raise NotFoundError(
            f"There is no model in {model} that runs without onnxruntime, which is not installed.",
            "Name a folder with tokenizer.json and model.safetensors, or a hub model as owner/name.",
        )
    raise NotFoundError(
        f"There is no model in {model}.",
        "Name a folder with tokenizer.json and model.onnx, onnx/model.onnx or model.safetensors, "
        "or a hub model as owner/name.",
    )


class LocalEmbedder:
    batch_size = 16

    def __init__(self, model: str, files: ModelFiles) -> None:
        self._model, self._files = model, files
        config = self._settings(model_files.CONFIG)
        with self._reading(model_files.TOKENIZER) as path:
            self._tokenizer = Tokenizer.from_str(path.read_text("utf-8"))
            # The file may pad and cut every text to one fixed length.
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_most_tokens(config, self._settings(model_files.LENGTH)))
        with self._reading(model_files.POOLING):
            self._pool = _POOLINGS[_pooling(self._settings(model_files.POOLING))]
        with self._reading(model_files.PROMPTS):
            self._prompts = _declared(self._settings(model_files.PROMPTS)) or Prompts.usual_for(model)
        with self._reading(files.weights) as path:
            self._network = _network(path, config)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One text a run: in a batch, a quantized model's vectors depend on the other texts."""
        with self._reading(self._files.weights):
            rows = [self._vector(self._prompts.applied(text, query)) for text in texts]
        return np.stack(rows) if rows else np.empty((0, 0), np.float32)

    def close(self) -> None:
        """Frees the model's memory even if something still refers to the embedder."""
        vars(self).pop("_network", None)
        vars(self).pop("_tokenizer", None)

    def _vector(self, text: str) -> Vectors:
        with np.errstate(all="ignore"):
            vector = self._pool(self._network(self._tokenizer.encode(text).ids))
            unit: Vectors = (vector / np.linalg.norm(vector)).astype(np.float32)
        if not np.isfinite(unit).all():
            raise ValueError("it gives numbers that are not finite")
        return unit

    def _settings(self, name: str) -> dict[str, Any]:
        with self._reading(name) as path:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self._files.folder / name
        except WherewasiError:
            raise
        except Exception as error:
            # tokenizers and onnxruntime raise classes with no narrower base.
            raise InvalidError(
                f"Cannot use {name} of the model {self._model}: {shorten(one_line(str(error)), 200)}",
                f"Delete or replace that file in {self._files.folder}, or choose another model.",
            ) from error


def _network(path: Path, config: dict[str, Any]) -> Network:
    if path.suffix == ".onnx":
        from wherewasi.search.embeddings.onnx import OnnxNetwork

        return OnnxNetwork(path)
    from wherewasi.search.embeddings.bert import BertNetwork

    return BertNetwork(path, config)


def _most_tokens(config: dict[str, Any], length: dict[str, Any]) -> int:
    stated = (config.get("max_position_embeddings"), length.get("max_seq_length"), limits.EMBEDDED_TOKENS)
    return min(each for each in stated if isinstance(each, int) and each > 0)


def _pooling(settings: dict[str, Any]) -> str:
    """Newer files name the mode; older ones have a flag for each, such as `pooling_mode_cls_token`."""
    flagged = [key.split("_")[2] for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    return next((mode for mode in (settings.get("pooling_mode"), *flagged) if mode in (*_POOLINGS,)), "mean")


def _declared(settings: dict[str, Any]) -> Prompts | None:
    prompts = settings.get("prompts") or {}
    query, passage = prompts.get("query") or "", prompts.get("document") or prompts.get("passage") or ""
    return Prompts(str(query), str(passage)) if query or passage else None
