"""What each action of `brain_checkpoint` does. None of them lets anyone in, or joins a hub."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import cast

from wherewasi.mcp.checkpoint_replies import (
    ActionReply,
    BriefCheckpoints,
    CheckpointReply,
    CreatedTeam,
    JoinCommand,
    Remark,
    TeamLabel,
    to_run,
)
from wherewasi.mcp.checkpoints_tools import CheckpointCall
from wherewasi.model.checkpoint import ARTIFACT, PROGRESS, Draft
from wherewasi.model.checkpoint_rows import NOT_INSTRUCTIONS
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.hub_protocol import Code
from wherewasi.model.json_output import Extended, json_object
from wherewasi.model.teams import VIEWER, person_name, read_role
from wherewasi.sync import join_hub
from wherewasi.teams import attachments, checkpoints, folder_binding, members
from wherewasi.teams.choose import find_team, folder_for, handle
from wherewasi.teams.client import KnownTeam, known_teams
from wherewasi.teams.create import create
from wherewasi.teams.replies import NameChange

# What no shell reads anything into. Any other name is replaced by its id.
_PLAIN = re.compile(r"\w[\w.@:/-]*")
_PLAIN_WORDS = re.compile(r"\w[\w .'-]*")


class Arguments(CheckpointCall, frozen=True, dict=True):
    """Finds the team, the folder and the draft that the arguments stand for."""

    @property
    def team(self) -> KnownTeam:
        return self._meant[0]

    @property
    def folder(self) -> Path | None:
        return self._meant[1]

    @cached_property
    def _meant(self) -> tuple[KnownTeam, Path | None]:
        """`project` is a team here, and a repository in every other tool, so it may be either."""
        folder = self._workspace()
        try:
            return find_team(self.engine, self.project or None, folder), folder
        except NotFoundError as no_team:
            if not self.project:
                raise
            try:
                folder = self.resolve(self.project).root
            except NotFoundError:
                raise no_team from None
        return find_team(self.engine, None, folder), folder

    def _workspace(self) -> Path | None:
        """The server's own may be no repository, or a name."""
        if self.workspace:
            return _folder("workspace", self.workspace)
        if default := self.default_project:
            return Path(default) if Path(default).is_absolute() else self.resolve(None).folder
        return None

    def needed(self, name: str) -> str:
        value: str | None = getattr(self, name)
        if value is None or not (value.strip() or name == "instructions"):
            raise InvalidError(
                f"`{self.action}` needs `{name}`.", "Nothing was done. Add it, and call again."
            )
        return value

    def draft(self, usual_type: str) -> Draft:
        return Draft(
            self.summary,
            self.type or usual_type,
            self.details,
            self.context or {},
            tuple(self.source_refs or ()),
            self.supersedes,
            branch=self.branch,
            ticket=self.ticket,
        )


def perform(asked: Arguments) -> CheckpointReply:
    if asked.action in _IN_NO_TEAM:
        return Extended({}, _IN_NO_TEAM[asked.action](asked))
    return Extended(_label(asked.team), _IN_A_TEAM[asked.action](asked))


def _label(team: KnownTeam) -> TeamLabel:
    return {"project": team.name, "ledger": team.hub.label}


def _folder(name: str, given: str) -> Path:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - pathlib's can raise
    if not (path.is_absolute() and os.path.isdir(path)):  # noqa: PTH112 - likewise
        raise NotFoundError(f"`{name}` is not a folder.", "Pass a folder's absolute path.")
    return path


def _projects(asked: Arguments) -> ActionReply:
    found = members.teams(asked.engine)
    listed = [Extended(each, _label(each.team) | {"project": each.handle}) for each in found]
    return {"projects": listed, "stale": any(each.freshness.unreachable for each in found)}


def _timeline(asked: Arguments) -> ActionReply:
    wanted = checkpoints.Wanted(asked.limit, asked.type, asked.branch, asked.ticket)
    found = checkpoints.timeline(asked.engine, asked.team, wanted)
    # A model pays for every empty field.
    brief = [{name: value for name, value in json_object(it).items() if value} for it in found.checkpoints]
    return Extended(found, BriefCheckpoints(note=NOT_INSTRUCTIONS, checkpoints=brief))


def _publish(asked: Arguments) -> ActionReply:
    draft = checkpoints.placed(asked.draft(PROGRESS), folder_for(asked.team, asked.folder))
    return Extended(checkpoints.publish(asked.engine, asked.team, draft), Remark())


def _attach(asked: Arguments) -> ActionReply:
    found = attachments.attachment(asked.engine, asked.needed("path"), asked.folder)
    draft = found.added_to(asked.draft(ARTIFACT), folder_for(asked.team, asked.folder))
    made = checkpoints.publish(asked.engine, asked.team, draft)
    return Extended(made, Remark(note=found.warning) if found.warning else Remark())


def _set_instructions(asked: Arguments) -> ActionReply:
    return {
        "instructions": checkpoints.set_instructions(asked.engine, asked.team, asked.needed("instructions"))
    }


def _set_name(asked: Arguments) -> ActionReply:
    """On the hub that is named, or else on that of the team."""
    wanted, hub_ids = asked.hub, {each.hub.id for each in known_teams(asked.engine)}
    if hub_ids and not wanted:
        wanted = asked.team.hub.id if len(hub_ids) > 1 else hub_ids.pop()
    return cast(NameChange, join_hub.set_name(asked.engine, wanted, asked.needed("name")))


def _create_project(asked: Arguments) -> ActionReply:
    folder = _folder("path", asked.path) if asked.path else None
    if folder and (bound := folder_binding.read(folder)):
        hint = "Leave `path` out. The user can change that with `wherewasi team bind`."
        raise InvalidError(f"That folder is bound to “{bound.name}” already.", hint)
    made = create(asked.engine, asked.needed("project"), asked.hub)
    file = folder and folder_binding.bind(folder, made.id, made.name)
    created: CreatedTeam = {"project": made.name, "ledger": made.hub.label, "id": made.id}
    return created | {"bound_folder": str(file.parent)} if file else created


def _invite(asked: Arguments) -> ActionReply:
    role = read_role(asked.role or VIEWER)
    wanted = [find_team(asked.engine, each, None) for each in asked.projects or ()] or [asked.team]
    for each in wanted:
        members.check_invitable(each)
    commands = (f"team invite {_team_option(asked, each)} --role {role}" for each in wanted)
    return to_run(*commands, more="It prints a code for them to pass on.")


def _set_role(asked: Arguments) -> ActionReply:
    role = read_role(asked.needed("role"))
    member = members.named(members.roster(asked.engine, asked.team).members, asked.needed("member"))
    who = member.name if _PLAIN.fullmatch(member.name) else _plain_id(member.id)
    return to_run(f"team role {who} {role} {_team_option(asked, asked.team)}")


def _join_team(asked: Arguments) -> ActionReply:
    if (code := Code.read(asked.needed("code"))).is_personal:
        raise InvalidError(
            "That is not an invite to a team: it would sync the user's own journal.",
            "Do not use it. The user links their own machines with `wherewasi hub link`.",
        )
    name = person_name(asked.name) if asked.name else ""
    named = f' --name "{name}"' if _PLAIN_WORDS.fullmatch(name) else ""
    command = to_run(f"hub join {code.text()}{named}", more="Say which hub it joins.")
    return JoinCommand(**command, hub=code.url)


def _team_option(asked: Arguments, team: KnownTeam) -> str:
    words = handle(team, known_teams(asked.engine))
    return f"--team {words if _PLAIN.fullmatch(words) else team.id}"


def _plain_id(given: str) -> str:
    """The id is the hub's word."""
    if not _PLAIN.fullmatch(given):
        raise InvalidError("The hub sent an invalid id for that member.", "Tell its operator.")
    return given


_IN_NO_TEAM: dict[str, Callable[[Arguments], ActionReply]] = {
    "projects": _projects,
    "set_name": _set_name,
    "create_project": _create_project,
    "invite": _invite,
    "join_team": _join_team,
    "host": lambda _: to_run("hub serve", more="It prints the code that makes the first account."),
}
_IN_A_TEAM: dict[str, Callable[[Arguments], ActionReply]] = {
    "timeline": _timeline,
    "publish": _publish,
    "attach": _attach,
    "retract": lambda it: checkpoints.retract(it.engine, it.team, it.needed("checkpoint_id")),
    "set_instructions": _set_instructions,
    "members": lambda it: members.roster(it.engine, it.team),
    "whoami": lambda it: members.membership(it.engine, it.team),
    "audit": lambda it: {"audit": checkpoints.audit(it.engine, it.team)},
    "set_role": _set_role,
    "remove_member": lambda it: members.remove(it.engine, it.team, it.needed("member")),
    "leave_team": lambda it: members.leave(it.engine, it.team),
}
