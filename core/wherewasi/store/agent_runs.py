"""The state of the agents that hooks have reported on this machine, a row of `meta` each."""

import json

from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, select

from wherewasi.model.agent_runs import AgentRun
from wherewasi.store import meta, schema

_KEY = "agent run "
_FIELDS = set(AgentRun.__struct_fields__)
_EVERY = select(schema.meta.c.value).where(schema.meta.c.key.between(_KEY, f"{_KEY}~"))
_ON_BRANCH = _EVERY.where(schema.meta.c.value.contains(bindparam("branch")))


def load(connection: Connection, session_id: str) -> AgentRun | None:
    stored = meta.read(connection, _KEY + session_id)
    return _parsed(stored) if stored else None


def every(connection: Connection) -> list[AgentRun]:
    return list(map(_parsed, connection.scalars(_EVERY)))


def on_branch(connection: Connection, branch_id: str) -> list[AgentRun]:
    return list(map(_parsed, connection.scalars(_ON_BRANCH, {"branch": branch_id})))


def save(connection: Connection, run: AgentRun) -> None:
    meta.save(connection, _KEY + run.session_id, json.dumps(asdict(run)))


def drop_older(connection: Connection, moment: float) -> None:
    for run in every(connection):
        if run.status_at < moment:
            meta.clear(connection, _KEY + run.session_id)


def _parsed(stored: str) -> AgentRun:
    return AgentRun(**{name: value for name, value in json.loads(stored).items() if name in _FIELDS})
