import pytest

from tests.support.repos import Repo
from wherewasi.projects import reported_names


def test_duplicate_rows_merge_and_namesakes_split(me, brain):
    brain.snapshot("one", path="/gone/a/shop")
    brain.snapshot("two", path="/gone/a/shop/src/")
    brain.snapshot("three", path="/gone/a/shop/", branch="fix/tax")
    brain.snapshot("four", path=r"C:\b\shop")
    imported = me.move_in(brain.path)
    assert me.counts() == [("shop", {"main": 2, "fix/tax": 1}), ("shop", {"main": 1})]
    assert [each.folder for each in imported.unplaced] == ["/gone/a/shop", r"C:\b\shop"]


def test_a_row_with_no_folder_goes_with_its_neighbour(me, brain):
    brain.add("api", "before any snapshot")
    brain.snapshot("here", path="/gone/a/shop")
    brain.snapshot("there", path="/gone/b/shop", branch="topic")
    brain.snapshot("on its branch", path="shop")
    brain.snapshot("later", path="/gone/b/shop")
    brain.add("note", "on a branch of its own", branch="new")
    me.move_in(brain.path)
    owners = [each.project_id for each in me.by_time()]
    assert [each == owners[1] for each in owners] == [True, True, False, True, False, False]
    assert len(set(owners)) == 2


def test_a_repository_that_is_here_takes_its_history_and_is_not_changed(me, brain, repo, tmp_path):
    tree = repo.worktree(tmp_path / "hotfix", "fix/tax")
    brain.snapshot("old", path=repo.path)
    brain.snapshot("in the worktree", path=tree.path, project="hotfix", branch="fix/tax")
    brain.snapshot("deleted since", path=repo.path, branch="gone")
    me.capture(repo, "new")
    assert me.move_in(brain.path).unplaced == ()
    assert me.counts() == [("shop", {"main": 2, "fix/tax": 1, "gone": 1})]
    assert (me.note(repo), me.note(tree)) == ("new", "in the worktree")
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("order", ["no export", "export first", "repository first", "database first"])
def test_an_absent_folder_joins_its_repository_later(me, other, brain, tmp_path, order):
    brain.snapshot("from br8n", path=tmp_path / "later")
    me.move_in(brain.path)
    user = me if order == "no export" else other
    if order == "database first":
        other.move_in(brain.path)
    if order in ("export first", "database first"):
        other.take(me.export())
    user.capture(repo := Repo.new(tmp_path / "later"))
    if order == "repository first":
        other.take(me.export())
    assert (user.note(repo), user.counts()) == ("from br8n", [("later", {"main": 2})])
    assert user.caches_are_true()


def test_a_name_alone_survives_an_export_and_joins_when_a_path_is_reported(me, other, brain, repo):
    brain.snapshot("from br8n", path="")
    me.move_in(brain.path)
    other.take(exported := me.export())
    assert other.export() == exported
    assert other.note(repo) is None
    reported_names.project_for(other.engine, "shop", str(repo.path))
    assert other.note(repo) == "from br8n"
    other.take(exported)
    assert other.counts() == [("shop", {"main": 1})]


def test_a_name_that_two_repositories_have_is_given_to_neither(me, brain, repo, tmp_path):
    me.capture(repo)
    me.capture(Repo.new(tmp_path / "other" / "shop"))
    for text in ("whose?", "and this?"):
        brain.snapshot(text, path="", branch="topic")
        me.move_in(brain.path)
    assert [branches for _, branches in me.counts()] == [{"main": 1}, {"main": 1}, {"topic": 2}]


@pytest.mark.parametrize("one", ["shop", "/gone/shop"])
def test_a_merge_gives_a_project_to_its_repository(me, brain, repo, cli, one):
    brain.snapshot("zephyr stalls")
    cli.text(repo, "capture")
    assert "projects merge" in cli.text(repo, "import", brain.path)
    assert cli.json(repo, "search", "zephyr")["results"] == []
    assert cli.text(repo, "projects", "merge", one, ".") == "Merged shop, with 1 entry, into shop.\n"
    assert len(cli.json(repo, "search", "zephyr")["results"]) == 1
    brain.snapshot("written since")
    assert cli.json(repo, "import", brain.path)["unplaced"] == []
    assert (me.note(repo), me.counts()) == ("written since", [("shop", {"main": 3})])
    assert me.caches_are_true()


def test_a_merge_that_is_unclear_or_unlikely_is_refused(me, brain, repo, cli, tmp_path):
    brain.snapshot("one", path="/gone/a/shop")
    brain.snapshot("two", path="/gone/b/shop")
    first = me.move_in(brain.path).unplaced[0]
    me.capture(repo)
    me.capture(Repo.new(tmp_path / "api"))
    before = me.export()
    hint = cli.error(repo, "projects", "merge", "shop", ".")["hint"]
    assert f"{first.id[-8:]} (/gone/a/shop)" in hint
    assert "the same project" in cli.error(repo, "projects", "merge", ".", repo.path)["message"]
    assert "--force" in cli.error(repo, "projects", "merge", "api", ".")["hint"]
    for unknown in ("nothing", "", "/gone/c"):
        assert cli.error(repo, "projects", "merge", unknown, ".")["code"] == "not_found"
    assert me.export() == before
    assert cli.json(repo, "projects", "merge", first.id[-8:], ".")["entries"] == 1
    cli.text(repo, "projects", "merge", "../api", ".", "--force")
    assert me.counts() == [("shop", {"main": 1}), ("shop", {"main": 3})]
