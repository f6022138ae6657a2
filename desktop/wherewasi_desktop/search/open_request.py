"""A request to open the search window, as it passes between processes."""

from typing import Any

from msgspec import Struct

from wherewasi.model.places import Project


class OpenRequest(Struct, frozen=True):
    """The scope is the first of `project`, `folder` and `fallback` to name one, else the last worked in."""

    query: str = ""
    project: Project | None = None
    folder: str | None = None
    fallback: str | None = None

    @classmethod
    def read(cls, request: dict[str, Any]) -> "OpenRequest":
        project = Project(**request["project"]) if request.get("project") else None
        return cls(request.get("query") or "", project, request.get("folder"), request.get("fallback"))
