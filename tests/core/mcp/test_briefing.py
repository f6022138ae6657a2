import json

import pytest

from tests.support.agents import step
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
    assert issues == [("twice", "medium"), ("Once", "low"), ("[pending] step 1", "low")]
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
