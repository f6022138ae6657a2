import pytest

from tests.support.repos import Repo


@pytest.fixture
def fix(me, repo):
    """On the branch `fix`, which has a note."""
    repo.git("switch", "-c", "fix")
    me.capture(repo, "idea")
    return repo


def test_a_note_belongs_to_its_branch(me, fix):
    fix.git("switch", "main")
    assert (me.note(fix), me.note(fix, "fix")) == (None, "idea")


def test_history_survives_renaming_the_branch_twice(me, fix):
    fix.git("branch", "-m", "bugfix")
    fix.git("branch", "-m", "bugfix/token")
    card = me.card(fix)
    assert (card.place.branch.name, card.hypothesis) == ("bugfix/token", "idea")


def test_a_renamed_branch_keeps_its_history_when_its_old_name_is_reused(me, fix):
    fix.git("branch", "-m", "old-fix")
    fix.git("switch", "-c", "fix", "main")
    assert (me.note(fix), me.note(fix, "old-fix")) == (None, "idea")


@pytest.mark.parametrize("had_commits", [False, True])
def test_a_reused_name_starts_clean(me, fix, had_commits):
    if had_commits:
        fix.commit("Try")
        me.capture(fix)
    fix.git("switch", "main")
    fix.git("branch", "-D", "fix")
    fix.git("switch", "-c", "fix")
    assert me.card(fix).snapshot_count == 0
    me.capture(fix)
    assert (me.note(fix), me.card(fix).snapshot_count) == (None, 1)


def test_a_branch_checked_out_again_from_its_remote_keeps_its_history(me, repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.git("switch", "-c", "fix")
    clone.commit("Try", {"a.py": "x = 1\n"})
    clone.git("push", "origin", "fix")
    me.capture(clone, "idea")
    clone.git("switch", "main")
    clone.git("branch", "-D", "fix")
    clone.git("switch", "fix")
    assert me.note(clone) == "idea"


def test_a_deleted_branch_can_still_be_looked_up(me, fix):
    fix.git("switch", "main")
    fix.git("branch", "-D", "fix")
    assert me.note(fix, "fix") == "idea"


def test_a_copied_branch_does_not_take_the_history(me, fix):
    fix.git("branch", "-c", "copy")
    assert (me.note(fix, "copy"), me.note(fix)) == (None, "idea")


def test_history_survives_a_reset_and_an_expired_reflog(me, fix):
    fix.commit("Try")
    fix.git("reset", "--hard", "main")
    assert me.note(fix) == "idea"
    fix.git("reflog", "expire", "--expire=now", "--all")
    assert me.note(fix) == "idea"
    fix.commit("Again")
    me.capture(fix)
    assert me.note(fix) == "idea"


def test_history_is_kept_where_reflogs_are_off(me, tmp_path):
    repo = Repo.empty(tmp_path / "plain")
    repo.git("config", "core.logAllRefUpdates", "false")
    repo.commit("Start")
    me.capture(repo, "idea")
    repo.commit("More")
    assert me.note(repo) == "idea"


def test_a_note_from_before_the_first_commit_survives_it(me, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    me.capture(repo, "idea")
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert me.note(repo) == "idea"


def test_a_note_from_before_the_first_commit_survives_a_later_rename(me, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    me.capture(repo, "idea")
    repo.commit("Start")
    repo.git("branch", "-M", "trunk")
    assert me.note(repo) == "idea"


def test_a_tag_with_the_branchs_name_causes_no_confusion(me, fix):
    fix.git("tag", "fix")
    me.capture(fix)
    card = me.card(fix)
    assert (card.place.branch.name, card.hypothesis, card.snapshot_count) == ("fix", "idea", 2)


@pytest.mark.parametrize("name", ["fix/été", "caf\udce9", "a\u00a0b", "$(x)&y"])
def test_a_branch_with_an_odd_name_can_be_noted_and_renamed(me, repo, name):
    repo.git("switch", "-c", name)
    me.capture(repo, "idea")
    assert me.card(repo).place.branch.name == name
    repo.git("branch", "-m", "plain")
    assert me.note(repo) == "idea"


def test_a_detached_head_has_notes_of_its_own(me, fix):
    fix.git("switch", "--detach")
    me.capture(fix, "while detached")
    card = me.card(fix)
    assert (card.place.branch.name, card.state, card.hypothesis) == (None, "detached", "while detached")
    assert me.note(fix, "fix") == "idea"
