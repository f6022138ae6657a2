"""A team's entries, for the length of one transaction in which nobody else can write to them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Table, delete, insert, select, update

from wherewasi.hub import log
from wherewasi.hub.actions import Call
from wherewasi.hub.schema import audit, members, replies, team_entries
from wherewasi.model.entries import PUT, Revision, next_stamp
from wherewasi.model.errors import ForbiddenError, NotFoundError
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.team_erasure import ERASES, erases_history
from wherewasi.model.teams import MEMBER, SEAL, may, member_id
from wherewasi.model.text import one_line, shorten

TOPIC = "topic"
"""A field of a body by which entries of one kind can be listed, such as a ticket's key."""
_TARGET_CHARS = 200


class TeamLog:
    def __init__(self, call: Call, team_id: str) -> None:
        self.call, self.id, self.me, self.now = call, team_id, call.caller, call.now
        self._connection = call.connection
        if (space := log.lock(self._connection, team_id)) is None:
            raise _no_such_team()
        self._head: int = space.head
        self.position = log.START
        self.written: list[log.Record] = []

    @property
    def role(self) -> str | None:
        """The caller's."""
        mine = select(members.c.role).filter_by(account_id=self.me.account_id, space_id=self.id)
        found: str | None = self._connection.scalar(mine)
        return found

    def require(self, least: str) -> None:
        if (role := self.role) is None:
            raise _no_such_team()
        if not may(role, least):
            raise ForbiddenError(
                f"Only an {least} may do that, and your role in this team is {role}.",
                "Ask one of its owners: `wherewasi team members` names them.",
            ).because("NOT_ALLOWED")

    def current(self, entry_id: str, kind: str | None = None) -> Revision | None:
        query = select(team_entries.c.payload).filter_by(space_id=self.id, id=one_line(entry_id))
        found = unpacked(payload) if (payload := self._connection.scalar(query)) else None
        return found if found and kind in (None, found.kind) else None

    def history(self, entry_id: str) -> list[Revision]:
        """Return the entry's revisions since it was last erased, the oldest first."""
        chain = [*map(unpacked, log.payloads_of(self._connection, self.id, one_line(entry_id)))]
        start = max((index for index, each in enumerate(chain) if erases_history(each)), default=0)
        return chain[start:]

    def listed(self, kind: str, topic: str | None = None) -> list[Revision]:
        query = select(team_entries.c.payload).filter_by(space_id=self.id, kind=kind)
        query = query if topic is None else query.filter_by(topic=derived_id(topic))
        return [*map(unpacked, self._connection.scalars(query.order_by(team_entries.c.id)))]

    def put(self, entry_id: str, kind: str, body: Mapping[str, Any]) -> Revision:
        """Starts an entry or revises it, in the caller's name. Fields that are not given again stay."""
        last = self.current(entry_id)
        kept = {
            name: value for name, value in (last.body if last else {}).items() if name not in (SEAL, ERASES)
        }
        fields = {**kept, **body, "actor": self.me.name, "actor_id": self.me.account_id}
        stamp, at = next_stamp(self.now, last), float(last.at if last else self.now)
        revision = Revision(new_id(self.now), entry_id, self.id, stamp, PUT, kind, None, at, "hub", fields)
        revision = replace(revision, body=fields | {SEAL: self.call.hub_database.seal(asdict(revision))})
        self.merge([revision])
        return revision

    def set_member(self, account_id: str, name: str, role: str | None) -> None:
        self.put(member_id(account_id), MEMBER, {"account_id": account_id, "name": name, "role": role})

    def audit(self, action: str, target: str = "") -> None:
        row = {"space_id": self.id, "at": self.now, "actor": self.me.name, "action": action}
        self._connection.execute(insert(audit), row | {"target": shorten(one_line(target), _TARGET_CHARS)})

    def merge(self, revisions: Sequence[Revision]) -> int:
        """Returns how many were new."""
        packed = [_record(each) for each in revisions]
        before = self._head
        self._head, self.position = log.append(self._connection, self.id, before, packed)
        self.written += packed
        for revision, record in zip(revisions, packed, strict=True):
            last = self.current(revision.entry_id)
            if last is None or (last.stamp, last.id) < (revision.stamp, revision.id):
                self._cache(revision, record.payload)
                if record.erases:
                    erase_from_replies(self._connection, self.id, revision.entry_id)
        return self._head - before

    def _cache(self, revision: Revision, payload: str) -> None:
        body = revision.body
        facts = {"kind": revision.kind, "topic": derived_id(body.get(TOPIC, "")), "payload": payload}
        self._save(team_entries, {"id": revision.entry_id}, facts)
        if revision.kind == MEMBER:
            self._save(members, {"account_id": body["account_id"]}, {"role": body["role"]})

    def _save(self, table: Table, key: dict[str, str], facts: dict[str, Any]) -> None:
        key = key | {"space_id": self.id}
        if not self._connection.execute(update(table).filter_by(**key).values(facts)).rowcount:
            self._connection.execute(insert(table), key | facts)


def unpacked(payload: str) -> Revision:
    return Revision(**json.loads(payload))


def erase_from_replies(connection: Connection, team_id: str, entry_id: str) -> None:
    """Take an entry's text out of the replies that are kept in case a request is sent again."""
    query = select(replies).filter_by(space_id=team_id).where(replies.c.reply.contains(entry_id))
    for row in connection.execute(query).all():
        key = {"space_id": team_id, "account_id": row.account_id, "request_id": row.request_id}
        reply = json.loads(row.reply)
        if reply["result"].keys() == {"id"}:
            # The reply stays, or a repeat of the request would publish the text again.
            emptied = json.dumps(reply | {"records": []})
            connection.execute(update(replies).filter_by(**key).values(reply=emptied))
        else:
            connection.execute(delete(replies).filter_by(**key))


def _record(revision: Revision) -> log.Record:
    payload = json.dumps(asdict(revision))
    return log.Record(revision.id, revision.entry_id, revision.stamp, payload, erases_history(revision))


def _no_such_team() -> NotFoundError:
    """The same whether it exists or not."""
    cause = "You are in no such team on this hub."
    return NotFoundError(cause, "Ask one of its owners for an invite.").because("PROJECT_NOT_FOUND")
