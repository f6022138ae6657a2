"""Taking in a request's body whole, within its limits, before any route sees it."""

import anyio
from pydantic import BaseModel, ConfigDict
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive

from wherewasi.model.text import size
from wherewasi.net.server.json_replies import RefusedError


class Body(BaseModel):
    # To count a text's length pydantic must read it as UTF-8, and so it refuses a lone surrogate.
    model_config = ConfigDict(str_max_length=2**31, allow_inf_nan=False)


def bearer(headers: Headers) -> str:
    scheme, _, secret = headers.get("authorization", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


async def received(headers: Headers, receive: Receive, most_bytes: int, seconds: float) -> Receive:
    """What gives the body again, at once."""
    too_large = RefusedError(413, f"The request is over {size(most_bytes)}.", "Send less at a time.")
    if int(headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body, more = bytearray(), True
    with anyio.move_on_after(seconds):
        while more:
            if (message := await receive())["type"] != "http.request":
                raise ClientDisconnect
            body += message.get("body", b"")
            if len(body) > most_bytes:
                raise too_large
            more = message.get("more_body", False)
    if more:
        raise RefusedError(408, f"The request had not all come in {seconds:g} s.", "Send it again.")
    if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise RefusedError(415, "The body is not marked as JSON.", "Send `Content-Type: application/json`.")
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again
