"""Recall, lists, metrics, stories and the export; with the hub, without it, and with none."""

from markdown_it import MarkdownIt

from tests.support.crews import Mate, refusal
from tests.support.tickets import KEY, Worker, workers
from wherewasi.search import worker_schedule
from wherewasi.sync import join_hub
from wherewasi.teams import create
from wherewasi.tickets import drafts, write
from wherewasi.tickets import read as tickets_read


def use_model(engine, server):
    settings = f'[embeddings]\nprovider = "ollama"\nmodel = "tiny"\nurl = "{server.url}"\n'
    engine.home.config_file.write_text(f'credentials = "file"\n{settings}')


def test_search_finds_only_what_this_ticket_holds_now(crew):
    ana, bo = workers(crew, "bo")
    ana.remember("The getChargeById call is slow", "slow")
    ana.remember("Refunds go through the ledger", "refunds")
    ana.remember("A charge was once doubled", "gone")
    Worker(ana.mate, "PAY-11").remember("Another ticket's charge")
    assert len(bo.bodies("charges")) == 2
    ana.delete("gone")
    bo.remember("A charge that is only proposed", "refunds", review=True)
    assert bo.bodies("charges") == ["The getChargeById call is slow"]
    ana.correct("slow", "The lookup is fast now")
    assert (bo.bodies("charges"), bo.bodies("lookup")) == ([], ["The lookup is fast now"])
    newest = bo.recall(limit=1)
    assert ([it["source_ref"] for it in newest["memories"]], newest["omitted"]) == (["slow"], 1)
    assert [each.recall()["memories"][0]["by_teammate"] for each in (ana, bo)] == [False, True]
    crew.hub.clock.advance(100)
    ana.remember("Later")
    assert bo.bodies(since=crew.hub.clock() - 50) == ["Later"]


def test_search_by_meaning_embeds_an_approved_text_and_survives_a_dead_model(crew, model_server):
    ana, bo = workers(crew, "bo")
    use_model(bo.engine, model_server)
    plain = model_server.vector
    model_server.vector = lambda text: plain(text.replace("automobile", "car"))
    ana.remember("boat hull", "r")
    assert bo.bodies("automobile") == []
    ana.approve(bo.remember("car", "r", review=True)["pending_id"])
    assert bo.bodies("automobile") == ["car"]
    model_server.key = "another"
    found = bo.recall("car")
    assert ([it["body"] for it in found["memories"]], "keyword only" in found["notices"][0]) == (
        ["car"],
        True,
    )
    assert bo.engine.home not in worker_schedule._workers


def test_without_the_hub_writes_are_unavailable_and_reads_are_marked(crew):
    ana, bo = workers(crew, "bo")
    ana.remember("known", "r")
    waiting = bo.remember("changed", "r", review=True)["pending_id"]
    fresh = ana.recall()
    crew.hub.stop()
    calls = (
        lambda: ana.remember("new"),
        lambda: ana.delete("r"),
        lambda: ana.approve(waiting),
        lambda: ana.do(write.attach),
        lambda: ana.history("perhaps at the hub"),
    )
    assert {refusal(each)[0] for each in calls} == {"unavailable"}
    for read in (ana.recall("known"), ana.history("r"), ana.do(drafts.export)):
        assert (read["stale"], read["synced_at"]) == (True, fresh["synced_at"])
        assert "last sync" in read["notices"][0]
    assert not fresh["stale"]
    crew.hub.start()
    assert ana.bodies() == ["known"]


def test_a_team_with_no_hub_keeps_tickets_too(engine, notes):
    create.create(engine, "crew")
    me = Worker(Mate(engine))
    me.remember("kept here", "r")
    assert me.correct("r", "still here")["updated"]
    assert me.bodies("still") == ["still here"]


def test_tickets_are_listed_and_their_use_is_counted(crew):
    ana, bo = workers(crew, "bo")
    assert ana.do(write.attach, "Retries")["created"]
    again = bo.do(write.attach, status="review")
    assert (again["created"], again["initiative"]["title"]) == (False, "Retries")
    ana.remember("one", "r", "decision")
    ana.remember("one", "r")
    bo.remember("two")
    bo.delete("r", review=True)
    Worker(bo.mate, "PAY-2").remember("three")
    ana.recall()
    ana.recall("nothing like it")
    ana.do(drafts.breakdown)
    listed = ana.mate.do(tickets_read.listed)["initiatives"]
    assert [(it["jira_key"], it["status"], it["memory_count"], it["pending_count"]) for it in listed] == [
        *(("PAY-2", "active", 1, 0), (KEY, "review", 2, 1))
    ]
    counts = {"recall_hits": 1, "remember_writes": 1, "breakdown_runs": 1, "memories_reused_total": 4}
    assert ana.mate.do(tickets_read.metrics, None)["metrics"] == [{"jira_key": KEY, **counts}]
    totals = ana.mate.do(tickets_read.aggregate)
    assert (totals["by_author"], totals["by_kind"]) == ({"bo": 2, "ana": 1}, {"research": 2, "decision": 1})


def test_a_breakdown_has_spikes_then_stories_each_with_its_sources(crew):
    (ana,) = workers(crew)
    ana.remember("Retry by cron.", "queue", "decision")
    plan = "Retry charges from a queue. It must keep their order. Cron was too slow, e.g. at night."
    ana.correct("queue", plan, learning="Measure first")
    ana.remember("The bank caps requests. Is the cap for each key?", "cap")
    ana.remember("- [x] we must log it\n- [ ] alert on failures", "list", "note")
    ana.remember("The queue drops charges above 1 MB", "size")
    ana.remember("Lunch is at noon", "lunch", "note")
    drafted = ana.do(drafts.breakdown)
    spike, story, chore = drafted["stories"]
    assert (spike["type"], spike["title"], spike["source_refs"]) == (
        "spike",
        "Is the cap for each key?",
        ["cap"],
    )
    assert story == {
        "type": "story",
        "title": "Retry charges from a queue",
        "criteria": ["It must keep their order."],
        "context": ["Cron was too slow, e.g. at night.", "The queue drops charges above 1 MB"],
        "cautions": ["Measure first"],
        "source_refs": ["queue", "queue/learning", "size"],
    }
    assert (chore["title"], drafted["unplaced"]) == ("alert on failures", ["lunch"])
    assert "## 2. Story: Retry charges from a queue\n\n- [ ] It must keep" in drafted["markdown"]
    assert len(ana.do(drafts.breakdown, "bank")["stories"]) == 1
    assert refusal(Worker(ana.mate, "PAY-9").do, drafts.breakdown) == ("not_found", "TICKET_NOT_FOUND")


def test_text_stays_text_in_markdown(crew):
    (ana,) = workers(crew)
    markup = "![x](http://127.0.0.1/x) <img src=x> `code`"
    ana.do(write.attach, markup, markup)
    ana.remember(f"# We must {markup}\n```\n\x1b[2J", markup, "decision")
    for page in (ana.do(drafts.export), ana.do(drafts.breakdown)):
        html = MarkdownIt().render(page["markdown"])
        assert html.count("<h1>") == 1
        assert "We must ![x]" in html
        assert not any(each in html for each in ("<img", "<a ", "<code", "\x1b"))


def test_a_memory_follows_its_author_s_change_of_name(crew):
    ana, bo = workers(crew, "bo")
    bo.remember("Refunds go through the ledger", "refunds")
    join_hub.set_name(bo.engine, None, "bea")
    assert [ana.held()["refunds"][1], ana.history("refunds")["current"]["author_name"]] == ["bea"] * 2
