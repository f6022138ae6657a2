from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agents import step
from tests.support.disk import stored_bytes
from tests.support.repos import Repo
from wherewasi.model import limits
from wherewasi.model.text import DAY, HOUR

SECRET = "ghp_" + "a1B2c3D4e5" * 4


def test_ending_with_only_an_id_keeps_every_turn(agent, repo):
    session = agent.work(repo, ["auth"], end=False, decisions_made=["Key by user"], files_edited=["a.py"])
    more = {"decisions_made": ["key  by USER", "No TTL"], "files_edited": ["A.py"], "summary": "Half done"}
    agent.call("update_agent_session", session_id=session, plan_steps=[step(1, "pending")], **more)
    agent.call(
        "update_agent_session", session_id=session, plan_steps=[step(2, "pending"), step(1, "blocked")]
    )
    ended = agent.call("end_agent_session", session_id=session)
    assert (ended["decisionsMade"], ended["filesEdited"]) == (["Key by user", "No TTL"], ["a.py", "A.py"])
    assert ended["planSteps"] == [step(1, "blocked"), step(2, "pending")]
    assert (ended["summary"], ended["scope"], ended["agent"]) == ("Half done", ["auth"], "tester")
    assert "no tokens are saved yet" in ended["tokenSavingsNote"]


def test_it_can_be_amended_for_a_day_after_its_first_end(agent, repo, clock):
    session = agent.work(repo)
    clock.advance(23 * HOUR)
    assert agent.call("end_agent_session", session_id=session, summary="Late")["summary"] == "Late"
    clock.advance(2 * HOUR)
    assert agent.error("update_agent_session", session_id=session, summary="Later")["code"] == "forbidden"
    link = {"source": "other", "url": "u", "text": "t"}
    assert agent.error("link_external_event", project=repo.path, **link)["code"] == "not_found"


def test_an_abandoned_session_is_closed_with_its_summary_and_reopens(agent, repo, clock):
    silent, talkative = agent.work(repo, end=False), agent.work(repo, end=False, summary="Found the cause")
    clock.advance(HOUR - 60)
    assert "staleSessionsClosed" not in agent.briefing(repo)
    clock.advance(120)
    reply = agent.briefing(repo)
    assert reply["staleSessionsClosed"] == 2
    assert (reply["lastSession"]["summary"], reply["lastSession"]["autoClosed"]) == ("Found the cause", True)
    assert agent.call("get_session_history", session_id=silent)["summary"].startswith("Auto-closed: session")
    assert "staleSessionsClosed" not in agent.briefing(repo)
    assert not {"endedAt", "autoClosed"} & {*agent.call("update_agent_session", session_id=talkative)}


def test_an_open_item_is_resolved_from_a_later_session_and_stays_so(agent, repo):
    first = agent.work(repo, open_items=["Check the TTL", "Ask about retries"])
    second = agent.work(repo, end=False, open_items=["check the ttl"])
    reply = agent.call(
        "update_agent_session", session_id=second, resolved_items=["Check the TTL", "Unheard of"]
    )
    assert (reply["openItems"], reply["warning"].endswith("Unheard of")) == ([], True)
    agent.call("update_agent_session", session_id=second, open_items=["check the ttl"])
    assert [it["summary"] for it in agent.briefing(repo)["briefing"]["activeIssues"]] == ["Ask about retries"]
    assert agent.call("get_session_history", session_id=first)["openItems"] == ["Ask about retries"]


def test_the_delta_holds_only_what_is_new(agent, repo, clock):
    steps = [step(1, "pending"), step(2, "pending")]
    session = agent.work(
        repo, ["auth"], end=False, decisions_made=["Old"], open_items=["A"], plan_steps=steps
    )
    clock.advance(60)
    now = agent.call("get_session_delta", project=repo.path, since=session)["now"]
    assert agent.call("get_session_delta", project=repo.path, since=now)["changedSessions"] == 0
    again = {"decisions_made": ["Old", "New"], "plan_steps": [step(1, "completed"), step(2, "pending")]}
    agent.call("update_agent_session", session_id=session, resolved_items=["A"], **again)
    delta = agent.call("get_session_delta", project=repo.path, since=now)
    assert (delta["newDecisions"], delta["newScope"], delta["resolvedItems"]) == (["New"], [], ["A"])
    assert delta["completedPlanSteps"] == [step(1, "completed") | {"sessionId": session, "branch": "main"}]
    assert (delta["pendingPlanSteps"], delta["sessionIds"]) == ([], [session])
    assert agent.call("get_session_delta", project=repo.path, since=session)["newScope"] == ["auth"]
    assert agent.call("get_session_delta", project=repo.path, since=now, scope="billing")["sessionIds"] == []
    assert agent.error("get_session_delta", project=repo.path, since="some day")["code"] == "invalid"


def test_history_is_compact_and_says_when_it_caps(agent, repo):
    agent.work(repo, summary="x" * 300, open_items=list("abcdefg"), plan_steps=[step(1, "blocked")])
    [session] = (reply := agent.call("get_session_history", project=repo.path, limit=99))["sessions"]
    assert (reply["mode"], reply["limitCappedFrom"], reply["limitApplied"]) == ("compact", 99, 50)
    assert (len(session["summary"]), session["summaryTruncated"]) == (281, True)
    assert (session["counts"]["openItems"], session["openItemsPreview"]) == (7, list("abcde"))
    assert session["planStepsStatus"]["blocked"] == 1
    verbose = agent.call("get_session_history", project=repo.path, verbose=True)
    assert len(verbose["sessions"][0]["summary"]) == 300


def test_a_link_is_typed_by_its_source_and_replaces_its_namesake(agent, repo):
    session = agent.work(repo)
    link = {"source": "github", "url": "https://forge.example/a/b/pull/7", "repo": "a/b", "number": 7}
    agent.call("link_external_event", project=repo.path, text="First", **link)
    reply = agent.call(
        "link_external_event", session_id=session, text="Agreed", kind="decision", ts="1", **link
    )
    [found] = reply["externalRefs"]
    assert found.pop("addedAt").endswith("Z")
    del link["source"]
    assert found == link | {"kind": "github_pr", "role": "decision", "text": "Agreed"}
    [decision] = agent.briefing(repo)["briefing"]["decisions"]
    assert (decision["what"], decision["url"]) == ("Agreed", link["url"])
    agent.call("link_external_event", session_id=session, source="other", url="u", text="Background")
    assert [each["text"] for each in agent.briefing(repo)["lastSession"]["externalRefs"]] == ["Background"]


def test_two_agents_at_once_both_keep_their_changes(agent, repo):
    session, names = agent.work(repo, end=False), [f"{number}.py" for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda it: agent.call("update_agent_session", session_id=session, files_edited=[it]), names
            )
        )
    assert sorted(agent.call("get_session_history", session_id=session)["filesEdited"]) == sorted(names)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"decision_made": ["x"]}, "did you mean `decisions_made`"),
        ({"plan_steps": [step(1, "done")]}, "plan_steps.0.status"),
        ({"plan_steps": [step(1, "pending", " ")]}, "blank"),
        ({"open_items": "one"}, "open_items"),
        ({"open_items": ["x" * (limits.SESSION_ITEM_CHARS + 1)]}, "over 2,000"),
        ({"open_items": list(map(str, range(limits.SESSION_ITEMS + 1)))}, "over 500"),
        ({"open_items": [f"{number} " + "x " * 900 for number in range(200)]}, "over 300,000"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(agent, repo, arguments, said):
    session = agent.work(repo, summary="Kept")
    assert (
        said
        in agent.error("update_agent_session", session_id=session, summary="Lost", **arguments)["message"]
    )
    assert agent.call("get_session_history", session_id=session)["summary"] == "Kept"


def test_an_id_must_be_a_session_of_that_project(agent, repo, tmp_path):
    session, other = agent.work(repo), Repo.new(tmp_path / "other").path
    snapshot = agent.call("capture", project=repo.path)["id"]
    for wrong in ("nope", "", "é", snapshot):
        assert agent.error("end_agent_session", session_id=wrong)["code"] == "not_found"
    for tool in ("update_agent_session", "get_session_history"):
        assert agent.error(tool, session_id=session, project=other)["code"] == "forbidden"
    assert agent.error("get_session_delta", since=session, project=other)["code"] == "forbidden"


def test_secrets_are_masked_everywhere(agent, repo, home):
    said = f"use {SECRET} here"
    session = agent.work(repo, [said], end=False, summary=said, plan_steps=[step(1, "blocked", said)])
    agent.call("link_external_event", session_id=session, source="file", url=said, text=said, path=said)
    reply = agent.call("end_agent_session", session_id=session, open_items=[said], related_insights=[said])
    assert SECRET not in str(reply)
    assert SECRET.encode() not in stored_bytes(home)


def test_a_session_is_found_shown_exported_and_forgotten(agent, repo, cli, home, tmp_path, monkeypatch):
    session = agent.work(repo, decisions_made=["Round the zebra once"], plan_steps=[step(1, "pending")])
    [hit] = cli.json(repo, "search", "zebra", "--kind", "session")["results"]
    assert hit["id"] == session
    assert "Round the zebra once" in cli.text(repo, "show", session)
    shown = cli.json(repo, "show", session)
    cli.json(repo, "export", tmp_path / "all.jsonl")
    cli.json(repo, "forget", session, "--yes")
    assert b"zebra" not in stored_bytes(home)
    monkeypatch.setenv("WHEREWASI_HOME", str(tmp_path / "elsewhere"))
    cli.json(repo, "import", tmp_path / "all.jsonl")
    assert cli.json(repo, "show", session) == shown


def test_a_session_follows_its_agent_to_a_new_branch_and_outlasts_its_folder(agent, repo, cli, clock):
    session = agent.work(repo, end=False)
    repo.git("switch", "-c", "fix")
    steps = [step(1, "pending"), step(2, "completed"), step(3, "in_progress")]
    agent.call("update_agent_session", session_id=session, summary="Found it", plan_steps=steps)
    work = cli.json(repo, "resume")["agent"]
    assert (work["summary"], [each["id"] for each in work["steps"]]) == ("Found it", ["3", "1"])
    assert "From the agent tester" in cli.text(repo, "resume")
    assert cli.json(repo, "resume", "--branch", "main")["agent"] is None

    agent.call(
        "update_agent_session", session_id=session, plan_steps=[step(1, "completed"), step(3, "completed")]
    )
    assert cli.json(repo, "resume")["agent"]["steps"] == []
    clock.advance(DAY / 100)
    agent.call("capture", project=repo.path, hypothesis="my own idea")
    assert cli.json(repo, "resume")["agent"] is None
    repo.path.rename(repo.path.with_name("moved"))
    assert agent.call("end_agent_session", session_id=session, summary="Done")["branch"] == "fix"


def test_the_card_keeps_open_work_past_a_short_session_until_the_user_has_moved_on(agent, repo, clock):
    def shown():
        work = agent.call("resume", project=repo.path)["agent"]
        return work and (work["summary"], [each["description"] for each in work["steps"]])

    agent.work(repo, summary="Planned", plan_steps=[step(1, "pending"), step(2, "pending")])
    agent.work(repo, summary="Answered a question", plan_steps=[step(9, "completed", "step 1")])
    for days, expected in ((1, ("Answered a question", ["step 2"])), (7, None)):
        clock.advance(days * DAY)
        agent.call("capture", project=repo.path, hypothesis=f"idea {days}")
        assert shown() == expected


def test_notes_outlast_a_change_of_status(agent, repo):
    session = agent.work(repo, plan_steps=[step(1, "blocked") | {"notes": "Needs a sign-off"}])
    [kept] = agent.call("update_agent_session", session_id=session, plan_steps=[step(1, "pending")])[
        "planSteps"
    ]
    assert (kept["status"], kept["notes"]) == ("pending", "Needs a sign-off")


def test_what_the_briefing_shows_can_be_closed_and_the_delta_says_so(agent, repo):
    first = agent.work(repo, summary="Found it", open_items=["word " * 200], decisions_made=list("1234567"))
    agent.call(
        "link_external_event", session_id=first, source="other", url="u", text="Review", kind="open_item"
    )
    for _ in range(16):
        last = agent.call("start_agent_session", project=repo.path)["sessionId"]
    reply = agent.briefing(repo, max_tokens=9000)
    assert (reply["lastSummary"], reply["briefing"]["decisions"][0]["what"]) == ("Found it", "7")
    shown = [each["summary"] for each in reply["briefing"]["activeIssues"]]
    assert (shown[0][-1], shown[1]) == ("…", "Review")
    assert "warning" not in agent.call("update_agent_session", session_id=last, resolved_items=shown)
    assert agent.briefing(repo)["briefing"]["activeIssues"] == []
    assert len(agent.call("get_session_delta", project=repo.path, since=last)["resolvedItems"]) == 2


def test_a_known_step_needs_only_its_id_and_status(agent, repo):
    session = agent.work(repo, end=False, plan_steps=[step(2, "blocked", "Add the index") | {"notes": "Big"}])
    reply = agent.call(
        "update_agent_session", session_id=session, plan_steps=[{"id": 2, "status": "completed"}]
    )
    assert reply["planSteps"] == [step(2, "completed", "Add the index") | {"notes": "Big"}]
    error = agent.error(
        "update_agent_session", session_id=session, plan_steps=[{"id": 3, "status": "pending"}]
    )
    assert (error["code"], "`description`" in error["hint"]) == ("invalid", True)


def test_an_id_alone_takes_over_the_step_that_an_earlier_session_left(agent, repo):
    later = agent.work(repo, end=False)
    agent.work(repo, plan_steps=[step(1, "pending", "Run the tests"), step(2, "pending", "Run the tests")])
    for status in ("in_progress", "completed"):
        agent.call("update_agent_session", session_id=later, plan_steps=[{"id": "2", "status": status}])
    assert [each["id"] for each in agent.briefing(repo)["briefing"]["actionable"]] == ["1"]


def test_an_id_that_two_sessions_have_is_not_guessed(agent, repo):
    for description in ("Add the index", "Print the rate"):
        agent.work(repo, plan_steps=[step(2, "pending", description)])
    session = agent.work(repo, end=False)
    error = agent.error(
        "update_agent_session", session_id=session, plan_steps=[{"id": "2", "status": "completed"}]
    )
    assert error["message"].endswith("Print the rate; Add the index.")
    assert len(agent.briefing(repo)["briefing"]["actionable"]) == 2
