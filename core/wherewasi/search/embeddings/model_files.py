"""Finding a local model's files, in a folder or the Hugging Face cache, without the hub's slow import."""

import hashlib
import os
import re
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
LENGTH = "sentence_bert_config.json"
REQUIRED = (CONFIG, TOKENIZER)
OPTIONAL = (POOLING, PROMPTS, LENGTH)
NUMPY_WEIGHTS = "model.safetensors"
# The best first.
_ONNX_WEIGHTS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
)


class ModelFiles(Struct, frozen=True):
    folder: Path
    weights: str

    def damaged(self) -> list[str]:
        """Those that do not match the checksum by which the cache names them."""
        names = (*REQUIRED, *OPTIONAL, self.weights)
        return [name for name in names if _is_damaged(self.folder / name)]

    def discard(self, names: list[str]) -> None:
        """The weights' link goes too, so that what is left is not taken for a whole model."""
        for name in names:
            (self.folder / name).resolve().unlink(missing_ok=True)
        for name in (*names, self.weights):
            (self.folder / name).unlink(missing_ok=True)


def has_onnxruntime() -> bool:
    """Say whether ONNX files can run. onnxruntime is installed only where it has current wheels."""
    return find_spec("onnxruntime") is not None


def runnable_weights() -> tuple[str, ...]:
    """Name the files of weights that this installation can run, the best first."""
    return (*_ONNX_WEIGHTS, NUMPY_WEIGHTS) if has_onnxruntime() else (NUMPY_WEIGHTS,)


def is_hub_name(model: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model, re.ASCII))


def cache_folder() -> Path:
    """By the same rules as huggingface_hub."""
    home = os.getenv("HF_HOME") or f"{os.getenv('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    hub = os.getenv("HF_HUB_CACHE") or os.getenv("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    return Path(os.path.expandvars(hub)).expanduser()


def repository_folder(model: str) -> Path:
    return cache_folder() / f"models--{model.replace('/', '--')}"


def find(model: str) -> ModelFiles | None:
    """The weights are downloaded last, so a folder that has them is whole."""
    try:
        for folder in _snapshots(model) if is_hub_name(model) else [Path(model)]:
            weights = next((name for name in runnable_weights() if (folder / name).is_file()), None)
            if weights and (folder / TOKENIZER).is_file():
                return ModelFiles(folder, weights)
    except OSError:
        pass
    return None


def _snapshots(model: str) -> list[Path]:
    """The current one first. Another program may have begun a newer one and not needed our files."""
    repository = repository_folder(model)
    reference = repository / "refs/main"
    current = reference.read_text("utf-8", "replace").strip() if reference.is_file() else ""
    whole = [config.parent for config in repository.glob(f"snapshots/*/{CONFIG}") if config.is_file()]
    return sorted(whole, key=lambda folder: (folder.name != current, folder.name))


def _is_damaged(file: Path) -> bool:
    if not file.is_symlink() or not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name := file.readlink().name):
        return False
    try:
        if len(name) == 40:
            content = file.read_bytes()
            return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() != name
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest() != name
    except OSError:
        return True
