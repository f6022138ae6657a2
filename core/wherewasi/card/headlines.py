"""The headlines in a list of branches, which agree with those branches' cards."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wherewasi.capture.followed_tips import read_tips
from wherewasi.capture.merged_notes import is_merged
from wherewasi.capture.notes import last_done_at
from wherewasi.card.agents_here import current_task, read_agents
from wherewasi.card.current_draft import current_draft
from wherewasi.engine import Engine
from wherewasi.git.reflog import read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.project_summaries import BranchSummary, ProjectSummary
from wherewasi.projects.branch_identity import identify_branch
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import agent_runs, repositories, snapshots


@dataclass(frozen=True)
class Headline:
    text: str
    drafted: bool


def headlines(engine: Engine, listed: Iterable[ProjectSummary]) -> dict[str, Headline]:
    """Return each branch's headline by its id.

    The journal learns of a merge or a reused name only at the next snapshot, so git is asked about each note.
    """
    found: dict[str, Headline] = {}
    for project in listed:
        reader = _HeadlineReader(engine, project)
        found |= {branch.id: reader.read(branch) for branch in project.branches}
    return found


class _Clone:
    """A checkout's repository, opened once for all its branches."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self.repository = Repository.at(folder)
        self.checkout = identify_checkout(engine.store, self.repository, engine.now())


class _HeadlineReader:
    def __init__(self, engine: Engine, project: ProjectSummary) -> None:
        self._engine = engine
        self._project = project
        self._clones: dict[Path, _Clone] = {}

    def read(self, branch: BranchSummary) -> Headline:
        with self._engine.store.reading() as connection:
            noted = snapshots.newest_noted(connection, branch.id)
            newest = snapshots.newest_on_branch(connection, branch.id)
            checkout = repositories.checkout_with_id(connection, newest.checkout_id if newest else None)
            runs = agent_runs.on_branch(connection, branch.id)
            done_at = (
                last_done_at(connection, Place(checkout, Branch(branch.id, branch.name)), noted)
                if checkout
                else 0
            )
            task = current_task(read_agents(connection, runs, newest, done_at))
        drafted = current_draft(newest, newest.failures, task, None).text if newest and newest.draft else ""
        draft = Headline(drafted, drafted=True)
        if not (newest and noted and noted.live_note and noted.live_note.hypothesis):
            return draft
        # A repository that cannot be read must not hide the list, or the note.
        with suppress(WherewasiError):
            if branch.name and (clone := self._clone_of(checkout)):
                reflog = read_branch_reflog(clone.repository, branch.name)
                store, now = self._engine.store, self._engine.now()
                place = Place(clone.checkout, Branch(branch.id, branch.name))
                if (
                    reflog.entries
                    and identify_branch(store, clone.repository, clone.checkout, reflog, now) != place
                ):
                    return Headline("", drafted=True)
                tips = read_tips(store, clone.repository, place, reflog, reflog.tip)
                if is_merged(clone.repository, noted, newest, reflog, tips.landing):
                    return draft
        return Headline(noted.live_note.hypothesis, drafted=False)

    def _clone_of(self, checkout: Checkout | None) -> _Clone | None:
        """Open the checkout that last had the branch, or else another of the project's."""
        folders = [checkout.path, *self._project.folders] if checkout else self._project.folders
        folder = next((each for each in folders if os.path.lexists(each / ".git")), None)
        if folder is None:
            return None
        if folder not in self._clones:
            self._clones[folder] = _Clone(self._engine, folder)
        clone = self._clones[folder]
        return clone if clone.checkout.project.id == self._project.project.id else None
