"""Which team the user means. Nothing here asks a hub or a keyring."""

from collections.abc import Sequence
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import short_id
from wherewasi.model.teams import name_key
from wherewasi.model.text import one_line, shorten
from wherewasi.teams import folder_binding
from wherewasi.teams.client import KnownTeam, known_teams

_NOT_FOUND = "PROJECT_NOT_FOUND"


def find_team(engine: Engine, wanted: str | None, folder: Path | None) -> KnownTeam:
    """By name, `name@hub` or id; else the folder's; else the only one."""
    teams = known_teams(engine)
    if wanted is not None:
        return _only(_named(teams, wanted), teams, f"More than one team is named “{_shown(wanted)}”.")
    if binding := folder_binding.read(folder) if folder else None:
        # Never the only team instead: what is meant for one team must not reach another.
        if (bound := next((each for each in teams if each.id == binding.team_id), None)) is None:
            raise NotFoundError(
                f"This folder belongs to the team “{binding.name}”, which you are not in.",
                "Ask one of its owners for an invite, or name another team with --team.",
            ).because(_NOT_FOUND)
        return bound
    if not teams:
        hint = "`wherewasi team create NAME` starts one, and `wherewasi hub join CODE` takes an invite."
        raise NotFoundError("You are in no team.", hint).because(_NOT_FOUND)
    return _only(teams, teams, "You are in more than one team, and this folder is bound to none.")


def bound_team(engine: Engine, folder: Path) -> KnownTeam | None:
    """None too if the file cannot be read, or names a team that the user is not in."""
    try:
        binding = folder_binding.read(folder)
    except WherewasiError:
        return None
    return next((it for it in known_teams(engine) if it.id == binding.team_id), None) if binding else None


def folder_for(team: KnownTeam, folder: Path | None) -> Path | None:
    """None if it is bound to another team, whose repository and branches this one has no business with."""
    try:
        binding = folder_binding.read(folder) if folder else None
    except WherewasiError:
        return None
    return None if binding and binding.team_id != team.id else folder


def handle(team: KnownTeam, teams: Sequence[KnownTeam]) -> str:
    """The plainest words by which `find_team` finds this one alone."""
    qualified = f"{team.name}@{team.hub.url.partition('://')[2] or team.hub.id}"
    return next((it for it in (team.name, qualified) if _matching(teams, it) == [team]), team.id)


def _named(teams: list[KnownTeam], wanted: str) -> list[KnownTeam]:
    if found := _matching(teams, wanted):
        return found
    hint = "`wherewasi team list` lists yours, and finds any that you joined on another machine."
    raise NotFoundError(f"You are in no team “{_shown(wanted)}”.", hint).because(_NOT_FOUND)


def _matching(teams: Sequence[KnownTeam], wanted: str) -> list[KnownTeam]:
    key = name_key("-".join(wanted.split()))
    name, _, hub = key.rpartition("@")
    namesakes = [each for each in teams if hub and name_key(each.name) == name]
    return (
        [each for each in teams if key == each.id]
        or [each for each in teams if key in (name_key(each.name), short_id(each.id))]
        or [each for each in namesakes if hub in (each.hub.id, each.hub.url.lower().partition("://")[2])]
        or [each for each in namesakes if hub in each.hub.url.lower()]
    )


def _only(found: list[KnownTeam], teams: list[KnownTeam], cause: str) -> KnownTeam:
    if len(found) > 1:
        hint = f"Name one with --team: {', '.join(sorted(handle(each, teams) for each in found))}."
        raise InvalidError(cause, hint).because("PROJECT_REQUIRED")
    return found[0]


def _shown(wanted: str) -> str:
    return shorten(one_line(wanted), 100)
