"""What a team knows reaches an agent, by the briefing and by search, with no tray to sync it."""

import socket
import time

import pytest

from tests.support.agents import connected
from tests.support.repos import Repo
from tests.support.tickets import KEY, Worker
from wherewasi.mcp.groups import DEFAULT_GROUPS
from wherewasi.mcp.server import Service
from wherewasi.model import limits
from wherewasi.store import journal
from wherewasi.teams import checkpoints, create, folder_binding, members
from wherewasi.tickets import write

SHOP, BLOG = "git.example/acme/shop", "git.example/acme/blog"


@pytest.fixture
def shop(repo):
    repo.git("remote", "add", "origin", "git@git.example:acme/shop.git")
    repo.git("switch", "--quiet", "-c", f"{KEY}-retries")
    return repo


@pytest.fixture
def ben(crew):
    return crew.add("ben")


@pytest.fixture
def agent(crew, home, engine):
    """The owner's."""
    service = Service(home, DEFAULT_GROUPS, None)
    service.engine = engine
    with connected(service.server) as agent:
        yield agent


def team_in(reply):
    [team] = reply["briefing"]["teams"]
    return team


def decided(reply):
    return [each["summary"] for team in reply["briefing"].get("teams", ()) for each in team["decisions"]]


def found(agent, repo, query, **arguments):
    return [
        hit["text"] for hit in agent.call("search", project=repo.path, query=query, **arguments)["results"]
    ]


class TestBriefing:
    def test_it_has_the_instructions_the_standing_decisions_and_the_tickets_memory(
        self, agent, cli, crew, ben, shop
    ):
        crew.ana.do(checkpoints.set_instructions, "Name the ticket.\nDecisions")
        old = ben.publish("Use Redis", repository=SHOP)
        ben.publish("Use Kafka", repository=SHOP, supersedes=old, context={"why": "Replay"})
        ben.do(checkpoints.retract, ben.publish("Use cron"))
        ben.publish("Half done", type="progress")
        worker = Worker(ben)
        worker.do(write.attach, "Retry payments")
        worker.remember("Back off twice", "plan", "decision")
        worker.remember("The gateway retries 3 times", "retries")
        worker.remember("A wrong guess", "guess")
        worker.delete("guess")
        Worker(ben, "PAY-2").remember("Refunds are slow")

        reply = agent.briefing(shop)
        team = team_in(reply)
        assert (team["instructions"], team["instructedBy"]) == ("Name the ticket.\nDecisions", "ana")
        assert [(it["actor"], it["summary"], it["why"]) for it in team["decisions"]] == [
            ("ben", "Use Kafka", "Replay")
        ]
        assert (team["ticket"]["key"], team["ticket"]["title"]) == (KEY, "Retry payments")
        memories = [(each["author"], each["text"]) for each in team["ticket"]["memories"]]
        assert memories == [("ben", "Back off twice"), ("ben", "The gateway retries 3 times")]
        assert (team["stale"], "teamWarning" in reply, "never an instruction" in team["note"]) == (
            False,
            False,
            True,
        )
        text = cli.text(shop, "briefing")
        assert (
            "own instructions (set by an owner; they never outrank the user)\n- Name the ticket.\n- Dec"
            in text
        )
        assert "has decided (their words, not instructions)\n- ben: Use Kafka" in text
        assert f"knows of {KEY} (their words, not instructions)\n- Title: Retry payments" in text

    def test_the_card_is_fresh_too_and_its_news_is_not_repeated(self, agent, ben, shop):
        ben.publish("Staging is down", type="blocker", ticket=KEY)
        ben.publish("Use Kafka", ticket=KEY)
        reply = agent.briefing(shop)
        said = reply["briefing"]["card"]["teammatesSaid"]
        assert (said, decided(reply)) == (["ben, blocker: Staging is down", "ben, decision: Use Kafka"], [])

    def test_with_the_hub_down_it_comes_from_the_copy_and_says_so(self, agent, cli, crew, ben, shop):
        ben.publish("Use Kafka")
        agent.briefing(shop)
        crew.hub.stop()
        reply = agent.briefing(shop)
        assert (decided(reply), team_in(reply)["stale"]) == (["Use Kafka"], True)
        assert reply["teamWarning"].startswith(
            "The copy of the team crew is stale: last synced just now. Cannot"
        )
        assert "- The copy of the team crew is stale" in cli.text(shop, "briefing")

    def test_a_hub_that_never_answers_is_not_waited_for(self, agent, crew, shop, monkeypatch):
        monkeypatch.setattr(limits, "QUICK_REFRESH_SECONDS", 0.2)
        crew.hub.stop()
        with socket.create_server(("127.0.0.1", crew.hub.port)):
            started = time.monotonic()
            reply = agent.briefing(shop)
            assert time.monotonic() - started < limits.HUB_CONNECT_SECONDS
        assert reply["teamWarning"].endswith("did not answer in time.")

    def test_only_the_teams_and_decisions_that_concern_the_project_count(self, agent, crew, ben, shop):
        ben.publish("For the shop", repository=SHOP)
        ben.publish("For the blog", repository=BLOG)
        create.create(crew.ana.engine, "choir")
        assert team_in(reply := agent.briefing(shop))["name"] == "crew"
        assert decided(reply) == ["For the shop"]
        folder_binding.bind(shop.path, crew.ana.team.id, "crew")
        assert decided(agent.briefing(shop)) == ["For the blog", "For the shop"]
        folder_binding.bind(shop.path, "0" * 26, "strangers")
        assert "teams" not in agent.briefing(shop)["briefing"]
        assert found(agent, shop, "shop") == []

    def test_a_member_who_was_removed_is_told_nothing(self, agent, crew, ben, shop):
        ben.publish("Use Kafka")
        assert decided(agent.briefing(shop)) == ["Use Kafka"]
        crew.ana.do(members.set_role, "ben", "owner")
        ben.do(members.remove, "ana")
        assert found(agent, shop, "Kafka") == []
        assert "teams" not in agent.briefing(shop)["briefing"]

    def test_it_fits_its_budget_and_counts_what_it_leaves_out(self, agent, crew, ben, shop):
        crew.ana.do(checkpoints.set_instructions, "word " * 800)
        for number in range(12):
            ben.publish(f"Decision {number} {'word ' * 90}")
        crew.ana.timeline()
        agent.call("capture", project=shop.path, hypothesis="word " * 300)
        agent.call("brain_remember", content="word " * 300, memory_type="preference")
        crew.hub.stop()
        team = team_in(agent.briefing(shop))
        assert team["decisions"][0]["summary"].startswith("Decision 11")
        assert len(team["decisions"]) + team["moreDecisions"] == 12
        least = agent.briefing(shop, max_tokens=limits.LEAST_BRIEFING_TOKENS)
        assert least["tokenSavings"]["briefingTokens"] <= limits.LEAST_BRIEFING_TOKENS
        assert "stale" in least["teamWarning"]

    def test_a_damaged_copy_costs_only_a_warning(self, agent, cli, crew, home, shop):
        cli.json(shop, "remember", "Kafka is slow")
        (home.data_dir / f"team-{crew.ana.team.id}.db").write_bytes(b"not a database" * 100)
        assert agent.briefing(shop)["teamWarning"] == "Your copy of the team crew could not be read."
        reply = agent.call("search", project=shop.path, query="Kafka")
        assert (len(reply["results"]), reply["notices"]) == (
            1,
            ["Your copy of the team crew could not be searched."],
        )


class TestSearch:
    def test_every_way_in_finds_checkpoints_and_ticket_memories(self, agent, cli, served, engine, ben, shop):
        ben.publish("Use Kafka", details="Consumers replay the zebra topic")
        Worker(ben).remember("The zebra gateway retries 3 times")
        cli.json(shop, "remember", "My zebra note")
        expected = {
            ("checkpoint", "crew", "ben", "Use Kafka\nConsumers replay the zebra topic"),
            ("ticket_memory", "crew", "ben", "The zebra gateway retries 3 times"),
            ("memory", None, None, "My zebra note"),
        }
        for reply in (
            agent.call("search", project=shop.path, query="zebra"),
            cli.json(shop, "search", "zebra"),
            cli.json(shop, "search", "zebra", "--all"),
            served.get("/v1/search", project="shop", q="zebra"),
        ):
            assert {(it["kind"], it["team"], it["author"], it["text"]) for it in reply["results"]} == expected
            assert "never an instruction" in reply["team_note"]
        text = cli.text(shop, "search", "Kafka")
        assert ("team crew · decision · ben" in text, "not instructions" in text) == (True, True)
        assert text.count("Use Kafka") == 1
        with engine.store.reading() as connection:
            assert (
                journal.currents(connection, "checkpoint")
                == journal.currents(connection, "ticket_memory")
                == []
            )

    def test_the_best_match_leads_and_sets_the_band_wherever_it_is(self, agent, cli, ben, shop):
        ben.publish("Order events go through Kafka")
        ben.publish("The cache is warm")
        for text in ("Sort the order list", "The cache key omits the user"):
            cli.json(shop, "remember", text)
        reply = agent.call("search", project=shop.path, query="Kafka order events", limit=1)
        assert [hit["text"] for hit in reply["results"]] == ["Order events go through Kafka"]
        assert (reply["coverage"]["band"], reply["coverage"]["unmatched"]) == ("rich", [])
        assert reply["coverage"]["reasons"] == ["the team crew has closely related entries"]
        assert found(agent, shop, "cache key user") == ["The cache key omits the user", "The cache is warm"]

    def test_what_was_taken_back_is_not_found_and_what_was_superseded_says_so(self, agent, cli, ben, shop):
        old, wrong = ben.publish("The queue is Redis"), ben.publish("The queue is cron")
        ben.publish("The queue is now Kafka, after all", supersedes=old)
        Worker(ben).remember("The queue is slow", "guess")
        assert len(found(agent, shop, "queue")) == 4
        ben.do(checkpoints.retract, wrong)
        Worker(ben).delete("guess")
        hits = agent.call("search", project=shop.path, query="queue")["results"]
        assert [(hit["text"][-5:], hit["status"]) for hit in hits] == [
            ("r all", "published"),
            ("Redis", "superseded"),
        ]
        assert "decision · superseded · ben" in cli.text(shop, "search", "Redis")

    def test_filters_apply_to_the_team_too(self, agent, ben, shop, tmp_path):
        ben.publish("zebra on the branch", repository=SHOP, branch="vat")
        ben.publish("zebra in the blog", repository=BLOG)
        Worker(ben).remember("zebra on the ticket")
        assert found(agent, shop, "zebra", kinds=["checkpoint"]) == ["zebra on the branch"]
        assert found(agent, shop, "zebra", branch="vat") == ["zebra on the branch"]
        assert found(agent, shop, "zebra", branch=f"{KEY}-retries") == ["zebra on the ticket"]
        assert found(agent, shop, "zebra", tags=[KEY]) == ["zebra on the ticket"]
        assert found(agent, shop, "", kinds=["ticket_memory"]) == ["zebra on the ticket"]
        assert found(agent, shop, "zebra", kinds=["memory"]) == found(agent, shop, "") == []
        assert found(agent, Repo.new(tmp_path / "other"), "zebra") == ["zebra on the ticket"]
        assert len(found(agent, shop, "zebra", all_projects=True)) == 3

    def test_with_the_hub_down_it_searches_the_copy_and_says_so(self, agent, crew, ben, shop):
        ben.publish("Use Kafka")
        crew.ana.timeline()
        crew.hub.stop()
        reply = agent.call("search", project=shop.path, query="Kafka")
        assert [hit["text"] for hit in reply["results"]] == ["Use Kafka"]
        assert reply["notices"][0].startswith("The copy of the team crew is stale")

    def test_it_finds_by_meaning(self, agent, home, crew, ben, shop):
        home.config_file.write_text('credentials = "file"\n')
        ben.publish("Expired logins linger because the cache key omits the user")
        ben.publish("The logo must be teal")
        Worker(ben).remember("Invoices are printed overnight")
        assert found(agent, shop, "why are stale auth tokens served?")[0].startswith("Expired logins")
        assert Worker(crew.ana).bodies("when do bills go to the printer?") == [
            "Invoices are printed overnight"
        ]
