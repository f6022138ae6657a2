"""Searching the checkpoints and ticket memories in this machine's copy of one team."""

import time

from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model.checkpoint import SUPERSEDED, Checkpoint
from wherewasi.model.errors import WherewasiError
from wherewasi.model.search_results import Hit, Results
from wherewasi.model.text import counted
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.model.ticket_memories import TICKET_MEMORY, living
from wherewasi.search import keyword_index, vector_space
from wherewasi.search.catalog import Scores
from wherewasi.search.indexes import catalog_of, semantic_index_of
from wherewasi.search.run import Search, find, understand
from wherewasi.search.search_journal import SearchRequest, question_text
from wherewasi.search.semantic import Model
from wherewasi.search.vector_space import Space
from wherewasi.store import vectors
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.checkpoints import current_checkpoints, member_names
from wherewasi.teams.project_teams import ProjectTeams

_EMBEDDING_SECONDS = 1
_SUPERSEDED_WEIGHT = 0.5


def search_copy(
    engine: Engine, replica: Replica, team_name: str, candidates: ProjectTeams, request: SearchRequest
) -> Results:
    """`engine` is the user's own, whose model serves for the team too."""
    branch, ticket = request.filters.branch, ticket_in(request.filters.branch)
    checkpoints = {
        each.id: each
        for each in current_checkpoints(replica)
        if candidates.concerns(each)
        and (branch is None or each.said.branch == branch or (ticket and each.said.ticket == ticket))
    }
    names = member_names(replica)
    memory_authors = {
        each.entry_id: names.get(each.body["author_id"], each.body["author"])
        for each in living(replica.listed(TICKET_MEMORY))
        if branch is None or each.body["topic"] == ticket
    }
    store, catalog, notices = replica.engine.store, catalog_of(replica.engine), list[str]()
    keyword_index.catch_up(store)
    query = understand(store, catalog, question_text(request.text), engine.now())
    meant = _embed(engine, replica, query.text, notices) if query.text and request.by_meaning else None
    filters = replace(
        request.filters, project_id=None, branch=None, entry_ids={*checkpoints, *memory_authors}
    )
    found = find(store, catalog, Search(query, filters, request.limit, engine.now(), meant, request.weights))
    hits = (
        _as_checkpoint(hit, checkpoints[hit.id])
        if hit.id in checkpoints
        else replace(hit, author=memory_authors[hit.id])
        for hit in found.hits
    )
    return replace(found, hits=tuple(replace(hit, team=team_name) for hit in hits), notices=tuple(notices))


def _as_checkpoint(hit: Hit, checkpoint: Checkpoint) -> Hit:
    score = round(hit.score * _SUPERSEDED_WEIGHT, 4) if checkpoint.status == SUPERSEDED else hit.score
    return replace(hit, author=checkpoint.actor, status=checkpoint.status, score=score)


def _embed(engine: Engine, replica: Replica, text: str, notices: list[str]) -> tuple[Space, Scores] | None:
    try:
        if (embedded := semantic_index_of(engine).embed_question(text, None)) is None:
            return None
        model, vector = embedded
        waiting = _embed_backlog(replica, model)
    except WherewasiError as error:
        notices.append(f"The team {replica.name} was searched by keyword only. {error.message} {error.hint}")
        return None
    if waiting:
        passages = counted(waiting, "passage")
        notices.append(
            f"{passages} of the team {replica.name} can be found only by keyword until later searches."
        )
    return model.space, vector


def _embed_backlog(replica: Replica, model: Model) -> int:
    """Embed for a moment, as the background worker knows only the user's journal. Return what is left."""
    store = replica.engine.store
    with store.reading() as connection:
        is_in_step = vector_space.stored(connection) == model.space
    if not is_in_step:
        with store.writing() as connection:
            vector_space.adopt(connection, model.space)
    deadline = time.monotonic() + _EMBEDDING_SECONDS
    while semantic_index_of(replica.engine).embed_batch(model) and time.monotonic() < deadline:
        pass
    with store.reading() as connection:
        return vectors.backlog(connection)
