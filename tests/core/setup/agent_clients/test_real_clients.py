"""The clients' own programs. Only the model that Claude Code talks to is scripted."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.claude_code import (
    PATIENCE_SECONDS,
    PLUGIN,
    ROOT,
    TOOL_PREFIX,
    Model,
    node_folder,
    publish,
    run_client,
    tool_names,
    tool_results,
)
from tests.support.commands import PROGRAM
from tests.support.git_server import served

PIP_CACHE = os.getenv("PIP_CACHE_DIR") or str(Path.home() / ".cache/pip")

pytestmark = pytest.mark.usefixtures("notes")


def install_plugin(source, user):
    run_client("claude", "plugin", "marketplace", "add", source, cwd=user)
    run_client("claude", "plugin", "install", "wherewasi@wherewasi", cwd=user)


def calling_once(name, arguments):
    return Model(lambda request: None if tool_results(request) else (name, arguments))


@pytest.mark.parametrize("folder", [ROOT, PLUGIN])
def test_the_manifests_are_valid(user, folder):
    assert "Validation passed" in run_client("claude", "plugin", "validate", "--strict", folder, cwd=user)


def test_claude_code_starts_the_server_that_setup_added_and_names_the_project(cli, repo):
    cli.json(repo, "capture", "stale cache")
    cli.json(repo, "setup", "claude", "--tools", "resume")
    model = calling_once("mcp__wherewasi__resume", {})
    model.converse("Where was I?", "--allowedTools", "mcp__wherewasi__resume", cwd=repo.path)
    assert "stale cache" in json.dumps(tool_results(model.requests[-1]))
    offered = tool_names(model.requests[-1])
    assert ("mcp__wherewasi__search" in offered, "mcp__wherewasi__save_memory" in offered) == (True, False)

    cli.json(repo, "setup", "claude", "--remove")
    assert "wherewasi" not in run_client("claude", "mcp", "list", cwd=repo.path)


def test_codex_reads_what_setup_wrote_and_setup_what_codex_wrote(cli, user, home):
    cli.json(user, "setup", "codex", "--tools", "all")
    run_client("codex", "mcp", "add", "docs", "--", "docs-server", cwd=user)
    read = json.loads(run_client("codex", "mcp", "get", "wherewasi", "--json", cwd=user))["transport"]
    assert (read["command"], read["args"][-3:]) == (sys.executable, ["mcp", "--tools", "all"])
    assert read["env"] == {"WHEREWASI_HOME": str(home.data_dir)}
    assert "XDG_DATA_HOME" in read["env_vars"]

    assert cli.json(user, "setup", "codex", "--tools", "all")["files"][0]["changed"] is False
    cli.json(user, "setup", "codex", "--remove")
    assert [each["name"] for each in json.loads(run_client("codex", "mcp", "list", "--json", cwd=user))] == [
        "docs"
    ]


@pytest.mark.usefixtures("installed")
def test_the_plugin_with_an_installed_wherewasi_briefs_and_runs_its_commands(cli, user, repo):
    cli.json(repo, "capture", "stale cache -> log the key")
    install_plugin(ROOT, user)
    note = "it's `$HOME`; $(true)"
    model = calling_once(f"{TOOL_PREFIX}capture", {"hypothesis": note})
    model.converse(f"/wherewasi:capture {note}", cwd=repo.path)

    told = json.dumps(model.requests[0]["messages"])
    for words in ("a record of earlier work", "stale cache", "log the key", f"Note: {note}"):
        assert words in told
    assert cli.json(repo, "resume")["hypothesis"] == note

    def follow_the_first_line(request):
        line = re.search(r"`(sh .*? embeddings)`", json.dumps(request["messages"]))[1]
        return None if tool_results(request) else ("Bash", {"command": json.loads(f'"{line}"')})

    model = Model(follow_the_first_line)
    model.converse("/wherewasi:embeddings", "--allowedTools", "Bash(sh:*)", cwd=repo.path)
    (status,) = tool_results(model.requests[-1])
    assert status["content"].split()[:3] == cli.text(repo, "embeddings").split()[:3]
    assert not list(user.glob(".claude/plugins/data/*/env-*"))


@pytest.mark.usefixtures("not_installed")
def test_the_plugin_alone_installs_itself_during_the_first_conversation(
    cli, user, repo, tmp_path, monkeypatch
):
    monkeypatch.setenv("PIP_CACHE_DIR", PIP_CACHE)
    cli.json(repo, "capture", "stale cache")
    with served(publish(tmp_path / "published")) as url:
        install_plugin(url, user)

    def wait_then_resume(request):
        last = json.dumps(tool_results(request)[-1:])
        if any(words in last for words in ("stale cache", "could not install", "No such tool")):
            return None
        if f"{TOOL_PREFIX}resume" in tool_names(request):
            return f"{TOOL_PREFIX}resume", {}
        time.sleep(2)
        return f"{TOOL_PREFIX}install_status", {}

    first = Model(wait_then_resume)
    first.converse("Where was I?", "--allowedTools", f"{TOOL_PREFIX}*", cwd=repo.path)
    (data,) = user.glob(".claude/plugins/data/*")
    assert f"{TOOL_PREFIX}install_status" in tool_names(first.requests[0])
    assert "stale cache" in json.dumps(tool_results(first.requests[-1])), (data / "install.log").read_text()
    pinned = set((ROOT / "packaging/constraints.txt").read_text().lower().split())
    got = {
        each.stem.lower().replace("-", "==") for each in data.glob("env-*/lib/*/site-packages/*.dist-info")
    }
    assert {each for each in got if each.startswith(("mcp=", "click=", "hatchling="))} <= pinned
    assert any(each.startswith("mcp=") for each in got)

    second = Model(lambda _: None)
    second.converse("Hello", cwd=repo.path)
    assert "stale cache" in json.dumps(second.requests[0]["messages"])
    assert f"{TOOL_PREFIX}resume" in tool_names(second.requests[0])


def test_the_typescript_client_runs_a_whole_handover(cli, repo):
    script = Path(__file__).with_name("handover.mjs").read_text()
    done = subprocess.run(
        ["node", "--input-type=module", "-", PROGRAM, repo.path],
        input=script,
        cwd=node_folder(),  # where its imports are found
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    assert "Keyed the cache by user" in cli.text(repo, "resume")
