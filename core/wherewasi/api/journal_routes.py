"""Our own routes. Each answers as the command of the same name does with --json."""

from typing import Annotated, TypedDict

from fastapi import Path, Query
from pydantic import AwareDatetime, Field

from wherewasi.agents.briefing_replies import BriefingReply
from wherewasi.api.route_arguments import PROJECT_HELP, AnyProject, Call, ProjectName, branch_name
from wherewasi.api.router import ReplyRouter
from wherewasi.capture.asides import tick_off
from wherewasi.capture.remote_capture import RemoteNote, SavedNote, save_remote_note
from wherewasi.capture.shown_card import ShownCard
from wherewasi.card.load import fresh_card_of_project
from wherewasi.entries import read
from wherewasi.entries.forget import Forgotten, forget
from wherewasi.entries.memories import Remembered, remember
from wherewasi.entries.replies import EntryReply, MemoryReply, entry_reply, memory_reply
from wherewasi.history import activity
from wherewasi.model import limits
from wherewasi.model.cards import Card
from wherewasi.model.errors import InvalidError
from wherewasi.model.given_times import time_of_effect
from wherewasi.model.json_output import Extended
from wherewasi.model.memories import Memory
from wherewasi.model.notes import read_line
from wherewasi.model.places import Project
from wherewasi.model.search_results import Results
from wherewasi.model.snapshots import SnapshotSummary
from wherewasi.net.server.request_body import Body
from wherewasi.projects import scopes
from wherewasi.projects.from_name import place_of
from wherewasi.teams.replies import Acknowledgement

router = ReplyRouter(prefix="/v1", tags=["Journal"])

_BRANCH_HELP = "A name or an id. By default the one that is checked out."
_Limit = Annotated[int, Query(ge=1, le=limits.SEARCH_RESULTS)]
_Repeated = Annotated[list[str] | None, Query(max_length=limits.LABELS)]
_EntryId = Annotated[str, Path(max_length=limits.LABEL_CHARS)]
_Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
_AGE_HELP = "Seconds since it was typed. It sorts by that time."
_SHOWN_HELP = "The `shown` of the card that it was typed under. Later changes stay unseen."


class ShownRequest(Body):
    branch_id: str
    at: AwareDatetime
    tips: dict[str, _Commit]


class NoteRequest(Body):
    project: Annotated[str, Field(description=PROJECT_HELP)]
    branch: Annotated[str | None, Field(description=_BRANCH_HELP)] = None
    text: Annotated[str, Field(examples=["stale cache -> log the key"])] = ""
    next: str | None = None
    request_id: Annotated[str | None, Field(description="A repeat of it saves nothing again.")] = None
    age: Annotated[float | None, Field(description=_AGE_HELP, ge=0, le=limits.NOTE_AGE_SECONDS)] = None
    shown: Annotated[ShownRequest | None, Field(description=_SHOWN_HELP)] = None


class MemoryRequest(Body):
    text: str
    project: Annotated[str | None, Field(description=f"{PROJECT_HELP} Without one it is global.")] = None
    type: str = ""
    tags: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    about: str | None = None
    attribute: str | None = None
    at: Annotated[str | None, Field(description="When it became true, if not now.")] = None
    importance: float | None = None
    source: str | None = None
    ref: str | None = None
    author: str | None = None
    supersedes: Annotated[str | None, Field(max_length=limits.LABEL_CHARS)] = None


class BranchId(TypedDict):
    branch_id: str


class CardDetails(BranchId):
    shown: ShownCard


class Origin(BranchId):
    project: Project
    branch: str | None


class TickedOff(TypedDict):
    id: str


class Memories(TypedDict):
    memories: list[MemoryReply]


class Activity(TypedDict):
    activity: list[Extended[SnapshotSummary, Origin]]
    next_before: str | None


@router.get("/card")
def card(
    call: Call, project: ProjectName, branch: Annotated[str, Query(description=_BRANCH_HELP)] = ""
) -> Extended[Card, CardDetails]:
    """Give a branch's card, as `wherewasi resume` does."""
    found = fresh_card_of_project(call.engine, call.resolve(project), branch_name(branch))
    shown = ShownCard(found.place.branch.id, found.made_at, found.tips)
    return Extended(found, {"branch_id": shown.branch_id, "shown": shown})


@router.post("/notes", name="jot")
def add_note(call: Call, sent: NoteRequest) -> SavedNote:
    """Put a hypothesis, a next step or `+ an aside` on a branch's card, with no look at its files."""
    if (note := read_line(sent.text, sent.next)) is None:
        raise InvalidError("The note is blank.", "Give a hypothesis in `text`, or a step in `next`.")
    shown = (
        ShownCard(sent.shown.branch_id, sent.shown.at.timestamp(), sent.shown.tips) if sent.shown else None
    )
    remote = RemoteNote(note, sent.request_id, sent.age, shown)
    return save_remote_note(call.engine, call.resolve(sent.project), branch_name(sent.branch), remote)


@router.post("/asides/{aside_id}/done", name="tick_off")
def tick_off_aside(call: Call, aside_id: _EntryId) -> TickedOff:
    """Take an aside off its card."""
    return {"id": tick_off(call.engine, aside_id).id}


@router.get("/activity")
def recent(
    call: Call,
    project: AnyProject = None,
    limit: _Limit = 50,
    before: Annotated[
        str | None,
        Query(description="The last page's `next_before`.", pattern=r"^-?[0-9]{1,15}\.[0-9]+_\w+$"),
    ] = None,
    notes: Annotated[bool, Query(description="Only snapshots with a typed note.")] = False,
) -> Activity:
    """List snapshots across projects, the newest first."""
    order, _, entry_id = (before or "").partition("_")
    project_id = resolved.project.id if (resolved := call.named(project)) else None
    found = activity.recent(
        call.engine, limit + 1, (float(order), entry_id) if before else None, project_id, notes
    )
    listed = [
        Extended(it.moment, Origin(project=it.project, branch=it.branch.name, branch_id=it.branch.id))
        for it in found[:limit]
    ]
    following = "{:.22f}_{}".format(*found[limit - 1].mark) if len(found) > limit else None
    return {"activity": listed, "next_before": following}


@router.get("/search")
def search(
    call: Call,
    q: str,
    project: AnyProject = None,
    limit: _Limit = 10,
    branch: str = "",
    kind: _Repeated = None,
    tag: _Repeated = None,
    since: Annotated[str, Query(description="Such as 2025-03-14, yesterday or 2w.")] = "",
    as_of: Annotated[str, Query(description="As things stood at this time.")] = "",
) -> Results:
    """Search a project and the global entries, or with no project all of the journal."""
    from wherewasi.search.search_journal import SearchRequest
    from wherewasi.teams.search import search_with_teams

    project_id = resolved.project.id if (resolved := call.named(project)) else None
    filters = scopes.read_filters(call.engine, project_id, branch, kind or (), tag or (), since, as_of)
    request = SearchRequest(q, filters, limit, counts_elsewhere=True)
    return search_with_teams(call.engine, request, resolved.folder if resolved else None)


@router.post("/memories", name="remember")
def add_memory(call: Call, sent: MemoryRequest) -> Remembered:
    """Keep a fact, a decision or anything else, word for word."""
    at = time_of_effect("`at`", sent.at or None, call.engine.now())
    resolved = call.named(sent.project)
    place = (place_of(call.engine, resolved) or resolved.project) if resolved else None
    memory = Memory(**sent.model_dump(exclude={"project", "at", "supersedes"}))
    return remember(call.engine, memory, place, at, sent.supersedes)


@router.get("/memories")
def memories(call: Call, project: AnyProject = None, limit: _Limit = 20, tag: _Repeated = None) -> Memories:
    """List the newest memories: the global ones, and the project's if one is named."""
    resolved = call.named(project)
    found = read.recent_memories(call.engine, resolved.project if resolved else None, limit, tag or ())
    return {"memories": [memory_reply(each) for each in found]}


@router.get("/entries/{entry_id}")
def show(call: Call, entry_id: _EntryId) -> EntryReply:
    """Give one entry of any kind, and a snapshot's diff."""
    return entry_reply(read.show(call.engine, entry_id))


@router.delete("/entries/{entry_id}", name="forget")
def delete_entry(call: Call, entry_id: _EntryId) -> Forgotten:
    """Erase an entry and its earlier values for good."""
    return forget(call.engine, entry_id)


@router.post("/checkpoints/{checkpoint_id}/acknowledge", name="acknowledge")
def acknowledge_checkpoint(call: Call, checkpoint_id: _EntryId) -> Acknowledgement:
    """Take a teammate's blocker off this machine's cards."""
    from wherewasi.teams.acknowledge import acknowledge

    return acknowledge(call.engine, checkpoint_id)


@router.get("/briefing")
def briefing(
    call: Call,
    project: ProjectName,
    scope: str | None = None,
    since: Annotated[str | None, Query(description="A time, or a session's id.")] = None,
    max_tokens: int = limits.BRIEFING_TOKENS,
) -> BriefingReply:
    """Give what an agent is told as it starts. Unlike the agent's own call, it closes no session."""
    from wherewasi.agents.briefing import BriefingRequest, brief

    request = BriefingRequest(scope, since, max_tokens)
    return brief(call.engine, call.resolve(project), request, closes=False)
