import os

import pytest

from tests.support.agents import step

PLAN = """# Fix the café's cache
## Context
## Step 1: Add **the index**
```sh
## 7. not a step
```
### 2. Use it in C#
## Verification
"""
STEPS = ["Add the index", "Use it in C#"]


@pytest.fixture
def plans(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    (folder := tmp_path / "claude/plans").mkdir(parents=True)
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_reads_alike_however_it_was_saved(agent, plans, encoding):
    (plans / "fix.md").write_bytes(PLAN.replace("\n", "\r\n").encode(encoding))
    plan = agent.call("import_claude_plans", plan_file="fix.md")
    assert (plan["title"], [each["description"] for each in plan["steps"]]) == ("Fix the café's cache", STEPS)


def test_unnumbered_headings_are_steps_and_the_newest_is_listed_first(agent, plans):
    (plans / "old.md").write_text("## Overview\n## Design\n### Build it\n")
    (plans / "new.md").write_text("Just prose.")
    os.utime(plans / "old.md", (1e9, 1e9))
    assert [each["title"] for each in agent.call("import_claude_plans")["plans"]] == ["new", "old"]
    assert agent.call("import_claude_plans", plan_file="old.md")["totalSteps"] == 2
    assert "no ##" in agent.error("import_claude_plans", plan_file="new.md")["message"]


def test_importing_again_keeps_progress_and_the_agents_own_steps(agent, repo, plans):
    (plans / "fix.md").write_text(PLAN, "utf-8")
    session = agent.work(repo, end=False, plan_steps=[step(1, "blocked")])
    first = agent.call("import_claude_plans", plan_file="fix.md", session_id=session)["steps"][0]
    agent.call("update_agent_session", session_id=session, plan_steps=[first | {"status": "completed"}])
    assert (
        agent.call("import_claude_plans", plan_file="fix.md", session_id=session)["attachedToSession"]
        == session
    )
    steps = agent.call("get_session_history", session_id=session)["planSteps"]
    assert [each["status"] for each in steps] == ["blocked", "completed", "pending"]
    (plans / "fix.md").write_text(f"## 1. A new first step\n{PLAN}", "utf-8")
    agent.call("import_claude_plans", plan_file="fix.md", session_id=session)
    *same, added = agent.call("get_session_history", session_id=session)["planSteps"]
    assert (same, added["description"]) == (steps, "A new first step")


def test_nothing_outside_the_folder_is_read(agent, plans, tmp_path):
    (outside := tmp_path / "private.md").write_text("# Private\n## Salary\n")
    (plans / "link.md").symlink_to(outside)
    for name in ("../../private.md", outside, "link.md"):
        assert agent.error("import_claude_plans", plan_file=name)["code"] == "forbidden"
    for name in ("none.md", ".", "a\0b", "x" * 5000):
        assert agent.error("import_claude_plans", plan_file=name)["code"] == "not_found"
    assert agent.call("import_claude_plans")["plans"] == []
    (plans / "link.md").unlink()
    plans.rmdir()
    assert "no plans folder" in agent.error("import_claude_plans")["message"]


def test_a_plan_in_another_encoding_is_not_refused(agent, plans):
    (plans / "fix.md").write_bytes(PLAN.encode("cp1252"))
    assert agent.call("import_claude_plans", plan_file="fix.md")["title"] == "Fix the caf\ufffd's cache"


LISTED = """# Add VAT
## Context
1. Invoices lack it
## Implementation steps
1. **Add** the rate
   to the settings
   - not a step
   1. nor this
   ```sh
   2. nor code
   ```
2) Print it
## Risks
1. Rounding
## Verification steps
1. Run the tests
"""


@pytest.mark.parametrize(
    ("markdown", "steps"),
    [
        (LISTED, ["Add the rate to the settings", "Print it"]),
        ("# Add VAT\n\n1. Add the rate\n\n**2. Print it**\n", ["Add the rate", "Print it"]),
        (
            "## Server\n1. Add the rate\n2. Print it\n## Update the docs\n"
            "## Verification\n### By hand\n1. Look\n",
            ["Add the rate", "Print it", "Update the docs"],
        ),
        ("## Step 1: Add the rate\n1. Open the file\n## Step 2: Print it\n", ["Add the rate", "Print it"]),
    ],
    ids=["under a heading for them", "under the title", "beside headings", "under numbered headings"],
)
def test_a_numbered_list_gives_the_steps(agent, plans, markdown, steps):
    (plans / "vat.md").write_text(markdown)
    plan = agent.call("import_claude_plans", plan_file="vat.md")
    assert [each["description"] for each in plan["steps"]] == steps
