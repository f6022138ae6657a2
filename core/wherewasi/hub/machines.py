"""One person's machines, and the key that they share. The hub holds it only in forms that it cannot open."""

import json
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection, exists, insert, select, update

from wherewasi.hub import accounts, invites, log, membership, schema
from wherewasi.hub.actions import Answer, Call, Hash, Id, Question, Request, Sealed, action
from wherewasi.hub.erasure import erase_journal
from wherewasi.hub.schema import machines, spaces
from wherewasi.hub.team_log import TeamLog
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hub_protocol import CHANGED, LINK, RECOVERY


class Keyring(Request):
    ring: Sealed
    """Every key so far, under the newest."""
    grants: Annotated[dict[Id, Sealed], Field(max_length=limits.MACHINES)]
    """The newest, for each machine alone."""


class Rekeying(Request):
    replaces: Id | None
    key_id: Id
    keyring: Keyring
    card: Sealed
    unlinked: Annotated[tuple[Id, ...], Field(max_length=2_000)] = ()
    recovery: Hash | None = None


class Offer(Request):
    key_id: Id
    hash: Hash
    recovery: bool = False


class Closing(Request):
    @property
    def frees_records(self) -> bool:
        return True


@action
def list_machines(call: Call, sent: Question) -> Answer:
    connection, account_id = call.connection, call.caller.account_id
    space = connection.execute(select(spaces).filter_by(id=account_id)).one()
    query = select(machines.c.id, machines.c.card, machines.c.created_at).order_by(machines.c.created_at)
    rows = connection.execute(query.filter_by(account_id=account_id, revoked_at=None)).mappings()
    return {
        "machines": [dict(row) for row in rows],
        "key_id": space.key_id,
        "keyring": space.keyring and json.loads(space.keyring),
        "has_recovery": _has_recovery(connection, account_id),
    }


@action
def rekey(call: Call, sent: Rekeying) -> Answer:
    """Codes made under the old key end with it, since a machine that is gone may have made them."""
    connection, account_id = call.connection, call.caller.account_id
    if (key_id := _locked_key(call)) == sent.key_id:
        return {}
    if key_id != sent.replaces or _live(connection, account_id) - {*sent.unlinked} != {*sent.keyring.grants}:
        raise _changed()
    own = update(machines).filter_by(account_id=account_id)
    connection.execute(own.filter_by(id=call.caller.machine_id).values(card=sent.card))
    for machine_id in set(sent.unlinked):
        if not connection.execute(
            own.filter_by(id=machine_id).values(revoked_at=call.now, card=None)
        ).rowcount:
            gone = {
                "account_id": account_id,
                "id": machine_id,
                "created_at": call.now,
                "revoked_at": call.now,
            }
            connection.execute(insert(machines), gone)
    keys = {"key_id": sent.key_id, "keyring": sent.keyring.model_dump_json()}
    connection.execute(update(spaces).filter_by(id=account_id).values(keys))
    invites.cancel(connection, space_id=account_id)
    if sent.recovery:
        invites.add(connection, sent.recovery, RECOVERY, call.now, None, space_id=account_id, uses_left=None)
    return {}


@action
def offer_link(call: Call, sent: Offer) -> Answer:
    connection, account_id = call.connection, call.caller.account_id
    if _locked_key(call) != sent.key_id:
        raise _changed()
    if sent.recovery:
        invites.cancel(connection, space_id=account_id, kind=RECOVERY)
        invites.add(connection, sent.hash, RECOVERY, call.now, None, space_id=account_id, uses_left=None)
    else:
        invites.add(connection, sent.hash, LINK, call.now, limits.LINK_SECONDS, space_id=account_id)
    return {}


@action
def close_account(call: Call, sent: Closing) -> Answer:
    """Erases the personal space and ends every machine's token. What was published stays with the teams."""
    connection, me = call.connection, call.caller
    _locked_key(call)
    for team_id in accounts.teams_of(connection, me.account_id):
        membership.change_role(TeamLog(call, team_id), me.account_id, None, may_empty=True)
    erase_journal(connection, me.account_id)
    invites.cancel(connection, space_id=me.account_id)
    accounts.close(connection, me.account_id, call.now)
    return {}


def _locked_key(call: Call) -> str | None:
    space = log.lock(call.connection, call.caller.account_id)
    # It may have been unlinked while it waited for the lock.
    accounts.caller(call.connection, call.token_hash)
    return space.key_id if space else None


def _live(connection: Connection, account_id: str) -> set[str]:
    return set(connection.scalars(select(machines.c.id).filter_by(account_id=account_id, revoked_at=None)))


def _has_recovery(connection: Connection, account_id: str) -> bool:
    wanted = exists().where(schema.invites.c.space_id == account_id, schema.invites.c.kind == RECOVERY)
    return bool(connection.scalar(select(wanted)))


def _changed() -> UnavailableError:
    return UnavailableError("Another of your machines changed the key meanwhile.", "Try again.").because(
        CHANGED
    )
