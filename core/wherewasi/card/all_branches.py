"""Every branch of a clone at once, for lists. The runs of git do not grow in number with the branches."""

from functools import cached_property

from wherewasi.capture.followed_tips import read_refs
from wherewasi.capture.merged_notes import is_merged
from wherewasi.engine import Engine
from wherewasi.git.base_branch import BaseFinder
from wherewasi.git.branch_refs import LOCAL
from wherewasi.git.commit_graph import Commit, reachable, read_commits
from wherewasi.git.default_branch import default_name, shared_remotes
from wherewasi.git.landed_branches import landed_tips
from wherewasi.git.reflog import BranchReflog, read_branch_reflogs
from wherewasi.git.repository import Repository
from wherewasi.model.places import Checkout
from wherewasi.model.snapshots import Snapshot
from wherewasi.projects.branch_identity import known_branch_id

CLONES_AT_ONCE = 3


class AllBranches:
    """Each part is read when it is first needed. Branches go by their names."""

    def __init__(self, engine: Engine, checkout: Checkout, repository: Repository | None = None) -> None:
        self._engine = engine
        self.checkout = checkout
        self.repository = repository or Repository.at(checkout.path)
        self.refs = read_refs(engine.store, self.repository, checkout.repository_id)
        self.remotes = shared_remotes(self.repository)
        self.default = default_name(self.refs, self.remotes)
        self.tips = {it.removeprefix(LOCAL): tip for it, tip in self.refs.own.items() if it.startswith(LOCAL)}

    @cached_property
    def reflogs(self) -> dict[str, BranchReflog]:
        return read_branch_reflogs(self.repository, self.tips)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Return the ids of the branches that the journal knows."""
        reflogs, now = self.reflogs, self._engine.now()
        with self._engine.store.reading() as connection:
            found = {name: known_branch_id(connection, self.checkout, reflogs[name], now) for name in reflogs}
        return {name: branch_id for name, branch_id in found.items() if branch_id}

    @cached_property
    def email(self) -> str:
        return (self.repository.git.probe("config", "user.email") or "").casefold()

    @cached_property
    def shared_names(self) -> list[str]:
        return BaseFinder(self.refs, self.remotes, self.default, None, None).shared_names

    @cached_property
    def shared_tips(self) -> set[str]:
        return {tip for name in self.shared_names for tip in self.refs.named(name, self.remotes).values()}

    def unmerged(self, name: str) -> dict[str, Commit]:
        """Return the commits of a branch that no shared branch has taken in, in any form."""
        return {} if self.tips[name] in self._landed else self._work[self.tips[name]]

    def unpushed(self, name: str) -> dict[str, Commit]:
        """Return the unmerged commits that no remote has. A shared branch's are all unmerged until then."""
        commits = reachable(self._only_here, self.tips[name])
        own = commits if name in self.shared_names else self.unmerged(name)
        return {commit: own[commit] for commit in own if commit in commits}

    def bases(self, name: str, newest: Snapshot | None) -> dict[str, str]:
        """Return the tips that a branch will land on: those that its last snapshot had, or the default's."""
        names = {self.refs.branch_of(reference) for reference in newest.default_tips} if newest else set()
        return self._named(names & self._names or {self.default}, name)

    def has_merged(self, name: str, noted: Snapshot, newest: Snapshot) -> bool:
        """Say whether a merge since the note has ended it. Only a likely one costs more runs of git."""
        landing = self._named({self.default}, "") | self.bases(name, noted)
        moved = {tip for reference, tip in landing.items() if tip != noted.default_tips.get(reference)}
        has_base_of_its_own = bool(moved - self.shared_tips)
        if not moved or (self.unmerged(name) and not has_base_of_its_own):
            return False
        return is_merged(self.repository, noted, newest, self.reflogs[name], landing)

    def _named(self, names: set[str | None], but: str) -> dict[str, str]:
        copies = (self.refs.named(name, self.remotes) for name in names if name)
        return {
            reference: tips[reference] for tips in copies for reference in tips if reference != LOCAL + but
        }

    @cached_property
    def _names(self) -> set[str]:
        return self.refs.names(self.remotes)

    @cached_property
    def _work(self) -> dict[str, dict[str, Commit]]:
        """Return, by tip, the commits that are no ancestors of a shared branch."""
        tips = set(self.tips.values())
        commits = read_commits(self.repository, [*tips, *(f"^{tip}" for tip in self.shared_tips)])
        return {tip: reachable(commits, tip) for tip in tips}

    @cached_property
    def _landed(self) -> set[str]:
        works = {tip: work for tip, work in self._work.items() if work}
        in_use = (name for name in self.shared_names if name == self.default or name in self.tips)
        landings = {tip for name in in_use for tip in self.refs.named(name, self.remotes).values()}
        return {tip for landing in landings for tip in landed_tips(self.repository, works, landing)}

    @cached_property
    def _only_here(self) -> dict[str, Commit]:
        remote = {tip for it, tip in self.refs.tips.items() if self.refs.remote_of(it) and "/" not in tip}
        return read_commits(
            self.repository, [*self.tips.values(), *(f"^{it}" for it in remote)] if remote else []
        )
