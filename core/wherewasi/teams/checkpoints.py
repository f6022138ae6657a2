"""Publishing to a team, taking it back, and reading what the team has published."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.model import checkpoint as checkpoint_rules
from wherewasi.model import limits
from wherewasi.model.checkpoint import CHECKPOINT, INSTRUCTIONS_ID, RETRACTED, Checkpoint, Draft
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.json_output import iso_time
from wherewasi.model.teams import MEMBER
from wherewasi.model.ticket_ids import ticket_in, ticket_key
from wherewasi.store import journal
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.client import KnownTeam, Team, opened
from wherewasi.teams.replies import AuditLine, Retraction, Timeline

SHORTEST_ID = 6
_MOST_ALIKE = 10
_RETRACTED_NOTE = (
    "Its text is erased here and on the hub, and from each member's machine at its next sync. "
    "Teammates may have read it."
)


class Wanted(Struct, frozen=True):
    limit: int = limits.TIMELINE_CHECKPOINTS
    type: str | None = None
    branch: str | None = None
    ticket: str | None = None


def placed(draft: Draft, folder: Path | None) -> Draft:
    """Fill in the folder's repository, branch, ticket and commit, where the draft names none."""
    if (repository := _repository_at(folder)) is None:
        return replace(draft, ticket=draft.ticket or ticket_in(draft.branch))
    head = read_head(repository)
    branch = draft.branch or head.branch
    return replace(
        draft,
        repository=repository.origin and checkpoint_rules.repository_label(repository.origin),
        branch=branch,
        ticket=draft.ticket or ticket_in(branch),
        commit=draft.commit or (head.commit if branch == head.branch else None),
    )


def publish(engine: Engine, known: KnownTeam, draft: Draft) -> Checkpoint:
    draft = checkpoint_rules.checked(draft)
    with opened(engine, known) as team:
        if draft.supersedes:
            draft = replace(draft, supersedes=_full_id(team, draft.supersedes))
        # The answer may be to an earlier try, whose checkpoint has been retracted since.
        if (made := _add(team, draft)).body.get(RETRACTED):
            made = _add(team, draft)
    return Checkpoint.from_revision(made, known.name)


def retract(engine: Engine, known: KnownTeam, wanted: str) -> Retraction:
    with opened(engine, known) as team:
        team.refresh()
        full_id = _full_id(team, wanted)
        was = next(
            (each.status for each in current_checkpoints(team.replica) if each.id == full_id), RETRACTED
        )
        team.retract(full_id)
        team.replica.finish_erasing()
    return {"id": full_id, "status": RETRACTED, "was": was, "note": _RETRACTED_NOTE}


def set_instructions(engine: Engine, known: KnownTeam, text: str) -> str:
    with opened(engine, known) as team:
        return team.set_instructions(checkpoint_rules.read_instructions(text))


def timeline(engine: Engine, known: KnownTeam, wanted: Wanted = Wanted()) -> Timeline:
    asked = {
        "type": wanted.type and checkpoint_rules.read_type(wanted.type),
        "branch": wanted.branch,
        "ticket": wanted.ticket and ticket_key(wanted.ticket),
    }
    with opened(engine, known) as team:
        if not (freshness := team.check_freshness()).unreachable:
            team.note_reading("timeline")
        every, told = current_checkpoints(team.replica), team.replica.current(INSTRUCTIONS_ID)
    found = [it for it in every if all(getattr(it.said, key) == to for key, to in asked.items() if to)]
    text, by = (told.body["text"], told.body["actor"]) if told and told.body["text"] else ("", None)
    return Timeline(known.name, text, by, found[: wanted.limit], len(found), freshness)


def audit(engine: Engine, known: KnownTeam) -> list[AuditLine]:
    """Return the audit, the newest line first. Only the hub keeps it."""
    with opened(engine, known) as team:
        team.require_fresh()
        return [_with_retracted(team.replica, line) for line in team.read_audit()]


def _with_retracted(replica: Replica, line: AuditLine) -> AuditLine:
    """Add to a retraction's line what is left of its checkpoint."""
    revision = replica.current(line["target"]) if line["action"] == "retract" else None
    if revision is None:
        return line
    body = revision.body
    return {
        **line,
        "checkpoint": {"author": body["author"], "type": body["type"], "at": iso_time(revision.at)},
    }


def current_checkpoints(replica: Replica) -> list[Checkpoint]:
    return checkpoint_rules.current_checkpoints(
        replica.listed(CHECKPOINT), replica.name, member_names(replica)
    )


def member_names(replica: Replica) -> dict[str, str]:
    return {each.body["account_id"]: each.body["name"] for each in replica.listed(MEMBER)}


def _add(team: Team, draft: Draft) -> Revision:
    made = team.replica.current(team.publish(draft))
    assert made  # the hub's answer holds it
    return made


def _repository_at(folder: Path | None) -> Repository | None:
    """A team needs none, so one that git cannot read is no reason to fail."""
    try:
        return Repository.at(folder) if folder else None
    except WherewasiError:
        return None


def _full_id(team: Team, wanted: str) -> str:
    """Complete an id from its start or end. One that is not here may be newer than this machine's copy."""
    part = wanted.strip().lower()
    if not (found := ids_like(team.replica, part)):
        team.require_fresh()
        found = ids_like(team.replica, part)
    if len(found) > 1:
        raise InvalidError("More than one checkpoint has such an id.", f"Give one of {', '.join(found)}.")
    if not found:
        cause, hint = f"{team.name} has no such checkpoint.", "`wherewasi team timeline` lists them."
        raise NotFoundError(cause, hint).because("CHECKPOINT_NOT_FOUND")
    return found[0]


def ids_like(replica: Replica, part: str) -> list[str]:
    """Return the ids of the checkpoints in a team's copy that start or end with `part`."""
    if len(part) < SHORTEST_ID or not (part.isascii() and part.isalnum()):
        return []
    with replica.engine.store.reading() as connection:
        alike = [journal.current(connection, it) for it in journal.ids_like(connection, part, _MOST_ALIKE)]
    return [each.entry_id for each in alike if each and each.kind == CHECKPOINT]
