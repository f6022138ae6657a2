"""br8n's clients, with their requests and the fields that they read."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from xml.etree import ElementTree

import pytest

from tests.support.teams import FILE, edited
from wherewasi.explore import pipeline
from wherewasi.model import limits

SCRIPT = "<script>alert(1)</script> & ]]> \x00"
SHARED = {"coverage", "project", "kb", "snapshot_count", "activity", "preamble"}


def resumed(served, place="shop/main", **query):
    return served.get(f"/v1/resume/{place}", format="json", **query)


def test_a_capture_comes_back_with_its_note_files_and_cursor(served):
    entry = served.report(
        hypothesis="the cart rounds twice",
        next_action="round once",
        thread_id="t-1",
        project_path="/nowhere/shop",
        open_files=["/nowhere/shop/tax.py", "cart.py"],
        cursor_file="cart.py",
        cursor_line=12,
        git_diff_stat=" price.py | 3 ++-\n 1 file changed, 2 insertions(+), 1 deletion(-)",
        terminal_tail="FAILED test_total",
    )
    reply = resumed(served)
    assert reply.keys() >= SHARED | {"synopsis"}
    assert (reply["hypothesis"], reply["next_action"]) == ("the cart rounds twice", "round once")
    assert (reply["thread_id"], [each["id"] for each in reply["snapshots"]]) == ("t-1", [entry])
    files = served.get("/v1/card", project="shop")["files"]
    assert [(it["path"], it["line"], it["added"]) for it in files[:2]] == [
        ("cart.py", 12, 0),
        ("price.py", None, 2),
    ]
    assert files[2]["path"] == "tax.py"
    assert served.get("/v1/search", q="test_total")["results"][0]["id"] == entry


def test_the_time_of_a_capture_keeps_its_offset(served):
    served.report(captured_at="2020-05-01T18:30:00+09:00")
    stored = datetime.fromisoformat(resumed(served)["snapshots"][0]["captured_at"])
    assert stored == datetime.fromisoformat("2020-05-01T09:30:00Z")


def test_a_capture_that_comes_late_or_has_no_note_leaves_the_headline(served):
    served.report(hypothesis="newer", captured_at="2020-01-02T09:00:00Z")
    served.report(hypothesis="older", captured_at="2020-01-01T09:00:00Z")
    served.report(captured_at="2020-01-03T09:00:00Z")
    assert (resumed(served)["hypothesis"], resumed(served)["snapshot_count"]) == ("newer", 3)


def test_a_clock_far_ahead_cannot_pin_the_headline(served):
    served.report(hypothesis="from the future", captured_at="2200-01-01T00:00:00Z")
    served.post("/v1/notes", project="shop", text="from today")
    assert resumed(served)["hypothesis"] == "from today"


@pytest.mark.parametrize("place", ["acme%2Fshop/fix/a/b", "acme%2Fshop/fix%2Fa%2Fb"])
def test_slashes_work_in_a_branch_and_in_a_project(served, place):
    served.report(project="acme/shop", kb="fix/a/b", hypothesis="found")
    reply = resumed(served, place)
    assert (reply["project"], reply["kb"], reply["hypothesis"]) == ("acme/shop", "fix/a/b", "found")


@pytest.mark.parametrize("place", ["nope/main", "shop/nope", "%00/main", "%2Fno%2Fsuch/main", "shop/%ff"])
def test_an_unknown_project_or_branch_is_not_found(served, place):
    served.report()
    for reply in (
        served.client.get(f"/v1/resume/{place}"),
        served.client.post(f"/v1/explore/{place}", json={"prompt": "x"}),
    ):
        assert (reply.status_code, reply.json()["error"]["code"]) == (404, "not_found")


def test_markup_in_a_note_stays_text_in_the_page_and_the_preamble(served):
    served.report(hypothesis=SCRIPT, kb="<b>", open_files=["<img src=x>.py"])
    reply = served.get("/v1/resume/shop/<b>")
    assert reply.keys() >= SHARED
    assert not any(tag in reply["card_html"] for tag in ("<script", "<b>", "<img"))
    assert "&lt;script&gt;" in reply["card_html"]
    content = ElementTree.fromstring(reply["preamble"]).find("findings/finding/content")
    assert content.text.startswith("<script>alert(1)</script> & ]]>")


def test_a_query_gives_the_band_and_preamble_of_a_search(served):
    served.report(hypothesis="refund webhook fires twice")
    served.report(hypothesis="something else", captured_at="2020-02-01T09:00:00Z")
    assert "refund webhook" in resumed(served, query="refund webhook")["preamble"]
    missed = resumed(served, query="zebrafinch")
    assert (missed["coverage"], "<empty/>" in missed["preamble"]) == ("gap", True)


def test_secrets_in_a_capture_are_masked(served, home):
    secret = "ghp_" + "a1B2" * 9
    served.report(hypothesis=f"try {secret}", terminal_tail=f"export T={secret}", thread_id=secret)
    assert not any(secret.encode() in file.read_bytes() for file in home.data_dir.glob("journal.db*"))


def test_projects_are_listed_in_both_shapes(served, cli, tmp_path):
    served.report(project="café", kb="fix/x", hypothesis="why")
    (listed,) = served.get("/v1/projects")["projects"]
    assert listed.items() >= cli.json(tmp_path, "projects")["projects"][0].items()
    (kb,) = listed["kbs"]
    assert (listed["project"], kb["kb"], kb["snapshot_count"], kb["headline"]) == ("café", "fix/x", 1, "why")


def test_the_graph_and_its_counts_agree(served):
    served.report(hypothesis="slow cart", cursor_file="cart.py", cursor_line=1, open_files=["tax.py"])
    served.report(project="blog", hypothesis="broken feed")
    graph, stats = served.get("/v1/activity/graph"), served.get("/v1/activity/stats")
    assert (stats["node_count"], stats["edge_count"]) == (len(graph["nodes"]), len(graph["edges"]))
    assert stats["by_type"] == {"session": 2, "repo": 2, "branch": 2, "task": 2, "file": 2}
    assert stats["hotspots"]["repos"][0]["label"] == "shop"
    for query in ({"repo": "blog"}, {"q": "feed"}):
        nodes = served.get("/v1/activity/graph", **query)["nodes"]
        assert [each["label"] for each in nodes if each["type"] == "task"] == ["broken feed"]


def ended(served, started):
    while (status := served.get(f"/v1/explore/{started['exploration_id']}/status"))["status"] == "searching":
        threading.Event().wait(0.05)
    return status


def test_an_explore_answers_at_once_and_its_findings_reach_the_card(served, team):
    team.leave().they_commit("Shorten the token's life", {FILE: edited(30, "theirs")}, fetch=False)
    reply = served.client.post("/v1/explore/origin/fix", json={"prompt": "tokens"})
    assert (reply.status_code, reply.json()["status"]) == (202, "pending")
    status = ended(served, reply.json())
    assert (status["status"], status["error"], bool(status["completed_at"])) == ("completed", None, True)
    assert status["finding_ids"] == [each.id for each in team.card().findings] != []
    assert "Shorten the token" in resumed(served, "origin/fix")["preamble"]


def test_an_explore_with_no_repository_fails_and_says_why(served):
    served.report()
    status = ended(served, served.post("/v1/explore/shop/main", prompt="x"))
    assert (status["status"], "project_path" in status["error"]) == ("failed", True)
    assert served.client.get("/v1/explore/unknown/status").status_code == 404


def test_only_so_many_explores_run_at_once(served, me, repo, monkeypatch):
    me.capture(repo, "idea")
    release, explore = threading.Event(), pipeline.explore
    monkeypatch.setattr(pipeline, "explore", lambda *some, **more: release.wait() and explore(*some, **more))
    running = [served.post("/v1/explore/shop/main", prompt="x") for _ in range(limits.HTTP_EXPLORES)]
    refused = served.client.post("/v1/explore/shop/main", json={"prompt": "x"})
    release.set()
    assert (refused.status_code, {ended(served, each)["status"] for each in running}) == (429, {"completed"})


def test_32_clients_at_once_make_one_project_and_lose_nothing(served):
    def client(number):
        saved = [served.report(kb=f"b/{number % 4}", hypothesis=f"{number} {turn}") for turn in range(3)]
        assert resumed(served, f"shop/b/{number % 4}")["snapshot_count"] >= len(saved)
        return saved

    with ThreadPoolExecutor(32) as pool:
        acknowledged = {entry for saved in pool.map(client, range(32)) for entry in saved}
    (project,) = served.get("/v1/projects")["projects"]
    assert [kb["snapshot_count"] for kb in project["kbs"]] == [24] * 4
    assert {each["id"] for each in served.get("/v1/activity", limit=200)["activity"]} == acknowledged
