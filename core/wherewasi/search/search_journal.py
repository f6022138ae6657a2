"""Searching the journal. Whatever part is missing, the rest answers, and the result says so."""

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.search_results import Filters, Results
from wherewasi.model.text import counted, well_formed
from wherewasi.net.failures import TIMED_OUT
from wherewasi.search import keyword_index, worker_schedule
from wherewasi.search.catalog import Scores
from wherewasi.search.embeddings import providers
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.indexes import catalog_of, semantic_index_of
from wherewasi.search.rank import Weights
from wherewasi.search.run import Search, find, understand
from wherewasi.search.semantic import Model
from wherewasi.store import vectors

# About a second's work for the usual model. A longer backlog is left to the background.
_EMBEDDED_WHILE_WAITING = 96
_LOCK_SECONDS = 2
_KEYWORDS_ONLY = "Searched by keyword only."


class SearchRequest(Struct, frozen=True):
    text: str
    filters: Filters = Filters()
    limit: int = 10
    unfinished: bool = False
    """The user is still typing, so the last word may be only the start of one."""
    by_meaning: bool = True
    """False answers from keywords at once, without loading a model."""
    weights: Weights = Weights()
    counts_elsewhere: bool = False
    """Also count the matches in other projects. It is only for a caller that may search those too."""


def search(engine: Engine, request: SearchRequest, progress: Progress | None = None) -> Results:
    if not 1 <= request.limit <= limits.SEARCH_RESULTS:
        raise InvalidError(
            f"The limit cannot be {request.limit}.", f"Give one from 1 to {limits.SEARCH_RESULTS:,}."
        )
    notices = []
    if len(request.text) > limits.QUERY_CHARS:
        notices.append(f"Only the first {limits.QUERY_CHARS:,} characters of the query were used.")
    unindexed = 0
    try:
        unindexed = _index_newest(engine, request.filters)
    except WherewasiError as error:
        notices.append(f"The newest entries were not searched. {error.message} {error.hint}")
    if unindexed:
        notices.append(backlog_notice(unindexed))
    query = understand(
        engine.store, catalog_of(engine), question_text(request.text), engine.now(), request.unfinished
    )
    meant = None
    if query.text and request.by_meaning and (embedded := _embed(engine, query.text, notices, progress)):
        model, vector = embedded
        meant = model.space, vector
        if not unindexed:
            _embed_backlog(engine, model, notices)
    if worker_schedule.is_thinning_due(engine):  # for those who run no tray
        worker_schedule.start(engine)
    wanted = Search(
        query, request.filters, request.limit, engine.now(), meant, request.weights, request.counts_elsewhere
    )
    found = find(engine.store, catalog_of(engine), wanted)
    if unindexed:  # so that "no entry has" is not taken for the last word
        reasons = (*found.coverage.reasons, f"{counted(unindexed, 'entry', 'entries')} not yet searched")
        found = replace(found, coverage=replace(found.coverage, reasons=reasons))
    return replace(found, notices=tuple(notices), unindexed=unindexed)


def backlog_notice(unindexed: int) -> str:
    return (
        f"The newest entries were searched, but not {counted(unindexed, 'other')} that will be indexed in "
        "the background. `wherewasi reindex` waits for that."
    )


def question_text(given: str) -> str:
    # Masked, since the question may go to a provider; and before the cut, which could split a secret.
    masked = mask_secrets(well_formed(given[: 2 * limits.QUERY_CHARS]))
    return masked[: limits.QUERY_CHARS].replace("\0", " ")


def _index_newest(engine: Engine, filters: Filters) -> int:
    """Index what is quickly done, and leave the rest to the worker. Return how many entries that is."""
    if left := keyword_index.catch_up_briefly(engine.store, filters.project_id, filters.kinds):
        worker_schedule.start(engine)
    return left


def catch_up(engine: Engine) -> bool:
    """Indexes what is new, and embeds it if that is quick and needs no download. Whether nothing waits."""
    try:
        if _index_newest(engine, Filters()):
            return False
    except WherewasiError:
        return False
    if not providers.is_here(engine.settings.embeddings):
        return False
    try:
        embedded = semantic_index_of(engine).embed_question(
            "ready", None
        )  # it notes a failure, and a recovery
    except WherewasiError:
        return False
    return embedded is not None and not _top_up(engine, embedded[0])


def _embed(
    engine: Engine, text: str, notices: list[str], progress: Progress | None
) -> tuple[Model, Scores] | None:
    try:
        return semantic_index_of(engine).embed_question(text, progress)
    except WherewasiError as error:
        notices.append(f"{_KEYWORDS_ONLY} {error.message} {error.hint}")
        if (
            error.reason == TIMED_OUT
        ):  # Ollama stops loading a model when its client leaves. The worker stays.
            worker_schedule.start(engine)
        return None


def _embed_backlog(engine: Engine, model: Model, notices: list[str]) -> None:
    if waiting := _top_up(engine, model):
        worker_schedule.start(engine)
        notices.append(
            f"{counted(waiting, 'passage')} can be found only by keyword so far, and will be embedded in the "
            "background. `wherewasi reindex` waits for that."
        )


def _top_up(engine: Engine, model: Model) -> int:
    """Embeds a short backlog now, so that a note is found by meaning at once. Returns what is left."""
    with engine.store.reading() as connection:
        waiting = vectors.backlog(connection)
    try:
        while 0 < waiting <= _EMBEDDED_WHILE_WAITING:
            if (done := semantic_index_of(engine).embed_batch(model, _LOCK_SECONDS)) is None:
                break
            waiting = max(waiting - done, 0) if done else 0
    except WherewasiError as error:
        semantic_index_of(engine).record_failure(error)
    return waiting
