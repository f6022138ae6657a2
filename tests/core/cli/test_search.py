"""search, remember and their relatives, as scripts and people see them."""

import pytest

from tests.support.commands import spawn
from tests.support.repos import Repo

pytestmark = pytest.mark.usefixtures("notes")


def texts(cli, where, *arguments):
    return [each["text"] for each in cli.json(where, "search", *arguments)["results"]]


def test_a_result_has_every_field_that_the_manual_names(cli, repo):
    labels = ["--type", "decision", "--tag", "infra", "--ref", "ADR-7", "--author", "Sam", "--about", "shop"]
    cli.json(repo, "remember", "Use Redis", *labels, "--attribute", "queue", "--at", "2024-01-01T12:00+00:00")
    saved = cli.json(repo, "remember", "Use", "Kafka", *labels, "--attribute", "queue")
    reply = cli.json(repo, "search", "kafka streams")
    [result] = reply.pop("results")
    assert result.pop("earlier")[0]["text"] == "Use Redis"
    assert result.pop("project")["name"] == "shop"
    assert result.pop("score") > 0
    assert result.pop("at") == cli.json(repo, "show", saved["id"])["at"]
    assert result == {
        "id": saved["id"],
        "kind": "memory",
        "type": "decision",
        "text": "Use Kafka",
        "ref": "ADR-7",
        "passage": {"label": "memory", "text": "Use Kafka", "matches": [[4, 9]]},
        "branch": "main",
        "author": "Sam",
        "tags": ["infra"],
        "drafted": False,
        "similar": 0,
        "similarity": None,
        "planned_at": None,
        "team": None,
        "status": None,
    }
    assert (reply["mode"], reply["notices"], reply["coverage"]["unmatched"]) == ("keywords", [], ["streams"])


def test_results_in_a_terminal_say_what_when_and_where(cli, repo):
    repo.write({"cart.py": "total = price * quantity\n"})
    cli.json(repo, "capture", "[bold]rounding[/] \x1b]0;title\x07happens twice")
    shown = cli.text(repo, "search", "quantity")
    assert all(
        part in shown for part in ("[bold]rounding[/]", "cart.py:1", "+ total =", "just now · shop · main")
    )
    assert "\x1b" not in shown


@pytest.mark.parametrize("query", ["--force-with-lease", "-rf", "--force is ignored", "-> next"])
def test_a_query_may_look_like_an_option(cli, repo, query):
    cli.json(repo, "remember", "--force-with-lease is ignored, next try rm -rf")
    assert texts(cli, repo, query, "-n5") == ["--force-with-lease is ignored, next try rm -rf"]


@pytest.mark.parametrize("arguments", [["--limt", "5"], ["--limit", "0"], ["--all", "--project", "shop"]])
def test_a_slip_in_an_option_is_wrong_usage(cli, repo, arguments):
    cli.error(repo, "search", "x", *arguments, status=2)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(["--since", "soonish"], "soonish"), (["--kind", "memroy"], "memroy"), (["--project", "shp"], "shp")],
)
def test_a_bad_filter_is_named(cli, repo, arguments, named):
    assert named in cli.error(repo, "search", "x", *arguments)["message"]


def test_as_of_a_day_includes_that_day(cli, repo):
    cli.json(repo, "remember", "queue", "--at", "2024-03-05 18:00")
    assert texts(cli, repo, "queue", "--as-of", "2024-03-05", "--since", "5 March 2024") == ["queue"]
    assert texts(cli, repo, "queue", "--as-of", "2024-03-04") == []


def test_outside_a_repository_the_way_on_is_named(cli, repo, tmp_path):
    assert "--all" in cli.error(tmp_path, "search", "x")["hint"]
    assert "--global" in cli.error(tmp_path, "remember", "x")["hint"]
    cli.json(tmp_path, "remember", "tabs everywhere", "--global")
    cli.json(Repo.new(tmp_path / "billing"), "remember", "tabs in billing")
    assert texts(cli, repo, "tabs") == ["tabs everywhere"]
    assert (
        len(texts(cli, tmp_path, "tabs", "--all"))
        == len(texts(cli, tmp_path, "tabs", "--project", "Billing"))
        == 2
    )


def test_a_memory_can_be_piped_in(cli, repo):
    assert spawn(repo.path, "remember", "-", input="two\r\nlines é\r\n".encode("utf-16")).status == 0
    assert texts(cli, repo, "lines") == ["two\r\nlines é"]


def test_remember_says_what_became_of_a_value(cli, repo):
    fact = ["--about", "shop", "--attribute", "queue"]
    cli.text(repo, "remember", "Redis", *fact)
    assert "It replaces: Redis" in cli.text(repo, "remember", "Kafka", *fact)
    assert "The present one stays: Kafka" in cli.text(repo, "remember", "cron", *fact, "--at", "2020-01-01")
    assert "Already remembered" in cli.text(repo, "remember", "Kafka", *fact)
    assert "It replaces: Kafka" in cli.text(repo, "remember", "SQS", *fact, "--at", "today")
    assert "masked" in cli.run(repo, "remember", "password = 'hunter2hunter2'").err


def test_history_restore_and_show(cli, repo):
    first = cli.json(repo, "remember", "Redis")["id"]
    cli.json(repo, "remember", "Kafka", "--supersedes", first)
    assert cli.json(repo, "restore", first, "1") == {"id": first, "revision": 3, "text": "Redis"}
    listed = cli.json(repo, "history", first)["revisions"]
    assert [(each["text"], each["current"]) for each in listed] == [
        ("Redis", False),
        ("Kafka", False),
        ("Redis", True),
    ]
    assert "Kafka" in cli.text(repo, "history", first)
    assert "Earlier  Kafka" in cli.text(repo, "show", first)


def test_forget_needs_a_yes(cli, repo):
    saved = cli.json(repo, "remember", "zebrafinch")["id"]
    assert "--yes" in cli.error(repo, "forget", saved)["hint"]
    assert texts(cli, repo, "zebrafinch") == ["zebrafinch"]
    assert cli.json(repo, "forget", saved[-8:], "--yes")["id"] == saved
    assert cli.error(repo, "forget", saved, "--yes")["code"] == "not_found"


def test_reindex_and_embeddings_say_that_meaning_is_off(cli, tmp_path):
    assert cli.json(tmp_path, "reindex") == {"entries": 0, "embedded": 0, "by_meaning": False}
    assert "is off" in cli.text(tmp_path, "embeddings")


def test_an_export_does_not_replace_the_settings(cli, repo, home):
    assert "own files" in cli.error(repo, "export", home.config_file)["message"]
    assert "embeddings" in home.config_file.read_text()


def test_a_result_found_by_its_branch_names_it_once(cli, repo):
    repo.git("switch", "-c", "fix/quokka")
    cli.json(repo, "capture", "the total is rounded twice")
    assert cli.text(repo, "search", "quokka").count("fix/quokka") == 1
