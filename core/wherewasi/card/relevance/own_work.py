"""What the user was doing on a branch: their edits wherever those are now, and their note."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.relevance.runs import FileMap, Run, Span, runs_of
from wherewasi.card.work.to_account_for import diff_of
from wherewasi.git.commit_patches import read_commit_patches
from wherewasi.git.new_commits import NewCommit
from wherewasi.git.scratch import read_blobs
from wherewasi.model import limits, patches
from wherewasi.model.file_kinds import has_generated_name, is_changelog, is_tool_output
from wherewasi.model.private_files import is_secret_file
from wherewasi.store.database import Store

_OWN_COMMITS = 20


class OwnWork(Struct, frozen=True, dict=True):
    unfinished: Sequence[Run]
    """The uncommitted edits, or with none, those that the last snapshot held."""
    committed: Sequence[Run]
    texts: Mapping[str, str]
    """The user's files as the branch's commit has them. They are not masked."""
    note: str

    @property
    def runs(self) -> list[Run]:
        return [*self.unfinished, *self.committed]

    @cached_property
    def maps(self) -> dict[str, FileMap]:
        return {path: FileMap(path, text) for path, text in self.texts.items()}

    @cached_property
    def spans(self) -> dict[str, list[Span]]:
        """Return the places that the user changed in each file."""
        spans: dict[str, list[Span]] = {}
        for run in self.runs:
            if not run.is_imports and run.path in self.maps and (span := self.maps[run.path].place(run)):
                spans.setdefault(run.path, []).append(span)
        return spans

    @cached_property
    def functions(self) -> set[str]:
        """Return the names of the functions that the user changed."""
        named = (
            self.maps[path].shared_function(it, it) for path, spans in self.spans.items() for it in spans
        )
        return {name.removesuffix("()") for name in named if name}


def is_written(path: str) -> bool:
    """Say whether a file's lines tell what someone's work is, as a changelog's or a tool's do not."""
    return not (
        is_tool_output(path) or has_generated_name(path) or is_changelog(path) or is_secret_file(path)
    )


def read_own_work(
    store: Store, state: BranchState, own_commits: Sequence[NewCommit], paths: Collection[str]
) -> OwnWork:
    """Read the work in the user's `paths`. Their commits come the oldest first."""
    unfinished = _runs(_unfinished_patches(store, state).items())
    edited = [run.path for run in unfinished]
    wanted = [path for path in dict.fromkeys([*edited, *sorted(paths)]) if is_written(path)]
    wanted = [path for path in wanted if path.isprintable()][: limits.WEIGHED_FILES]
    commits = read_commit_patches(state.repository, own_commits[-_OWN_COMMITS:], wanted)
    committed = _runs(pair for commit in commits.values() for pair in commit.patches.items())
    names = {f"{state.commit}:{path}": path for path in wanted if state.commit}
    texts = {names[name]: text for name, text in read_blobs(state.repository.git, names).items()}
    note = state.start.live_note if state.start else None
    said = " ".join(filter(None, (note.hypothesis, note.next))) if note else ""
    return OwnWork(unfinished, committed, texts, said)


def _unfinished_patches(store: Store, state: BranchState) -> dict[str, str]:
    """Work that is stashed, or on a branch that is not checked out, is still in its snapshot."""
    if typed := {edit.file.path: edit.patch for edit in state.edits or () if edit.patch and edit.is_typed}:
        return typed
    for snapshot in (state.newest, state.start):
        if snapshot and snapshot.totals.files and snapshot.commit == state.commit:
            with store.reading() as connection:
                return patches.by_path(diff_of(connection, snapshot), snapshot.files)
    return {}


def _runs(patches_by_path: Iterable[tuple[str, str]]) -> list[Run]:
    written = [(path, patch) for path, patch in patches_by_path if is_written(path)]
    return [run for path, patch in written[: limits.WEIGHED_FILES] for run in runs_of(path, patch)]
