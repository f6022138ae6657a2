"""Codes that let someone in. Their makers choose them, and the hub keeps only a hash."""

import secrets
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from wherewasi.hub.actions import AnonymousCall
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import accounts, guesses, invites
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, UnavailableError
from wherewasi.model.hub_protocol import ACCOUNT, BAD_CODE, TOO_MANY, hashed
from wherewasi.model.text import DAY, duration

FIRST = "first"
"""An account's invite that ends as soon as the hub has one."""


def add(
    connection: Connection, digest: str, kind: str, now: float, seconds: float | None, **more: Any
) -> None:
    """`more` has its `space_id`, `role` and `uses_left`. Adding one again changes nothing."""
    if not connection.scalar(select(exists().where(invites.c.hash == digest))):
        row = {"hash": digest, "kind": kind, "expires_at": seconds and now + seconds, "uses_left": 1}
        connection.execute(insert(invites), row | more)


def cancel(connection: Connection, **which: str | None) -> None:
    connection.execute(delete(invites).filter_by(**which))


def for_an_account(hub_database: HubDatabase, only_the_first: bool = False) -> str | None:
    """The operator's own invite, as its secret."""
    secret, kind = secrets.token_hex(16), FIRST if only_the_first else ACCOUNT
    with hub_database.writing() as connection:
        if only_the_first and connection.scalar(select(exists().select_from(accounts))):
            return None
        add(connection, hashed(secret), kind, hub_database.now(), limits.INVITE_DAYS * DAY)
    return secret


def find(call: AnonymousCall, digest: str) -> Row[*tuple[Any, ...]]:
    recent = (guesses.c.address == call.address, guesses.c.at > call.now - limits.GUESS_SECONDS)
    if (call.connection.scalar(select(func.count()).where(*recent)) or 0) >= limits.GUESSES:
        raise UnavailableError(
            "Too many wrong codes have come from this address.", f"Wait {duration(limits.GUESS_SECONDS)}."
        ).because(TOO_MANY)
    found = call.connection.execute(select(invites).filter_by(hash=digest)).first()
    if found is None or (found.expires_at is not None and found.expires_at <= call.now):
        raise _unusable()
    return found


def space_of(connection: Connection, digest: str) -> str | None:
    found: str | None = connection.scalar(select(invites.c.space_id).filter_by(hash=digest))
    return found


def use(connection: Connection, digest: str) -> None:
    """Of two who come at once for the last use, one is refused."""
    left = invites.c.uses_left
    spent = (
        update(invites).filter_by(hash=digest).where(left.is_(None) | (left > 0)).values(uses_left=left - 1)
    )
    if not connection.execute(spent).rowcount:
        raise _unusable()


def count_guess(hub_database: HubDatabase, address: str) -> None:
    """In the database, so that all of the hub's processes count together."""
    with hub_database.writing() as connection:
        connection.execute(delete(guesses).where(guesses.c.at < hub_database.now() - limits.GUESS_SECONDS))
        connection.execute(insert(guesses), {"address": address, "at": hub_database.now()})


def _unusable() -> ForbiddenError:
    cause = "That code has been used, has expired, or was withdrawn."
    return ForbiddenError(cause, "Ask for a new one.").because(BAD_CODE)
