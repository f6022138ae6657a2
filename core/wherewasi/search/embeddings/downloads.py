"""Fetching the files that a model needs into the Hugging Face cache."""

import json
import os
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import httpx
import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import logging

from wherewasi.model import limits
from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.model.text import HOUR
from wherewasi.net import blocked
from wherewasi.net.certificates import trusted_authorities
from wherewasi.net.proxies import proxy_for
from wherewasi.search.embeddings import model_files
from wherewasi.search.embeddings.bert import unsupported
from wherewasi.search.embeddings.embedder import Progress

_ANOTHER = "Set `embeddings.model` to another model, or to a folder that holds one."
_ONE_AT_A_TIME = threading.Lock()


def fetch(model: str, progress: Progress | None, again: Collection[str] = ()) -> None:
    """`again` names files to replace although they are there. Progress is in bytes."""
    with _ONE_AT_A_TIME:  # the hub has one client for the whole process
        _fetch(model, progress, again)


def _fetch(model: str, progress: Progress | None, again: Collection[str]) -> None:
    configure_hub()
    try:
        _sweep(model)
        source = _Source(model)
        sizes = source.needed()
        meter = _Meter(f"Downloading {model}", sum(sizes.values()), progress)
        if model_files.NUMPY_WEIGHTS in sizes:
            _check_runnable(model, source)
        for name, size in sizes.items():
            before = meter.done
            meter.update(0)
            source.download(name, meter, force=name in again)
            meter.update(before + size - meter.done)
    except WherewasiError:
        raise
    except Exception as error:
        # The hub lets through the errors of whichever HTTP library its version uses.
        raise _explained(model, error) from error


def configure_hub() -> None:
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # Xet keeps a second cache and reports progress its own way. Plain HTTP is enough at this size.
    constants.HF_HUB_DISABLE_XET = True
    # The usual 10 MiB would move the bar twice.
    constants.DOWNLOAD_CHUNK_SIZE = 256 * limits.KIB
    logging.get_logger("huggingface_hub").setLevel("CRITICAL")
    huggingface_hub.set_client_factory(_new_client)


def _endpoint() -> str:
    return os.getenv("HF_ENDPOINT", "").rstrip("/") or constants.ENDPOINT


def _new_client() -> httpx2.Client:
    """Return a client with our proxy and certificates. The hub needs one from its own HTTP library."""
    if constants.is_offline_mode():
        raise OfflineModeIsEnabled
    proxy, authorities = proxy_for(httpx.URL(_endpoint())), trusted_authorities()
    try:
        return httpx2.Client(
            verify=authorities, proxy=proxy, trust_env=False, follow_redirects=True, timeout=None
        )
    except (ValueError, httpx2.InvalidURL):
        raise blocked.unusable_proxy() from None


def _sweep(model: str) -> None:
    """A process that is killed leaves its part of a file, which nothing would ever use or remove."""
    for part in model_files.repository_folder(model).glob("blobs/*.incomplete"):
        if part.stat().st_mtime < time.time() - HOUR:
            part.unlink(missing_ok=True)


def _check_runnable(model: str, source: "_Source") -> None:
    """Before hundreds of megabytes are fetched in vain."""
    config = source.download(model_files.CONFIG, _Meter("", 0, None), force=True)
    if fault := unsupported(json.loads(config.read_bytes())):
        raise InvalidError(f"Cannot use the model {model}: {fault}.", _ANOTHER)


@dataclass
class _Meter:
    """Stands in for the hub's progress bars, and adds them up."""

    doing: str
    total: int
    progress: Progress | None
    done: int = 0

    def __call__(self, **_: object) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, count: int) -> None:
        self.done += count
        if self.progress:
            self.progress(self.doing, min(self.done, self.total), self.total)


class _Source:
    def __init__(self, model: str) -> None:
        self._model = model
        self._endpoint = _endpoint()
        self._token: str | bool = False

    def needed(self) -> dict[str, int]:
        """The size of each file, in the order to fetch them: the weights last."""
        if (config := self._config_size()) is None:
            raise _no_such_model(self._model)
        runnable = model_files.runnable_weights()
        weights = next((name for name in runnable if self._size(name) is not None), None)
        if weights is None:
            raise _no_weights(self._model)
        # A large ONNX model keeps its numbers in a second file.
        names = (model_files.TOKENIZER, *model_files.OPTIONAL, f"{weights}_data", weights)
        sizes = {name: size for name in names if (size := self._size(name)) is not None}
        if model_files.TOKENIZER not in sizes:
            raise InvalidError(f"{self._model} has no {model_files.TOKENIZER}.", _ANOTHER)
        return {model_files.CONFIG: config} | sizes

    def download(self, name: str, meter: Any, force: bool) -> Path:
        path = huggingface_hub.hf_hub_download(
            self._model,
            name,
            cache_dir=model_files.cache_folder(),
            endpoint=self._endpoint,
            token=self._token,
            force_download=force,
            tqdm_class=meter,
        )
        return Path(path)

    def _config_size(self) -> int | None:
        """The user's token goes out only once the hub has refused the model without it."""
        try:
            return self._size(model_files.CONFIG)
        except HfHubHTTPError as error:
            if error.response.status_code not in (401, 403) or not (token := huggingface_hub.get_token()):
                raise
        self._token = token
        return self._size(model_files.CONFIG)

    def _size(self, name: str) -> int | None:
        """Asked with no retries, so that being offline fails at once."""
        url = huggingface_hub.hf_hub_url(self._model, name, endpoint=self._endpoint)
        connect_and_read: Any = (limits.HUB_CONNECT_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
        try:
            return (
                huggingface_hub.get_hf_file_metadata(url, token=self._token, timeout=connect_and_read).size
                or 0
            )
        except HfHubHTTPError as error:
            if error.response.status_code == 404:
                return None
            raise


def _no_weights(model: str) -> WherewasiError:
    if model_files.has_onnxruntime():
        return InvalidError(f"{model} has no ONNX or safetensors weights.", _ANOTHER)
    return InvalidError(f"{model} has no safetensors weights, and onnxruntime is not installed.", _ANOTHER)


def _no_such_model(model: str) -> WherewasiError:
    return NotFoundError(
        f"The Hugging Face hub has no public model named {model}.",
        "Check the name, or set HF_TOKEN for a private one. A folder's path starts with /, ~ or ./.",
    )


def _explained(model: str, error: Exception) -> WherewasiError:
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    cannot = f"Cannot download {model}"
    if status in (401, 404) or isinstance(error, HFValidationError):
        return _no_such_model(model)
    if status == 403:
        return ForbiddenError(
            f"{cannot}: the hub refused.", "Accept the model's terms and set HF_TOKEN, or choose another."
        )
    if isinstance(error, OfflineModeIsEnabled):
        return UnavailableError(f"{cannot}: HF_HUB_OFFLINE is set.", f"Unset it for one run. {_ANOTHER}")
    if isinstance(error, httpx2.TransportError):
        url = httpx.URL(_endpoint())
        if explained := blocked.explain(error, url.host, proxy_for(url)):
            return UnavailableError(f"{cannot}. {explained.message}", explained.hint)
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        return UnavailableError(
            f"{cannot} into {model_files.cache_folder()}: {error.strerror}.",
            "Make room there, or set HF_HOME to a folder that you can write to.",
        )
    cause = f"the hub answered HTTP {status}" if status else f"the connection failed ({type(error).__name__})"
    return UnavailableError(f"{cannot}: {cause}.", "Check the connection, then run `wherewasi reindex`.")
