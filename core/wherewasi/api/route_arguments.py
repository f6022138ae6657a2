"""What a route is handed: the engine, the caller's token, and the project that they name."""

from typing import Annotated

from fastapi import Depends, Query, Request
from msgspec import Struct

from wherewasi.api.background_explores import Explores
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.text import one_line
from wherewasi.projects.from_name import ResolvedProject, resolve_reported_name
from wherewasi.setup.tokens import Token

PROJECT_HELP = "An absolute path, owner/repo, an id, or a name that only one project has."
_PROJECT = Query(description=PROJECT_HELP, max_length=limits.REPORTED_PATH_CHARS)
ProjectName = Annotated[str, _PROJECT]
AnyProject = Annotated[str | None, _PROJECT]


class _Call(Struct, frozen=True):
    engine: Engine
    explores: Explores
    token: Token | None

    def resolve(self, project: str) -> ResolvedProject:
        return resolve_reported_name(self.engine, one_line(project).strip())

    def named(self, project: str | None) -> ResolvedProject | None:
        return self.resolve(project) if project else None


async def _call(request: Request) -> _Call:
    state = request.app.state
    state.engine.reload_settings()
    return _Call(state.engine, state.explores, request.scope.get("token"))


Call = Annotated[_Call, Depends(_call)]


def branch_name(given: str | None) -> str | None:
    return one_line(given or "").strip()[: 2 * limits.LABEL_CHARS] or None
