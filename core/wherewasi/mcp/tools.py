"""What a tool is. Its function's signature is its schema, and its docstring its description."""

import threading
from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Struct
from msgspec.structs import asdict
from pydantic import Field

from wherewasi.model.errors import InvalidError

# Tools import the store only once they are called, so that the server is quick to list them.
if TYPE_CHECKING:
    from wherewasi.engine import Engine
    from wherewasi.projects.from_name import ResolvedProject

ProjectName = Annotated[
    str | None, Field(description="The repository's absolute path (best), its owner/repo, or its name.")
]


class Effect(Enum):
    READS = auto()
    ADDS = auto()
    """Whatever it replaces stays in the history, or can be made again."""
    ERASES = auto()


class Call(Struct, frozen=True):
    """Is what a tool is given first. A subclass's own fields are arguments, for several tools to share."""

    engine: "Engine"
    default_project: str | None
    client: str | None
    cancelled: threading.Event

    def resolve(self, project: str | None) -> "ResolvedProject":
        from wherewasi.projects.from_name import resolve_name

        if not (wanted := (project or "").strip() or self.default_project):
            raise InvalidError(
                "The call names no project, and the server does not guess one.",
                "Pass `project`: the absolute path of the repository that you are working in.",
            )
        return resolve_name(self.engine, wanted)

    def read_since(self, text: str | None) -> float | None:
        from wherewasi.model.periods import read_when

        try:
            return read_when(text, self.engine.now(), False) if text and text.strip() else None
        except ValueError as error:
            raise InvalidError(f"`since` {error}.", "Write it as 2025-03-14 or “3 weeks ago”.") from error

    def named(self, project: str | None) -> "ResolvedProject | None":
        """For a call whose id already tells the project, which must then agree with any that is named."""
        return self.resolve(project) if project else None


class Tool(Struct, frozen=True):
    run: Callable[..., object]
    """Takes a `Call`, then the tool's arguments, and returns its reply, whose type gives the schema."""
    effect: Effect
    uses_network: bool = False

    @property
    def call_type(self) -> Any:
        return self.run.__annotations__["call"]

    def perform(self, call: Call, arguments: dict[str, Any]) -> object:
        shared = {name: it for name, it in arguments.items() if name in self.call_type.__struct_fields__}
        own = {name: it for name, it in arguments.items() if name not in shared}
        return self.run(self.call_type(**asdict(call), **shared), **own)
