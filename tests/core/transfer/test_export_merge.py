import pytest

from tests.support.disk import stored_bytes
from tests.support.repos import Repo
from wherewasi.entries import read
from wherewasi.history.move_note import move_note
from wherewasi.model.text import decode

ORIGIN = "git@git.example:acme/shop.git"


def copy_of(repo, path):
    """As on another machine: the same history, and no file times in common."""
    copy = repo.clone(path)
    copy.git("remote", "remove", "origin")
    if origin := repo.git("remote", "get-url", "origin", check=False):
        copy.git("remote", "add", "origin", origin)
    return copy


def test_a_journal_comes_back_exactly(me, other, repo, tmp_path):
    repo.write({decode(b"caf\xe9.txt"): b"d\xe9j\xe0 vu\r\n"})
    repo.git("switch", "-qc", decode(b"r\xe9vision"))
    first = me.capture(repo, "Größe 🕘 " + "long " * 500)
    me.done(repo)
    fact = me.remember(repo, "Redis", about="shop", attribute="queue")
    me.put("memory", {"text": "RabbitMQ"}, repo, fact, at=1e9)
    me.put("hologram", {"depth": [1, {"x": None}]}, None, texts={"scan": "pixels"})
    me.put("snapshot", {"mood": "calm"}, repo, first.id)
    me.forget(me.remember(repo, "regretted"))
    exported = me.export()

    assert other.take(exported).count == 3
    assert other.export() == exported
    assert other.entries() == me.entries()
    assert "+" + decode(b"d\xe9j\xe0 vu") in other.diff(first)
    assert other.caches_are_true()


def test_a_moved_note_stays_moved_whichever_export_comes_last(me, other, repo, tmp_path):
    docs = Repo.new(tmp_path / "docs")
    astray, theirs = me.capture(repo, "astray"), me.capture(docs)
    before = me.export()
    move_note(me.engine, astray.id, theirs.branch_id)
    for exported in (before, me.export(), before):
        other.take(exported)
    assert other.entries() == me.entries()
    assert (other.note(repo), other.note(docs)) == (None, "astray")


def test_a_second_import_adds_nothing_even_where_it_came_from(me, other, repo):
    me.capture(repo, "once")
    exported = me.export()
    other.take(exported)
    for user in (me, other):
        again = user.take(exported)
        assert (again.count, again.skipped, user.export()) == (0, 1, exported)


@pytest.mark.parametrize("has_origin", [True, False])
@pytest.mark.parametrize("used_first", [True, False])
@pytest.mark.parametrize("same_machine", [True, False])
def test_a_project_finds_its_repository(me, other, repo, tmp_path, has_origin, used_first, same_machine):
    if has_origin:
        repo.git("remote", "add", "origin", ORIGIN)
    me.capture(repo, "from before")
    there = repo if same_machine else copy_of(repo, tmp_path / "elsewhere")
    if used_first:
        other.capture(there)
    other.take(me.export())
    assert (other.note(there), other.card(there).snapshot_count) == ("from before", 1 + used_first)
    assert len(read.list_projects(other.engine)) == 1
    assert other.caches_are_true()


def test_a_repository_with_no_commit_or_a_new_remote_is_found_where_it_was(me, other, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    me.capture(repo, "day one")
    other.take(me.export())
    repo.git("remote", "add", "origin", ORIGIN)
    assert other.note(repo) == "day one"


@pytest.mark.parametrize("used_first", [True, False])
def test_copies_of_one_repository_stay_apart(me, other, repo, tmp_path, used_first):
    repos = [repo, copy_of(repo, tmp_path / "spike")]
    moved = [copy_of(each, tmp_path / "laptop" / each.path.name) for each in repos]
    for each, there in zip(repos, moved, strict=True):
        me.capture(each, each.path.name)
        if used_first:
            other.capture(there)
    other.take(me.export())
    assert [other.note(there) for there in moved] == ["shop", "spike"]


def test_a_fork_does_not_take_the_history(me, other, repo, tmp_path):
    me.capture(repo, "mine")
    other.take(me.export())
    assert other.note(repo.clone(tmp_path / "fork")) is None


def test_an_ended_life_stays_apart_from_its_namesake(me, other, repo):
    for text in ("first life", "second life"):
        repo.git("switch", "-q", "main")
        repo.git("branch", "-D", "fix", check=False)
        repo.commit("Move on")
        repo.git("switch", "-qc", "fix")
        me.capture(repo, text)
    other.capture(repo)
    other.take(me.export())
    assert (other.note(repo), other.card(repo).snapshot_count) == ("second life", 2)


def test_a_rename_comes_with_a_later_export_and_is_not_undone_by_an_earlier(me, other, repo):
    me.capture(repo, "before")
    other.take(earlier := me.export())
    repo.git("branch", "-m", "trunk")
    me.capture(repo, "after")
    other.take(me.export())
    other.take(earlier)
    assert other.note(repo) == "after"


def test_two_machines_can_swap_exports_for_ever(me, other, new_home, repo, tmp_path):
    repo.git("remote", "add", "origin", ORIGIN)
    there = copy_of(repo, tmp_path / "laptop")
    for turn in range(3):
        me.capture(repo, f"desk {turn}")
        other.capture(there, f"laptop {turn}")
        mine, theirs = me.export(), other.export()
        assert me.take(theirs).count == other.take(mine).count == 1
    third = new_home("third")
    third.take(me.export())
    assert third.export() == me.export()
    third.take(other.export())
    for user in (me, other, third):
        assert (user.note(repo), user.card(repo).snapshot_count) == ("laptop 2", 6)
        assert user.caches_are_true()


def test_an_old_export_does_not_join_a_fork_to_its_upstream(me, repo, tmp_path):
    repo.git("remote", "add", "origin", ORIGIN)
    me.capture(repo, "mine")
    exported, upstream = me.export(), copy_of(repo, tmp_path / "upstream")
    repo.git("remote", "rename", "origin", "upstream")
    repo.git("remote", "add", "origin", "git@git.example:ada/shop.git")
    me.capture(repo)
    me.capture(upstream, "theirs")
    me.take(exported)
    assert me.project(repo) != me.project(upstream)


def test_an_older_export_cannot_bring_back_what_was_forgotten(me, repo, home):
    repo.write({"README.md": "zebrafinch diff\n"})
    saved = me.capture(repo, "zebrafinch note")
    exported = me.export()
    me.forget(saved.id)
    assert me.take(exported).count == 0
    assert me.entries() == me.rows("SELECT hash FROM blobs UNION SELECT hash FROM pieces") == []
    assert b"zebrafinch" not in stored_bytes(home)


@pytest.mark.parametrize("only_the_project", [True, False])
def test_forgetting_travels_with_an_export(me, other, repo, only_the_project):
    repo.write({"README.md": "shared diff\n"})
    regretted = me.capture(repo, "zebrafinch")
    other.take(me.export())
    kept = me.capture(repo, "the same diff")
    me.forget(regretted.id)
    imported = other.take(me.export(repo if only_the_project else None))
    assert (imported.count, imported.erased) == (1, 1)
    assert b"zebrafinch" not in stored_bytes(other.engine.home)
    assert "+shared diff" in other.diff(kept)
    assert other.caches_are_true()


def test_a_later_revision_updates_its_entry(me, other, repo):
    me.capture(repo, "nearly there")
    other.take(me.export())
    me.done(repo)
    imported = other.take(me.export())
    assert (imported.count, imported.revised, other.note(repo)) == (0, 1, None)
