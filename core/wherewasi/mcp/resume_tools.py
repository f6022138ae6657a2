"""Tools over the developer's own journal. They answer as the commands of the same names do with --json."""

from typing import Annotated, TypedDict

from msgspec.structs import replace
from pydantic import Field

from wherewasi.entries.replies import SavedSnapshot
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model.cards import Card
from wherewasi.model.errors import InvalidError
from wherewasi.model.explore_replies import ExploreReply
from wherewasi.model.json_output import Extended
from wherewasi.model.project_summaries import ProjectList
from wherewasi.model.search_results import Results
from wherewasi.model.text import shorten

_CARD_FILES, _CARD_SNAPSHOTS, _CARD_CHECKPOINTS = 20, 5, 5
_RESULT_CHARS = 2_000
_CODE = "code"
_Branch = Annotated[str | None, Field(description="By default the one that is checked out.")]


class TeamNote(TypedDict, total=False):
    team_note: str


def capture(
    call: Call,
    project: ProjectName = None,
    hypothesis: Annotated[str | None, Field(description="One line.")] = None,
    next: Annotated[str | None, Field(description="The next step.")] = None,
) -> SavedSnapshot:
    """Snapshot the worktree when the user asks, with their hypothesis, which heads their card from then on.
    Your own progress belongs in a session. It also starts watching the repository.
    """
    from wherewasi.capture import take_snapshot
    from wherewasi.model.notes import read_note

    note = read_note(hypothesis, next)
    snapshot = take_snapshot.capture(call.engine, call.resolve(project).root, note).snapshot
    return {"id": snapshot.id, "totals": snapshot.totals, "cuts": snapshot.cuts}


def resume(call: Call, project: ProjectName = None, branch: _Branch = None) -> Extended[Card, TeamNote]:
    """Give the developer's card: hypothesis, next step, files, last edit, and what changed meanwhile."""
    from wherewasi.card.load import fresh_card_of_project
    from wherewasi.model.checkpoint_rows import NOT_INSTRUCTIONS

    card = fresh_card_of_project(call.engine, call.resolve(project), branch)
    card = replace(card, files=card.files[:_CARD_FILES], snapshots=card.snapshots[:_CARD_SNAPSHOTS])
    card = replace(card, team_checkpoints=card.team_checkpoints[:_CARD_CHECKPOINTS])
    return Extended(card, {"team_note": NOT_INSTRUCTIONS} if card.team_checkpoints else {})


def search(
    call: Call,
    query: Annotated[str, Field(description="Words or a question. It may name a time, such as last week.")],
    project: ProjectName = None,
    limit: Annotated[int, Field(ge=1, le=100)] = 10,
    all_projects: bool = False,
    kinds: Annotated[
        list[str] | None,
        Field(
            description="Of snapshot, memory, finding, session, checkpoint and ticket_memory; or code, alone."
        ),
    ] = None,
    branch: Annotated[str | None, Field(description="Only this branch.")] = None,
    tags: Annotated[list[str] | None, Field(description="With any of these.")] = None,
    since: Annotated[str | None, Field(description="Such as 2025-03-14, yesterday or 2w.")] = None,
    as_of: Annotated[str | None, Field(description="As things stood at this time.")] = None,
) -> Results:
    """Search the journal by words and meaning: notes, diffs, memories, findings and agents' sessions; and
    the team's checkpoints and ticket memories. The coverage band says how much they hold on it.
    `elsewhere` counts better matches in other projects, which `all_projects` shows.
    """
    from wherewasi.code_index.progress import WorkProgress
    from wherewasi.code_index.search import search_code
    from wherewasi.projects import scopes
    from wherewasi.search.search_journal import SearchRequest
    from wherewasi.teams.search import search_with_teams

    if _CODE in (kinds or ()):
        if all_projects or kinds != [_CODE] or any((branch, tags, since, as_of)):
            raise InvalidError(
                "Code is searched alone, in one project.",
                'Give `kinds` as ["code"], a project and no filter.',
            )
        found = search_code(
            call.engine, call.resolve(project), query, limit, WorkProgress(cancelled=call.cancelled)
        )
    else:
        resolved = None if all_projects else call.resolve(project)
        project_id, folder = (resolved.project.id, resolved.folder) if resolved else (None, None)
        filters = scopes.read_filters(call.engine, project_id, branch, kinds or (), tags or (), since, as_of)
        request = SearchRequest(query, filters, limit, counts_elsewhere=True)
        found = search_with_teams(call.engine, request, folder)
    hits = tuple(replace(hit, text=shorten(hit.text, _RESULT_CHARS)) for hit in found.hits)
    return replace(found, hits=hits)


def explore(
    call: Call, project: ProjectName = None, topic: str | None = None, branch: _Branch = None
) -> ExploreReply:
    """Fetch, and find what changed upstream, in dependencies, on the forge and in docs. It can take two
    minutes, and marks those changes as seen on the developer's card. The web is searched only if the user
    has allowed it.
    """
    from wherewasi.explore import pipeline

    done = pipeline.explore(call.engine, call.resolve(project).root, topic, branch, cancelled=call.cancelled)
    return done.reply()


def projects(call: Call) -> ProjectList:
    """List the known projects, with their folders and branches."""
    from wherewasi.entries.read import list_projects

    return {"projects": list_projects(call.engine)}


TOOLS = (
    Tool(capture, Effect.ADDS),
    Tool(resume, Effect.READS),
    Tool(search, Effect.READS, uses_network=True),
    Tool(explore, Effect.ADDS, uses_network=True),
    Tool(projects, Effect.READS),
)
