"""The routes that br8n has, with its requests and its fields."""

from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import Depends, Path, Request

from wherewasi.api import br8n_markup
from wherewasi.api.activity_graph import Graph
from wherewasi.api.background_explores import Status
from wherewasi.api.br8n_replies import (
    ActivityGraph,
    ActivityStats,
    Br8nProject,
    Captured,
    CaptureRequest,
    ExploreCount,
    ExploreRequest,
    ExploreStarted,
    Happening,
    Kb,
    ListedProjects,
    ListedSnapshot,
    Resumed,
)
from wherewasi.api.route_arguments import PROJECT_HELP, AnyProject, Call, branch_name
from wherewasi.api.router import ReplyRouter
from wherewasi.capture import remote_capture
from wherewasi.card import load
from wherewasi.card.headlines import headlines
from wherewasi.engine import Engine
from wherewasi.entries.read import list_projects
from wherewasi.history import activity
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.json_output import Extended, iso_time
from wherewasi.model.notes import read_note
from wherewasi.model.project_summaries import BranchSummary
from wherewasi.model.remote_snapshots import Report
from wherewasi.model.search_results import Filters, Results
from wherewasi.model.snapshots import SNAPSHOT
from wherewasi.model.times import read_moment
from wherewasi.projects.from_name import find_place

router = ReplyRouter(prefix="/v1", tags=["Shared with br8n"])

_PLACE = "/{project:path}/{kb:path}"
_SNAPSHOTS, _HAPPENINGS, _CITED, _GRAPHED = 5, 6, 8, 100


async def _project_and_branch(
    request: Request,
    project: Annotated[str, Path(description=f"{PROJECT_HELP} Write its slashes as %2F.")],
    kb: Annotated[str, Path(description="The branch. Its slashes may stand as they are.")],
) -> tuple[str, str | None]:
    """From the path as it was sent, where a slash that divides the two differs from a %2F."""
    sent = request.scope["raw_path"].decode(errors="replace").split("/", 4)[3:]
    name, branch = map(unquote, sent) if len(sent) == 2 else (project, kb)
    return name, branch_name(branch)


_Named = Annotated[tuple[str, str | None], Depends(_project_and_branch)]


@router.post("/capture")
def capture(call: Call, sent: CaptureRequest) -> Captured:
    """File a snapshot as the client describes it. The band is from the journal alone."""
    try:
        at = read_moment(sent.captured_at)
    except ValueError as error:
        raise InvalidError(f"`captured_at` {error}.", "Write it as 2026-03-14T09:30:00+01:00.") from error
    report = Report(
        at,
        sent.trigger,
        read_note(sent.hypothesis, sent.next_action or ""),
        sent.project_path,
        tuple(sent.open_files or ()),
        sent.cursor_file,
        sent.cursor_line,
        sent.git_diff_stat or "",
        sent.terminal_tail or "",
        sent.thread_id or "",
    )
    entry_id, place = remote_capture.save_remote_snapshot(
        call.engine, sent.project, sent.kb or sent.branch or "", report
    )
    return {"finding_id": entry_id, "coverage": load.stored_card(call.engine, place).coverage.band}


@router.get(f"/resume{_PLACE}")
def resume(call: Call, named: _Named, query: str = "", format: Literal["html", "json"] = "html") -> Resumed:
    """Give a branch's card. With a query, the band and the preamble are those of a search of the branch."""
    engine, (project, branch) = call.engine, named
    card = load.fresh_card_of_project(engine, call.resolve(project), branch)
    coverage, cited = card.coverage, br8n_markup.cited_on(card)
    if query.strip():
        found = _search(
            engine, query, Filters(card.place.checkout.project.id, card.place.branch.name), _CITED
        )
        coverage, cited = (
            found.coverage,
            [br8n_markup.Cited(hit.id, hit.kind, hit.text) for hit in found.hits],
        )
    reply: Resumed = {
        "coverage": coverage.band,
        "reasons": coverage.reasons,
        "project": project,
        "kb": card.branch_label,
        "snapshot_count": card.snapshot_count,
        "preamble": br8n_markup.preamble(cited),
        "activity": [
            Happening(
                repo=it.project.name,
                branch=it.branch.name,
                captured_at=iso_time(it.moment.at),
                hypothesis=it.moment.hypothesis,
            )
            for it in activity.recent(engine, _HAPPENINGS)
        ],
    }
    if format == "html":
        return reply | {"card_html": br8n_markup.card_page(card)}
    snapshots = [
        ListedSnapshot(id=each.id, title=br8n_markup.title_of(each.summary), captured_at=iso_time(each.at))
        for each in card.snapshots[:_SNAPSHOTS]
    ]
    return reply | {
        "hypothesis": card.hypothesis,
        "drafted": card.drafted,
        "next_action": card.next,
        "thread_id": remote_capture.thread_of(engine, card.place),
        "snapshots": snapshots,
        "synopsis": [],
    }


@router.get("/projects")
def projects(call: Call) -> ListedProjects:
    """List the projects and their branches, in br8n's fields and in those of `wherewasi projects`."""
    listed = list_projects(call.engine)
    by_branch = headlines(call.engine, listed)

    def kb(branch: BranchSummary) -> Kb:
        headline = by_branch[branch.id]
        return {
            "kb": branch.label,
            "kb_id": branch.id,
            "last_activity": iso_time(branch.last_at),
            "snapshot_count": branch.snapshot_count,
            "headline": headline.text,
            "drafted": headline.drafted,
        }

    both = [
        Extended(
            it, Br8nProject(project=it.project.name, project_id=it.project.id, kbs=[*map(kb, it.branches)])
        )
        for it in listed
    ]
    return {"projects": both}


@router.get("/explore/{exploration_id}/status")
def explore_status(call: Call, exploration_id: str) -> Extended[Status, ExploreCount]:
    """Say how an explore stands: searching, completed or failed."""
    found = call.explores.status(exploration_id)
    return Extended(found, {"exploration_id": exploration_id, "finding_count": len(found.finding_ids)})


@router.post(f"/explore{_PLACE}", status_code=202)
def explore(call: Call, named: _Named, sent: ExploreRequest) -> ExploreStarted:
    """Start an explore. The web is searched only if the user has allowed it."""
    project, branch = named
    place, _ = find_place(call.engine, call.resolve(project), branch)
    run_id = call.explores.start(place, sent.prompt, sent.max_findings)
    kb = place.branch.label
    return {"exploration_id": run_id, "status": "pending", "project": project, "kb": kb}


@router.get("/activity/graph")
def activity_graph(call: Call, q: str = "", repo: AnyProject = None) -> ActivityGraph:
    """Give the newest 100 snapshots as a graph, or the 100 that best match `q`."""
    project_id = resolved.project.id if (resolved := call.named(repo)) else None
    if q.strip():
        ids = [
            hit.id for hit in _search(call.engine, q, Filters(project_id, kinds=(SNAPSHOT,)), _GRAPHED).hits
        ]
    else:
        ids = [each.moment.id for each in activity.recent(call.engine, _GRAPHED, project_id=project_id)]
    return Graph(activity.in_full(call.engine, ids)).shape()


@router.get("/activity/stats")
def activity_stats(call: Call) -> ActivityStats:
    """Count the graph of the newest 1,000 snapshots, and name what they touch most."""
    ids = [each.moment.id for each in activity.recent(call.engine, limits.ACTIVITY_SNAPSHOTS)]
    return Graph(activity.in_full(call.engine, ids)).stats()


def _search(engine: Engine, text: str, filters: Filters, most: int) -> Results:
    from wherewasi.search.search_journal import SearchRequest, search

    return search(engine, SearchRequest(text, filters, most))
