"""What the operator sees of the accounts, and the operator's invites."""

import secrets
from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Connection, delete, func, select

from wherewasi.hub import invites, schema, served_address
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import accounts, machines, members, records, team_entries
from wherewasi.hub.team_log import unpacked
from wherewasi.model.hub_protocol import ACCOUNT, hashed


class Invite(Struct, frozen=True):
    code: str
    expires_at: float
    uses: int
    withdrawn: int


class Membership(Struct, frozen=True):
    id: str
    name: str
    role: str


class Account(Struct, frozen=True):
    id: str
    name: str
    created_at: float
    closed_at: float | None
    machines: int
    journal_bytes: int
    teams: list[Membership]


def invite(hub_database: HubDatabase, seconds: float, uses: int, rotate: bool) -> Invite:
    code, now = served_address.account_code(hub_database, secret := secrets.token_hex(16)), hub_database.now()
    row = schema.invites.c
    usable = delete(schema.invites).where(
        row.kind.in_((ACCOUNT, invites.FIRST)), row.uses_left > 0, row.expires_at > now
    )
    with hub_database.writing() as connection:
        withdrawn = connection.execute(usable).rowcount if rotate else 0
        invites.add(connection, hashed(secret), ACCOUNT, now, seconds, uses_left=uses)
    return Invite(code, now + seconds, uses, withdrawn)


def every_account(hub_database: HubDatabase) -> list[Account]:
    """The oldest first."""
    linked = select(func.count()).where(
        machines.c.account_id == accounts.c.id,
        machines.c.revoked_at.is_(None),
        accounts.c.revoked_at.is_(None),
    )
    stored = select(func.coalesce(func.sum(records.c.size), 0)).where(records.c.space_id == accounts.c.id)
    query = select(
        accounts, linked.scalar_subquery().label("machines"), stored.scalar_subquery().label("bytes")
    ).order_by(accounts.c.created_at)
    with hub_database.snapshot() as connection:
        teams = _memberships(connection)
        return [
            Account(it.id, it.name, it.created_at, it.revoked_at, it.machines, it.bytes, teams[it.id])
            for it in connection.execute(query)
        ]


def _memberships(connection: Connection) -> defaultdict[str, list[Membership]]:
    is_root = (team_entries.c.space_id == members.c.space_id) & (team_entries.c.id == members.c.space_id)
    query = select(members, team_entries.c.payload).join(team_entries, is_root)
    found = defaultdict(list)
    for row in connection.execute(query.where(members.c.role.is_not(None)).order_by(members.c.space_id)):
        found[row.account_id].append(Membership(row.space_id, unpacked(row.payload).body["name"], row.role))
    return found
