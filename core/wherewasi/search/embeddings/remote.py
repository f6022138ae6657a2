"""Embeddings from an OpenAI-compatible server or Ollama."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ModelSettings
from wherewasi.model import limits
from wherewasi.model.text import counted
from wherewasi.net.failures import garbled
from wherewasi.net.json_request import post_json
from wherewasi.net.model_servers import model_service
from wherewasi.net.service import Service
from wherewasi.search.embeddings.inputs import Prompts


class RemoteEmbedder:
    # The most that some servers take at once.
    batch_size = 32

    def __init__(self, choice: ModelSettings, credentials: Credentials, patient: bool) -> None:
        self._choice = choice
        self._credentials = credentials
        self._prompts = Prompts.usual_for(choice.model)
        self._seconds = limits.BACKLOG_EMBEDDING_SECONDS if patient else limits.QUERY_EMBEDDING_SECONDS
        self._retries = limits.SERVICE_RETRIES if patient else 0

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, 0), np.float32)
        # Looked up each time, so that a key that is replaced or removed stops being sent.
        service = model_service(self._choice, self._credentials, "embeddings")
        inputs = [self._prompts.applied(text, query) for text in texts]
        rows = []
        for start in range(0, len(inputs), self.batch_size):
            rows += self._request(service, inputs[start : start + self.batch_size])
        return _unit_vectors(service, rows)

    def close(self) -> None:
        pass

    def _request(self, service: Service, inputs: list[str]) -> list[Any]:
        is_ollama = self._choice.provider == "ollama"
        path = "/api/embed" if is_ollama else "/embeddings"
        body = {"model": self._choice.model, "input": inputs}
        reply = post_json(service, path, body, seconds=self._seconds, retries=self._retries)
        try:
            rows = list(reply["embeddings"]) if is_ollama else _in_order(reply["data"])
        except (LookupError, TypeError, AttributeError):
            raise garbled(service, "is not a list of embeddings") from None
        if len(rows) != len(inputs):
            raise garbled(service, f"has {counted(len(rows), 'vector')} for {counted(len(inputs), 'text')}")
        return rows


def _in_order(items: list[dict[str, Any]]) -> list[Any]:
    """A repeated or skipped index is a KeyError. Some servers leave the index out."""
    by_index = {item.get("index", place): item["embedding"] for place, item in enumerate(items)}
    return [by_index[index] for index in range(len(items))]


def _unit_vectors(service: Service, rows: list[Any]) -> NDArray[np.float32]:
    if not all(isinstance(row, list) and set(map(type, row)) <= {int, float} for row in rows):
        raise garbled(service, "has a vector that is not a list of numbers")
    if len({len(row) for row in rows}) > 1:
        raise garbled(service, "has vectors of different sizes")
    try:
        with np.errstate(all="raise", under="ignore"):
            vectors = np.array(rows, np.float64)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        if vectors.size and np.isfinite(vectors).all():
            return vectors.astype(np.float32)
    except ArithmeticError:
        pass
    raise garbled(service, "has a vector that is empty, all zeros or not finite")
