"""Foreseeing conflicts, by merging in a scratch repository that borrows the real one's objects.

There the merge can run none of the user's merge drivers, and what it writes is thrown away.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.git.repository import Repository
from wherewasi.git.runner import STAND_IN_IDENTITY, Git
from wherewasi.git.scratch import scratch_git
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import SHORT_COMMIT

_CONFLICTED, _WRONG_USAGE = 1, 129
_PATHS_AT_ONCE = 100  # a command line on Windows has 32,767 characters
_OURS, _THEIRS = "2", "3"
_NO_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


_Merge = tuple[str, dict[str, set[str]]]
"""The merged tree, and the index stages of each conflicting path."""


class MergedFile(Struct, frozen=True):
    text: str
    is_ours: bool
    """Whether the user's side has the file."""
    is_theirs: bool


class TrialMerge(Struct, frozen=True):
    repository: Repository
    folder: Path
    _scratch: Git
    _merges: dict[tuple[str, str], _Merge] = {}

    def commit_with(self, commit: str, paths: Sequence[str], merging: str | None) -> str:
        """Make a commit on `commit` with these paths as they are in the worktree, ending any merge."""
        git = replace(self._scratch, environment={**self._scratch.environment, **STAND_IN_IDENTITY})
        git.read("read-tree", commit)
        for start in range(0, len(paths), _PATHS_AT_ONCE):
            git.read(
                "update-index", "--add", "--remove", "--replace", "--", *paths[start : start + _PATHS_AT_ONCE]
            )
        tree = git.read("write-tree", "--missing-ok").strip()
        parents = ("-p", commit, "-p", merging) if merging else ("-p", commit)
        return git.read("commit-tree", "--no-gpg-sign", *parents, "-m", "Uncommitted work", tree).strip()

    def in_worktree(self, other: Repository) -> "TrialMerge":
        """Return the same trial, for `commit_with` to read another worktree of the clone."""
        config = {**self._scratch.config, **other.git.config}
        return replace(
            self, repository=other, _scratch=replace(self._scratch, folder=other.root, config=config)
        )

    def merge_all(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Make many merges in one run of git, so that `conflicts` has their answers at hand.

        Before git 2.39, or from the first that fails, each is left to be made when it is asked for.
        """
        given = "".join(f"{ours} {theirs}\n" for ours, theirs in pairs)
        with suppress(UnavailableError):
            output = self._git.read_given(given, "merge-tree", "--stdin", "--no-messages")
            for pair, merge in zip(pairs, output.split("\0\0"), strict=False):
                is_clean, _, rest = merge.partition("\0")
                self._merges[pair] = _read_merge(rest, *pair, has_conflicts=is_clean == "0")

    def grafted(self, tip: str, parent: str) -> str:
        """Make a commit of `tip`'s files, as if they had been made from `parent`."""
        git = replace(self._git, environment={**self._git.environment, **STAND_IN_IDENTITY})
        return git.read("commit-tree", "-p", parent, "-m", "Merged work", f"{tip}^{{tree}}").strip()

    def conflicts(self, ours: str, theirs: str) -> list[str]:
        return list(self._merge(ours, theirs)[1])

    def merged_file(self, ours: str, theirs: str, path: str) -> MergedFile:
        """Return a conflicting file as a merge would leave it."""
        tree, stages = self._merge(ours, theirs)
        text = self._git.run("cat-file", "blob", f"{tree}:{path}", most_bytes=limits.QUOTED_FILE_BYTES).output
        return MergedFile(text, is_ours=_OURS in stages[path], is_theirs=_THEIRS in stages[path])

    def moves(self, ours: str, theirs: str) -> dict[str, str]:
        """Return the old name of each file that either side has renamed, by its new one."""
        options = ("diff-tree", "-r", "-M", "-z", "--name-status", "--diff-filter=R", "--merge-base")
        listed = (self._git.probe(*options, *pair) or "" for pair in ((ours, theirs), (theirs, ours)))
        fields = "".join(listed).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))

    @property
    def _git(self) -> Git:
        """Return a git that takes only the attributes from the worktree, as a real merge would."""
        root = self.repository.root
        return Git(
            root, environment={"GIT_DIR": str(self.folder), "GIT_WORK_TREE": str(root), **_NO_SETTINGS}
        )

    def _merge(self, ours: str, theirs: str) -> _Merge:
        if (ours, theirs) not in self._merges:
            self._merges[ours, theirs] = self._run_merge(ours, theirs)
        return self._merges[ours, theirs]

    def _run_merge(self, ours: str, theirs: str) -> _Merge:
        command = ("merge-tree", "--write-tree", "-z", "--no-messages", ours, theirs)
        result = self._git.run(*command)
        if result.status == _WRONG_USAGE:
            raise UnavailableError("A trial merge needs git 2.38.", "Install a newer git.")
        if result.status not in (0, _CONFLICTED) or not result.output:
            raise self._failure(result.errors, ours, theirs)
        return _read_merge(result.output, ours, theirs, has_conflicts=result.status == _CONFLICTED)

    def _failure(self, errors: str, ours: str, theirs: str) -> UnavailableError:
        if self._git.probe("merge-base", ours, theirs) is None:
            if (self.folder / "shallow").exists():
                return UnavailableError(
                    "This shallow clone lacks the commit at which the branches forked.",
                    "Run `git fetch --unshallow`.",
                )
            return UnavailableError(
                "The branches share no commit.",
                "`wherewasi base NAME` sets the base, which may be the branch itself.",
            )
        if any((self.repository.common_dir / "objects/pack").glob("*.promisor")):
            return UnavailableError(
                "This partial clone lacks the other branch's files.",
                f"`git diff HEAD...{theirs[:SHORT_COMMIT]}` fetches them.",
            )
        cause = errors.strip().rpartition("\n")[2].removeprefix("fatal: ")
        return UnavailableError(f"git says: {cause}.", "Try the merge yourself to see more.")


def _read_merge(output: str, ours: str, theirs: str, has_conflicts: bool) -> _Merge:
    tree, *records = filter(None, output.split("\0"))
    stages: dict[str, set[str]] = {}
    for about, _, path in (record.partition("\t") for record in records):
        # Where a file meets a folder or a link, git sets one aside under a name with its commit's id.
        stages.setdefault(re.sub(rf"~(?:{ours}|{theirs})$", "", path), set()).add(about[-1])
    # A folder that was split in two is a conflict with no file to name.
    return tree, stages or ({".": set()} if has_conflicts else {})


@contextmanager
def trial_merge(repository: Repository) -> Iterator[TrialMerge]:
    try:
        with tempfile.TemporaryDirectory(prefix="wherewasi-", ignore_cleanup_errors=True) as name:
            _lay_out(repository, Path(name))
            yield TrialMerge(repository, Path(name), scratch_git(repository, Path(name)))
    except OSError as error:
        raise UnavailableError(
            f"There is no room for a trial merge: {error.strerror}.", "Set TMPDIR."
        ) from error


def _lay_out(repository: Repository, folder: Path) -> None:
    for name in ("refs", "info"):
        (folder / name).mkdir(parents=True)
    (folder / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    core = "[core]\nrepositoryformatversion = 1\n"
    extensions = f"[extensions]\nobjectformat = {repository.object_format}\n"
    (folder / "config").write_bytes((core + extensions).encode())
    # The attributes choose among git's own drivers, such as `union`. No other is defined here.
    for name in ("shallow", "info/attributes"):
        source = repository.common_dir / name
        with suppress(OSError):
            if source.is_file() and not source.is_symlink():
                (folder / name).write_bytes(source.read_bytes())
