"""The real Claude Code and Codex call the hooks that setting up wrote. Only their models are scripted."""

import json
import time

import pytest

from tests.support.claude_code import ROOT, Model, run_client, tool_results
from tests.support.codex import CodexModel, has_tool_result
from tests.support.commands import PATIENCE_SECONDS
from wherewasi.threads.read_clones import list_threads

TASK = "Add VAT to the invoices"
WORK = "echo 1 > rates.py && git add rates.py && git commit -qm 'Add the rates' && echo 1 > vat.py"

pytestmark = pytest.mark.usefixtures("notes")


def until(read, wanted):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := read()) != wanted and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("way", ["claude", "codex", "plugin"])
def test_a_whole_run_is_briefed_and_recorded(cli, me, engine, repo, user, way):
    repo.git("switch", "--quiet", "-c", "vat")
    cli.json(repo, "capture", "stale cache")
    name, while_at_work = "Codex" if way == "codex" else "Claude", []

    def labels():
        return [agent.label for thread in list_threads(engine)["threads"] for agent in thread.agents]

    def script(request):
        if has_tool_result(request) if way == "codex" else tool_results(request):
            return None
        while_at_work.extend(until(labels, [f"{name} is working"]))
        return ("exec_command", {"cmd": WORK}) if way == "codex" else ("Bash", {"command": WORK})

    if way == "plugin":
        run_client("claude", "plugin", "marketplace", "add", ROOT, cwd=user)
        run_client("claude", "plugin", "install", "wherewasi@wherewasi", cwd=user)
    else:
        cli.json(repo, "setup", way)
    if way == "codex":
        (model := CodexModel(script)).converse(TASK, cwd=repo.path)
    else:
        (model := Model(script)).converse(TASK, "--allowedTools", "Bash", cwd=repo.path)

    def recorded():
        card = me.card(repo)
        return card.agent.status, card.agent.task, card.agent.said, card.agent.commits, card.totals.files

    wanted = ("ended", TASK, "Done.", ("Add the rates",), 1)
    assert while_at_work == [f"{name} is working"]
    assert until(recorded, wanted) == wanted
    assert "Hypothesis: stale cache" in json.dumps(model.requests[0])
    assert cli.json(repo, "back", "--no-open")["agent"]["resume"].startswith(name.lower())


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("client", ["claude", "codex"])
def test_an_agent_is_briefed_again_after_compaction(cli, repo, client):
    cli.json(repo, "capture", "stale cache")
    cli.json(repo, "setup", client)
    call = ("exec_command", {"cmd": "true"}) if client == "codex" else ("Bash", {"command": "true"})

    def script(_):
        is_full = len(model.requests) == 3
        model.tokens_in_use = 990_000 if is_full else 1
        if is_full:
            cli.json(repo, "capture", "the key lacks the locale")
        return call if len(model.requests) <= 3 else None

    if client == "codex":
        (model := CodexModel(script)).converse(TASK, cwd=repo.path)
    else:
        (model := Model(script)).converse(TASK, "--allowedTools", "Bash", cwd=repo.path)
    assert "the key lacks the locale" not in json.dumps(model.requests[2])
    assert "Hypothesis: the key lacks the locale" in json.dumps(model.requests[-1])
