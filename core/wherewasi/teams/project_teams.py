"""Which teams, and which of their checkpoints, concern a project."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.checkpoint import Checkpoint, repository_label
from wherewasi.store import projects
from wherewasi.teams.choose import bound_team, folder_for
from wherewasi.teams.client import KnownTeam, known_teams


class ProjectTeams(Struct, frozen=True):
    teams: list[KnownTeam]
    repositories: Collection[str] | None = None
    """The project's origins, as checkpoints name them. None if every repository counts."""

    def concerns(self, checkpoint: Checkpoint) -> bool:
        return self.repositories is None or checkpoint.said.repository in (None, *self.repositories)


def teams_of(engine: Engine, project_id: str | None, folder: Path | None) -> ProjectTeams:
    """Return the team that the folder is bound to, or else all of the user's. With no project, all counts."""
    if folder and (bound := bound_team(engine, folder)):
        return ProjectTeams([bound])
    teams = known_teams(engine)
    if project_id is None:
        return ProjectTeams(teams)
    with engine.store.reading() as connection:
        repositories = {repository_label(each) for each in projects.origins(connection, project_id)}
    # A folder that is bound to a team which the user is not in has none.
    return ProjectTeams([it for it in teams if folder is None or folder_for(it, folder)], repositories)
