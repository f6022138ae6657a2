"""A match in another project is counted and never denied, and none of its text is given."""

import json
import shlex

import pytest

from tests.support.agents import agent
from tests.support.journals import Journal
from tests.support.repos import Repo

__all__ = ["agent"]

NOTE = "mmap is slower for zebrafinch files"


@pytest.fixture(autouse=True)
def ripgrep(notes, engine, tmp_path):
    notes.remember("the cart is slower on Mondays")
    other = Journal(engine, Repo.new(tmp_path / "ripgrep"))
    other.remember(NOTE, tags=("disk io",))
    return other


def counts(reply):
    return [(each["project"]["name"], each["count"]) for each in reply["elsewhere"]]


def test_each_way_in_names_the_project_and_gives_none_of_its_text(cli, repo, served, agent):
    replies = [
        cli.json(repo, "search", "mmap"),
        cli.json(repo, "ask", "mmap"),
        served.get("/v1/search", project="shop", q="mmap"),
        agent.call("search", project=str(repo.path), query="mmap"),
    ]
    for reply in replies:
        assert (reply["results"], counts(reply)) == ([], [("ripgrep", 1)])
        assert reply["coverage"]["reasons"] == [
            "nothing in this project is closely related",
            "1 match in ripgrep",
            "only other projects have “mmap”",
        ]
        assert "zebrafinch" not in json.dumps(reply)


def test_a_tool_for_one_projects_memories_says_nothing_of_another(repo, agent):
    assert "ripgrep" not in json.dumps(agent.call("search_memory", project=str(repo.path), query="mmap"))


@pytest.mark.parametrize("command", ["search", "ask"])
@pytest.mark.parametrize("query", ["mmap's slower?", "--mmap"])
def test_the_command_that_is_shown_finds_it(cli, repo, command, query):
    output = cli.text(repo, command, query, "--tag", "disk io")
    assert "· 1 match" not in " ".join(output.split())
    said, _, shown = output.splitlines()[-1].partition(": ")
    assert (said, "--tag=disk io" in shlex.split(shown)) == ("1 match in ripgrep", True)
    assert NOTE in cli.text(repo, *shlex.split(shown)[1:])


def test_a_weak_match_here_does_not_hide_a_good_one_there(cli, repo):
    reply = cli.json(repo, "search", "mmap slower")
    assert (len(reply["results"]), counts(reply)) == (1, [("ripgrep", 1)])


def test_nothing_is_said_of_what_is_no_better_or_is_filtered_out(cli, repo):
    for arguments in (["slower"], ["mmap", "--kind", "snapshot"], ["mmap", "--all"]):
        assert counts(cli.json(repo, "search", *arguments)) == []
    assert cli.json(repo, "search", "quokka")["coverage"]["reasons"][1:] == ["no entry has “quokka”"]


def test_a_match_by_meaning_alone_counts(cli, repo, notes, ripgrep):
    notes.configure("")
    ripgrep.remember("Sign-in tokens expire too early")
    assert counts(cli.json(repo, "search", "users keep getting logged out")) == [("ripgrep", 1)]


def test_many_projects_are_summed_up(cli, repo, engine, ripgrep, tmp_path):
    ripgrep.remember("mmap again")
    for name in "abcd":
        Journal(engine, Repo.new(tmp_path / name)).remember("mmap")
    summary = cli.json(repo, "search", "mmap")["coverage"]["reasons"][1]
    assert (summary.split(", ")[0], summary.split(", ")[3:]) == (
        "2 matches in ripgrep",
        ["2 in 2 other projects"],
    )
