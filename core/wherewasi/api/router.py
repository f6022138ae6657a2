"""A router whose routes return typed replies, as commands and tools do."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from fastapi import APIRouter

from wherewasi.model.json_schema import json_schema
from wherewasi.net.server.json_replies import Reply


class ReplyRouter(APIRouter):
    """A route's return type gives its JSON and its OpenAPI schema, without passing through pydantic."""

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        status = options["status_code"] or 200

        @wraps(endpoint)
        def send(**arguments: Any) -> Reply:
            return Reply(endpoint(**arguments), status)

        content = {"application/json": {"schema": json_schema(endpoint.__annotations__["return"])}}
        options |= {"response_model": None, "responses": {status: {"content": content}}}
        super().add_api_route(path, send, **options)
