"""A masked line never replaces a real one."""

import pytest

from tests.support.disk import numbered_lines

TEXT = numbered_lines(20)
OLD, NEW, MASKED = (f'password = "{value}"\n' for value in ("kq8Zr2mVx91LpT", "Wn4Hd7sQe62JcB", "[masked]"))
OTHER = 'api_key = "Tz5Lm3vRb84XaK"\n'


@pytest.mark.parametrize(
    ("committed", "saved", "expected"),
    [
        pytest.param(OLD + "a\n", OLD + "b\n", OLD + "b\n", id="beside an edit"),
        pytest.param(OLD + "a\n", NEW + "b\n", OLD + "b\n", id="changed"),
        pytest.param(OLD + OTHER, OTHER + NEW + "b\n", OTHER + OLD + "b\n", id="among others"),
        pytest.param(OLD, "if live:\n    " + OLD, "if live:\n    " + OLD, id="indented"),
        pytest.param(OLD + TEXT, TEXT + OLD, TEXT + OLD, id="moved"),
        pytest.param("password = None\n", NEW + "b\n", "password = None\nb\n", id="in place of no secret"),
        pytest.param(
            "x = 1\n" + TEXT, NEW + TEXT + "b\n", "x = 1\n" + TEXT + "b\n", id="in place of another line"
        ),
        pytest.param(OLD.strip(), OLD + "b\n", OLD + "b\n", id="last, with no ending"),
        pytest.param("a\n", "a\n" + NEW, "a\n" + MASKED, id="new"),
        pytest.param(OLD + "a\n", "a\n", "a\n", id="removed"),
        pytest.param('shown = "x"\n', 'shown = "[masked]"\n', 'shown = "[masked]"\n', id="the word itself"),
    ],
)
def test_in_the_worktree_on_a_branch_and_in_a_patch(desk, tmp_path, committed, saved, expected):
    desk.repo.commit("Add", {"a.py": committed})
    lost = desk.lose({"a.py": saved})
    desk.cli.json(desk.repo, "recover", lost, "--branch", "rescue")
    assert desk.repo.git("show", "rescue:a.py") + "\n" == expected
    desk.cli.json(desk.repo, "recover", lost, "-o", tmp_path / "work.patch")
    desk.repo.git("apply", str(tmp_path / "work.patch"))
    assert desk.read("a.py") == expected
    desk.discard()
    reasons = desk.recover(lost)["reasons"]
    assert desk.read("a.py") == expected
    assert expected == saved or "secret" in reasons["a.py"]


def test_a_changed_secret_is_not_said_to_be_there(desk):
    desk.repo.commit("Add", {"a.py": OLD})
    reply = desk.recover(desk.lose({"a.py": NEW}))
    assert (reply["files"], reply["already_there"], desk.read("a.py")) == ([], [], OLD)
    assert "committed text stays on line 1" in reply["reasons"]["a.py"]


@pytest.mark.parametrize("committed_since", [False, True])
def test_a_new_secret_that_is_still_there_stays(desk, committed_since):
    saved = desk.save({"README.md": "# Shop\n" + NEW, "new.py": NEW})
    if committed_since:
        desk.repo.commit("Keep")
    before = desk.files()
    assert desk.recover(saved)["files"] == []
    assert desk.files() == before


def test_a_file_that_left_the_index_keeps_its_committed_secret(desk):
    desk.repo.commit("Add", {"local.py": OLD + TEXT})
    desk.repo.git("rm", "--quiet", "--cached", "local.py")
    desk.recover(desk.lose({"local.py": OLD + TEXT + "mine\n"}))
    assert desk.read("local.py") == OLD + TEXT + "mine\n"


def test_nothing_is_stored_that_a_guess_at_the_secret_could_be_tried_against(desk):
    desk.repo.commit("Add", {"a.py": "a\n"})
    shown = [desk.cli.json(desk.repo, "show", desk.save({"a.py": "a\n" + it}))["diff"] for it in (OLD, NEW)]
    assert shown[0] == shown[1]
