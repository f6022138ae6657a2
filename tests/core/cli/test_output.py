import re

import pytest
from rich.cells import cell_len

from tests.support.disk import numbered_lines
from tests.support.repos import Repo

MARKUP = "[red]a[/b] :smile: <b>"
ESCAPES = "\x1b]0;title\x07\x1b[2J\x1b[5m\x1bc\x9b2J\u202e\r\x08"
OWN_COLOURS = re.compile(r"\x1b\[(?:(?:[0-3]|3\d)[;m])+")


def every_view(cli, repo, text):
    outcome = cli.run(repo, "capture", f"{text} -> {text}")
    saved = cli.json(repo, "capture")["id"]
    noted = cli.json(repo, "log", "--notes")["snapshots"][0]["id"]
    commands = [["resume"], ["log", "--all"], ["show", saved], ["show", noted], ["projects"], ["doctor"]]
    return {"capture": outcome.out} | {" ".join(each): cli.text(repo, *each) for each in commands}


def test_the_card_shows_its_parts_in_order(cli, repo):
    repo.commit("Add", {"a.txt": numbered_lines(9)})
    cli.json(repo, "capture", "first guess")
    repo.write({"a.txt": numbered_lines(9).replace("line 5", "five")})
    cli.json(repo, "capture", "stale cache -> log the key")
    parts = "shop  main|stale cache|Next  log the key|a.txt:5|+1 -1|5 │ + five|first guess|●●●●●  Rich  noted"
    assert re.search(".*".join(map(re.escape, parts.split("|"))), cli.text(repo), re.S)


def test_empty_parts_are_left_out_and_a_draft_is_labelled(cli, repo):
    assert "Nothing saved on this branch yet" in cli.text(repo)
    repo.commit("Start on nothing")
    cli.json(repo, "capture")
    card = cli.text(repo)
    assert "Start on nothing" in card
    assert "Draft, from your commit" in card
    assert not any(title in card for title in ("Next", "Where you were", "Recent snapshots", "While you"))


def test_files_beyond_the_first_few_are_counted(cli, repo):
    repo.write({f"{number}.txt": "x\n" for number in range(10)})
    cli.json(repo, "capture")
    assert "and 4 more files · +10 -0 in all" in cli.text(repo)


def test_markup_is_shown_as_typed_and_escape_codes_never_reach_the_terminal(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    # click strips some codes from a pipe, and would let them through to a terminal.
    monkeypatch.setattr("click.utils.should_strip_ansi", lambda *_: False)
    repo = Repo.new(tmp_path / f"shop{ESCAPES}")
    repo.git("switch", "-c", "fix\x9b2J\u202e")
    repo.commit(f"Subject {ESCAPES}")
    repo.write({f"file{ESCAPES}.py": f"# TODO: {ESCAPES}\n"})
    views = every_view(cli, repo, MARKUP + ESCAPES)
    assert views["resume"].count(MARKUP) == 2
    for command in (
        ["done"],
        ["watch"],
        ["hooks", "install"],
        ["unwatch"],
        ["switch", ESCAPES],
        ["switch", "main"],
    ):
        outcome = cli.run(repo, *command)
        views[" ".join(command)] = outcome.out + outcome.err
    for command, shown in views.items():
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", OWN_COLOURS.sub("", shown)), command


@pytest.fixture
def crowded(cli, repo):
    repo.git("switch", "-c", "feature/" + "long-name-" * 9)
    repo.write({"深い/" * 20 + "token.py": "x = '" + "y" * 300 + "'\n"})
    cli.json(repo, "capture", "stale " + "キャッシュ " * 30 + "-> log " + "z" * 200)
    return repo


@pytest.mark.parametrize("width", [30, 50, 80])
def test_in_a_narrow_terminal_lines_fit_and_what_matters_is_still_there(cli, crowded, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    card, log, checks = cli.text(crowded), cli.text(crowded, "log", "--all"), cli.text(crowded, "doctor")
    assert max(map(cell_len, (card + log + checks).splitlines())) <= width
    assert all(word in card for word in ("shop", "stale", "Next", "token.py:1", "Rich"))
    assert "stale" in log
    assert cli.json(crowded, "show", log.split()[0])


def test_an_absurdly_narrow_terminal_is_no_failure(cli, crowded, monkeypatch):
    monkeypatch.setenv("COLUMNS", "3")
    every_view(cli, crowded, "idea")


def test_no_line_ends_in_padding(cli, repo):
    repo.write({"a.txt": "new\n"})
    views = every_view(cli, repo, "stale cache") | {"plan": cli.text(repo, "explore", "--plan")}
    assert [name for name, text in views.items() if " \n" in text] == []
