"""The real HTTP server on loopback, in a thread of the test's own process."""

import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import httpx
import pytest

from tests.support.replies import assert_as_declared
from wherewasi.config.settings import ServeSettings


@dataclass
class Served:
    url: str
    token: str
    client: httpx.Client

    def get(self, path, **query):
        return _answer(self.client.get(path, params=query or None))

    def post(self, path, **body):
        return _answer(self.client.post(path, json=body))

    def report(self, **fields):
        """Captures as br8n's clients do."""
        usual = {"project": "shop", "kb": "main", "trigger": "manual", "captured_at": "2020-01-01T09:00:00Z"}
        return self.post("/v1/capture", **usual | fields)["finding_id"]


def _answer(reply):
    assert reply.is_success, (reply.status_code, reply.text)
    for path, methods in _documented().items():
        route = methods.get(reply.request.method.lower())
        if route and re.fullmatch(re.sub(r"{\w+}", ".+", path), reply.url.path):
            content = route["responses"][str(reply.status_code)]["content"]
            assert_as_declared(reply.json(), content["application/json"]["schema"])
    return reply.json()


@cache
def _documented():
    from wherewasi.api.app import build_routes

    return build_routes().openapi()["paths"]


def bearing(secret):
    return {"Authorization": f"Bearer {secret}"}


@contextmanager
def serving(engine, needs_token=True, verify=True, **settings):
    from wherewasi.api.server import opened

    with opened(engine, ServeSettings(port=0, **settings), needs_token) as server:
        verify = server.url.startswith("https:") and verify  # certificates are slow to load
        thread = threading.Thread(target=server.listener.serve)
        thread.start()
        try:
            with httpx.Client(
                base_url=server.url, headers=bearing(server.token), trust_env=False, timeout=60, verify=verify
            ) as client:
                yield Served(server.url, server.token, client)
        finally:
            server.listener.stop()
            thread.join()


@pytest.fixture
def served(engine):
    with serving(engine) as server:
        yield server
