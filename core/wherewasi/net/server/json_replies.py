"""JSON replies, and the one form that every failure takes."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from typing_extensions import TypedDict

from wherewasi.model.errors import WherewasiError
from wherewasi.model.json_output import compact_json, valid_json
from wherewasi.model.text import shorten

_STATUSES = {"invalid": 400, "forbidden": 403, "not_found": 404, "unavailable": 503}
_CODES = {401: "forbidden", 403: "forbidden", 404: "not_found", 429: "unavailable"}
_SEE_ROUTES = "/openapi.json describes the routes."
_MOST_MISTAKES = 20


class Cause(TypedDict):
    code: str
    message: str
    hint: str


class Failure(TypedDict):
    error: Cause
    detail: str | list[dict[str, Any]]


class RefusedError(WherewasiError):
    """For what only HTTP has a word for."""

    def __init__(self, status: int, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.status, self.code = status, _CODES.get(status, "invalid")


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        try:
            return compact_json(content).encode()
        except UnicodeEncodeError:  # a name that is not UTF-8
            return compact_json(valid_json(content)).encode()


def failure(error: WherewasiError, detail: object = None, headers: Mapping[str, str] | None = None) -> Reply:
    status = error.status if isinstance(error, RefusedError) else _STATUSES.get(error.code, 500)
    extra = {"WWW-Authenticate": "Bearer"} if status == 401 else headers
    return Reply({"error": error, "detail": detail or error.message}, status, extra)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(WherewasiError)
    async def known(_: Request, error: WherewasiError) -> Reply:
        return failure(error)

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Reply:
        return failure(
            RefusedError(error.status_code, f"{error.detail}.", _SEE_ROUTES), headers=error.headers
        )

    @app.exception_handler(RequestValidationError)
    async def misshapen(_: Request, error: RequestValidationError) -> Reply:
        # Without what was sent, which may be huge or secret.
        mistakes = [
            {name: it[name] for name in ("type", "loc", "msg")} for it in error.errors()[:_MOST_MISTAKES]
        ]
        cause = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in mistakes)
        return failure(RefusedError(422, f"{shorten(cause, 500)}.", _SEE_ROUTES), mistakes)

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> Reply:
        cause = f"Something unexpected went wrong ({type(error).__name__})."
        return failure(WherewasiError(cause, "The server's standard error says where."))
