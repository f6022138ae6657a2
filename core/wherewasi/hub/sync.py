"""A sync: in one request, what is new in each of the caller's spaces, and their own new records."""

from typing import Annotated

from pydantic import Field, StringConstraints
from sqlalchemy import bindparam, select

from wherewasi.hub import log
from wherewasi.hub.actions import Answer, Call, Id, Position, Question, Request, action
from wherewasi.hub.schema import members, spaces
from wherewasi.model import limits
from wherewasi.model.hub_protocol import OK, REKEYED, REMOVED, REWOUND

_OWN = select(spaces.c.head, spaces.c.key_id).where(spaces.c.id == bindparam("account"))
# One statement, so a head is never later than the membership that is read with it.
_TEAMS = (
    select(spaces.c.id, spaces.c.head, members.c.role)
    .join(members, members.c.space_id == spaces.c.id)
    .where(members.c.account_id == bindparam("account"))
)


class Bookmark(Request):
    cursor: Position = log.START
    acknowledged: Annotated[tuple[Position, ...], Field(max_length=100)] = ()
    """Where its own writes stand that the cursor has not reached."""


class Sent(Request):
    id: Id
    entry: Id
    stamp: Annotated[int, Field(ge=0, lt=2**63)]
    payload: Annotated[
        str, StringConstraints(pattern=r"^[A-Za-z0-9+/=]*$", max_length=limits.SYNC_RECORD_BYTES)
    ]
    erases: bool = False


class Personal(Bookmark):
    key_id: Id
    records: Annotated[tuple[Sent, ...], Field(max_length=limits.SYNC_PAGE_RECORDS)] = ()


class Exchange(Request):
    personal: Personal | None = None
    teams: dict[Id, Bookmark] = Field(default_factory=dict, max_length=2 * limits.TEAMS)

    @property
    def writes(self) -> bool:
        return bool(self.personal and self.personal.records)

    @property
    def frees_records(self) -> bool:
        return bool(self.personal and any(each.erases for each in self.personal.records))


class Waiting(Question):
    cursors: Annotated[dict[Id, Position], Field(max_length=2 * limits.TEAMS)]
    seconds: Annotated[float, Field(ge=0, le=limits.LONG_POLL_SECONDS)] = 0


@action
def sync(call: Call, sent: Exchange) -> Answer:
    personal = sent.personal and _personal(call, sent.personal)
    # A team that the caller knows and the hub does not may have been lost in a restore.
    teams: dict[str, Answer] = {team_id: {"state": REWOUND} for team_id in sent.teams}
    for team_id, head, role in call.connection.execute(_TEAMS, {"account": call.caller.account_id}).all():
        if role:
            teams[team_id] = _next_page(call, team_id, head, sent.teams.get(team_id, Bookmark()))
        elif team_id in teams:
            teams[team_id] = {"state": REMOVED}
    return {"name": call.caller.name, "personal": personal, "teams": teams}


@action
def wait(call: Call, sent: Waiting) -> Answer:
    """Whether any of these spaces has news. Over HTTP a no is held back for `seconds`, in case it changes."""
    asking = {"account": call.caller.account_id}
    heads = {row.id: row.head for row in call.connection.execute(_TEAMS, asking) if row.role}
    heads[call.caller.account_id] = call.connection.execute(_OWN, asking).one().head
    return {"news": any(heads.get(space) != log.number_of(cursor) for space, cursor in sent.cursors.items())}


def _personal(call: Call, sent: Personal) -> Answer:
    connection, space_id = call.connection, call.caller.account_id
    if sent.records:
        log.lock(connection, space_id)
    head, key_id = connection.execute(_OWN, {"account": space_id}).one()
    if key_id != sent.key_id:
        return {"state": REKEYED}
    page = _next_page(call, space_id, head, sent)
    if page["state"] == OK and sent.records:
        _, stored = log.append(connection, space_id, head, [log.Record(**dict(it)) for it in sent.records])
        # One who has read everything else need not read their own back.
        page |= {"acknowledged": stored} | ({} if page["more"] else {"cursor": stored})
    return page


def _next_page(call: Call, space_id: str, head: int, mark: Bookmark) -> Answer:
    if not log.has_all(call.connection, space_id, [mark.cursor, *mark.acknowledged]):
        return {"state": REWOUND}
    return {"state": OK} | log.page(call.connection, space_id, mark.cursor, head)
