"""Searching one ticket. It embeds for itself, as the background worker knows only the user's journal."""

import time

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.search_results import Filters
from wherewasi.model.text import counted
from wherewasi.model.ticket_memories import TICKET_MEMORY
from wherewasi.search import keyword_index
from wherewasi.search.catalog import Scores
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.indexes import catalog_of, semantic_index_of
from wherewasi.search.run import Search, find, understand
from wherewasi.search.search_journal import question_text
from wherewasi.search.semantic import Model
from wherewasi.search.vector_space import Space
from wherewasi.store import vectors

_LOCK_SECONDS = 2


def matching(engine: Engine, key: str, text: str, notices: list[str], progress: Progress | None) -> list[str]:
    """The ids of its memories, the best first. `engine` is the replica's."""
    keyword_index.catch_up(engine.store, progress)
    query = understand(engine.store, catalog_of(engine), question_text(text), engine.now())
    meant = _embed(engine, query.text, notices, progress) if query.text else None
    filters = Filters(kinds=(TICKET_MEMORY,), tags=(key,))
    wanted = Search(query, filters, limits.TICKET_MEMORIES, engine.now(), meant)
    return [hit.id for hit in find(engine.store, catalog_of(engine), wanted).hits]


def _embed(
    engine: Engine, text: str, notices: list[str], progress: Progress | None
) -> tuple[Space, Scores] | None:
    try:
        if (embedded := semantic_index_of(engine).embed_question(text, progress)) is None:
            return None
        model, vector = embedded
        if waiting := _embed_backlog(engine, model):
            notices.append(
                f"{counted(waiting, 'passage')} can be found only by keyword until later searches."
            )
    except WherewasiError as error:
        notices.append(f"Searched by keyword only. {error.message} {error.hint}")
        return None
    return model.space, vector


def _embed_backlog(engine: Engine, model: Model) -> int:
    """Returns what is left."""
    deadline = time.monotonic() + limits.TICKET_EMBEDDING_SECONDS
    while semantic_index_of(engine).embed_batch(model, _LOCK_SECONDS) and time.monotonic() < deadline:
        pass
    with engine.store.reading() as connection:
        return vectors.backlog(connection)
