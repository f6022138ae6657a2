"""Carrying out an action: the one way in, for HTTP and for a team on this machine."""

from typing import Any

from msgspec.structs import asdict
from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError

from wherewasi.hub import (
    accounts,
    checkpoint_actions,
    erasure,
    invites,
    join,
    machines,
    membership,
    refill_after_restore,
    sync,
)
from wherewasi.hub.actions import ACTIONS, Action, AnonymousCall, Answer, Call, Caller, Request
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.tickets import erase, reviews, writes
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.hub_protocol import BAD_CODE, hashed
from wherewasi.model.text import one_line, shorten

# Importing one is what enters its actions in the table.
_WITH_ACTIONS = (
    accounts,
    checkpoint_actions,
    sync,
    join,
    machines,
    membership,
    refill_after_restore,
    reviews,
    erase,
    writes,
)
UPGRADE = "If this client is newer than the hub, ask the hub's operator to upgrade it."
_MOST_MISTAKES = 5


def perform(hub_database: HubDatabase, token: str, name: str, fields: Any, address: str = "") -> Answer:
    wanted = find(name)
    sent = _read(wanted.request, fields)
    try:
        try:
            return _run(hub_database, wanted, sent, token, address)
        except IntegrityError:  # another process made the same row first, and now it can be seen
            return _run(hub_database, wanted, sent, token, address)
    except WherewasiError as error:
        if error.reason == BAD_CODE:
            invites.count_guess(hub_database, address)
        raise


def find(name: str) -> Action:
    if name not in ACTIONS:
        raise NotFoundError(f"The hub has no action “{shorten(one_line(name), 40)}”.", UPGRADE)
    return ACTIONS[name]


def identify(hub_database: HubDatabase, token: str) -> Caller:
    with hub_database.reading() as connection:
        return accounts.caller(connection, hashed(token))


def _run(hub_database: HubDatabase, wanted: Action, sent: Request, token: str, address: str) -> Answer:
    with hub_database.writing() if sent.writes else hub_database.reading() as connection:
        call = AnonymousCall(hub_database, connection, hashed(token), address, hub_database.now())
        if not wanted.is_open:
            call = Call(**asdict(call), caller=accounts.caller(connection, call.token_hash))
        answer = wanted.run(call, sent)
    if sent.frees_records:
        erasure.finish(hub_database)
    return answer


def _read(request: type[Request], fields: Any) -> Request:
    try:
        return request.model_validate(fields)
    except ValidationError as error:
        mistakes = error.errors()[:_MOST_MISTAKES]
        cause = "; ".join(
            f"{'.'.join(map(str, each['loc'])) or 'the request'}: {each['msg']}" for each in mistakes
        )
        is_newer = any(each["type"] == "extra_forbidden" for each in mistakes)
        hint = UPGRADE if is_newer else "Correct it, and try again."
        raise InvalidError(f"{shorten(one_line(cause), 500)}.", hint) from None
