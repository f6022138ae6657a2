"""Work that vanishes is snapshotted and can be had back. What is edited, stashed or committed is not."""

import subprocess
import time
from pathlib import Path

import pytest

from tests.support.desktop import eventually
from tests.support.disk import numbered_lines
from wherewasi.card.restore_work import bring_back
from wherewasi.local_history.loss_rules import Witness

CART = numbered_lines(30)
MINE = CART + "def refund(order):\n    return order.total\n"
THEIRS = "import billing\nbilling.charge(everything)\n"
AWAY = Witness(is_attended=False, idle_seconds=60)
WATCHING = Witness(is_attended=True, idle_seconds=60)


def cart(repo):
    return (repo.path / "cart.py").read_text()


@pytest.mark.parametrize(
    "command", ["reset --hard", "checkout -- cart.py", "restore --source HEAD .", "reset --hard HEAD~1"]
)
def test_what_git_throws_away_comes_back(me, engine, repo, tray, command):
    repo.commit("Go on", {"other.py": "x = 1\n"})
    tray.save({"cart.py": MINE})
    repo.git(*command.split())
    [discard] = tray.judge("cart.py", by_git=True)
    work = me.card(repo).work
    assert (discard.paths, work.state, work.ref) == (("cart.py",), "discarded", discard.snapshot_id)
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    assert (cart(repo), me.card(repo).work.state) == (MINE, "present")


@pytest.mark.parametrize("clearing", ["note", "done"])
def test_a_discard_stays_on_the_card_until_a_note_or_done(me, repo, tray, clock, clearing):
    tray.save({"cart.py": MINE})
    repo.git("reset", "--hard")
    [discard] = tray.judge("cart.py", by_git=True)
    for number in range(12):
        repo.write({"other.py": f"tries = {number}\n"})
        me.leave(repo)
    assert me.card(repo).work.ref == discard.snapshot_id
    clock.advance(1)
    me.done(repo) if clearing == "done" else me.capture(repo, "another way")
    assert me.card(repo).work.state == "present"
    for number in range(12):
        clock.advance(1)
        repo.write({"other.py": f"limit = {number}\n"})
        me.leave(repo)
    assert me.card(repo).work.state == "present"


def test_git_is_known_by_its_lock_where_no_folder_is_watched(repo, tray):
    tray.save({"cart.py": MINE})
    repo.git("checkout", "--", "cart.py")
    tray.look()
    assert len(tray.keeper.settle(Witness(is_attended=True))) == 1


def test_a_reset_and_a_clean_are_one_discard(cli, repo, tray):
    tray.save({"cart.py": MINE, "lib/new.py": "fresh = 1\n"})
    repo.git("reset", "--hard")
    tray.look("cart.py")
    repo.git("clean", "--force")
    [discard] = tray.judge("cart.py", "lib/new.py", by_git=True)
    [lost] = cli.json(repo, "recover")["snapshots"]
    assert (lost["id"], lost["files"]) == (discard.snapshot_id, ["cart.py", "lib/new.py"])
    assert "cart.py, lib/new.py" in cli.text(repo, "recover")
    assert cli.json(repo.path / "lib", "recover", lost["id"], ".", "--apply")["files"] == ["lib/new.py"]
    assert (cart(repo), cli.json(repo, "recover")["snapshots"][0]["files"]) == (CART, ["cart.py"])
    assert cli.error(repo, "recover", lost["id"], "README.md", "--apply")["code"] == "not_found"
    assert "lib/new.py" not in cli.json(repo, "recover", lost["id"], "cart.py")["patch"]
    cli.json(repo, "recover", lost["id"], "cart.py", "--apply")
    assert (cart(repo), cli.json(repo, "recover")["snapshots"]) == (MINE, [])


def test_with_no_tray_recover_lists_what_the_card_misses(cli, me, repo):
    repo.write({"README.md": "mine\n"})
    snapshot = me.capture(repo)
    repo.git("reset", "--hard")
    assert [(it["id"], it["files"]) for it in cli.json(repo, "recover")["snapshots"]] == [
        (snapshot.id, ["README.md"])
    ]
    assert cli.error(repo, "recover", "--apply", status=2)


def test_work_that_was_brought_back_and_committed_is_not_lost_from_another_branch(cli, engine, repo, tray):
    repo.git("branch", "other")
    tray.save({"cart.py": MINE})
    repo.git("reset", "--hard")
    [discard] = tray.judge("cart.py", by_git=True)
    repo.git("switch", "--quiet", "other")
    assert [it["id"] for it in cli.json(repo, "recover")["snapshots"]] == [discard.snapshot_id]
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    repo.git("commit", "--all", "--message", "Keep it")
    repo.git("switch", "--quiet", "other")
    assert cli.json(repo, "recover")["snapshots"] == []


def test_a_forced_switch_leaves_the_work_on_its_branch(me, engine, repo, tray):
    repo.git("branch", "other")
    tray.save({"cart.py": MINE})
    repo.git("switch", "--quiet", "--force", "other")
    [discard] = tray.judge("cart.py", by_git=True)
    assert (me.card(repo).work.state, me.card(repo, "main").work.ref) == ("none", discard.snapshot_id)
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    assert (cart(repo), repo.git("branch", "--show-current")) == (MINE, "main")


@pytest.mark.parametrize("path", ["cart.py", "new.py"])
@pytest.mark.parametrize("witness", [AWAY, Witness(is_attended=True)])
def test_a_file_that_is_overwritten_comes_back_and_the_other_is_not_lost(cli, me, repo, tray, path, witness):
    mine = MINE if path == "cart.py" else "def refund(order):\n    return order.total\n"
    tray.save({path: mine})
    repo.write({path: THEIRS})
    [discard] = tray.judge(path, witness=witness)
    assert me.card(repo).work.ref == discard.snapshot_id
    undo = cli.json(repo, "recover", discard.snapshot_id, "--apply")["undo"]
    assert ((repo.path / path).read_text(), tray.judge(path, witness=AWAY)) == (mine, [])
    cli.json(repo, "recover", undo, "--apply")
    assert (repo.path / path).read_text() == THEIRS


def test_a_checkout_that_leaves_what_was_staged(me, engine, repo, tray):
    tray.save({"cart.py": MINE})
    repo.git("add", "cart.py")
    tray.save({"cart.py": MINE + "one_more = 1\n"})
    repo.git("checkout", "--", "cart.py")
    [discard] = tray.judge("cart.py", by_git=True)
    assert me.card(repo).work.ref == discard.snapshot_id
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    assert (cart(repo), me.card(repo).work.state) == (MINE + "one_more = 1\n", "present")


def test_work_that_was_brought_back_and_then_rewritten_is_not_discarded_again(me, engine, repo, tray):
    tray.save({"cart.py": MINE})
    repo.git("reset", "--hard")
    [discard] = tray.judge("cart.py", by_git=True)
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    repo.write({"cart.py": "import billing\n" + CART})
    me.leave(repo)
    assert me.card(repo).work.state == "present"


def test_a_file_that_is_emptied_comes_back(cli, repo, tray):
    tray.save({"cart.py": MINE})
    repo.write({"cart.py": ""})
    [discard] = tray.judge("cart.py")
    cli.json(repo, "recover", discard.snapshot_id, "--apply")
    assert cart(repo) == MINE


def test_an_overwrite_that_was_committed_is_no_longer_replaced(cli, repo, tray):
    tray.save({"cart.py": MINE})
    repo.write({"cart.py": THEIRS})
    [discard] = tray.judge("cart.py")
    repo.commit("Take theirs")
    assert (cli.json(repo, "recover", discard.snapshot_id, "--apply")["files"], cart(repo)) == ([], THEIRS)


def test_an_agent_that_writes_from_an_old_copy_loses_my_lines(engine, repo, tray):
    tray.save({"cart.py": MINE})
    repo.write({"cart.py": "import billing\n" + CART})
    [discard] = tray.judge("cart.py", witness=WATCHING)
    bring_back(engine, discard.place, discard.snapshot_id, discard.paths)
    assert cart(repo) == "import billing\n" + MINE


def test_an_older_stash_of_another_try_does_not_hide_a_discard(me, repo, tray, monkeypatch):
    repo.write({"cart.py": CART + "an earlier try\n"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.git("stash")
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    tray.save({"cart.py": MINE})
    repo.git("reset", "--hard")
    [discard] = tray.judge("cart.py", by_git=True)
    assert me.card(repo).work.ref == discard.snapshot_id


def test_the_card_keeps_a_discard_past_later_snapshots_until_a_note(me, repo, tray):
    tray.save({"cart.py": MINE, "lib/tax.py": "other work\n"})
    repo.git("checkout", "--", "cart.py")
    [discard] = tray.judge("cart.py", by_git=True)
    me.leave(repo)
    assert (me.card(repo).work.ref, me.card(repo).work.files) == (discard.snapshot_id, 1)
    me.capture(repo, "that was on purpose")
    assert me.card(repo).work.state == "present"


class TestWhatIsNoDiscard:
    @pytest.mark.parametrize("witness", [Witness(is_attended=True), WATCHING, Witness(is_attended=False)])
    def test_an_undo_even_if_git_status_follows(self, repo, tray, witness):
        tray.save({"cart.py": MINE})
        repo.write({"cart.py": CART})
        repo.git("status")
        assert tray.judge("cart.py", witness=witness) == []

    @pytest.mark.parametrize(
        "text",
        [CART + "def cancel(it):\n    it.void()\n", MINE.replace("    ", "\t"), "a line on top\n" + CART],
    )
    def test_rewriting_my_own_lines(self, repo, tray, text):
        tray.save({"cart.py": MINE})
        repo.write({"cart.py": text})
        assert tray.judge("cart.py") == []

    def test_an_undo_some_seconds_after_git_wrote_the_file(self, repo, tray):
        tray.save({"cart.py": MINE})
        repo.write({"cart.py": CART})
        repo.git("status")
        tray.look("cart.py")
        witness = Witness(is_attended=True, watched_folders={""}, deleted_at={"cart.py": time.time() - 3})
        assert tray.keeper.settle(witness) == []

    def test_retyping_the_whole_file_that_is_in_front(self, repo, tray):
        tray.save({"cart.py": MINE})
        repo.write({"cart.py": THEIRS})
        assert tray.judge("cart.py", witness=Witness(is_attended=True, focused_file="cart.py")) == []

    def test_saving_under_another_name_and_then_deleting(self, repo, tray):
        tray.save({"draft.py": THEIRS})
        tray.save({"lib/final.py": THEIRS})
        (repo.path / "draft.py").unlink()
        assert tray.judge("draft.py") == []

    def test_an_agent_taking_back_its_own_lines(self, repo, tray):
        tray.save({"cart.py": MINE}, AWAY)
        repo.write({"cart.py": CART})
        assert tray.judge("cart.py", witness=AWAY) == []

    def test_a_generator_that_writes_its_file_again_and_again(self, repo, tray):
        tray.save({"out.txt": "alpha beta gamma\n"}, AWAY)
        counts = []
        for text in ("delta epsilon zeta\n", "eta theta iota\n", "kappa lambda mu\n"):
            repo.write({"out.txt": text})
            counts.append(len(tray.judge("out.txt", witness=AWAY)))
        assert counts == [1, 0, 0]

    @pytest.mark.parametrize(
        "commands",
        [
            ["stash --include-untracked"],
            ["add --all", "commit --message Mine"],
            ["add --all", "commit --message Mine", "switch other"],
            ["stash --include-untracked", "switch other"],
            ["switch other"],
            ["add --all", "mv cart.py basket.py", "mv new.py lib/moved.py"],
            ["rebase --autostash other"],
        ],
        ids=", ".join,
    )
    def test_work_that_git_has_elsewhere(self, repo, tray, commands):
        repo.git("branch", "other")
        tray.save({"cart.py": MINE, "new.py": "fresh = 1\n"})
        for command in commands:
            repo.git(*command.split())
        assert tray.judge("cart.py", "new.py", by_git=True) == []

    def test_committing_or_stashing_a_part(self, repo, tray):
        for command in ("stash --keep-index", "commit --message Part"):
            repo.write({"cart.py": MINE})
            repo.git("add", "cart.py")
            tray.save({"cart.py": MINE + "one_more = 1\n"})
            repo.git(*command.split())
            assert tray.judge("cart.py", by_git=True) == []

    @pytest.mark.parametrize("remove", [Path.unlink, lambda file: file.write_text("")])
    def test_bringing_back_a_deleted_or_emptied_file(self, repo, tray, remove):
        remove(repo.path / "cart.py")
        tray.look("cart.py")
        repo.git("checkout", "--", "cart.py")
        assert tray.judge("cart.py", by_git=True) == []

    def test_what_a_commit_hook_puts_aside_for_a_while(self, repo, tray, tmp_path):
        hook = repo.path / ".git/hooks/pre-commit"
        wait = f"touch {tmp_path}/aside; until [ -e {tmp_path}/go ]; do sleep 0.05; done"
        hook.write_text(
            f"#!/bin/sh\ngit diff >{tmp_path}/p; git checkout -- .; {wait}; git apply {tmp_path}/p\n"
        )
        hook.chmod(0o755)
        tray.save({"cart.py": MINE})
        with subprocess.Popen(
            ["git", "commit", "--quiet", "--allow-empty", "--message", "Other"], cwd=repo.path
        ):
            eventually((tmp_path / "aside").exists, "the hook runs")
            during = tray.judge("cart.py", by_git=True), tray.keeper.has_doubts
            (tmp_path / "go").touch()
        assert during == ([], True)
        assert (tray.judge("cart.py", by_git=True), cart(repo)) == ([], MINE)
