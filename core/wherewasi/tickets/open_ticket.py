"""Which ticket is meant, and reading it from this machine's copy of its team."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository, enclosing_root
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import ago
from wherewasi.model.ticket_ids import optional_key, ticket_in
from wherewasi.model.ticket_memories import ticket_id
from wherewasi.teams.checkpoints import member_names
from wherewasi.teams.choose import find_team
from wherewasi.teams.client import KnownTeam, Team, opened
from wherewasi.tickets import replies


class Ticket(Struct, frozen=True):
    team: KnownTeam
    key: str


def find_ticket(engine: Engine, key: str | None, team: str | None, folder: Path | None) -> Ticket:
    """With no id, the one in the name of the folder's branch."""
    found = optional_key(key) or branch_ticket(folder)
    if found is None:
        cause = "No ticket was named, and there is no branch whose name holds one."
        hint = "Give its id, as in `--ticket PAY-123`. An agent passes `jira_key`, or the `project`."
        raise InvalidError(cause, hint).because("TICKET_REQUIRED")
    return Ticket(find_team(engine, team, folder), found)


def branch_ticket(folder: Path | None) -> str | None:
    return ticket_in(read_head(Repository.at(folder)).branch) if folder and enclosing_root(folder) else None


@contextmanager
def reading(engine: Engine, known: KnownTeam) -> Iterator[tuple[Team, replies.FromTeam]]:
    """After asking the hub. The second says how fresh the copy is."""
    with opened(engine, known) as team:
        yield team, freshness(team, team.refresh())


def freshness(team: Team, failure: UnavailableError | None) -> replies.FromTeam:
    at = team.replica.synced_at
    since = f"the last sync, {ago(team.replica.engine.now() - at)}" if at else "no sync at all"
    return replies.FromTeam(
        team=team.name,
        synced_at=iso_time(at) if at else None,
        stale=failure is not None,
        unreachable=failure.message if failure else None,
        note=replies.THEIR_WORDS,
        notices=[f"{failure.message} This is from {since}; anything newer is unknown."] if failure else [],
    )


def entries(team: Team, kind: str, key: str | None) -> list[Revision]:
    """Of one ticket or of all. The one that was revised last comes first."""
    found = (each for each in reversed(team.replica.listed(kind)) if key in (None, each.body["topic"]))
    return renamed(team, found)


def renamed(team: Team, revisions: Iterable[Revision]) -> list[Revision]:
    """Each under its author's present name, since someone else may have taken the old one."""
    names = member_names(team.replica)
    return [
        replace(each, body={**each.body, "author": name})
        if (name := names.get(each.body.get("author_id", "")))
        else each
        for each in revisions
    ]


def initiative(team: Team, key: str) -> replies.Initiative | None:
    found = team.replica.current(ticket_id(team.id, key))
    return replies.initiative_shape(found) if found else None


def attached(team: Team, key: str, source: replies.FromTeam) -> replies.Initiative:
    if (found := initiative(team, key)) is None:
        error = NotFoundError(f"{team.name} has no ticket {key}.", "`wherewasi ticket list` lists them.")
        raise unless_offline(error.because("TICKET_NOT_FOUND"), source)
    return found


def unless_offline(error: NotFoundError, source: replies.FromTeam) -> NotFoundError | UnavailableError:
    """What an old copy lacks may well be at the hub."""
    if source["stale"]:
        return UnavailableError(source["notices"][0], "It is not in that copy. Try again once connected.")
    return error


def memory_shapes(team: Team, memories: Iterable[Revision]) -> list[replies.Memory]:
    return [replies.memory_shape(each, team.hub.account_id) for each in memories]
