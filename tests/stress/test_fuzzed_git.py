"""What real git prints about files of any name is read back as it was made."""

import os
import tempfile
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from tests.stress.mangling import seeded, strings_of
from tests.support.repos import Repo
from wherewasi.git.diffs import parse_numstat
from wherewasi.git.new_commits import list_new_commits
from wherewasi.git.reflog import read_reflog
from wherewasi.git.repository import Repository, normalise_url
from wherewasi.git.status import parse_status
from wherewasi.git.uncommitted_work import read_worktree_edits
from wherewasi.model import patches

_ODD = [*" \t\n\r\"'\\*?[]:!#-é日\x01\x7f\u2028\udce9", " => ", " b", "{", "1\t2\t", "diff --git ", "? "]
NAMES = st.lists(st.sampled_from(_ODD), min_size=1, max_size=4).map("".join)
LINES = st.sampled_from(["diff --git a/x b/x", "@@ -1 +1 @@", "++ b/x", "\\ No", "a\rb", "\f", "\u2028", ""])


@seeded(12)
@given(st.lists(NAMES, min_size=5, max_size=5, unique=True), st.lists(LINES, min_size=1, max_size=4), NAMES)
def test_any_names_and_lines_come_back_from_git(names, lines, subject):
    edited, deleted, old, new, untracked = names
    added = "".join(f"{line}\n" for line in lines)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.empty(Path(folder))
        first = repo.commit("Start", {edited: "kept\n", deleted: "gone\n", old: "moved whole\n"})
        (repo.path / deleted).unlink()
        (repo.path / old).rename(repo.path / new)
        repo.git("add", "--all")
        repo.write({edited: f"kept\n{added}", untracked: added})
        repository = Repository.at(repo.path)
        edits = {each.file.path: each for each in read_worktree_edits(repository, first)}
        assert {path: (it.file.status, it.file.added, it.file.removed) for path, it in edits.items()} == {
            edited: ("modified", len(lines), 0),
            deleted: ("deleted", 0, 1),
            new: ("renamed", 0, 0),
            untracked: ("untracked", len(lines), 0),
        }
        whole = "".join(each.patch for each in edits.values())
        apart = patches.by_path(whole, [each.file for each in edits.values()])
        for path in (edited, untracked):
            assert [each.text for each in patches.hunk_lines(apart[path]) if each.mark == "+"] == lines
        second = repo.commit(f"x{subject}x")
        [arrival] = list_new_commits(repository, second, [first])
        assert {each.path for each in arrival.touches} == {edited, deleted, new, untracked}
        assert [each.commit for each in read_reflog(repository, "HEAD")] == [second, first]


@seeded(100)
@given(
    strings_of("1 .M N... ", "2 R. ", "u UU ", "? ", "1\t2\t", "-\t-\t", "\0", "a b").filter(
        lambda it: len(it) < 4000
    )
)
def test_output_that_is_cut_or_garbled_gives_only_paths_that_it_holds(output):
    assert all(each.path in output for each in parse_status(output))
    assert all(path in output for path in parse_numstat(output))


@seeded(100)
@given(
    strings_of("@@ -1,2 +3,4 @@\n", "@@ -0,0 +", " @@\n", "+new\n", "-old\n", " same\n", "\\ No newline\n")
)
def test_any_patch_gives_a_short_snippet(patch):
    for edit in (patches.main_edit(patch), patches.edit_at(patch, 3)):
        assert len(patches.snippet(edit)) <= 5


@seeded(100)
@given(
    strings_of("https://", "ssh://", "file://", "git@", "host.example", ":22", "[::1]", "%00", ".git", "~")
)
@example("file:///code/%00")
def test_any_remote_that_git_can_hold_has_an_address(url):
    held = os.fsdecode(url.replace("\0", "").encode(errors="replace"))
    assert not normalise_url(held, Path("/code/shop")).endswith("/")
