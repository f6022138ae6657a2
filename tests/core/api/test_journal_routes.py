"""Our own routes answer as the commands do."""

import pytest

from tests.support.teams import FILE, Team, edited
from wherewasi.model.text import HOUR

NO_COMMIT_SHOWN = {"branch_id": "a", "at": "2020-01-01T09:00:00Z", "tips": {"refs/heads/main": "--all"}}


def without(shape, *names):
    return {name: value for name, value in shape.items() if name not in names}


def test_the_card_an_entry_and_a_search_are_those_of_the_commands(served, cli, repo):
    repo.write({"cart.py": "total = 1\n"})
    entry = cli.json(repo, "capture", "stale cart -> log it")["id"]
    card = served.get("/v1/card", project=str(repo.path))
    assert without(card, "branch_id", "shown", "away_seconds") == without(cli.json(repo), "away_seconds")
    assert served.get(f"/v1/entries/{entry}") == cli.json(repo, "show", entry)
    ours, theirs = served.get("/v1/search", project="shop", q="cart"), cli.json(repo, "search", "cart")
    assert [without(it, "score") for it in ours["results"]] == [
        without(it, "score") for it in theirs["results"]
    ]
    assert (ours["results"][0]["id"], ours["coverage"]["band"]) == (entry, theirs["coverage"]["band"])


def test_the_briefing_holds_the_card(served, cli, repo):
    cli.json(repo, "capture", "stale cart")
    briefing = served.client.get("/v1/briefing", params={"project": "shop"})
    assert (briefing.json().keys(), "stale cart" in briefing.text) == (
        cli.json(repo, "briefing").keys(),
        True,
    )


def test_a_memory_is_kept_found_replaced_and_forgotten(served, home):
    served.report()
    fact = {"project": "shop", "about": "queue", "attribute": "engine", "tags": ["ops"]}
    entry = served.post("/v1/memories", text="zebrafinch runs it", at="2020-01-01", **fact)["id"]
    assert served.post("/v1/memories", text="kafka runs it", **fact)["id"] == entry
    everywhere = served.post("/v1/memories", text="tabs are four wide")["id"]
    (found,) = served.get("/v1/search", project="shop", q="runs", kind="memory")["results"]
    assert (found["text"], found["earlier"][0]["text"]) == ("kafka runs it", "zebrafinch runs it")
    assert [each["id"] for each in served.get("/v1/memories")["memories"]] == [everywhere]
    assert [each["id"] for each in served.get("/v1/memories", project="shop", tag="ops")["memories"]] == [
        entry
    ]
    assert served.client.delete(f"/v1/entries/{entry}").json()["id"] == entry
    assert served.client.get(f"/v1/entries/{entry}").status_code == 404
    assert not any(b"zebrafinch" in file.read_bytes() for file in home.data_dir.glob("journal.db*"))


def test_a_jotted_note_heads_the_card_and_keeps_its_files(served, me, repo):
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo, "first idea")
    repo.git("stash", "--quiet", "--include-untracked")
    entry = served.post("/v1/notes", project="shop", branch="main", text="on the bus -> try it")["id"]
    card = me.card(repo)
    assert (card.hypothesis, card.next, card.files[0].path) == ("on the bus", "try it", "cart.py")
    assert "total = 1" in served.get(f"/v1/entries/{entry}")["diff"]


def test_a_note_that_is_sent_again_is_saved_once(served):
    served.report()
    sent = {"project": "shop", "branch": "main", "text": "once", "request_id": "r-1"}
    assert served.post("/v1/notes", **sent) == served.post("/v1/notes", **sent)
    assert served.get("/v1/card", project="shop")["snapshot_count"] == 2


def test_a_late_note_describes_the_files_of_its_time_and_inherits_nothing_newer(served, me, repo, clock):
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo, "first idea")
    clock.advance(2 * HOUR)
    repo.write({"tax.py": "rate = 1\n"})
    me.capture(repo, "second idea")
    saved = served.post("/v1/notes", project="shop", next="try it", age=HOUR)
    entry = served.get(f"/v1/entries/{saved['id']}")
    assert (saved["latest"], entry["hypothesis"], entry["next"]) == (False, None, "try it")
    assert [each["path"] for each in entry["files"]] == ["cart.py"]
    card = me.card(repo)
    assert (card.hypothesis, card.next, len(card.files)) == ("second idea", None, 2)


def test_a_late_note_heads_the_card_if_only_snapshots_came_after_it(served, me, repo, clock):
    me.capture(repo, "first idea")
    clock.advance(2 * HOUR)
    repo.write({"tax.py": "rate = 1\n"})
    me.leave(repo)
    assert served.post("/v1/notes", project="shop", text="on the bus", age=HOUR)["latest"]
    card = me.card(repo)
    assert (card.hypothesis, card.files[0].path) == ("on the bus", "tax.py")


def test_a_late_note_does_not_clear_a_discard_that_came_after_it(served, me, repo, clock):
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo, "first idea")
    clock.advance(2 * HOUR)
    repo.git("clean", "--force", "--quiet")
    me.leave(repo)
    served.post("/v1/notes", project="shop", text="on the bus", age=HOUR)
    card = me.card(repo)
    assert (card.hypothesis, [each.kind for each in card.alerts]) == ("on the bus", ["discarded"])


def test_a_note_heads_the_card_after_the_machine_s_clock_was_set_back(served, me, repo, clock):
    me.capture(repo, "first idea")
    shown = served.get("/v1/card", project="shop")["shown"]
    clock.advance(-HOUR)
    served.post("/v1/notes", project="shop", text="on the bus", age=5, shown=shown)
    assert me.note(repo) == "on the bus"


@pytest.mark.parametrize(
    ("fields", "unseen"),
    [((), []), (("age",), ["After", "Before"]), (("age", "shown"), ["After"]), (("shown",), ["After"])],
)
def test_what_a_note_marks_as_seen_goes_by_its_fields(served, me, tmp_path, fields, unseen):
    team = Team.start(me, tmp_path).leave()
    project = str(team.mine.path)
    team.they_commit("Before", {FILE: edited(20, "theirs")})
    known = {"age": 0, "shown": served.get("/v1/card", project=project)["shown"]}
    team.they_commit("After", {FILE: edited(30, "theirs")})
    served.post("/v1/notes", project=project, text="on the bus", **{name: known[name] for name in fields})
    assert team.changes() == unseen


def test_a_note_typed_under_a_card_from_before_a_merge_stays_live(served, me, repo):
    repo.git("switch", "--quiet", "--create", "fix")
    repo.commit("Mine", {"cart.py": "total = 1\n"})
    me.capture(repo, "first idea")
    shown = served.get("/v1/card", project="shop")["shown"]
    repo.git("branch", "--force", "main", "fix")
    served.post("/v1/notes", project="shop", text="on the bus", age=0, shown=shown)
    assert me.note(repo) == "on the bus"


@pytest.mark.parametrize("seen_by", ["note", "explore"])
def test_a_note_under_an_old_card_brings_back_nothing_seen_since(served, me, tmp_path, seen_by):
    team = Team.start(me, tmp_path).configure("git").leave()
    project = str(team.mine.path)
    shown = served.get("/v1/card", project=project)["shown"]
    team.they_commit("Seen at the desk", {FILE: edited(20, "theirs")})
    if seen_by == "note":
        team.leave("at the desk")
    else:
        team.explore()
    served.post("/v1/notes", project=project, text="on the bus", age=0, shown=shown)
    assert (team.card().hypothesis, team.changes()) == ("on the bus", [])


def test_a_note_for_a_deleted_branch_whose_name_has_gone_again_is_refused(served, me, repo):
    repo.git("switch", "--quiet", "--create", "fix")
    dead = me.capture(repo, "the first try").branch_id
    repo.git("switch", "--quiet", "main")
    repo.commit("Move on")
    repo.git("branch", "--delete", "--force", "fix")
    repo.git("switch", "--quiet", "--create", "fix")
    me.capture(repo)
    repo.git("branch", "--move", "other")
    me.capture(repo)
    reply = served.client.post("/v1/notes", json={"project": "shop", "branch": dead, "text": "lost"})
    assert (reply.status_code, reply.json()["error"]["message"]) == (404, "The branch “fix” was deleted.")


def test_activity_pages_through_equal_times_with_none_missed(served):
    saved = [
        served.report(project=name, hypothesis="noted" if turn == 0 else None)
        for name in ("shop", "blog", "wiki")
        for turn in range(3)
    ]
    seen, page = [], {}
    while page.get("before", "") is not None:
        reply = served.get("/v1/activity", limit=2, **page)
        seen, page = seen + [each["id"] for each in reply["activity"]], {"before": reply["next_before"]}
    assert sorted(seen) == sorted(saved)
    noted = served.get("/v1/activity", notes=True, project="blog")["activity"]
    assert [(it["project"]["name"], it["hypothesis"]) for it in noted] == [("blog", "noted")]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/v1/notes", {"project": "shop", "text": "  "}, 400),
        ("POST", "/v1/notes", {"project": "shop", "branch": "nope", "text": "x"}, 404),
        ("POST", "/v1/notes", {"project": "shop", "text": "x", "age": -1}, 422),
        ("POST", "/v1/notes", {"project": "shop", "text": "x", "shown": NO_COMMIT_SHOWN}, 422),
        ("POST", "/v1/memories", {"text": ""}, 400),
        ("POST", "/v1/memories", {"text": "x", "at": "soon"}, 400),
        ("POST", "/v1/memories", {"text": "x", "project": "nope"}, 404),
        ("POST", "/v1/memories", {"text": "x", "supersedes": "x" * 100_000}, 422),
        ("POST", "/v1/capture", {"project": "shop"}, 422),
        ("POST", "/v1/capture", {"project": " ", "kb": "a", "trigger": "", "captured_at": "2020-01-01"}, 400),
        ("POST", "/v1/capture", {"project": "new", "kb": "a", "trigger": "", "captured_at": "then"}, 400),
        ("GET", "/v1/search?q=x&limit=0", None, 422),
        ("GET", "/v1/search?q=x&project=nope", None, 404),
        ("GET", "/v1/activity?before=x", None, 422),
        ("GET", "/v1/briefing?project=shop&max_tokens=-1", None, 400),
        ("DELETE", "/v1/entries/nope", None, 404),
        ("POST", "/v1/checkpoints/nope/acknowledge", None, 404),
        ("PUT", "/v1/projects", None, 405),
        ("GET", "/v2/projects", None, 404),
    ],
)
def test_a_mistake_gets_its_cause_and_a_remedy_and_saves_nothing(served, method, path, body, status):
    served.report()
    before = served.get("/v1/projects")
    reply = served.client.request(method, path, json=body)
    error = reply.json()["error"]
    assert (reply.status_code, all(error[name] for name in ("code", "message", "hint"))) == (status, True)
    assert served.get("/v1/projects") == before
