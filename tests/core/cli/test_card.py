"""The JSON that scripts rely on, from the commands that only look."""

import json
from datetime import datetime

import pytest

from tests.support.repos import Repo
from wherewasi.model.ids import short_id
from wherewasi.store import journal

CARD_FIELDS = set(
    "project branch state hypothesis next drafted away_seconds files snapshot_count snapshots changes "
    "findings coverage".split()
)


def part(shape, *names):
    return [shape[name] for name in names]


def test_a_repository_with_no_history_has_an_empty_card(cli, repo):
    card = cli.json(repo, "resume")
    assert card.keys() >= CARD_FIELDS
    assert part(card, "hypothesis", "next", "state", "drafted") == [None, None, None, False]
    assert part(card, "files", "snapshots", "changes", "findings", "snapshot_count") == [[], [], [], [], 0]
    assert (card["project"]["name"], card["coverage"]["band"]) == ("shop", "gap")


def test_the_card_has_its_documented_shape_and_is_the_bare_commands_answer(cli, repo):
    noted = cli.json(repo, "capture", "idea")
    repo.write({"docs/a b.md": "x\n"})
    silent = cli.json(repo, "capture")
    card = cli.json(repo)
    assert (card["project"].keys(), card["coverage"].keys()) == ({"id", "name"}, {"band", "reasons"})
    assert part(card["files"][0], "path", "line", "added", "removed") == ["docs/a b.md", 1, 1, 0]
    assert [part(each, "id", "trigger", "hypothesis") for each in card["snapshots"]] == [
        [silent["id"], "manual", None],
        [noted["id"], "manual", "idea"],
    ]
    assert datetime.fromisoformat(card["snapshots"][0]["at"]).utcoffset() is not None
    assert isinstance(card["away_seconds"], int)


def test_json_is_valid_unicode_whatever_the_files_are_called(cli, repo):
    repo.write({"caf\udce9\n.py": b"\xff\n"})
    shown = cli.json(repo, "show", cli.json(repo, "capture")["id"])
    assert (shown["files"][0]["path"], shown["diff"][-6:]) == ("caf\\xe9\n.py", "+\\xff\n")


@pytest.mark.parametrize("name", ["nope", "", "--all", "a..b", "caf\udce9"])
def test_an_unknown_branch_is_not_found(cli, repo, name):
    assert cli.error(repo, "resume", f"--branch={name}")["code"] == "not_found"


def test_the_log_is_newest_first_and_can_be_narrowed_or_widened(cli, repo):
    def logged(*options):
        return [part(each, "branch", "hypothesis") for each in cli.json(repo, "log", *options)["snapshots"]]

    repo.git("branch", "fix")
    cli.json(repo, "capture", "one")
    cli.json(repo, "capture")
    repo.git("switch", "fix")
    cli.json(repo, "capture", "two")
    assert logged() == logged("--all", "-n", "1") == [["fix", "two"]]
    assert logged("--branch", "main") == [["main", None], ["main", "one"]]
    assert logged("--all", "--notes") == [["fix", "two"], ["main", "one"]]
    assert "older ones" in cli.text(repo, "log", "--all", "-n", "1")


def test_show_takes_the_id_that_the_log_prints(cli, repo, tmp_path):
    repo.write({"a.py": "x = 1\n"})
    saved = cli.json(repo, "capture", "idea")
    printed = cli.text(repo, "log").split()[0]
    shown = cli.json(tmp_path, "show", printed.upper())
    assert (printed, shown["id"], shown["kind"]) == (short_id(saved["id"]), saved["id"], "snapshot")
    assert "+x = 1" in cli.text(tmp_path, "show", printed)


def test_show_refuses_an_unknown_or_ambiguous_id(cli, repo):
    saved = [cli.json(repo, "capture")["id"] for _ in range(2)]
    assert cli.error(repo, "show", saved[0][:4])["code"] == "invalid"
    for unknown in ("zzzzzzzz", "%%%%", "", "caf\udce9"):
        assert cli.error(repo, "show", unknown)["code"] == "not_found"


def test_show_hands_over_a_kind_of_entry_from_a_newer_release(cli, engine, tmp_path):
    with engine.store.writing() as connection:
        journal.put(connection, "later", kind="sketch", project_id=None, at=1, body={"ink": [1]}, now=1)
    # Not through `cli.json`: no type of this release can declare its fields.
    assert part(json.loads(cli.text(tmp_path, "show", "later", "--json")), "kind", "ink") == ["sketch", [1]]
    assert "newer release" in cli.text(tmp_path, "show", "later")


def test_projects_lists_those_in_use_with_their_branches(cli, repo, tmp_path):
    assert cli.json(tmp_path, "projects") == {"projects": []}
    cli.json(Repo.new(tmp_path / "only-looked-at"), "resume")
    cli.json(repo, "capture")
    repo.git("switch", "-c", "fix")
    cli.json(repo, "capture")
    cli.json(repo, "capture")
    [project] = cli.json(tmp_path, "projects")["projects"]
    assert {"id": project["id"], "name": project["name"]} == cli.json(repo)["project"]
    assert [part(each, "name", "snapshot_count") for each in project["branches"]] == [["fix", 2], ["main", 1]]
