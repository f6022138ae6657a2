"""Several agents in several worktrees of one project: each is told of its own work, and changes only that."""

import pytest
from msgspec.structs import replace

from tests.support.agents import step
from wherewasi.model.ids import new_id
from wherewasi.model.sessions import Item, Session
from wherewasi.model.text import MINUTE
from wherewasi.projects.from_folder import locate
from wherewasi.store import sessions

LINK = {"source": "other", "url": "https://chat.example/1", "text": "Agreed there"}


@pytest.fixture
def vat(repo, tmp_path):
    return repo.worktree(tmp_path / "vat", "vat")


@pytest.fixture
def fonts(repo, tmp_path):
    return repo.worktree(tmp_path / "fonts", "fonts")


def steps_to_take(agent, repo):
    return [each["description"] for each in agent.briefing(repo)["briefing"]["actionable"]]


def open_items(agent, repo, **arguments):
    return [each["summary"] for each in agent.briefing(repo, **arguments)["briefing"]["activeIssues"]]


def save_sessions(engine, repo, count=1, **fields):
    """Store sessions directly, as hooks do, and return the last."""
    place = locate(engine, repo.path).place
    where = {"branch": place.branch.name, "branch_id": place.branch.id, "worktree": str(place.checkout.path)}
    with engine.store.writing() as connection:
        for _ in range(count):
            now = engine.now()
            session = Session(new_id(now), place.checkout.project.id, now, now, **where, **fields)
            sessions.save(connection, session, now)
    return session


def touch(engine, session):
    with engine.store.writing() as connection:
        sessions.save(connection, replace(session, updated_at=engine.now()), engine.now())


def test_a_briefing_has_its_own_branchs_work_and_only_names_the_others(agent, cli, repo, vat, fonts):
    own = agent.work(vat, summary="Half of VAT", plan_steps=[step(2, "pending", "Print the rate")])
    other = agent.work(
        fonts, summary="Half of fonts", plan_steps=[step(2, "in_progress", "Embed")], open_items=["Licence"]
    )
    reply = agent.briefing(vat)
    briefing, last = reply["briefing"], reply["lastSession"]
    assert (last["sessionId"], last["branch"], last["summary"]) == (own, "vat", "Half of VAT")
    assert [(it["description"], it["branch"]) for it in briefing["actionable"]] == [("Print the rate", "vat")]
    assert briefing["activeIssues"] == []
    [named] = briefing["otherBranches"]
    assert (named["branch"], named["worktree"], named["sessionId"]) == ("fonts", str(fonts.path), other)
    text = cli.text(vat, "briefing")
    assert text.startswith("Briefing for shop, on vat\n")
    assert "On other branches (not this one's work)\n- fonts: Half of fonts" in text
    assert agent.briefing(repo)["lastSession"] is None


def test_other_worktrees_push_nothing_out(agent, engine, vat, fonts):
    own = agent.work(vat, decisions_made=["Round once"], plan_steps=[step(1, "pending")], open_items=["Ask"])
    save_sessions(engine, fonts, 120, summary="Busy")
    reply = agent.briefing(vat)
    assert (reply["lastSession"]["sessionId"], reply["briefing"]["decisions"][0]["what"]) == (
        own,
        "Round once",
    )
    assert (steps_to_take(agent, vat), open_items(agent, vat)) == (["step 1"], ["Ask"])
    assert agent.call("resume", project=vat.path)["agent"]["open_items"] == ["Ask"]


def test_two_clones_on_one_branch_each_lead_with_their_own(agent, repo, tmp_path):
    repo.git("remote", "add", "origin", "https://forge.example/acme/shop")
    clone = repo.clone(tmp_path / "clone")
    clone.git("remote", "set-url", "origin", "https://forge.example/acme/shop")
    own = agent.work(repo, plan_steps=[step(1, "pending", "Mine")])
    agent.work(clone, plan_steps=[step(1, "in_progress", "Theirs")])
    reply = agent.briefing(repo)
    assert reply["lastSession"]["sessionId"] == own
    steps = [(each["description"], each.get("worktree")) for each in reply["briefing"]["actionable"]]
    assert steps == [("Mine", None), ("Theirs", str(clone.path))]


def test_detached_worktrees_on_one_commit_are_told_apart(agent, vat, fonts):
    for worktree in (vat, fonts):
        worktree.git("switch", "--detach")
        agent.work(worktree, plan_steps=[step(1, "pending", worktree.path.name)])
    assert (steps_to_take(agent, vat), steps_to_take(agent, fonts)) == (["vat"], ["fonts"])


def test_a_deleted_branchs_steps_go_and_a_renamed_ones_stay(agent, repo):
    repo.git("switch", "-c", "spike")
    agent.work(repo, plan_steps=[step(1, "pending")], open_items=["Ask"], decisions_made=["No ORM"])
    repo.git("branch", "-m", "trial")
    [kept] = agent.briefing(repo)["briefing"]["actionable"]
    assert (kept["description"], kept["branch"]) == ("step 1", "trial")
    repo.git("switch", "main")
    assert [each["branch"] for each in agent.briefing(repo)["briefing"]["otherBranches"]] == ["trial"]

    repo.git("branch", "-D", "trial")
    repo.commit("Move on")  # or a namesake made within the second would have the same reflog
    for command in (("switch", "main"), ("switch", "-c", "trial"), ("switch", "main")):
        repo.git(*command)
        reply = agent.briefing(repo)
        briefing = reply["briefing"]
        assert (reply["lastSession"], briefing["actionable"], briefing["activeIssues"]) == (None, [], [])
        assert "otherBranches" not in briefing
        assert [(each["what"], each["branch"]) for each in briefing["decisions"]] == [("No ORM", "trial")]


def test_a_link_lands_on_its_own_worktrees_session(agent, repo, vat, fonts):
    own = agent.work(vat, end=False)
    agent.work(fonts, end=False)
    assert agent.call("link_external_event", project=vat.path, **LINK)["sessionId"] == own
    assert agent.error("link_external_event", project=repo.path, **LINK)["code"] == "not_found"
    assert "more than one worktree" in agent.error("link_external_event", project="shop", **LINK)["message"]


def test_a_link_follows_its_agent_to_a_new_branch_but_not_a_session_that_has_ended(agent, repo):
    session = agent.work(repo, end=False)
    repo.git("switch", "-c", "fix")
    assert agent.call("link_external_event", project=repo.path, **LINK)["sessionId"] == session
    agent.call("end_agent_session", session_id=session)
    repo.git("switch", "main")
    assert agent.error("link_external_event", project=repo.path, **LINK)["code"] == "not_found"


def test_what_one_branch_finishes_stays_open_on_another(agent, vat, fonts):
    first = agent.work(
        vat, plan_steps=[step(2, "pending", "Write the tests")], open_items=["Update the docs"]
    )
    other = agent.work(
        fonts, plan_steps=[step(2, "completed", "Write the tests")], open_items=["Update the docs"]
    )
    agent.call("update_agent_session", session_id=other, resolved_items=["Update the docs"])
    assert (steps_to_take(agent, vat), open_items(agent, vat)) == (["Write the tests"], ["Update the docs"])
    assert (steps_to_take(agent, fonts), open_items(agent, fonts)) == ([], [])
    delta = agent.call("get_session_delta", project=vat.path, since=first)
    branches = [
        [each["branch"] for each in delta[name]] for name in ("pendingPlanSteps", "completedPlanSteps")
    ]
    assert branches == [["vat"], ["fonts"]]


def test_an_item_that_only_another_branch_has_can_be_closed(agent, repo, vat):
    agent.work(repo, open_items=["Add VAT"])
    agent.work(vat, resolved_items=["Add VAT"])
    assert open_items(agent, repo) == []


def test_agents_side_by_side_in_one_worktree_keep_their_own_steps(agent, repo):
    first, second = agent.work(repo, end=False), agent.work(repo, end=False)
    for session, status in ((first, "pending"), (second, "completed")):
        agent.call(
            "update_agent_session", session_id=session, plan_steps=[step(2, status, "Write the tests")]
        )
    assert [each["sessionId"] for each in agent.briefing(repo)["briefing"]["actionable"]] == [first]


def test_an_open_item_stays_however_many_sessions_follow(agent, engine, repo):
    agent.work(repo, open_items=["Check the TTL"])
    save_sessions(engine, repo, 120, summary="Something else")
    assert open_items(agent, repo) == ["Check the TTL"]
    assert agent.call("resume", project=repo.path)["agent"]["open_items"] == ["Check the TTL"]
    agent.work(repo, resolved_items=["Check the TTL"])
    assert open_items(agent, repo) == []


def test_items_that_do_not_fit_are_counted(agent, cli, repo):
    agent.work(repo, open_items=[f"Item {number} {'word ' * 20}" for number in range(60)])
    briefing = agent.briefing(repo)["briefing"]
    assert briefing["moreIssues"] == 60 - len(briefing["activeIssues"]) > 0
    assert f"- and {briefing['moreIssues']} more: wherewasi briefing --max-tokens" in cli.text(
        repo, "briefing"
    )
    assert len(open_items(agent, repo, max_tokens=20_000)) == 60


class TestRecordedByHooks:
    def test_the_last_one_shows_its_task_and_reply(self, agent, cli, engine, vat):
        agent.work(vat, summary="Earlier")
        commits = (Item("Add the rate", engine.now()),)
        recorded = save_sessions(engine, vat, task="Add VAT", said="It is in.", commits=commits)
        last = agent.briefing(vat)["lastSession"]
        assert (last["sessionId"], last["task"], last["summary"]) == (recorded.id, "Add VAT", "It is in.")
        assert "- Its task: Add VAT\n- It is in.\n- Committed: Add the rate" in cli.text(vat, "briefing")

    def test_one_with_no_reply_yet_comes_with_the_reply_before(self, agent, engine, vat):
        save_sessions(engine, vat, task="Add VAT", said="It is in.")
        save_sessions(engine, vat, task="Test it")
        reply = agent.briefing(vat)
        assert (reply["lastSession"]["task"], reply["lastSummary"]) == ("Test it", "It is in.")

    def test_what_the_agent_wrote_meanwhile_comes_first(self, agent, engine, clock, vat):
        recorded = save_sessions(engine, vat, task="Add VAT", said="It is in.")
        written = agent.work(vat, summary="Added the rate")
        clock.advance(MINUTE)
        touch(engine, recorded)
        assert agent.briefing(vat)["lastSession"]["sessionId"] == written

    def test_a_link_never_lands_on_one(self, agent, engine, vat):
        recorded = save_sessions(engine, vat, task="Add VAT")
        assert agent.error("link_external_event", project=vat.path, **LINK)["code"] == "not_found"
        written = agent.work(vat, end=False)
        touch(engine, recorded)
        assert agent.call("link_external_event", project=vat.path, **LINK)["sessionId"] == written

    def test_they_push_nothing_out(self, agent, engine, vat):
        agent.work(vat, plan_steps=[step(1, "pending")], open_items=["Ask"], decisions_made=["Round once"])
        save_sessions(engine, vat, 120, task="A question", said="An answer")
        assert (steps_to_take(agent, vat), open_items(agent, vat)) == (["step 1"], ["Ask"])
        assert agent.briefing(vat)["briefing"]["decisions"][0]["what"] == "Round once"
        work = agent.call("resume", project=vat.path)["agent"]
        assert ([each["id"] for each in work["steps"]], work["open_items"]) == (["1"], ["Ask"])

    def test_search_and_history_have_its_words(self, agent, engine, vat):
        commits = (Item("Feed the okapi", engine.now()),)
        recorded = save_sessions(
            engine, vat, task="Count the zebras", said="The giraffe ran", commits=commits
        )
        for word, label in (("zebras", "task"), ("giraffe", "reply"), ("okapi", "commit")):
            [hit] = agent.call("search", project=vat.path, query=word)["results"]
            assert (hit["id"], hit["text"], hit["passage"]["label"]) == (
                recorded.id,
                "Count the zebras",
                label,
            )
        [listed] = agent.call("get_session_history", project=vat.path)["sessions"]
        assert (listed["task"], listed["summary"]) == ("Count the zebras", "The giraffe ran")
        assert agent.call("get_session_history", session_id=recorded.id)["commits"] == ["Feed the okapi"]
