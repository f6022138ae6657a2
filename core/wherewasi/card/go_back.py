"""Take me back: to the branch, if git can go there safely, and to the files at their lines."""

from itertools import chain
from pathlib import Path

from msgspec import Struct

from wherewasi.capture import switch_branch
from wherewasi.capture.branch_state import BranchState
from wherewasi.capture.committed_files import edits_of_commits
from wherewasi.capture.notes import last_done_at
from wherewasi.card.agents_here import read_agents
from wherewasi.card.build import build_with_git
from wherewasi.card.files_to_reopen import find_again, worth_opening
from wherewasi.editors.open_files import Opened, open_files
from wherewasi.engine import Engine
from wherewasi.git.default_branch import branch_names
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.git.worktrees import worktree_of, would_strand_commits
from wherewasi.model.agent_runs import ENDED, Agent
from wherewasi.model.cursors import Cursor
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import SHORT_COMMIT, short_id
from wherewasi.model.places import Place
from wherewasi.model.snapshots import AGENT, ChangedFile, Snapshot
from wherewasi.model.text import counted
from wherewasi.model.work import DISCARDED, STASHED
from wherewasi.projects.from_folder import CheckoutContext, locate
from wherewasi.store import agent_runs, snapshots

_LOOKED_BACK = 10


class CheckedOutElsewhereError(InvalidError):
    """The branch is checked out in another worktree, so git will not switch to it here."""

    def __init__(self, branch: str, worktree: Path) -> None:
        super().__init__(
            f"{branch} is checked out in {worktree}.", "Add `--worktree` to open its files there."
        )
        self.worktree = worktree


class Destination(Struct, frozen=True):
    """Where to go back to. The branch is checked out by now, and the files are still to be opened."""

    root: Path
    branch: str | None
    switched: bool
    editor: str | None
    cursors: tuple[Cursor, ...]
    remarks: tuple[str, ...]
    agent: Agent | None = None
    """The one that the branch's work is with."""


def go_back(
    engine: Engine, folder: Path, branch: str | None = None, path: str | None = None, worktree: bool = False
) -> Destination:
    """Switch to the branch if need be, and find its files' lines.

    `path` is one of the card's files. `worktree` agrees to the one that has the branch checked out.
    """
    found = locate(engine, folder, branch)
    repository, name = found.repository, found.place.branch.name
    snapshot = _snapshot(engine, found.place)
    remarks: list[str] = []
    switched = False
    if found.head is None and name:
        if (elsewhere := worktree_of(repository, name)) and not worktree:
            raise CheckedOutElsewhereError(name, elsewhere)
        if elsewhere:
            return go_back(engine, elsewhere, name, path)
        remarks, switched = _switch(engine, repository, name, snapshot), True
    agent = _agent_on(engine, found.place, snapshot) if path is None else None
    if snapshot is None:
        destination = _without_snapshot(engine, locate(engine, folder), switched, remarks, agent)
        if not (switched or agent or (branch and destination.cursors)):
            raise NotFoundError(
                f"Nothing is saved on {found.place.label}, so there is no place to go back to.",
                "Name another branch; `wherewasi threads` lists those that you are in the middle of.",
            )
        return destination
    if path is None:
        card = build_with_git(engine, locate(engine, folder) if switched else found)
        missing_work = [alert for alert in card.alerts if alert.kind in (STASHED, DISCARDED)]
        snapshot = _last_with_files(engine, snapshot, only_uncommitted=bool(missing_work))
        files = worth_opening(snapshot.files or card.files)
        remarks += [f"{alert.text}. {alert.action}: {alert.command}" for alert in missing_work]
    else:
        files = [next((it for it in snapshot.files if it.path == path), ChangedFile(path, "open"))]
    again = find_again(repository, snapshot.commit, files)
    return Destination(
        repository.root, name, switched, snapshot.editor, again.cursors, (*again.remarks, *remarks), agent
    )


def go_back_to(engine: Engine, place: Place, path: str | None, worktree: bool) -> Destination:
    """Go back from a card, unless its branch's name has since been given to another."""
    snapshot = _snapshot(engine, place)
    if snapshot and locate(engine, place.checkout.path, place.branch.name).place.branch.id != place.branch.id:
        wanted = short_id(snapshot.id)
        if place.branch.name is None and snapshot.commit:
            hint = f"`git switch --detach {snapshot.commit[:SHORT_COMMIT]}` goes back to it."
            raise NotFoundError("HEAD is no longer on the work that this card is about.", hint)
        raise NotFoundError(
            "The branch that this card is about is no longer here.",
            f"`wherewasi recover {wanted} --branch NAME` brings its work back.",
        )
    return go_back(engine, place.checkout.path, place.branch.name, path, worktree)


def open_destination(engine: Engine, destination: Destination, has_terminal: bool) -> Opened | None:
    """Open the files in the editor that was in use."""
    if not destination.cursors:
        return None
    command = engine.settings.editor_command
    try:
        return open_files(
            engine.home, destination.root, destination.editor, destination.cursors, command, has_terminal
        )
    except WherewasiError as error:
        if destination.switched:
            error.message = f"Switched to {destination.branch}. {error.message}"
        raise


def _snapshot(engine: Engine, place: Place) -> Snapshot | None:
    with engine.store.reading() as connection:
        newest = snapshots.newest_on_branch(connection, place.branch.id)
        if newest and newest.trigger == AGENT and newest.checkout_id == place.checkout.id:
            return newest
        return snapshots.newest_here(connection, place, attended_only=True) or newest


def _agent_on(engine: Engine, place: Place, snapshot: Snapshot | None) -> Agent | None:
    """Return the branch's agent, unless it has ended and the user has worked there in an editor since."""
    with engine.store.reading() as connection:
        done_at = last_done_at(connection, place, snapshots.newest_noted(connection, place.branch.id))
        agents = read_agents(connection, agent_runs.on_branch(connection, place.branch.id), snapshot, done_at)
    edited_at = snapshot.at if snapshot and snapshot.attended and snapshot.editor else 0
    return next((agent for agent in agents if agent.status != ENDED or agent.at > edited_at), None)


def _without_snapshot(
    engine: Engine, found: CheckoutContext, switched: bool, remarks: list[str], agent: Agent | None
) -> Destination:
    """Go by the changed files, or else by those of the branch's own last commits."""
    state = BranchState.read(engine.store, found)
    edits = state.edits or edits_of_commits(found.repository, state.latest_commits, state.commit or "")
    again = find_again(found.repository, state.commit, worth_opening([edit.file for edit in edits]))
    name = found.place.branch.name
    return Destination(found.repository.root, name, switched, None, again.cursors, tuple(remarks), agent)


def _last_with_files(engine: Engine, newest: Snapshot, only_uncommitted: bool) -> Snapshot:
    """Return the newest snapshot that names a file, or after a stash or a reset, one that has the changes."""
    with engine.store.reading() as connection:
        summaries = snapshots.summaries(connection, newest.branch_id or "", _LOOKED_BACK)
        earlier = (snapshots.load(connection, each.id) for each in summaries if each.attended)
        own = (each for each in earlier if each and each.checkout_id == newest.checkout_id)
        wanted = (it for it in chain([newest], own) if (it.totals.files if only_uncommitted else it.files))
        return next(wanted, newest)


def _switch(engine: Engine, repository: Repository, name: str, snapshot: Snapshot | None) -> list[str]:
    head = read_head(repository)
    if name not in branch_names(repository):
        recover = (
            f"`wherewasi recover {short_id(snapshot.id)} --branch NAME` brings its work back."
            if snapshot
            else ""
        )
        raise NotFoundError(
            f"The branch {name} has been deleted.", recover or "`git reflog` may still have it."
        )
    if head.state == "detached" and would_strand_commits(repository):
        raise InvalidError(
            "HEAD is detached, with commits that no branch has.", "Keep them with `git branch NAME` first."
        )
    if head.state not in (None, "detached"):
        raise InvalidError(f"A {head.state} is under way here.", "Finish or abort it first.")
    left = switch_branch.prepare_switch(engine, repository.root, name, create=False)
    switch_branch.switch(engine, left, name, create=False)
    carried = [it for it in left.snapshot.files if it.is_uncommitted and it.status != "untracked"]
    came = f"Uncommitted changes to {counted(len(carried), 'file')} came along from {head.branch or 'HEAD'}."
    return [came] if carried else []
