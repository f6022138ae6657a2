"""How a `team_` tool names its team and its ticket."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from wherewasi.mcp.tools import Call, ProjectName

if TYPE_CHECKING:
    from wherewasi.teams.client import KnownTeam
    from wherewasi.tickets.open_ticket import Ticket

Key = Annotated[str, Field(description="Such as PAY-123. By default the one in the project's branch name.")]
KeyOrAll = Annotated[str, Field(description="Such as PAY-123. By default every ticket.")]
_TeamName = Annotated[str | None, Field(description="By default the project's, or the user's only one.")]


class TeamCall(Call, frozen=True):
    team: _TeamName = None
    project: ProjectName = None

    def find_team(self) -> "KnownTeam":
        from wherewasi.teams.choose import find_team

        return find_team(self.engine, self.team or None, None if self.team else folder_of(self, self.project))

    def find_ticket(self, key: str) -> "Ticket":
        from wherewasi.tickets.open_ticket import find_ticket

        folder = None if key.strip() and self.team else folder_of(self, self.project)
        return find_ticket(self.engine, key, self.team or None, folder)


def folder_of(call: Call, project: str | None) -> Path | None:
    """A path need not be a repository's, since any folder can be bound to a team."""
    if not (wanted := (project or "").strip() or call.default_project):
        return None
    is_folder = Path(wanted).is_absolute() and os.path.isdir(wanted)  # noqa: PTH112 - pathlib's can raise
    return Path(wanted) if is_folder else call.resolve(wanted).folder
