"""Coming in with a code. The machine chooses its own token, so a lost reply costs nothing."""

from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Row, func, insert, select, update

from wherewasi.hub import accounts, invites, log, membership, schema
from wherewasi.hub.actions import AnonymousCall, Answer, Call, Caller, Id, Request, Sealed, action
from wherewasi.hub.schema import machines
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.hub_protocol import LINK, RECOVERY, TEAM_INVITE, hashed
from wherewasi.model.ids import new_id, short_id
from wherewasi.model.teams import person_name


class Joining(Request):
    secret: Id
    machine_id: Id
    name: str = ""
    card: Sealed | None = None


class Receipt(Request):
    account_id: Id
    name: str
    machine_id: Id
    seal: Id
    card: Sealed | None = None


@action
def join(call: AnonymousCall, sent: Joining) -> Answer:
    connection, digest = call.connection, hashed(sent.secret)
    me = accounts.known_caller(connection, call.token_hash)
    is_mine = machines.c.token_hash == call.token_hash
    if me and connection.scalar(select(machines.c.last_invite).where(is_mine)) == digest:
        return _welcome(call, me, invites.space_of(connection, digest))
    invite = invites.find(call, digest)
    if invite.space_id:
        log.lock(connection, invite.space_id)
    invites.use(connection, digest)
    if invite.kind in (LINK, RECOVERY):
        me = _link(call, sent, invite, me)
    elif me is None:
        me = Caller(new_id(call.now), person_name(sent.name), sent.machine_id)
        accounts.create(connection, me.account_id, me.name, call.now)
        _add_machine(call, me, None)
        invites.cancel(connection, kind=invites.FIRST)
    if invite.kind == TEAM_INVITE:
        membership.admit(Call(**asdict(call), caller=me), invite.space_id, invite.role)
    connection.execute(update(machines).where(is_mine).values(last_invite=digest))
    return _welcome(call, me, invite.space_id)


@action
def readmit(call: AnonymousCall, sent: Receipt) -> Answer:
    """For a machine that joined after the backup from which the hub was restored."""
    connection, me = call.connection, Caller(sent.account_id, sent.name, sent.machine_id)
    if not call.hub_database.has_sealed([asdict(me), call.token_hash], sent.seal):
        return asdict(accounts.caller(connection, call.token_hash))
    if not log.lock(connection, me.account_id):
        name = f"{me.name} {short_id(me.account_id)}" if accounts.named(connection, me.name) else me.name
        accounts.create(connection, me.account_id, name, call.now)
    row = connection.execute(select(machines).filter_by(account_id=me.account_id, id=me.machine_id)).first()
    if row is None:
        _add_machine(call, me, sent.card)
    elif row.revoked_at:
        raise accounts.revoked()
    return asdict(accounts.caller(connection, call.token_hash))


def _link(call: AnonymousCall, sent: Joining, invite: Row[*tuple[Any, ...]], me: Caller | None) -> Caller:
    if me and me.account_id != invite.space_id:
        raise InvalidError(
            f"This machine is on that hub already, as {me.name}.", "Run `wherewasi hub leave` first."
        )
    if me is None:
        name = call.connection.scalar(select(schema.accounts.c.name).filter_by(id=invite.space_id))
        _add_machine(call, Caller(invite.space_id, str(name), sent.machine_id), sent.card)
    else:
        own = update(machines).filter_by(token_hash=call.token_hash)
        call.connection.execute(own.values(card=sent.card))
    return accounts.caller(call.connection, call.token_hash)


def _add_machine(call: AnonymousCall, me: Caller, card: str | None) -> None:
    own = select(func.count()).select_from(machines).filter_by(account_id=me.account_id)
    if call.connection.scalar(own.filter_by(id=me.machine_id)):
        raise accounts.revoked()
    if (call.connection.scalar(own.filter_by(revoked_at=None)) or 0) >= limits.MACHINES:
        raise InvalidError(f"An account may have {limits.MACHINES} machines.", "Unlink one first.")
    row = {"account_id": me.account_id, "id": me.machine_id, "token_hash": call.token_hash}
    call.connection.execute(insert(machines), row | {"card": card, "created_at": call.now})


def _welcome(call: AnonymousCall, me: Caller, space_id: str | None) -> Answer:
    receipt = asdict(me) | {"seal": call.hub_database.seal([asdict(me), call.token_hash])}
    return {"receipt": receipt, "team_id": None if space_id == me.account_id else space_id}
