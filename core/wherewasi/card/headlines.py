"""The headlines in a list of branches, which agree with those branches' cards."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.capture.notes import last_done_at
from wherewasi.card.agents_here import current_task, read_agents
from wherewasi.card.all_branches import CLONES_AT_ONCE, AllBranches
from wherewasi.card.current_draft import current_draft
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.project_summaries import ProjectSummary
from wherewasi.model.snapshots import Snapshot
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import agent_runs, repositories, snapshots


class Headline(Struct, frozen=True):
    text: str
    drafted: bool


class _NotedBranch(Struct, frozen=True):
    id: str
    name: str
    noted: Snapshot
    newest: Snapshot
    checkout: Checkout | None


def headlines(engine: Engine, listed: Iterable[ProjectSummary]) -> dict[str, Headline]:
    """Return each branch's headline by its id.

    The journal learns of a merge or a reused name only at the next snapshot, so git is asked about the notes.
    """
    with ThreadPoolExecutor(CLONES_AT_ONCE) as pool:
        by_project = pool.map(partial(_of_project, engine), listed)
        return {branch_id: each for found in by_project for branch_id, each in found.items()}


def _of_project(engine: Engine, project: ProjectSummary) -> dict[str, Headline]:
    found: dict[str, Headline] = {}
    by_folder = defaultdict[Path, list[_NotedBranch]](list)
    with engine.store.reading() as connection:
        for branch in project.branches:
            noted = snapshots.newest_noted(connection, branch.id)
            newest = snapshots.newest_on_branch(connection, branch.id)
            checkout = repositories.checkout_with_id(connection, newest.checkout_id if newest else None)
            if not (newest and noted and noted.live_note and noted.live_note.hypothesis):
                found[branch.id] = _draft(connection, Branch(branch.id, branch.name), checkout, noted, newest)
                continue
            found[branch.id] = Headline(noted.live_note.hypothesis, drafted=False)
            if branch.name and (folder := _folder_of(project, checkout)):
                by_folder[folder].append(_NotedBranch(branch.id, branch.name, noted, newest, checkout))
    for folder, branches in by_folder.items():
        with suppress(WherewasiError):  # a repository that cannot be read must not hide the list, or a note
            found.update(_corrections(engine, project, folder, branches))
    return found


def _folder_of(project: ProjectSummary, checkout: Checkout | None) -> Path | None:
    """Return the checkout that last had the branch, or else another of the project's."""
    folders = [checkout.path, *project.folders] if checkout else project.folders
    return next((each for each in folders if os.path.lexists(each / ".git")), None)


def _corrections(
    engine: Engine, project: ProjectSummary, folder: Path, branches: list[_NotedBranch]
) -> Iterator[tuple[str, Headline]]:
    """Yield another headline for each branch that was merged, or whose name now belongs to another."""
    repository = Repository.at(folder)
    checkout = identify_checkout(engine.store, repository, engine.now())
    if checkout.project.id != project.project.id:
        return
    clone = AllBranches(engine, checkout, repository)
    for branch in branches:
        if branch.newest.commit:  # a deleted branch may have been merged too
            clone.tips.setdefault(branch.name, branch.newest.commit)
    for branch in (each for each in branches if each.name in clone.tips):
        if clone.reflogs[branch.name].entries and clone.ids.get(branch.name) != branch.id:
            yield branch.id, Headline("", drafted=True)
        elif clone.has_merged(branch.name, branch.noted, branch.newest):
            with engine.store.reading() as connection:
                named = Branch(branch.id, branch.name)
                draft = _draft(connection, named, branch.checkout, branch.noted, branch.newest)
            yield branch.id, draft


def _draft(
    connection: Connection,
    branch: Branch,
    checkout: Checkout | None,
    noted: Snapshot | None,
    newest: Snapshot | None,
) -> Headline:
    if not (newest and newest.draft):
        return Headline("", drafted=True)
    done_at = last_done_at(connection, Place(checkout, branch), noted) if checkout else 0
    agents = read_agents(connection, agent_runs.on_branch(connection, branch.id), newest, done_at)
    return Headline(current_draft(newest, newest.failures, current_task(agents), None).text, drafted=True)
