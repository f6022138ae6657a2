"""Each save is a version: listed, shown, restored, kept for a time, and erased."""

import os

import pytest

from tests.support.disk import numbered_lines, stored_bytes
from tests.support.journals import NO_MODEL
from tests.support.machines import Machine, settle
from tests.support.repos import Repo
from wherewasi.capture.versions import prune_if_due
from wherewasi.local_history import file_versions
from wherewasi.local_history.restore import restore
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import derived_id
from wherewasi.model.text import DAY
from wherewasi.store import versions

CART = numbered_lines(30)


def ids(cli, repo, path="cart.py"):
    return [each["id"] for each in cli.json(repo, "log", "--file", path, "--limit", "999")["snapshots"]]


def save_thrice(tray):
    for text in ("first thought\n", "first thought\nsecond thought\n", "third thought\n"):
        tray.save({"cart.py": CART + text})


def test_each_save_is_a_version_and_saving_the_same_again_is_not(cli, repo, tray):
    save_thrice(tray)
    tray.save({"cart.py": CART + "third thought\n"})
    tray.look()
    diffs = [cli.json(repo, "show", each)["diff"] for each in ids(cli, repo)]
    assert [each.count(" thought") for each in diffs] == [1, 2, 1]
    assert "+third thought" in diffs[0]
    assert "cart.py +2 -0" in cli.text(repo, "log", "--file", "cart.py")
    assert "third thought" in cli.text(repo, "show", ids(cli, repo)[0][-8:])


def test_the_path_is_taken_from_the_current_folder_and_the_file_need_not_be_there(cli, repo, tray):
    tray.save({"lib/new.py": "x = 1\n"})
    (repo.path / "lib/new.py").unlink()
    assert len(ids(cli, repo.path / "lib", "new.py")) == len(ids(cli, repo, repo.path / "lib/new.py")) == 1
    assert cli.error(repo, "log", "--file", "../elsewhere.py")["code"] == "invalid"
    assert cli.error(repo, "log", "--file", "lib")["code"] == "invalid"
    assert "no version" in cli.text(repo, "log", "--file", "README.md")


def test_versions_are_on_no_card_timeline_search_or_export(cli, home, repo, tray, tmp_path):
    home.config_file.write_text(NO_MODEL)
    save_thrice(tray)
    assert cli.json(repo, "resume")["snapshot_count"] == 0
    assert cli.json(repo, "log")["snapshots"] == cli.json(repo, "search", "thought")["results"] == []
    assert cli.json(repo, "export", tmp_path / "all.jsonl")["count"] == 0
    assert "thought" not in (tmp_path / "all.jsonl").read_text()


def test_they_do_not_sync_and_a_forget_on_another_machine_reaches_them(sqlite_hub, tmp_path):
    desk = Machine(sqlite_hub.person("desk"))
    laptop = desk.link(sqlite_hub.machine("laptop"))
    repo = Repo.new(tmp_path / "store")
    repo.write({"cart.py": "a private remark\n"})
    snapshot = desk.capture(repo)
    settle(desk, laptop)
    assert [len(file_versions.files_with_versions(it.engine, None)) for it in (desk, laptop)] == [1, 0]
    laptop.forget(snapshot.id)
    settle(laptop, desk)
    assert b"a private remark" not in stored_bytes(desk.engine.home)


def test_secrets_are_masked_and_private_files_have_none(cli, home, repo, tray):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    repo.commit("Ignore it", {".gitignore": "local.py\n"})
    tray.look()
    files = {".env": "walrus\n", "local.py": "walrus\n", "people.csv": "walrus\n", "cart.py~": "walrus\n"}
    in_play = tray.save({"cart.py": f'token = "{key}"\n', **files})
    assert "[masked]" in cli.json(repo, "show", ids(cli, repo)[0])["diff"]
    assert all(text.encode() not in stored_bytes(home) for text in (key, "walrus"))
    assert tray.look("local.py").unread >= in_play.unread | {".env", "local.py", "people.csv"}


def test_a_build_that_rewrites_everything_leaves_only_the_users_versions(cli, engine, repo, tray):
    repo.commit("Generate", {f"gen/m{number}.py": "x = 0\n" for number in range(1_100)})
    tray.save({"cart.py": CART + "mine\n"})
    for run in (1, 2):
        repo.write({f"gen/m{number}.py": f"x = {run}\n" for number in range(1_100)})
        tray.look()
    assert [each.file.path for each in file_versions.files_with_versions(engine, None)] == ["cart.py"]
    assert "+mine" in tray.keeper.tracker.last_read.diff


@pytest.mark.parametrize(
    "saved", [b"one\r\ntwo\r\n", b"no ending", b"caf\xe9\n", b"\xef\xbb\xbfmarked\n", b""], ids=repr
)
@pytest.mark.parametrize("path", ["cart.py", "new file é.py"])
def test_applying_a_version_gives_its_bytes_and_can_be_undone(cli, repo, tray, saved, path):
    tray.save({path: saved})
    tray.save({path: "something else\n"})
    undo = cli.json(repo, "recover", ids(cli, repo, path)[1], "--apply")["undo"]
    assert (repo.path / path).read_bytes() == saved
    assert tray.judge(path) == []
    cli.json(repo, "recover", undo, "--apply")
    assert (repo.path / path).read_text() == "something else\n"


def test_a_version_is_restored_after_later_commits(cli, repo, tray):
    tray.save({"cart.py": CART + "first\n"})
    repo.commit("Rewrite", {"cart.py": "all new\n"})
    cli.json(repo, "recover", ids(cli, repo)[0], "--apply")
    assert (repo.path / "cart.py").read_text() == CART + "first\n"


def test_a_file_that_cannot_be_given_back_is_not_replaced(cli, repo, tray):
    tray.save({"cart.py": CART + "first\n"})
    repo.write({"cart.py": b"\0binary now"})
    reply = cli.json(repo, "recover", ids(cli, repo)[0], "--apply")
    assert (reply["files"], (repo.path / "cart.py").read_bytes()) == ([], b"\0binary now")
    assert "it is binary" in reply["left_out"][0]["reason"]


def test_a_mask_does_not_replace_the_secret_that_it_stands_for(cli, repo, tray):
    secret = 'password = "hunter2hunter2x9"\n'
    tray.save({"conf.py": secret})
    repo.commit("Add it", {"conf.py": secret + "more = 1\n"})
    reply = cli.json(repo, "recover", ids(cli, repo, "conf.py")[0], "--apply")
    assert (reply["files"], (repo.path / "conf.py").read_text()) == ([], secret + "more = 1\n")


def test_source_code_that_was_binary_for_a_moment_is_read_again(tray):
    in_play = tray.save({"new.py": b"\0", "state.bin": b"\0"})
    assert (in_play.is_worth_reading("new.py"), in_play.is_worth_reading("state.bin")) == (True, False)


def test_a_whole_snapshot_is_restored_on_its_own_branch_only(engine, me, repo, tray):
    repo.write({"cart.py": "mine\n", "lib/new.py": "new\n"})
    snapshot = me.capture(repo)
    repo.write({"cart.py": "later\n", "lib/new.py": "later\n", "README.md": "later\n"})
    texts = lambda: [(repo.path / it).read_text() for it in ("cart.py", "lib/new.py", "README.md")]  # noqa: E731
    undo = restore(engine, snapshot.id).undo
    assert (texts(), me.card(repo).work.state) == (["mine\n", "new\n", "later\n"], "present")
    restore(engine, undo)
    assert texts() == ["later\n"] * 3
    repo.git("switch", "--quiet", "--create", "other")
    with pytest.raises(InvalidError, match="is on other"):
        restore(engine, snapshot.id)


def test_the_difference_between_two_versions_and_against_now(engine, me, repo, tray):
    save_thrice(tray)
    third, _, first = file_versions.versions_of(engine, me.project(repo), "cart.py")

    def changes(older, newer):
        lines = file_versions.difference(engine, older, newer).partition("@@")[2].split("\n")
        return [line for line in lines if line.startswith(("+", "-"))]

    assert changes(first, third) == ["-first thought", "+third thought"]
    assert changes(third, None) == []
    repo.write({"cart.py": CART + 'password = "hunter2hunter2x9"\n'})
    assert changes(third, None) == ["-third thought", '+password = "[masked]"']
    (repo.path / "cart.py").unlink()
    assert len(changes(third, None)) == 31


class TestForgetting:
    def test_one_version_goes_and_the_others_with_its_lines_are_named(self, cli, home, repo, tray):
        save_thrice(tray)
        third, second, first = ids(cli, repo)
        assert cli.json(repo, "forget", second, "--yes")["same_versions"] == [first]
        assert ids(cli, repo) == [third, first]
        assert b"second thought" not in stored_bytes(home)

    def test_a_snapshot_takes_the_versions_with_its_lines(self, cli, me, home, repo, tray):
        tray.save({"cart.py": CART + "harmless line\n"})
        tray.save({"cart.py": CART + "a private remark\n"})
        assert cli.json(repo, "forget", me.capture(repo).id, "--yes")["versions"] == 1
        tray.look()
        assert b"a private remark" not in stored_bytes(home)
        assert len(ids(cli, repo)) == 1

    def test_also_under_the_files_earlier_name_and_another_files_are_named(self, cli, me, repo, tray):
        tray.save({"draft.py": "a private remark\n", "other.py": "a private remark\nand one\nand two\n"})
        (repo.path / "draft.py").rename(repo.path / "final.py")
        (repo.path / "other.py").unlink()
        gone = cli.json(repo, "forget", me.capture(repo).id, "--yes")
        assert (ids(cli, repo, "draft.py"), gone["same_versions"]) == ([], ids(cli, repo, "other.py"))

    def test_a_text_is_masked_in_each_and_a_reset_does_not_store_it_again(self, cli, home, repo, tray):
        tray.save({"cart.py": CART + "ask walrus about it\n", "walrus.py": "x = 1\n"})
        assert cli.json(repo, "forget", "--text", "walrus", "--yes")["versions"] == 2
        repo.git("reset", "--hard")
        repo.git("clean", "--force")
        assert tray.judge("cart.py", "walrus.py", by_git=True) == []
        assert b"walrus" not in stored_bytes(home)
        assert "+ask [masked] about it" in cli.json(repo, "show", ids(cli, repo)[0])["diff"]


class TestKeeping:
    def configure(self, engine, text):
        engine.home.config_file.write_text(f"[retention]\n{text}\n")
        engine.reload_settings()

    def test_they_go_after_two_weeks_and_snapshots_stay(self, cli, engine, me, repo, tray, clock):
        tray.save({"cart.py": CART + "old\n"})
        snapshot = me.capture(repo)
        clock.advance(13 * DAY)
        tray.save({"cart.py": CART + "new\n"})
        prune_if_due(engine)
        newer, _ = ids(cli, repo)
        clock.advance(2 * DAY)
        prune_if_due(engine)
        assert ids(cli, repo) == [newer]
        assert "+old" in me.diff(snapshot)

    def test_the_oldest_go_past_the_size_cap(self, cli, engine, repo, tray):
        for number in range(16):
            tray.save({"cart.py": "".join(f"{derived_id(f'{number} {it}')[:20]} x\n" for it in range(8_000))})
        before = ids(cli, repo)
        self.configure(engine, "version_megabytes = 1")
        prune_if_due(engine)
        after = ids(cli, repo)
        with engine.store.reading() as connection:
            assert 0.8 * 2**20 < versions.usage(connection).bytes <= 2**20
        assert after == before[: len(after)] != before
        [check] = [it for it in cli.json(repo, "doctor")["checks"] if it["name"] == "local history"]
        assert check["detail"].startswith(f"{len(after)} versions in ")

    def test_no_days_keeps_none(self, cli, engine, repo, tray):
        tray.save({"cart.py": "old\n"})
        self.configure(engine, "version_days = 0")
        prune_if_due(engine)
        tray.save({"cart.py": "new\n"})
        assert ids(cli, repo) == []


@pytest.mark.skipif(os.name == "nt", reason="a journal that is open cannot be replaced there")
def test_a_repair_keeps_the_versions(cli, engine, repo, tray):
    save_thrice(tray)
    before = [cli.json(repo, "show", each)["diff"] for each in ids(cli, repo)]
    engine.close()
    with engine.home.store_file.open("r+b") as file:
        file.seek(36)  # the count of free pages
        file.write((99).to_bytes(4))
    assert cli.json(repo, "repair")["damaged_copy"]
    assert [cli.json(repo, "show", each)["diff"] for each in ids(cli, repo)] == before


@pytest.mark.parametrize("hidden_by", ["ignoring", "config"])
def test_what_git_hides_is_asked_about_once_and_nothing_else_is_taken_for_it(repo, tray, hidden_by):
    if hidden_by == "config":
        repo.git("config", "status.showUntrackedFiles", "no")
    repo.write({".git/info/exclude": "out/\n:odd*\n" if hidden_by == "ignoring" else ""})
    repo.write({"out/a.txt": "x\n", ":odd[1]": "x\n"})
    in_play = tray.look("out", ":odd[1]", "lib", "cart.py")
    paths = ("out/deep/b.txt", ":odd[1]", "lib/tax.py", "cart.py", "cart.py~", "#notes.md", "#cart.py#")
    assert [in_play.is_worth_reading(path) for path in paths] == [
        False,
        False,
        True,
        True,
        False,
        True,
        False,
    ]
