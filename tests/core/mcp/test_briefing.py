import json

import pytest

from tests.support.agents import step
from tests.support.repos import Repo
from tests.support.teams import FILE, edited
from wherewasi.model import limits
from wherewasi.model.text import DAY


def ranked(agent, repo, **arguments):
    return [
        (it["description"], it["score"]) for it in agent.briefing(repo, **arguments)["briefing"]["actionable"]
    ]


def test_steps_rank_by_status_age_and_scope(agent, repo, clock):
    agent.work(repo, ["auth"], plan_steps=[step(1, "pending")])
    clock.advance(20 * DAY)
    agent.work(repo, ["auth"], plan_steps=[step(2, "in_progress"), step(4, "completed")])
    clock.advance(10 * DAY)
    agent.work(repo, ["billing"], plan_steps=[step(3, "blocked")])
    assert ranked(agent, repo, scope="AUTH") == [("step 2", 0.717), ("step 3", 0.54), ("step 1", 0.258)]
    assert ranked(agent, repo)[0] == ("step 3", 0.9)


def test_a_step_that_a_later_session_completed_is_done(agent, repo):
    agent.work(repo, plan_steps=[step(1, "in_progress", "Add the index"), step(2, "pending")])
    agent.work(repo, plan_steps=[step(9, "completed", "add the  index")])
    assert ranked(agent, repo) == [("step 2", 0.7)]


def test_scope_and_since_filter(agent, repo):
    agent.work(repo, ["auth"], decisions_made=["Old"], open_items=["Twice"], plan_steps=[step(1, "pending")])
    later = agent.work(
        repo, ["billing"], decisions_made=["New"], open_items=["Once", "twice"], files_edited=["a.py"]
    )

    def decided(**arguments):
        return [each["what"] for each in agent.briefing(repo, **arguments)["briefing"]["decisions"]]

    assert (decided(), decided(scope="nothing")) == (["New", "Old"], ["New", "Old"])
    assert (decided(scope="auth"), decided(since=later)) == (["Old"], ["New"])
    assert ranked(agent, repo, since=later) == []
    briefing = agent.briefing(repo)["briefing"]
    issues = [(each["summary"], each["priority"]) for each in briefing["activeIssues"]]
    assert issues == [("twice", "medium"), ("Once", "low")]
    assert (briefing["codebaseNotes"][0]["file"], briefing["preferences"]) == (
        "a.py",
        {"lastScope": "billing"},
    )


def test_it_holds_the_developers_card_and_the_command_prints_it(agent, team, cli):
    team.leave("stale tokens -> log the key")
    team.they_commit("Rotate the token", {FILE: edited(30, "theirs")})
    agent.work(team.mine, summary="Line one\nDecisions\x1b[31m", plan_steps=[step(1, "blocked")])
    card = agent.briefing(team.mine)["briefing"]["card"]
    assert (card["hypothesis"], card["next"], card["files"]) == ("stale tokens", "log the key", [f"{FILE}:3"])
    assert "Rotate the token" in card["changes"][0]
    lines = cli.text(team.mine, "briefing").splitlines()
    assert {"- Hypothesis: stale tokens", "- [blocked] step 1"} <= {*lines}
    assert "Decisions" not in lines
    assert "\x1b" not in "".join(lines)
    assert cli.json(team.mine, "briefing")["briefing"]["card"]["next"] == "log the key"


def test_an_empty_project_has_an_empty_briefing(agent, repo, cli):
    reply = agent.briefing(repo)
    assert (reply["lastSession"], reply["briefing"]["actionable"]) == (None, [])
    assert (reply["tokenSavings"]["estimatedSavedTokens"], reply["tokenSavings"]["compressionRatio"]) == (
        0,
        "1:1",
    )
    assert "Nothing has been saved" in cli.text(repo, "briefing")
    assert cli.error(repo, "briefing", "--max-tokens", "3")["code"] == "invalid"


@pytest.mark.parametrize("word", ["word ", "𝄞漢"])
def test_it_fits_its_budget_and_counts_what_is_sent(agent, repo, word):
    def texts(name):
        return [f"{name} {number} {word * 150}" for number in range(12)]

    agent.call("capture", project=repo.path, hypothesis=f"mine {word * 380}", next=word * 380)
    for name in "abc":
        steps = [step(number, "pending", text) for number, text in enumerate(texts(name))]
        lists = dict.fromkeys(("decisions_made", "open_items", "files_edited"), texts(name))
        agent.work(repo, texts(name), summary=word * 900, plan_steps=steps, **lists)
    for budget in (limits.LEAST_BRIEFING_TOKENS, 900, 2000, 10**6):
        sent = agent.result("get_agent_briefing", project=repo.path, max_tokens=budget).content[0].text
        reply = json.loads(sent)
        savings = reply["tokenSavings"]
        assert savings["briefingTokens"] == pytest.approx(len(sent.encode()) / 4, abs=1)
        assert savings["briefingTokens"] <= budget
        assert savings["estimatedSavedTokens"] == max(
            savings["estimatedSourceTokens"] - savings["briefingTokens"], 0
        )
        assert ("estimate" in savings["method"], "trimmed" in reply) == (True, budget < 10**6)
        assert reply["briefing"]["card"]["hypothesis"].startswith("mine")


def test_an_insight_comes_back_when_it_bears_on_the_work(agent, repo, home):
    home.config_file.unlink()
    agent.call("search", project=repo.path, query="the first search fetches the model")
    lessons = ["Expired login sessions linger because the cache key omits the user", "The logo must be teal"]
    first = agent.work(repo, end=False)
    for saved in (2, 0):
        reply = agent.call("end_agent_session", session_id=first, related_insights=lessons)
        assert reply["relatedInsightsSaved"] == saved
    agent.work(repo, plan_steps=[step(1, "pending", "Stop serving stale auth tokens from the cache")])
    [insight] = agent.briefing(repo)["briefing"]["relatedInsights"]
    assert (insight["summary"], insight["source"], insight["sessionId"]) == (lessons[0], "session", first)
    assert (insight["similarity"] >= 0.3, insight["tags"]) == (True, ["session", f"session:{first}"])
    agent.call("end_agent_session", session_id=agent.work(repo, end=False), related_insights=lessons)
    assert [each["summary"] for each in agent.briefing(repo)["briefing"]["relatedInsights"]] == lessons[:1]


def test_it_has_the_files_that_are_uncommitted_now(agent, repo, cli):
    repo.write({"README.md": "edited\n", "a.lock": "", "cart.py": ""})
    repo.write({f"node_modules/left-pad/{number}.js": "" for number in range(limits.FLOOD_FILES + 1)})
    listed = [
        "README.md (modified)",
        "cart.py (untracked)",
        "a.lock (untracked)",
        "node_modules/left-pad/ (201 new files)",
    ]
    assert agent.briefing(repo)["briefing"]["card"]["uncommitted"] == listed
    assert f"- Uncommitted now: {', '.join(listed)}" in cli.text(repo, "briefing")
    agent.call("capture", project=repo.path, hypothesis="stale cart")
    repo.commit("Add the cart")
    repo.write({f"{number:02}.py": "" for number in range(23)})
    listed = agent.briefing(repo)["briefing"]["card"]["uncommitted"]
    assert (listed[0], listed[20:]) == ("00.py (untracked)", ["and 3 more"])


def test_it_has_the_developers_asides(agent, repo, cli):
    cli.json(repo, "capture", "stale cart", "--aside", "rename the flag")
    assert agent.briefing(repo)["briefing"]["card"]["asides"] == ["rename the flag"]
    assert "- Aside: rename the flag" in cli.text(repo, "briefing")


def test_saved_preferences_are_there_whatever_the_work_is(agent, repo, cli, tmp_path):
    agent.call("brain_remember", content="Answer briefly")
    agent.call("brain_remember", content="Tabs", memory_type="preference", about="me", attribute="indent")
    agent.call("brain_remember", content="Spaces", memory_type="preference", about="me", attribute="indent")
    agent.call("save_memory", project=repo.path, content="No mocks", summary="mocks", tags=["Preference"])
    cli.json(repo, "remember", "Small commits", "--type", "preference")
    cli.json(repo, "remember", "The queue is Kafka")
    cli.json(Repo.new(tmp_path / "blog"), "remember", "British spelling", "--type", "preference")
    agent.call("brain_remember", content="I move to Lima", effective_at="2999-01-01")
    agent.work(repo, summary="Made small commits")
    briefing = agent.briefing(repo)["briefing"]
    texts = [each["text"] for each in briefing["savedPreferences"]]
    assert (texts, briefing["relatedInsights"]) == (
        ["Small commits", "No mocks", "Spaces", "Answer briefly"],
        [],
    )
    assert "preferences and facts\n- Small commits\n" in cli.text(repo, "briefing")


def decisions(agent, repo, **arguments):
    listed = agent.briefing(repo, **arguments)["briefing"]["decisions"]
    return [(each["what"], each["status"], each.get("supersedes")) for each in listed]


def test_decisions_are_ordered_by_when_they_were_made_and_none_is_called_implemented(agent, repo, clock):
    long_session = agent.work(repo, end=False)
    agent.work(repo, decisions_made=["Use Redis"])
    clock.advance(60)
    agent.call("update_agent_session", session_id=long_session, decisions_made=["Drop Redis"])
    assert decisions(agent, repo) == [("Drop Redis", "recorded", None), ("Use Redis", "recorded", None)]
    later, earlier = agent.briefing(repo)["briefing"]["decisions"]
    assert later["decidedAt"] > earlier["decidedAt"]


def test_a_decision_supersedes_the_one_that_it_names(agent, repo, cli):
    first = agent.work(repo, ["cache"], decisions_made=["Use Redis", "Key by user"])
    second = agent.work(repo, end=False)
    reversal = {"old": "use redis", "new": "Use Kafka"}
    for _ in range(2):
        assert "warning" not in agent.call(
            "update_agent_session", session_id=second, superseded_decisions=[reversal]
        )
    assert decisions(agent, repo) == [
        ("Use Kafka", "recorded", "Use Redis"),
        ("Key by user", "recorded", None),
    ]
    assert "UTC; supersedes: Use Redis)" in cli.text(repo, "briefing")
    assert ("Use Redis", "superseded", None) in decisions(agent, repo, scope="cache")
    assert agent.call("get_session_history", session_id=first)["supersededDecisions"] == ["Use Redis"]
    delta = agent.call("get_session_delta", project=repo.path, since=second)
    assert (delta["newDecisions"], delta["supersededDecisions"]) == (["Use Kafka"], ["Use Redis"])


def test_a_decision_can_be_reversed_and_made_again_in_one_session(agent, repo):
    session = agent.work(repo, end=False, decisions_made=["Tabs"])
    for old, new in (("Tabs", "Spaces"), ("Spaces", "Tabs"), ("Tabs", "Spaces")):
        change = {"decisions_made": ["Tabs", "Spaces"], "superseded_decisions": [{"old": old, "new": new}]}
        agent.call("update_agent_session", session_id=session, **change)
        assert decisions(agent, repo) == [(new, "recorded", old)]
    unknown = [{"old": "Never said", "new": "Two spaces"}]
    warning = agent.call("update_agent_session", session_id=session, superseded_decisions=unknown)["warning"]
    assert warning == "The rest is saved. No earlier decision reads: Never said."
    same = [{"old": "Spaces", "new": "spaces"}]
    assert (
        agent.error("update_agent_session", session_id=session, superseded_decisions=same)["code"]
        == "invalid"
    )


def test_nothing_is_said_twice(agent, repo, cli):
    steps = [step(number, "pending") for number in range(7)] + [step(7, "completed")]
    work = {
        "open_items": ["Check the TTL", "Step 0"],
        "decisions_made": ["No ORM", "No TTL"],
        "plan_steps": steps,
    }
    agent.work(repo, **work)
    session = agent.work(repo, summary="Found it", **work)
    for kind in ("decision", "open_item", "reference"):
        link = {
            "source": "other",
            "url": f"https://chat.example/{len(kind)}{kind[0]}",
            "text": f"Linked {kind}",
        }
        agent.call("link_external_event", session_id=session, kind=kind, **link)
    texts = [
        "check the ttl",
        "no orm",
        "no ttl",
        "found it",
        "linked decision",
        "linked open_item",
        "linked reference",
    ]
    texts += [f"step {number}" for number in range(7)]
    for told in (json.dumps(agent.briefing(repo)), cli.text(repo, "briefing")):
        assert {text: told.lower().count(text) for text in texts} == dict.fromkeys(texts, 1)
