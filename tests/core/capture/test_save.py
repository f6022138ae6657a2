import pytest

from tests.support.repos import Repo
from wherewasi.model.snapshots import IDLE, Totals

TOKEN = "import time\n\n\ndef validate(token):\n    check(token)\n    return token.ok\n"


def test_a_snapshot_holds_the_place_the_work_and_the_note(me, repo):
    repo.git("switch", "-c", "fix")
    commit = repo.commit("Add tokens", {"auth/token.py": TOKEN})
    repo.write({"auth/token.py": TOKEN.replace("token.ok", "cache.get(token)"), "notes.txt": "a\nb\n"})
    saved = me.capture(repo, "stale cache -> log the key")
    assert (saved.project_id, saved.worktree, saved.branch) == (me.project(repo), str(repo.path), "fix")
    assert (saved.commit, saved.state, saved.trigger) == (commit, None, "manual")
    assert (saved.note.hypothesis, saved.note.next) == ("stale cache", "log the key")
    assert {(file.path, file.status, file.line, file.added, file.removed) for file in saved.files} == {
        ("auth/token.py", "modified", 6, 1, 1),
        ("notes.txt", "untracked", 1, 2, 0),
    }
    assert saved.totals == Totals(2, 3, 1)
    assert "+    return cache.get(token)\n" in me.diff(saved)


def test_an_automatic_snapshot_that_equals_the_last_is_not_stored_again(me, repo):
    repo.write({"a.py": "x = 1\n"})
    first = me.leave(repo)
    repo.write({"a.py": "x = 1\n"})
    again = me.leave(repo, IDLE)
    assert (first.stored, again.stored, again.snapshot.id) == (True, False, first.snapshot.id)
    assert me.card(repo).snapshot_count == 1


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda repo: repo.write({"a.py": "x = 2\n"}), id="an edit of the same size"),
        pytest.param(lambda repo: repo.write({"logo.png": b"\0\1\2"}), id="a binary file"),
        pytest.param(lambda repo: repo.commit("Try"), id="a commit"),
    ],
)
def test_an_automatic_snapshot_is_stored_after_a_change(me, repo, change):
    repo.write({"a.py": "x = 1\n", "logo.png": b"\0\1"})
    me.leave(repo)
    change(repo)
    assert me.leave(repo).stored


def test_a_requested_snapshot_is_always_stored(me, repo):
    assert me.capture(repo).id != me.capture(repo).id


def test_a_note_for_an_unchanged_worktree_attaches_to_the_last_snapshot(me, repo):
    repo.write({"a.py": "x = 1\n"})
    me.leave(repo)
    noted = me.answer(me.leave(repo), "idea")
    card = me.card(repo)
    assert (card.hypothesis, card.snapshot_count) == ("idea", 1)
    assert "+x = 1" in me.diff(noted)


def test_a_second_note_for_one_snapshot_keeps_the_first_in_the_history(me, repo):
    repo.write({"a.py": "x = 1\n"})
    me.capture(repo, "first")
    second = me.answer(me.leave(repo), "second")
    assert [moment.hypothesis for moment in me.card(repo).snapshots] == ["second", "first"]
    assert "+x = 1" in me.diff(second)


def test_work_is_unexplained_until_a_note_describes_it(me, repo):
    me.capture(repo, "idea")
    assert not me.leave(repo).unexplained
    repo.write({"a.py": "x = 1\n"})
    left = me.leave(repo)
    assert left.unexplained
    me.answer(left, "another idea")
    assert not me.leave(repo).unexplained


def test_the_file_being_read_is_where_you_were(me, repo):
    repo.git("switch", "-c", "fix")
    me.leave(repo)
    me.leave(repo, open_file="README.md")
    card = me.card(repo)
    assert (card.hypothesis, card.files[0].status) == ("Reading README.md", "open")


def test_a_repository_without_commits_can_be_captured(me, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    repo.write({"staged.py": "x = 1\n", "loose.py": "y = 1\n"})
    repo.git("add", "staged.py")
    saved = me.capture(repo, "idea")
    assert (saved.branch, saved.commit, saved.totals) == ("main", None, Totals(2, 2, 0))
    assert me.card(repo).coverage.band == "rich"


def test_a_note_is_saved_and_handed_back_though_the_index_is_damaged(me, repo):
    (repo.path / ".git/index").write_bytes(b"not an index, but long enough to be taken for one")
    me.capture(repo, "idea")
    card = me.card(repo)
    assert card.hypothesis == "idea"
    assert "could not be read" in card.cuts[0]


class TestDrafts:
    def draft(self, me, repo):
        me.leave(repo)
        card = me.card(repo)
        assert card.drafted
        return card.hypothesis

    def test_it_names_the_function_being_edited(self, me, repo):
        repo.commit("Add tokens", {"token.py": TOKEN})
        repo.write({"token.py": TOKEN.replace("token.ok", "None")})
        assert self.draft(me, repo) == "Editing validate() in token.py"

    def test_it_prefers_a_fresh_todo_and_passes_over_an_old_one(self, me, repo):
        repo.commit("Add tokens", {"token.py": TOKEN + "# TODO: old\n"})
        repo.write({"token.py": TOKEN + "    # TODO: old\n    # TODO: expire the cache\n"})
        assert self.draft(me, repo) == "TODO: expire the cache"

    def test_with_no_edits_it_is_the_last_commits_subject(self, me, repo):
        repo.git("switch", "-c", "fix/session-timeout")
        repo.commit("Expire tokens")
        assert self.draft(me, repo) == "Expire tokens"

    def test_on_a_new_branch_it_is_the_branchs_name(self, me, repo):
        repo.git("switch", "-c", "fix/session-timeout")
        assert self.draft(me, repo) == "Fixing session timeout"
