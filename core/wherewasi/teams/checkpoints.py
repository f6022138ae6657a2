"""Publishing to a team, taking it back, and reading what the team has published."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wherewasi.engine import Engine
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.model import checkpoint as checkpoint_rules
from wherewasi.model import limits
from wherewasi.model.checkpoint import CHECKPOINT, INSTRUCTIONS_ID, RETRACTED, Checkpoint, Draft
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.json_output import checkpoint_shape, iso_time
from wherewasi.model.teams import MEMBER
from wherewasi.model.ticket_ids import ticket_in, ticket_key
from wherewasi.store import journal
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.client import KnownTeam, Team, opened

_SHORTEST_ID = 6
_MOST_ALIKE = 10
_RETRACTED_NOTE = (
    "Its text is erased here and on the hub, and from each member's machine at its next sync. "
    "Teammates may have read it."
)


@dataclass(frozen=True)
class Freshness:
    synced_at: float | None
    unreachable: str | None
    """Why the hub could not be asked, if so."""

    @classmethod
    def after_asking(cls, team: Team) -> "Freshness":
        error = team.refresh()
        return cls(team.replica.synced_at, error.message if error else None)

    def shape(self) -> dict[str, Any]:
        synced_at = None if self.synced_at is None else iso_time(self.synced_at)
        return {
            "synced_at": synced_at,
            "stale": self.unreachable is not None,
            "unreachable": self.unreachable,
        }


@dataclass(frozen=True)
class Wanted:
    limit: int = limits.TIMELINE_CHECKPOINTS
    type: str | None = None
    branch: str | None = None
    ticket: str | None = None


@dataclass(frozen=True)
class Timeline:
    team: str
    instructions: str
    instructed_by: str | None
    checkpoints: list[Checkpoint]
    total: int
    freshness: Freshness

    def shape(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "freshness"}
        return own | {"checkpoints": [*map(checkpoint_shape, self.checkpoints)]} | self.freshness.shape()


def placed(draft: Draft, folder: Path | None) -> Draft:
    """With the folder's repository, branch, ticket and commit, where the draft names none."""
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


def retract(engine: Engine, known: KnownTeam, wanted: str) -> dict[str, str]:
    with opened(engine, known) as team:
        team.refresh()
        full_id = _full_id(team, wanted)
        was = next((each.status for each in standing(team.replica) if each.id == full_id), RETRACTED)
        team.call("retract", checkpoint_id=full_id)
        team.replica.finish_erasing()
    return {"id": full_id, "status": RETRACTED, "was": was, "note": _RETRACTED_NOTE}


def set_instructions(engine: Engine, known: KnownTeam, text: str) -> str:
    with opened(engine, known) as team:
        answer = team.call("set_instructions", instructions=checkpoint_rules.read_instructions(text))
    return str(answer["instructions"])


def timeline(engine: Engine, known: KnownTeam, wanted: Wanted = Wanted()) -> Timeline:
    asked = {
        "type": wanted.type and checkpoint_rules.read_type(wanted.type),
        "branch": wanted.branch,
        "ticket": wanted.ticket and ticket_key(wanted.ticket),
    }
    with opened(engine, known) as team:
        if not (freshness := Freshness.after_asking(team)).unreachable:
            team.note_reading("timeline")
        every, told = standing(team.replica), team.replica.current(INSTRUCTIONS_ID)
    found = [it for it in every if all(getattr(it.said, key) == to for key, to in asked.items() if to)]
    text, by = (told.body["text"], told.body["actor"]) if told and told.body["text"] else ("", None)
    return Timeline(known.name, text, by, found[: wanted.limit], len(found), freshness)


def audit(engine: Engine, known: KnownTeam) -> list[dict[str, Any]]:
    """The newest first. Only the hub keeps it."""
    with opened(engine, known) as team:
        team.insist()
        return [_with_retracted(team.replica, line) for line in team.ask("read_audit")["audit"]]


def _with_retracted(replica: Replica, line: dict[str, Any]) -> dict[str, Any]:
    """Add to a retraction's line what is left of its checkpoint."""
    revision = replica.current(line["target"]) if line["action"] == "retract" else None
    if revision is None:
        return line
    body = revision.body
    return line | {
        "checkpoint": {"author": body["author"], "type": body["type"], "at": iso_time(revision.at)}
    }


def standing(replica: Replica) -> list[Checkpoint]:
    return checkpoint_rules.standing(replica.listed(CHECKPOINT), replica.name, member_names(replica))


def member_names(replica: Replica) -> dict[str, str]:
    return {each.body["account_id"]: each.body["name"] for each in replica.listed(MEMBER)}


def _add(team: Team, draft: Draft) -> Revision:
    made = team.replica.current(team.add("publish", **draft.fields())["id"])
    assert made  # the hub's answer holds it
    return made


def _repository_at(folder: Path | None) -> Repository | None:
    """A team needs none, so one that git cannot read is no reason to fail."""
    try:
        return Repository.at(folder) if folder else None
    except WherewasiError:
        return None


def _full_id(team: Team, wanted: str) -> str:
    """From its start or its end. One that is not here may be newer than this machine's copy."""
    part = wanted.strip().lower()
    if not (found := _ids_like(team.replica, part)):
        team.insist()
        found = _ids_like(team.replica, part)
    if len(found) > 1:
        raise InvalidError("More than one checkpoint has such an id.", f"Give one of {', '.join(found)}.")
    if not found:
        cause, hint = f"{team.name} has no such checkpoint.", "`wherewasi team timeline` lists them."
        raise NotFoundError(cause, hint).because("CHECKPOINT_NOT_FOUND")
    return found[0]


def _ids_like(replica: Replica, part: str) -> list[str]:
    if len(part) < _SHORTEST_ID or not (part.isascii() and part.isalnum()):
        return []
    with replica.engine.store.reading() as connection:
        alike = [journal.current(connection, it) for it in journal.ids_like(connection, part, _MOST_ALIKE)]
    return [each.entry_id for each in alike if each and each.kind == CHECKPOINT]
