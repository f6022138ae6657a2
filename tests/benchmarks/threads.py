"""The list of threads and stand-up notes with 200 branches, and the time that an agent waits for a hook."""

import json
import os
import statistics
import subprocess
import sys
import time
from functools import partial

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.commands import PROGRAM
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.engine import Engine
from wherewasi.system.home import Home

_BRANCHES = 200
_WORKTREES = 3
_ROUNDS = 7
# Long enough for the process that a hook leaves behind to end, or it would slow the next.
_PAUSE_SECONDS = 0.8


def measure(folder, repository):
    origin = Repo(repository) if repository else Repo.new(folder / "origin")
    repo, home = origin.clone(folder / "shop"), Home.at(folder / "home")
    _make_branches(repo, home, folder)
    home.config_file.write_text('[embeddings]\nprovider = "off"\n')
    variables = os.environ | {"WHEREWASI_HOME": str(home.data_dir)}

    def run(*arguments, **options):
        command = [PROGRAM, *arguments]
        return subprocess.run(
            command, cwd=repo.path, env=variables, capture_output=True, check=True, **options
        )

    assert len(json.loads(run("threads", "--json").stdout)["threads"]) == _BRANCHES
    resume, threads, standup = median_milliseconds(
        _ROUNDS, *(partial(run, it) for it in ("resume", "threads", "standup"))
    )
    yield Figure(f"threads, {_BRANCHES} branches", threads, "ms", resume, "resume", 3)
    yield Figure(f"standup, {_BRANCHES} branches", standup, "ms", resume, "resume", 3)

    def hook(name):
        call = {
            "hook_event_name": name,
            "session_id": "s",
            "cwd": str(repo.path),
            "prompt": "Add the VAT rates",
        }
        return partial(run, "hooks", "event", "claude", input=json.dumps(call).encode())

    floor = partial(subprocess.run, [sys.executable, "-c", "import json, re, socket"], check=True)
    for name in ("UserPromptSubmit", "PostToolUse", "Stop"):
        ours, bare = _apart(hook(name), floor)
        yield Figure(f"Agent's hook, {name}", ours, "ms", bare, "Python with json, re and socket", 3)
    start, briefing = median_milliseconds(_ROUNDS, hook("SessionStart"), partial(run, "briefing"))
    yield Figure("Agent's hook, SessionStart", start, "ms", briefing, "briefing", 1.05)


def _make_branches(repo, home, folder):
    """Give each a commit and a note, move the default branch on, and check the last few out."""
    default = repo.git("branch", "--show-current")
    with Engine(home) as engine:
        for number in range(_BRANCHES):
            repo.git("switch", "--quiet", "-c", f"work-{number}", default)
            repo.commit(f"Work on part {number}", {f"part{number}.py": f"total = {number}\n"})
            User(engine).capture(repo, f"part {number} rounds twice")
    repo.git("switch", "--quiet", "--detach", default)
    repo.git("update-ref", f"refs/remotes/origin/{default}", repo.commit("Theirs", {"part0.py": "theirs\n"}))
    repo.git("switch", "--quiet", f"work-{_WORKTREES}")
    for number in range(_WORKTREES):
        repo.git("worktree", "add", "--quiet", str(folder / f"worktree{number}"), f"work-{number}")
        (folder / f"worktree{number}/rates.py").write_text(f"rate = {number}\n")


def _apart(*actions):
    times = [[] for _ in actions]
    for _ in range(_ROUNDS):
        time.sleep(_PAUSE_SECONDS)
        for action, taken in reversed(list(zip(actions, times, strict=True))):
            started = time.perf_counter()
            action()
            taken.append((time.perf_counter() - started) * 1000)
    return map(statistics.median, times)
