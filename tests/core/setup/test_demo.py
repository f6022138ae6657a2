import tempfile
from pathlib import Path

from tests.support.commands import spawn
from tests.support.disk import tree
from wherewasi.setup.demo import play


def test_it_plays_to_a_full_card_and_leaves_nothing_behind(cli, tmp_path, monkeypatch):
    # A short path, since under a long one the folder for sockets is made, and that stays.
    with tempfile.TemporaryDirectory() as short:
        monkeypatch.setattr(tempfile, "tempdir", short)
        card = cli.json(tmp_path, "demo")
        assert tree(Path(short)) == {}
    assert (card["drafted"], card["coverage"]["band"], card["away_seconds"] // 60) == (False, "rich", 72)
    assert all(card[part] for part in ("hypothesis", "next", "files", "snippet"))
    assert tree(tmp_path) == {}


def test_after_the_weekend_the_card_names_each_kind_of_change():
    later = play(lambda _: None).later
    assert later.coverage.band == "gap"
    assert {each.kind for each in later.moved.changes} == {"conflict", "commit", "dependency"}


def test_the_users_own_git_settings_do_not_disturb_it(cli, tmp_path, monkeypatch):
    settings = "[commit]\ngpgSign = true\n[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = trunk\n"
    (tmp_path / "gitconfig").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert "Where you were" in cli.text(tmp_path, "demo")


def test_a_screenshot_replaces_only_an_earlier_one(tmp_path):
    (file := tmp_path / "shot.png").write_bytes(b"my holiday")
    refused = spawn(tmp_path, "demo", "--screenshot", "shot.png")
    assert (refused.status, "--force" in refused.err, file.read_bytes()) == (1, True, b"my holiday")
    assert spawn(tmp_path, "demo", "--screenshot", "shot.png", "--force").status == 0
    assert spawn(tmp_path, "demo", "--screenshot", "shot.png").status == 0
    assert file.read_bytes().startswith(b"\x89PNG")


def test_the_switchers_threads_have_the_waiting_agent_first():
    threads = play(lambda _: None).threads
    assert [[agent.status for agent in each.agents] for each in threads] == [["waiting"], ["working"], [], []]
