"""The hub's routes: its health, and a POST for each action."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from wherewasi.hub import dispatch, log
from wherewasi.hub.actions import Answer
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.long_poll import Watcher
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.hub_protocol import (
    ACTIONS_PATH,
    PROTOCOL,
    PROTOCOL_HEADER,
    REVOKED,
    TOO_MANY,
    UNKNOWN_TOKEN,
)
from wherewasi.net.server.json_replies import RefusedError, Reply, explain_failures
from wherewasi.net.server.request_body import bearer, received

_STATUSES = {UNKNOWN_TOKEN: 401, REVOKED: 401, TOO_MANY: 429}
_SHORTEST_TOKEN = 32


def build_app(hub_database: HubDatabase, is_proxied: bool, is_stopping: Callable[[], bool]) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    watcher = Watcher(hub_database, is_stopping)
    explain_failures(app)

    def health(_: Request) -> Reply:
        with hub_database.reading():
            return Reply({"status": "ok", "service": "wherewasi hub", "protocol": PROTOCOL})

    async def answer(request: Request) -> Answer:
        name, token = request.path_params["action"], _token(request)
        fields = await _fields(request, hub_database, token, dispatch.find(name).is_open)
        call = partial(dispatch.perform, hub_database, token, name, fields, _address(request, is_proxied))
        reply = await run_in_threadpool(call)
        if name == "wait" and not reply["news"] and (seconds := float(fields.get("seconds", 0))):
            await watcher.wait({space: log.number_of(at) for space, at in fields["cursors"].items()}, seconds)
            return await run_in_threadpool(call)
        return reply

    async def act(request: Request) -> Reply:
        try:
            return Reply(await answer(request))
        except ClientDisconnect:
            return Reply({}, 400)
        except WherewasiError as error:
            if status := _STATUSES.get(error.reason):
                raise RefusedError(status, error.message, error.hint).because(error.reason) from error
            raise

    app.add_route("/health", health)
    app.add_route(f"{ACTIONS_PATH}/{{action}}", act, ["POST"])
    return app


def _token(request: Request) -> str:
    if request.headers.get(PROTOCOL_HEADER, str(PROTOCOL)) != str(PROTOCOL):
        cause = "This release of wherewasi is newer than the hub's."
        raise RefusedError(426, cause, "Ask the hub's operator to upgrade it. Nothing was changed.")
    if len(token := bearer(request.headers)) < _SHORTEST_TOKEN:
        raise RefusedError(401, "The request has no token.", "Call the hub through wherewasi.")
    return token


async def _fields(request: Request, hub_database: HubDatabase, token: str, is_open: bool) -> Any:
    """Only someone with an account may send much, or take long over it."""
    most, seconds = limits.STRANGER_REQUEST_BYTES, limits.REQUEST_ARRIVAL_SECONDS
    if not is_open and int(request.headers.get("content-length", most + 1)) > most:
        await run_in_threadpool(dispatch.identify, hub_database, token)
        most, seconds = limits.SYNC_REQUEST_BYTES, limits.SYNC_SECONDS
    again = await received(request.headers, request.receive, most, seconds)
    try:
        return json.loads((await again())["body"])
    except (ValueError, RecursionError) as error:
        raise InvalidError("The request is not JSON.", "Call the hub through wherewasi.") from error


def _address(request: Request, is_proxied: bool) -> str:
    """A proxy adds the address that it saw last. Those before it are the client's own word."""
    forwarded = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
    return (is_proxied and forwarded[:64]) or (request.client.host if request.client else "")
