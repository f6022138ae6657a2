"""Making every entry searchable by keyword and by meaning."""

from contextlib import suppress

from filelock import BaseFileLock, FileLock
from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.search import keyword_index, worker_schedule
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.indexes import semantic_index_of
from wherewasi.store import erasure, journal, meta, search_documents, splitting, vectors

_LOCK_SECONDS = 0.5


class Reindexed(Struct, frozen=True):
    entries: int
    """All that are in the index."""
    embedded: int
    """Passages that were waiting."""
    by_meaning: bool


def reindex(engine: Engine, rebuild: bool = False, progress: Progress | None = None) -> Reindexed:
    """`rebuild` first throws away everything that is derived from the journal."""
    erasure.finish(engine.store)
    if rebuild:
        with engine.store.writing() as connection:
            search_documents.remove_all(connection)
            journal.rebuild_caches(connection)
            meta.clear(connection, meta.EMBEDDING_SPACE)
    split_and_index(engine, progress)
    try:
        embedded = embed_backlog(engine, progress)
    except WherewasiError as error:
        raise type(error)(f"Entries can be found by keyword only. {error.message}", error.hint) from error
    with engine.store.reading() as connection:
        return Reindexed(search_documents.count(connection), embedded or 0, by_meaning=embedded is not None)


def split_and_index(engine: Engine, progress: Progress | None = None) -> None:
    """Split the diffs that are whole, index the words, and give back the space that this has freed."""
    was_whole = splitting.split_all(engine.store, progress)
    keyword_index.catch_up(engine.store, progress)
    if was_whole:
        with engine.store.reading() as connection:
            indexed = search_documents.count(connection)
        # This rewrites the whole index, so the few diffs that a sync brings are not worth it.
        if 10 * was_whole > indexed:
            search_documents.compact_words(engine.store)
    engine.store.shrink()


def index_imported(engine: Engine, progress: Progress | None = None) -> None:
    """So that the next search need not wait. Whatever fails here, that search tries again and reports."""
    with suppress(WherewasiError):
        split_and_index(engine, progress)
        if worker_schedule.is_due(engine):
            worker_schedule.start(engine)


def embed_backlog(engine: Engine, progress: Progress | None = None) -> int | None:
    """None if embeddings are off. It shares the work with other processes."""
    most = 0
    try:
        # Asking for the model again each time is what notices a change in the settings.
        while engine.store.path.exists() and (
            model := semantic_index_of(engine).model(download=True, patient=True, progress=progress)
        ):
            with engine.store.reading() as connection:
                most = max(most, waiting := vectors.backlog(connection))
            if not waiting:
                return most
            if progress:
                progress("Embedding", most - waiting, most)
            semantic_index_of(engine).embed_batch(model, _LOCK_SECONDS)
    except WherewasiError as error:
        semantic_index_of(engine).record_failure(error)
        raise
    return None


def worker_lock(engine: Engine) -> BaseFileLock:
    """Held by the background worker for as long as it lives. Taking it never waits."""
    return FileLock(engine.store.path.with_name("worker.lock"), 0, mode=0o600)
