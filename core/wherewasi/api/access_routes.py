"""A device's own token: getting it for a pairing code, asking what it may do, and giving it up."""

import socket
from typing import TypedDict

from wherewasi.api.guard import ACCESS_PATH
from wherewasi.api.route_arguments import Call
from wherewasi.api.router import ReplyRouter
from wherewasi.model.errors import ForbiddenError
from wherewasi.net.server.request_body import Body
from wherewasi.setup import tokens

router = ReplyRouter(prefix=ACCESS_PATH, tags=["Access"])


class PairingRequest(Body):
    name: str


class Paired(TypedDict):
    token: str


class Access(TypedDict):
    name: str | None
    read_only: bool
    machine: str


class Revoked(TypedDict):
    id: str | None


@router.post("")
def pair(call: Call, sent: PairingRequest) -> Paired:
    """Trade a pairing code, sent as the bearer token, for a token that lasts."""
    if call.token is None or call.token.expires_at is None:
        raise ForbiddenError("Only a pairing code gets a token.", "`wherewasi pair` makes one.")
    return {"token": tokens.redeem(call.engine, call.token, sent.name)}


@router.get("")
def access(call: Call) -> Access:
    """Say what the caller's token is."""
    name, read_only = (call.token.name, call.token.read_only) if call.token else (None, False)
    return {"name": name, "read_only": read_only, "machine": socket.gethostname()}


@router.delete("")
def unpair(call: Call) -> Revoked:
    """Revoke the caller's token."""
    return {"id": tokens.revoke(call.engine, call.token.id).id if call.token else None}
