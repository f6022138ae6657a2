"""Searching the user's journal and their teams' copies as one. Each keeps its own index."""

import logging
from pathlib import Path

from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.search_results import TEAM_KINDS, Results
from wherewasi.search import coverage, search_journal
from wherewasi.search.embeddings.embedder import Progress
from wherewasi.search.query import read_query
from wherewasi.search.search_journal import SearchRequest
from wherewasi.sync import known_hubs

_log = logging.getLogger(__name__)


def search_with_teams(
    engine: Engine, request: SearchRequest, folder: Path | None, progress: Progress | None = None
) -> Results:
    """Search the journal, and the teams of the project in `folder`. A team that fails costs only a notice."""
    try:
        has_teams = any(hub.teams for hub in known_hubs.every(engine.home))
    except WherewasiError as error:
        own = search_journal.search(engine, request, progress)
        return replace(own, notices=(*own.notices, f"No team was searched. {error.message} {error.hint}"))
    if not has_teams or not _is_for_teams(request, engine.now()):
        return search_journal.search(engine, request, progress)
    return _search_both(engine, request, folder, progress)


def _is_for_teams(request: SearchRequest, now: float) -> bool:
    """With no words and no kind, a search lists what the user did themselves."""
    if request.filters.kinds:
        return any(kind in TEAM_KINDS for kind in request.filters.kinds)
    return bool(read_query(search_journal.question_text(request.text), now).text)


def _search_both(
    engine: Engine, request: SearchRequest, folder: Path | None, progress: Progress | None
) -> Results:
    # Late, so that a user with no team never loads them.
    from wherewasi.sync.team_copy import Replica
    from wherewasi.teams.project_teams import teams_of
    from wherewasi.teams.quick_refresh import QuickRefresh, stale_notice
    from wherewasi.teams.replies import Freshness
    from wherewasi.teams.search_copy import search_copy

    project_id = request.filters.project_id
    refresh = QuickRefresh(engine, teams_of(engine, project_id, folder).teams)
    results = search_journal.search(engine, request, progress)
    unreachable = refresh.wait()
    # Read again, since the hub may have said that the user has left a team.
    candidates = teams_of(engine, project_id, folder)
    team_request = replace(request, by_meaning=results.by_meaning)
    for team in candidates.teams:
        try:
            with Replica(engine, team.id) as replica:
                found = search_copy(engine, replica, team.name, candidates, team_request)
                freshness = Freshness(replica.synced_at, unreachable.get(team.hub.id))
        except Exception:  # one team's damaged copy must not hide the other results
            _log.info("The copy of team %s could not be searched", team.id, exc_info=True)
            notice = f"Your copy of the team {team.name} could not be searched."
            results = replace(results, notices=(*results.notices, notice))
            continue
        if freshness.stale:
            found = replace(found, notices=(*found.notices, stale_notice(team.name, freshness, engine.now())))
        results = _merged(results, found, team.name, request.limit)
    return results


def _merged(results: Results, found: Results, team_name: str, limit: int) -> Results:
    """Scores can be compared across indexes, since each is a share of what the question could earn."""
    results = replace(results, notices=(*results.notices, *found.notices))
    if not found.hits:
        return results
    hits = sorted((*results.hits, *found.hits), key=lambda hit: -hit.score)[:limit]
    unmatched = tuple(word for word in results.unmatched if word in found.unmatched)
    searched = f"the team {team_name}" if found.score > results.score else results.searched
    score = max(results.score, found.score)
    judged = coverage.judge(score, searched, unmatched, results.words_elsewhere, results.elsewhere)
    return replace(
        results, hits=tuple(hits), coverage=judged, score=score, unmatched=unmatched, searched=searched
    )
