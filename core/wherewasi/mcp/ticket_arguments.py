"""How a `team_` tool names its team and its ticket."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from wherewasi.mcp.tools import Call

if TYPE_CHECKING:
    from wherewasi.teams.client import KnownTeam
    from wherewasi.tickets.open_ticket import Ticket

Key = Annotated[str, Field(description="Such as PAY-123. By default the one in the project's branch name.")]
KeyOrAll = Annotated[str, Field(description="Such as PAY-123. By default every ticket.")]
TeamName = Annotated[str | None, Field(description="By default the project's, or the user's only one.")]


def folder_of(call: Call, project: str | None) -> Path | None:
    """A path need not be a repository's, since any folder can be bound to a team."""
    if not (wanted := (project or "").strip() or call.default_project):
        return None
    is_folder = Path(wanted).is_absolute() and os.path.isdir(wanted)  # noqa: PTH112 - pathlib's can raise
    return Path(wanted) if is_folder else call.resolve(wanted).folder


def team_of(call: Call, team: str | None, project: str | None) -> "KnownTeam":
    from wherewasi.teams.choose import find_team

    return find_team(call.engine, team or None, None if team else folder_of(call, project))


def ticket_of(call: Call, key: str, team: str | None, project: str | None) -> "Ticket":
    from wherewasi.tickets.open_ticket import find_ticket

    folder = None if key.strip() and team else folder_of(call, project)
    return find_ticket(call.engine, key, team or None, folder)
