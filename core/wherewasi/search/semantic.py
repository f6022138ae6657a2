"""The embedder that the settings choose, kept in step with the stored space, and its backlog."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from filelock import FileLock, Timeout
from msgspec import Struct
from numpy.typing import NDArray

from wherewasi.config import ModelSettings, Settings
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.search import vector_space
from wherewasi.search.embeddings import providers
from wherewasi.search.embeddings.embedder import Embedder, Progress
from wherewasi.search.model_choice import chosen_model
from wherewasi.search.vector_space import Space
from wherewasi.store import meta, vectors
from wherewasi.store.database import Store

Vectors = NDArray[np.float32]

# Typing in the search window must not wait for a dead server at every key.
_RETRY_SECONDS = 30
_LEAST_BATCH = 32
# A server can be given another model at any time.
_TRUSTED_SECONDS = 60
_SHORTEST_RETRIED_CHARS = 80
_REBUILD = "If that is meant, `wherewasi reindex --rebuild` embeds everything again."


class Model(Struct, frozen=True):
    embedder: Embedder
    space: Space

    def embed(self, texts: Sequence[str], query: bool = False) -> Vectors:
        embedded = self.embedder.embed(texts, query=query)
        if embedded.shape[1] != self.space.dimensions:
            raise InvalidError(
                f"{self.space.model} gave {embedded.shape[1]:,} numbers for a text, and the stored vectors "
                f"have {self.space.dimensions:,}.",
                f"The server may have changed its model. {_REBUILD}",
            )
        return embedded


class SemanticIndex:
    """Safe to share between threads."""

    def __init__(
        self, store: Store, settings: Callable[[], Settings], credentials: Callable[[], Credentials]
    ) -> None:
        self._store, self._settings, self._credentials = store, settings, credentials
        self._lock = threading.RLock()
        self._open: tuple[ModelSettings, bool, Embedder] | None = None
        self._verified: tuple[Embedder, str, float] | None = None
        self._failure: tuple[ModelSettings, float, WherewasiError] | None = None

    def model(self, *, download: bool, patient: bool, progress: Progress | None = None) -> Model | None:
        """None if embeddings are off. A new choice replaces the vectors only once it has worked."""
        with self._lock:
            with self._store.reading() as connection:
                space = vector_space.stored(connection)
            if (choice := chosen_model(self._settings(), space)) is None:
                return None
            embedder = self._embedder(choice, download, patient, progress)
            if space is None or not space.is_for(choice):
                return Model(embedder, self._adopt(choice, embedder))
            model = Model(embedder, space)
            seen = self._verified
            if not seen or seen[:2] != (embedder, space.id) or time.monotonic() > seen[2]:
                _verify(model)
                self._verified = (embedder, space.id, time.monotonic() + _TRUSTED_SECONDS)
            return model

    def embed_question(self, text: str, progress: Progress | None) -> tuple[Model, Vectors] | None:
        """This is the first need, for which a missing model is downloaded."""
        choice = self._settings().embeddings
        if self._failure and self._failure[0] == choice and time.monotonic() < self._failure[1]:
            raise self._failure[2].with_traceback(None)
        try:
            model = self.model(download=True, patient=False, progress=progress)
            embedded = (model, model.embed([text], query=True)[0]) if model else None
        except WherewasiError as error:
            self._failure = (choice, time.monotonic() + _RETRY_SECONDS, error)
            self.record_failure(error)
            raise
        self.record_failure(None)
        return embedded

    def embed_batch(self, model: Model, wait_seconds: float = 0) -> int | None:
        """How many passages left the backlog; None if another process is at it. A kill loses one batch."""
        try:
            with FileLock(self._store.path.with_name("embedding.lock"), wait_seconds, mode=0o600):
                return self._embed_batch(model)
        except Timeout:
            return None
        except OSError as error:
            raise UnavailableError(
                f"Cannot write in {self._store.path.parent}: {error.strerror}.",
                "Check that the disk has space and that you may write there.",
            ) from error

    def record_failure(self, error: WherewasiError | None) -> None:
        """None says that the model works again."""
        failure = f"{error.message} {error.hint}" if error else None
        with suppress(WherewasiError):
            with self._store.reading() as connection:
                if meta.read(connection, meta.EMBEDDING_FAILURE) == failure:
                    return
            with self._store.writing() as connection:
                if failure:
                    meta.save(connection, meta.EMBEDDING_FAILURE, failure)
                else:
                    meta.clear(connection, meta.EMBEDDING_FAILURE)

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[2].close()
            self._open = self._verified = None

    def _embedder(
        self, choice: ModelSettings, download: bool, patient: bool, progress: Progress | None
    ) -> Embedder:
        # A local model that was opened with care serves a hurried search just as well.
        suitable = [(choice, patient), (choice, patient or choice.provider == "local")]
        if not self._open or self._open[:2] not in suitable:
            self.close()
            embedder = providers.open_embedder(
                choice, self._credentials(), download=download, progress=progress, patient=patient
            )
            self._open = (choice, patient, embedder)
        return self._open[2]

    def _adopt(self, choice: ModelSettings, embedder: Embedder) -> Space:
        measured = vector_space.measure(choice, embedder)
        with self._store.writing() as connection:
            if (space := vector_space.stored(connection)) and space.is_for(choice):
                return space  # another process got here first
            vector_space.adopt(connection, measured)
        self._verified = (embedder, measured.id, time.monotonic() + _TRUSTED_SECONDS)
        return measured

    def _embed_batch(self, model: Model) -> int:
        with self._store.reading() as connection:
            passages = vectors.waiting(connection, max(model.embedder.batch_size, _LEAST_BATCH))
        if not passages:
            return 0
        texts = list(dict.fromkeys(passage.text for passage in passages))
        packed = dict(zip(texts, map(pack_vector, _embed_each(model, texts)), strict=True))
        with self._store.writing() as connection:
            if (space := vector_space.stored(connection)) and space.id == model.space.id:
                vectors.save(connection, [(passage, *packed[passage.text]) for passage in passages])
                meta.clear(connection, meta.EMBEDDING_FAILURE)
        return len(passages)


def _embed_each(model: Model, texts: list[str]) -> list[Vectors]:
    """One text that a server refuses must not hold up the rest: it is shortened, or left to its keywords."""
    try:
        return list(model.embed(texts))
    except InvalidError:
        _verify(model)  # if it refuses this too, the fault is not in the texts
    if half := len(texts) // 2:
        return _embed_each(model, texts[:half]) + _embed_each(model, texts[half:])
    if len(texts[0]) > _SHORTEST_RETRIED_CHARS:
        return _embed_each(model, [texts[0][: len(texts[0]) // 2]])
    return [np.zeros(model.space.dimensions, np.float32)]


def _verify(model: Model) -> None:
    probe = model.embed([vector_space.PROBE])[0]
    if not model.space.agrees(probe.tolist(), len(probe)):
        raise InvalidError(
            f"{model.space.model} is no longer the model that made the stored vectors.", _REBUILD
        )


def pack_vector(vector: Vectors) -> tuple[float, bytes]:
    """A byte a number keeps 99.5% of the ten nearest, at a quarter of the size."""
    scale = float(np.abs(vector).max()) / 127 or 1
    return scale, np.rint(vector / scale).astype(np.int8).tobytes()
