"""Which branches are threads, and what their rows say, with real git."""

import shutil

import pytest

from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import add_note
from wherewasi.git.runner import Git
from wherewasi.history.standup import standup
from wherewasi.model.notes import read_note
from wherewasi.model.text import DAY
from wherewasi.projects.from_folder import locate
from wherewasi.projects.watch import unwatch, watch
from wherewasi.threads import compose
from wherewasi.threads.compose import compose_threads
from wherewasi.threads.read_clones import list_threads

LINES = "".join(f"line {number}\n" for number in range(30))


def edited(number, text):
    return {"tax.py": LINES.replace(f"line {number}\n", f"{text}\n")}


@pytest.fixture
def origin(repo):
    repo.commit("Add the tax", {"tax.py": LINES})
    return repo


@pytest.fixture
def mine(origin, engine, tmp_path):
    clone = origin.clone(tmp_path / "mine")
    clone.git("config", "user.email", "ada@example.com")
    watch(engine, clone.path)
    return clone


@pytest.fixture
def rows(engine):
    return lambda: {thread.branch: thread for thread in list_threads(engine)["threads"]}


def branch_with(repo, name, *commits):
    repo.git("switch", "--quiet", "-c", name, "main")
    for subject, files in commits:
        repo.commit(subject, files)
    repo.git("switch", "--quiet", "main")


def test_each_kind_of_open_work_is_a_thread_and_nothing_else_is(me, mine, origin, rows):
    assert rows() == {}
    branch_with(mine, "empty")
    branch_with(mine, "pushed", ("Round the total", edited(3, "round")))
    mine.git("push", "--quiet", "origin", "pushed")
    branch_with(mine, "local", ("Add VAT rates", {"vat.py": "1\n"}), ("wip", {"vat.py": "2\n"}))
    mine.git("branch", "backup", "local")
    origin.git("switch", "--quiet", "-c", "theirs")
    origin.git(
        "commit", "--quiet", "--allow-empty", "--author", "Mate <mate@example.com>", "-m", "Their work"
    )
    mine.git("fetch", "--quiet")
    mine.git("branch", "theirs", "origin/theirs")
    mine.git("switch", "--quiet", "-c", "noted")
    me.capture(mine, "rounds twice -> log the total")
    mine.git("switch", "--quiet", "-c", "stashed", "main")
    mine.write(edited(1, "later"))
    mine.git("stash", "--quiet")
    mine.git("switch", "--quiet", "main")
    mine.write({"new.py": "x = 1\n"})
    found = rows()
    assert {name: [badge.text for badge in row.badges] for name, row in found.items()} == {
        "main": ["1 changed"],
        "pushed": [],
        "local": ["2 unpushed"],
        "noted": [],
        "stashed": ["stashed"],
    }
    assert (found["local"].headline, found["local"].drafted) == ("Add VAT rates", True)
    assert (found["noted"].headline, found["noted"].next) == ("rounds twice", "log the total")
    assert (found["main"].worktree, found["noted"].worktree) == (mine.path, None)


@pytest.mark.parametrize("is_noted", [False, True])
@pytest.mark.parametrize(
    "way", ["merge", "squash", "rebase", "squash beside another change", "delete", "done"]
)
def test_a_thread_ends(me, mine, origin, rows, way, is_noted):
    mine.git("switch", "--quiet", "-c", "vat")
    first = mine.commit("Add VAT", edited(3, "vat"))
    mine.commit("Test VAT", {"test_tax.py": "x = 1\n"})
    mine.git("push", "--quiet", "origin", "vat")
    if is_noted:
        me.capture(mine, "VAT lacks tests")
    origin.commit("Others go on", edited(25, "other") if "beside" in way else {"other.py": "1\n"})
    mine.git("fetch", "--quiet")
    assert list(rows()) == ["vat"]
    if way == "merge":
        origin.git("merge", "--quiet", "vat")
    elif way == "rebase":
        origin.git("cherry-pick", first, "vat")
    elif way == "done":
        me.done(mine)
    elif way == "delete":
        mine.git("switch", "--quiet", "main")
        mine.git("branch", "-D", "vat")
    else:
        origin.git("merge", "--quiet", "--squash", "vat")
        origin.commit("VAT (#4)")
        origin.commit("Rewrite it", edited(3, "rewritten"))
    mine.git("fetch", "--quiet")
    assert rows() == {}


def test_a_revert_is_not_taken_for_the_commit_that_it_returns_to(mine, origin, rows):
    origin.commit("Try one", edited(3, "one"))
    origin.commit("Try two", edited(3, "two"))
    mine.git("pull", "--quiet")
    branch_with(mine, "undo", ("Go back to one", edited(3, "one")))
    origin.commit("Others go on", {"other.py": "1\n"})
    mine.git("fetch", "--quiet")
    assert list(rows()) == ["undo"]


def test_work_after_done_opens_it_again_and_a_reused_name_starts_afresh(me, mine, rows):
    mine.git("switch", "--quiet", "-c", "vat")
    mine.write(edited(1, "half"))
    me.capture(mine, "VAT lacks tests")
    me.done(mine)
    assert rows() == {}
    mine.commit("Add VAT")
    mine.write(edited(2, "more"))
    me.capture(mine, "one more thing")
    assert rows()["vat"].headline == "one more thing"
    mine.git("switch", "--quiet", "--force", "main")
    mine.git("branch", "-D", "vat")
    mine.git("switch", "--quiet", "-c", "vat")
    mine.commit("Start the rates anew", {"rates.py": "1\n"})
    assert rows()["vat"].headline == "Start the rates anew"


def test_conflicts_are_those_of_the_card(me, mine, origin, rows, tmp_path):
    branch_with(mine, "clashes", ("Mine", edited(3, "mine")))
    branch_with(mine, "beside", ("Mine too", edited(20, "mine")))
    branch_with(mine, "shared", ("Ours", {"ours.py": "1\n"}))
    mine.git("push", "--quiet", "origin", "shared")
    dirty = mine.worktree(tmp_path / "dirty", "dirty")
    dirty.write(edited(3, "typed"))
    origin.git("switch", "--quiet", "shared")
    origin.commit("Their turn", {"ours.py": "2\n"})
    origin.git("switch", "--quiet", "main")
    origin.commit("Theirs", edited(3, "theirs"))
    mine.git("switch", "--quiet", "shared")
    mine.commit("My turn", {"ours.py": "3\n"})
    mine.git("fetch", "--quiet")
    counts = {name: row.conflicts for name, row in rows().items()}
    assert counts == {"clashes": 1, "beside": 0, "dirty": 1, "shared": 1}
    assert counts == {name: len(me.card(mine, name).moved.conflicts) for name in counts}


def test_a_branch_under_review_shows_the_conflicts_of_its_card(me, mine, origin, rows):
    origin.git("switch", "--quiet", "-c", "theirs")
    origin.commit("Their change", edited(3, "one way"))
    origin.git("switch", "--quiet", "main")
    origin.commit("Another", edited(3, "another way"))
    mine.git("fetch", "--quiet")
    mine.git("switch", "--quiet", "theirs")
    mine.git("config", "user.email", "reviewer@example.com")
    me.capture(mine, "the second hunk looks wrong")
    assert rows()["theirs"].conflicts == len(me.card(mine).moved.conflicts) == 1


def test_old_threads_fold_and_detached_work_is_listed(me, mine, rows, clock, cli):
    branch_with(mine, "old", ("Add VAT rates", {"vat.py": "1\n"}))
    clock.advance(15 * DAY)
    mine.git("switch", "--quiet", "--detach")
    me.capture(mine, "which commit broke it")
    assert [(name, row.folded) for name, row in rows().items()] == [(None, False), ("old", True)]


def test_the_latest_part_leaves_out_only_threads_that_fold(me, engine, mine, clock, monkeypatch):
    monkeypatch.setattr(compose, "_OLD_AMONG_THE_LATEST", 1)
    captured = {}
    for name in ("noted-later", "oldest", "old"):
        mine.git("switch", "--quiet", "--create", name, "main")
        mine.write({"vat.py": f"{name}\n"})
        captured[name] = me.capture(mine, f"about {name}")
        mine.git("clean", "--force", "--quiet")
        clock.advance(DAY)
    clock.advance(15 * DAY)
    late = captured["noted-later"]
    add_note(engine, locate(engine, mine.path, "noted-later").place, late.id, read_note("a second thought"))

    def names(part):
        return [each.place.branch.name for each in compose.compose_threads(engine, {}, part)]

    assert (names(compose.Part.LATEST), names(compose.Part.OLDEST)) == (["noted-later", "old"], ["oldest"])
    assert names(compose.Part.ALL) == ["noted-later", "old", "oldest"]


def test_a_repository_that_is_gone_keeps_its_note_and_an_unwatched_one_is_left_out(
    me, engine, repo, tmp_path
):
    blog = Repo.new(tmp_path / "blog")
    for place in (repo, blog):
        me.capture(place, f"about the {place.path.name}")
    shutil.move(blog.path, tmp_path / "unplugged")
    unwatch(engine, repo.path)
    found = list_threads(engine)
    assert [thread.headline for thread in found["threads"]] == ["about the blog"]
    assert found["unchecked"][0].startswith("blog could not be read.")


def test_the_journal_alone_runs_no_git(me, engine, repo, monkeypatch):
    repo.write({"a.py": "x = 1\n"})
    me.capture(repo, "an idea")
    monkeypatch.setattr(Git, "_start", None)
    assert [(it.headline, it.changed) for it in compose_threads(engine, {})] == [("an idea", 1)]


def test_the_runs_of_git_do_not_grow_with_the_branches(me, engine, mine, origin, monkeypatch):
    start, runs = Git._start, []
    monkeypatch.setattr(Git, "_start", lambda *arguments: runs.append(arguments) or start(*arguments))

    def count_after(names):
        for name in names:
            mine.git("switch", "--quiet", "-c", name, "main")
            mine.commit(f"Work on {name}", {f"{name}.py": "1\n"})
            me.capture(mine, f"a note on {name}")
        origin.commit(f"Go on past {names}", {"other.py": names})
        mine.git("fetch", "--quiet")
        runs.clear()
        assert len(list_threads(engine)["threads"]) == len(standup(engine).branches)
        return [each[1][0] for each in runs]

    few, many = count_after("ab"), count_after("cdefgh")
    has_batch_merge = few.count("merge-tree") == 1  # git 2.39 and later
    assert len(many) == len(few) + (0 if has_batch_merge else 6)


def test_the_command_prints_them_and_is_the_default_outside_a_repository(cli, repo, tmp_path):
    assert "in the middle of nothing" in cli.text(tmp_path)
    repo.write({"a.py": "x = 1\n"})
    cli.json(repo, "capture", "[red]stale[/] cache")
    assert cli.text(tmp_path).split("\n")[:2] == ["In hand", "  [red]stale[/] cache"]
    assert "shop · main [1 changed]" in cli.text(repo, "threads")
    [thread] = cli.json(tmp_path, "threads")["threads"]
    assert (thread["project"]["name"], thread["dirty"], thread["agents"]) == ("shop", True, [])
