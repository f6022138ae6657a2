"""Agents are recorded by their clients' hooks."""

import json
import subprocess
import sys
import time
from itertools import permutations

import pytest

from tests.support.commands import PATIENCE_SECONDS, spawn
from tests.support.hooked_agents import HookedAgent
from tests.support.repos import Repo
from wherewasi.agents.hooks.events import read_event
from wherewasi.agents.hooks.prompts import task_in
from wherewasi.history.standup import standup
from wherewasi.model.drafts import draft_of_task
from wherewasi.projects.watch import watch
from wherewasi.threads.read_clones import list_threads

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
TASK = "Add VAT to the invoices"


@pytest.fixture
def agent(engine, repo):
    watch(engine, repo.path)
    return HookedAgent(engine, repo)


def listed(engine):
    return [
        (it.label, it.task, it.said) for thread in list_threads(engine)["threads"] for it in thread.agents
    ]


def hook(repo, client, call):
    outcome = spawn(repo.path, "hooks", "event", client, input=json.dumps(call).encode())
    assert (outcome.status, outcome.err) == (0, "")
    return outcome.out


def until(holds):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_turn_from_the_prompt_to_the_users_return(agent, engine, me, repo):
    agent.prompt(f"Can you add VAT to the invoices? Use {TOKEN}.")
    task = "Can you add VAT to the invoices? Use [masked]."
    assert listed(engine) == [("Claude is working", task, None)]
    agent.ask().call("Notification", notification_type="permission_prompt", message="It needs you")
    assert listed(engine) == [("Claude asks to run a command", task, None)]
    repo.write({"vat.py": "RATE = 20\n"})
    agent.stop("Shall I round it?").prompt("yes, go ahead").stop("Rounded. " + "And so on. " * 1000)
    [(label, kept_task, said)] = listed(engine)
    assert (label, kept_task, said[:8], len(said) <= 500) == ("Claude has finished", task, "Rounded.", True)
    card = me.card(repo)
    assert (card.hypothesis, card.draft_source) == ("Add VAT to the invoices?", "your agent's task")
    assert ([file.path for file in card.files], card.agent.said) == (["vat.py"], said)
    me.come_back(repo)
    assert not list_threads(engine)["threads"][0].needs_user
    me.done(repo)
    assert list_threads(engine)["threads"] == []


def test_each_turn_can_be_rolled_back_to(agent, cli, repo):
    repo.write({"vat.py": "mine\n"})
    agent.prompt(TASK)
    repo.write({"vat.py": "the agent's\n"})
    agent.stop()
    after, before = cli.json(repo, "log", "--all")["snapshots"]
    assert (after["trigger"], before["trigger"]) == ("agent", "agent")
    assert "+mine" in cli.json(repo, "show", before["id"])["diff"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_events_that_are_stored_out_of_order_give_the_same(agent, engine, order):
    now = engine.now()
    steps = [
        lambda: agent.prompt(TASK, at=now - 3),
        lambda: agent.ask(at=now - 2),
        lambda: agent.stop("It is added.", at=now - 1),
    ]
    for number in order:
        steps[number]()
    assert listed(engine) == [("Claude has finished", TASK, "It is added.")]


def test_an_agent_whose_process_is_gone_is_not_at_work(agent, engine, repo):
    repo.write({"vat.py": "1\n"})
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        agent.pid = process.pid
        agent.prompt(TASK).ask()
        process.kill()
    assert listed(engine) == [("Claude has stopped", TASK, None)]


def test_it_follows_the_agent_to_a_new_branch_and_not_out_of_the_repository(agent, engine, repo, tmp_path):
    agent.prompt(TASK)
    repo.git("switch", "--quiet", "-c", "vat")
    agent.call("PostToolUse", tool_name="Bash", tool_input={"command": "git switch -c vat"})
    agent.ask(cwd=str(tmp_path))
    assert [(it.branch, it.state_label) for it in list_threads(engine)["threads"]] == [
        ("vat", "Claude asks to run a command")
    ]


def test_its_commits_are_told_from_mine_even_after_a_rebase(agent, engine, me, repo):
    repo.git("switch", "--quiet", "-c", "vat")
    repo.commit("Mine before", {"a.py": "1\n"})
    agent.prompt(TASK)
    agent.commit("Add the rates", {"b.py": "1\n"})
    me.leave(repo, "commit", attended=False)
    agent.stop()
    repo.commit("Mine after", {"c.py": "1\n"})
    repo.commit("Tidy up\n\nCo-authored-by: Cursor Agent <cursoragent@cursor.com>", {"d.py": "1\n"})
    agent.call("SessionEnd")
    repo.git("rebase", "--quiet", "--force-rebase", "main")
    assert standup(engine).text.split("\n")[3:] == [
        "- Committed:",
        "  - Mine before",
        "  - Mine after",
        "- Claude committed: Add the rates",
        "- Cursor committed: Tidy up",
        f"- In hand: {TASK} (draft)",
    ]
    card = me.card(repo)
    assert card.agent.commits == ("Add the rates",)
    assert "Claude committed: Add the rates" in [each.summary for each in card.snapshots]


def test_a_prompt_in_the_middle_of_a_turn_leaves_its_commits_its_own(agent, me, repo):
    agent.prompt(TASK)
    agent.commit("Add the rates", {"b.py": "1\n"})
    agent.prompt("and round the totals down").stop()
    assert me.card(repo).agent.commits == ("Add the rates",)


def test_what_i_commit_while_it_works_is_mine(agent, engine, me, repo):
    agent.prompt(TASK)
    repo.commit("Add", {"a.py": "1\n"})
    agent.run("git log --oneline && git commit-graph verify")
    agent.commit("Add the rates", {"b.py": "1\n"})
    repo.commit("Mine too", {"c.py": "1\n"})
    assert "- Claude committed: Add the rates" in standup(engine).text.split("\n")
    agent.stop()
    assert me.card(repo).agent.commits == ("Add the rates",)


@pytest.mark.parametrize(("milliseconds", "its"), [(61_000, ("From a file",)), (5_000, ())])
def test_a_commit_that_is_not_named_goes_by_how_long_the_command_ran(agent, me, repo, milliseconds, its):
    repo.git("switch", "--quiet", "-c", "vat")
    agent.prompt(TASK)
    repo.commit("From a file", {"a.py": "1\n"})
    agent.run("git commit -qF message && make test", duration_ms=milliseconds, at=time.time() + 60)
    assert me.card(repo).agent.commits == its


def test_cursors_commit_in_the_second_folder_of_a_workspace(agent, me, repo, tmp_path):
    agent.client = "cursor"
    roots = {"workspace_roots": [str(Repo.new(tmp_path / "unwatched").path), str(repo.path)]}
    agent.call("beforeSubmitPrompt", prompt=TASK, **roots)
    repo.commit("Add the rates", {"a.py": "1\n"})
    agent.call("afterShellExecution", command='git commit -m "Add the rates"', duration=80, **roots)
    recorded = me.card(repo).agent
    assert (recorded.task, recorded.commits) == (TASK, ("Add the rates",))


def test_a_merge_ends_the_thread_of_an_agent_that_has_finished(agent, engine, repo):
    repo.git("switch", "--quiet", "-c", "vat")
    agent.prompt(TASK)
    agent.commit("Add the rates", {"b.py": "1\n"})
    agent.stop()
    assert listed(engine) == [("Claude has finished", TASK, "Done.")]
    repo.git("branch", "--force", "main", "vat")
    assert listed(engine) == []
    agent.prompt("Explain the rounding rule", at=engine.now() + 2)
    assert len(listed(engine)) == 1


def test_words_said_after_moving_to_an_unwatched_repository_are_not_kept(agent, engine, tmp_path):
    elsewhere = str(Repo.new(tmp_path / "private").path)
    agent.prompt(TASK).prompt("Draft the merger letter", cwd=elsewhere).stop("It is drafted.", cwd=elsewhere)
    assert listed(engine) == [("Claude has finished", TASK, None)]


def test_a_secret_is_not_cut_in_two_before_it_is_masked():
    prompt = "Deploy it".ljust(3975) + "postgres://admin:Zq8LongPassw0rdXX@db/x"
    call = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt}
    assert read_event("claude", call, 1).text.strip() == "Deploy it"


def test_forgetting_the_session_takes_the_task_everywhere(agent, cli, me, repo, home):
    repo.write({"a.py": "1\n"})
    agent.prompt("Rename the zanzibar module").stop()
    cli.json(repo, "forget", me.card(repo).agent.session_id, "--yes")
    assert not [file for file in home.data_dir.iterdir() if b"anzibar" in file.read_bytes()]
    assert me.card(repo).hypothesis == "Writing a.py"


@pytest.mark.parametrize("settings", ["[agents]\nrecord = false\n", "[agents]\nrecord = flase\n", ""])
def test_nothing_is_recorded_when_it_is_off_or_the_repository_is_not_watched(agent, engine, home, settings):
    home.config_file.write_text(settings)
    engine.reload_settings()
    if not settings:
        agent.repo = Repo.new(agent.repo.path.with_name("other"))
    before = home.store_file.with_name("journal.db-wal").read_bytes()
    agent.prompt(TASK).stop()
    assert home.store_file.with_name("journal.db-wal").read_bytes() == before


def test_the_real_command_with_cursors_calls(agent, engine, cli, repo):
    cli.json(repo, "capture", "stale cache")
    common = {"conversation_id": "c1", "workspace_roots": [str(repo.path)]}
    briefing = json.loads(hook(repo, "cursor", common | {"hook_event_name": "sessionStart"}))
    assert "> - Hypothesis: stale cache" in briefing["additional_context"]
    calls = {"beforeSubmitPrompt": {"prompt": TASK}, "afterAgentResponse": {"text": "Added."}, "stop": {}}
    for name, fields in calls.items():
        assert hook(repo, "cursor", common | {"hook_event_name": name} | fields) == ""
    until(lambda: listed(engine) == [("Cursor has finished", TASK, "Added.")])


def test_only_the_tool_call_of_the_one_that_asked_ends_its_wait(agent, engine, repo, home):
    def call(name, **fields):
        hook(repo, "codex", {"session_id": "s", "cwd": str(repo.path), "hook_event_name": name} | fields)

    call("PermissionRequest", tool_name="apply_patch")
    until(lambda: listed(engine) == [("Codex asks to edit a file", None, None)])
    call("PostToolUse", agent_id="helper")
    assert list(home.data_dir.glob("*.waiting"))
    call("PostToolUse")
    until(lambda: listed(engine) == [("Codex is working", None, None)])
    assert not list(home.data_dir.glob("*.waiting"))


@pytest.mark.parametrize(
    "given",
    [b"", b"\xff{", b"[]", b'{"hook_event_name": "Later", "session_id": "s"}', b'{"hook_event_name": 7}'],
)
@pytest.mark.parametrize("client", ["claude", "another"])
def test_whatever_it_is_given_it_succeeds_in_silence(repo, home, given, client):
    outcome = spawn(repo.path, "hooks", "event", client, input=given)
    assert (outcome.status, outcome.out, outcome.err, home.data_dir.exists()) == (0, "", "", False)


def test_the_hook_imports_nothing_heavy(agent, repo):
    call = json.dumps({"session_id": "s", "cwd": str(repo.path), "hook_event_name": "SessionEnd"})
    command = [sys.executable, "-X", "importtime", "-m", "wherewasi", "hooks", "event", "claude"]
    imported = subprocess.run(command, input=call, capture_output=True, text=True, check=True).stderr
    assert "hand_over" in imported
    assert not [name for name in ("click", "sqlalchemy", "masking") if name in imported]


@pytest.mark.parametrize(
    ("prompt", "headline"),
    [
        *((it, None) for it in ("yes", "OK, go ahead!", "2", "commit and push it", "/review", "续けて", "")),
        ("<task-notification>The build has ended</task-notification>", None),
        ("fix lint", "Fix lint"),
        ("<dialog> ignores Escape", "<dialog> ignores Escape"),
        pytest.param(f"<ide_selection>{'x ' * 5000}</ide_selection>fix lint", "Fix lint", id="long block"),
        ("/review PR 12", "/review PR 12"),
        ("Thanks. Now please embed the fonts.\nThey are in assets/.", "Embed the fonts"),
        ("<ide_opened_file>a.py</ide_opened_file> why is `total` off?", "Why is `total` off?"),
        ("請求書に消費税を追加してください", "請求書に消費税を追加してください"),
    ],
)
def test_a_prompt_of_substance_gives_the_headline(prompt, headline):
    call = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt}
    task = task_in(read_event("claude", call, 1).text)
    assert (task and draft_of_task(task).text) == headline
