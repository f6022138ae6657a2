"""People, and telling who is asking."""

from sqlalchemy import Connection, bindparam, insert, select, update

from wherewasi.hub import log
from wherewasi.hub.actions import Answer, Call, Caller, Request, action
from wherewasi.hub.schema import accounts, machines, members
from wherewasi.hub.team_log import TeamLog
from wherewasi.model.errors import ForbiddenError, InvalidError
from wherewasi.model.hub_protocol import REVOKED, UNKNOWN_TOKEN
from wherewasi.model.teams import name_key, person_name

_BY_TOKEN = (
    select(accounts.c.id, accounts.c.name, machines.c.id, machines.c.revoked_at, accounts.c.revoked_at)
    .join(machines, machines.c.account_id == accounts.c.id)
    .where(machines.c.token_hash == bindparam("hash"))
)
_JOIN_AGAIN = "Join again with a new code: `wherewasi hub join CODE`."


def caller(connection: Connection, token_hash: str) -> Caller:
    if found := known_caller(connection, token_hash):
        return found
    raise ForbiddenError("The hub does not know this machine.", _JOIN_AGAIN).because(UNKNOWN_TOKEN)


def known_caller(connection: Connection, token_hash: str) -> Caller | None:
    row = connection.execute(_BY_TOKEN, {"hash": token_hash}).first()
    if row and any(row[3:]):
        raise revoked()
    return Caller(*row[:3]) if row else None


def revoked() -> ForbiddenError:
    return ForbiddenError("This machine's access to the hub has ended.", _JOIN_AGAIN).because(REVOKED)


def create(connection: Connection, account_id: str, name: str, now: float) -> None:
    _refuse_taken(connection, name, account_id)
    row = {"id": account_id, "name": name, "name_key": name_key(name), "created_at": now}
    connection.execute(insert(accounts), row)
    log.create(connection, account_id)


def named(connection: Connection, name: str) -> str | None:
    found: str | None = connection.scalar(select(accounts.c.id).filter_by(name_key=name_key(name)))
    return found


def close(connection: Connection, account_id: str, now: float) -> None:
    """Its name is free again. No name's key has capitals, so nobody can take this one first."""
    closed = {"revoked_at": now, "name_key": f"CLOSED {account_id}"}
    connection.execute(update(accounts).filter_by(id=account_id).values(closed))


def teams_of(connection: Connection, account_id: str) -> list[str]:
    """In the order in which their locks must be taken."""
    query = select(members.c.space_id).filter_by(account_id=account_id).where(members.c.role.is_not(None))
    return sorted(connection.scalars(query))


class Naming(Request):
    name: str


@action
def set_name(call: Call, sent: Naming) -> Answer:
    name, me = person_name(sent.name), call.caller
    _refuse_taken(call.connection, name, me.account_id)
    for team_id in teams_of(call.connection, me.account_id) if name != me.name else ():
        team = TeamLog(call, team_id)
        team.set_member(me.account_id, name, team.role)
        team.audit("set_name", name)
    call.connection.execute(
        update(accounts).filter_by(id=me.account_id).values(name=name, name_key=name_key(name))
    )
    return {"name": name, "was": me.name}


def _refuse_taken(connection: Connection, name: str, account_id: str) -> None:
    if named(connection, name) not in (None, account_id):
        raise InvalidError(
            f"Someone on this hub is named “{name}” already.",
            "Choose another name. If that is you, run `wherewasi hub link` on your other machine.",
        ).because("NAME_TAKEN")
