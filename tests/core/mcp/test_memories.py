from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.disk import stored_bytes
from tests.support.model_servers import ModelServer, Reply
from tests.support.repos import Repo
from wherewasi.model import limits


def save(agent, repo, content, **more):
    return agent.call("save_memory", project=repo.path, content=content, **{"summary": "A note"} | more)


def found(agent, repo, tool="get_recent_memories", **arguments):
    return [each["content"] for each in agent.call(tool, project=repo.path, **arguments)["results"]]


def test_a_project_sees_its_own_and_the_global_ones(agent, repo, tmp_path, cli):
    other = Repo.new(tmp_path / "other")
    save(agent, repo, "Deploys need a ticket", summary="Shipping", tags=["Ops"])
    save(agent, other, "Deploys are free here")
    assert agent.call("brain_remember", content="I deploy on Mondays")["scope"] == "global"
    cli.json(repo, "remember", "The queue is Redis")
    assert found(agent, repo) == ["The queue is Redis", "I deploy on Mondays", "Deploys need a ticket"]
    assert found(agent, repo, limit=1, tags=["ops", "other"]) == ["Deploys need a ticket"]
    assert {*found(agent, repo, "search_memory", query="deploys")} == {
        "Deploys need a ticket",
        "I deploy on Mondays",
    }
    assert found(agent, repo, "search_memory", query="shipping") == ["Deploys need a ticket"]
    sources = [each["source"] for each in agent.call("get_recent_memories", project_id="shop")["results"]]
    assert sources == ["manual", "conversation", "conversation"]


def test_saving_the_same_text_again_makes_no_copy(agent, repo, tmp_path, cli):
    text, other = "Deploys need a ticket", Repo.new(tmp_path / "other")
    first = save(agent, repo, text, tags=["ops"])["memory"]
    assert save(agent, repo, text, tags=["ops"])["memory"]["id"] == first["id"]
    assert len(cli.json(repo, "history", first["id"])["revisions"]) == 1
    again = save(agent, repo, text, tags=["Ops", "release"], summary="Tickets")["memory"]
    assert (again["id"], again["tags"], again["summary"]) == (first["id"], ["ops", "release"], "Tickets")
    assert save(agent, other, text)["memory"]["id"] != first["id"]
    assert found(agent, repo) == found(agent, other) == [text]


def test_saving_again_keeps_the_branch_and_the_summary(agent, repo, cli):
    tags = [f"tag{number}" for number in range(60)]
    first = save(agent, repo, "Deploys need a ticket", summary="Tickets", tags=tags)["memory"]["id"]
    repo.git("switch", "--quiet", "--create", "other")
    again = save(agent, repo, "Deploys need a ticket", summary="", tags=[*tags, "ops"])["memory"]
    assert (again["id"], again["summary"], cli.json(repo, "show", first)["branch"]) == (
        first,
        "Tickets",
        "main",
    )


def test_calls_at_the_same_time_make_no_copy(agent, repo):
    with ThreadPoolExecutor(4) as pool:
        saved = pool.map(lambda _: save(agent, repo, "Deploys need a ticket")["memory"]["id"], range(8))
    assert len(set(saved)) == 1


def test_an_agent_does_not_take_over_the_users_own_memory(agent, repo, cli):
    mine = cli.json(repo, "remember", "Deploys need a ticket")["id"]
    assert save(agent, repo, "Deploys need a ticket")["memory"]["id"] != mine


def test_the_users_copy_does_not_hide_the_agents_own(agent, repo, cli):
    first = save(agent, repo, "Deploys need a ticket")["memory"]["id"]
    cli.json(repo, "remember", "Deploys need a ticket")
    assert save(agent, repo, "Deploys need a ticket")["memory"]["id"] == first


def test_a_tag_in_another_case_takes_no_more_room(agent, repo):
    tags = [f"tag{number}" for number in range(limits.LABELS)]
    first = save(agent, repo, "Deploys need a ticket", tags=tags)["memory"]["id"]
    assert save(agent, repo, "Deploys need a ticket", tags=["TAG1"])["memory"]["id"] == first


def test_a_text_that_goes_on_after_a_nul_is_another_text(agent, repo):
    assert save(agent, repo, "a\0c")["memory"]["id"] != save(agent, repo, "a")["memory"]["id"]


def test_deleting_erases_and_stays_within_its_project(agent, repo, tmp_path, home):
    memory, other = save(agent, repo, "The zebra is striped")["memory"]["id"], Repo.new(tmp_path / "other")
    snapshot = agent.call("capture", project=repo.path)["id"]
    assert agent.error("delete_memory", id=memory, project=other.path)["code"] == "forbidden"
    assert agent.error("delete_memory", id=memory)["code"] == "forbidden"
    for wrong in (snapshot, memory[:6], "nope"):
        assert agent.error("delete_memory", id=wrong, project=repo.path)["code"] == "not_found"
    assert agent.call("delete_memory", id=memory, project=repo.path) == {"success": True}
    assert b"zebra" not in stored_bytes(home)


def test_a_fact_is_replaced_by_when_it_became_true(agent, repo):
    fact = {"about": "me", "attribute": "home_city"}
    first = agent.call("brain_remember", content="I live in Oslo", title="Oslo", **fact)
    earlier = agent.call("brain_remember", content="I live in Lima", effective_at="2020-01-01", **fact)
    assert (earlier["memory_id"], earlier["revision"]) == (first["memory_id"], 2)
    [memory] = agent.call("search_memory", project=repo.path, query="home city")["results"]
    assert (memory["summary"], memory["earlier"][0]["content"]) == ("Oslo", "I live in Lima")


def test_a_plan_is_kept_with_its_date_and_leaves_the_present_value_standing(agent, repo, cli, home):
    def known():
        results = agent.call("search_memory", project=repo.path, query="home city")["results"]
        return {each["content"]: each.get("plannedFor") for each in results}

    fact = {"about": "me", "attribute": "home_city"}
    present = agent.call("brain_remember", content="I live in Oslo", **fact)["memory_id"]
    move = {"content": "I move to Lima", "effective_at": "2999-03-15T12:00Z", **fact}
    plan = agent.call("brain_remember", supersedes_memory_id=present, **move)
    assert (plan["disposition"], plan["planned_for"]) == ("RECORDED", "2999-03-15T12:00:00.000Z")
    assert known() == {"I live in Oslo": None, "I move to Lima": "2999-03-15T12:00:00.000Z"}
    assert "Mar 2999" in cli.text(repo, "search", "Lima")
    assert "Mar 2999" in cli.text(repo, "show", plan["memory_id"])

    put_off = move | {"effective_at": "2999-06-15T12:00Z"}
    agent.call("brain_remember", supersedes_memory_id=plan["memory_id"], **put_off)
    assert known() == {"I live in Oslo": None, "I move to Lima": "2999-06-15T12:00:00.000Z"}
    agent.call("brain_remember", content="I moved to Lima", supersedes_memory_id=plan["memory_id"])
    assert known()["I moved to Lima"] is None

    agent.call(
        "brain_remember", content="hunter2", about="db", attribute="password", effective_at="2999-01-01"
    )
    assert b"hunter2" not in stored_bytes(home)


def test_a_chosen_id_makes_a_retry_safe(agent, repo, cli):
    said = {"content": "Tabs, not spaces", "memory_id": "Mine-1", "memory_type": "a preference"}
    said |= {"attributes": {"password": "hunter2", "size": 4}, "source_type": "web page"}
    replies = [agent.call("brain_remember", **said) for _ in range(2)]
    assert [(it["memory_id"], it["disposition"]) for it in replies] == [
        ("Mine-1", "RECORDED"),
        ("Mine-1", "ALREADY_RECORDED"),
    ]
    shown = cli.json(repo, "show", cli.json(repo, "search", "tabs")["results"][0]["id"])
    assert (shown["memory_class"], shown["retention"], shown["modality"]) == ("PREFERENCE", "DURABLE", "WEB")
    assert (shown["attributes"]["size"], "hunter2" in str(shown)) == (4, False)
    assert "taken" in agent.error("brain_remember", content="Other", memory_id="Mine-1")["message"]
    across = {"content": "Spaces", "supersedes_memory_id": "Mine-1"}
    assert agent.error("brain_remember", scope=repo.path, **across)["code"] == "forbidden"
    assert agent.call("brain_remember", **across)["revision"] == 2
    agent.call("delete_memory", id="Mine-1")
    assert agent.call("brain_remember", **said)["disposition"] == "FORGOTTEN"


@pytest.mark.parametrize(
    "arguments",
    [
        {"content": " "},
        {"content": "x" * 100_001},
        {"importance": 2},
        {"memory_class": "gossip"},
        {"effective_at": "2999-01-01", "supersedes_memory_id": "nope"},
        {"effective_at": "whenever"},
        {"scope": "no-such-project"},
        {"supersedes_memory_id": "nope"},
        {"attributes": {"big": "x" * 20_000}},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_what_cannot_be_remembered_is_refused(agent, repo, arguments):
    assert agent.error("brain_remember", **{"content": "Something"} | arguments)["code"] in (
        "invalid",
        "not_found",
    )
    assert found(agent, repo) == []


def test_a_dead_provider_is_a_warning_and_nothing_is_lost(agent, repo, home):
    def use(model):
        settings = f'provider = "ollama"\nmodel = "{model}"\nurl = "{server.url}"'
        home.config_file.write_text(f'credentials = "file"\n[embeddings]\n{settings}\n')

    with ModelServer() as server:
        server.always = Reply(400, {"error": "no such model"})
        use("first")
        saved = save(agent, repo, "Deploys need a ticket")
        assert (saved["memory"]["embedded"], "keyword" in saved["embeddingProviderWarning"]) == (False, True)
        reply = agent.call("search_memory", project=repo.path, query="ticket")
        assert (reply["count"], reply["searchMode"]) == (1, "keyword-fallback")
        assert "embeddingProviderWarning" in reply
        assert "embeddingProviderWarning" in agent.briefing(repo)
        assert "embeddingProviderWarning" in agent.call("end_agent_session", session_id=agent.work(repo))

        server.always = None
        use("second")
        saved = save(agent, repo, "Fridays are frozen")
        assert (saved["memory"]["embedded"], "embeddingProviderWarning" in saved) == (True, False)
        assert any("ticket" in text for text in server.embedded)


def test_a_late_retry_does_not_bring_back_a_fact_and_an_id_is_one_scopes(agent, repo):
    for city, chosen in (("Oslo", "a"), ("Rome", "b"), ("Oslo", "a")):
        agent.call("brain_remember", content=city, about="me", attribute="city", memory_id=chosen)
    assert found(agent, repo) == ["Rome"]
    agent.call("brain_remember", content="Tabs", memory_id="c")
    assert (
        "another scope"
        in agent.error("brain_remember", content="Tabs", memory_id="c", scope=repo.path)["message"]
    )


def test_numbers_and_nested_values_under_a_secret_name_are_masked(agent, home):
    attributes = {
        "db_password": 987654321123,
        "secret": {"value": "hunter3hunter3"},
        "colour": {"of": "teal"},
    }
    agent.call("brain_remember", content="The database", attributes=attributes)
    assert [word in stored_bytes(home) for word in (b"987654321123", b"hunter3", b"teal")] == [
        False,
        False,
        True,
    ]
