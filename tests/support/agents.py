"""An agent that speaks through the official client, which checks each reply against its schema."""

import json
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp_types import Implementation

from tests.support.replies import assert_as_declared
from wherewasi.mcp.groups import DEFAULT_GROUPS, GROUPS, tools_in
from wherewasi.mcp.server import Service
from wherewasi.model.json_schema import json_schema


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def result(self, name, /, **arguments):
        return self._portal.call(self._client.call_tool, name, json.loads(json.dumps(arguments, default=str)))

    def call(self, name, /, **arguments):
        result = self.result(name, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        assert_as_declared(
            result.structured_content, json_schema(tools_in(GROUPS)[name].run.__annotations__["return"])
        )
        return result.structured_content

    def error(self, name, /, **arguments):
        """Also checks that the failure was foreseen, and says what to do."""
        result = self.result(name, **arguments)
        assert result.is_error, result
        error = json.loads(result.content[0].text)["error"]
        assert error["code"] != "failed"
        assert error["hint"]
        return error

    def work(self, repo, scope=(), end=True, **recorded):
        session = self.call("start_agent_session", project=repo.path, scope=scope)["sessionId"]
        self.call("update_agent_session", session_id=session, **recorded)
        if end:
            self.call("end_agent_session", session_id=session)
        return session

    def briefing(self, repo, **arguments):
        return self.call("get_agent_briefing", project=repo.path, **arguments)


@contextmanager
def connected(server, **options):
    client = Client(server, client_info=Implementation(name="tester", version="1"), **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


def step(number, status, description=None):
    return {"id": str(number), "description": description or f"step {number}", "status": status}


@pytest.fixture
def agent(engine, home):
    """In this process, on the test's clock. Embeddings are off until a test says otherwise."""
    home.config_dir.mkdir(exist_ok=True)
    home.config_file.write_text('[embeddings]\nprovider = "off"\n')
    service = Service(home, DEFAULT_GROUPS, None)
    service.engine = engine
    with connected(service.server) as agent:
        yield agent
