"""An interrupted afternoon, played through the real pipeline in a scratch repository and home."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from wherewasi.agents.hooks.events import read_events
from wherewasi.agents.hooks.record import record
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.take_snapshot import add_note, capture
from wherewasi.capture.tracker import Tracker
from wherewasi.card.load import fresh_card
from wherewasi.editors.processes import Process
from wherewasi.engine import Engine
from wherewasi.git.runner import Git
from wherewasi.model.cards import Card
from wherewasi.model.notes import read_note
from wherewasi.model.snapshots import FOCUS
from wherewasi.model.text import DAY, MINUTE
from wherewasi.model.threads import Thread
from wherewasi.system.home import Home
from wherewasi.threads.read_clones import list_threads

_NOTE = "Retries charge twice: each attempt gets a new key -> Reuse the key, then rerun test_retry"
_CHARGE = """\
def charge(order, gateway):
    for attempt in range(3):
        key = new_key(order)
        try:
            return gateway.charge(order.total, key)
        except Timeout:
            back_off(attempt)
"""
_TRACED = _CHARGE.replace("        try:", '        log.info("try %s: %s", attempt, key)\n        try:')
_THEIRS = _CHARGE.replace("new_key(order)", "order.idempotency_key")
_TEST = "def test_charge(order, gateway):\n    assert charge(order, gateway).paid\n"
_RETRY_TEST = """

def test_retry(order, slow_gateway):
    charge(order, slow_gateway)
    assert len(slow_gateway.charges) == 1
"""
_AGENTS = (
    ("codex", "refund-export", "Export refunds as CSV", {"hook_event_name": "PostToolUse"}),
    (
        "claude",
        "webhook-retries",
        "Retry failed webhooks with a back-off",
        {"hook_event_name": "PermissionRequest", "tool_name": "Bash"},
    ),
)
# The user's own git settings must not sign, hook or rename anything in the scratch repository.
_PLAIN_GIT = {
    "user.name": "demo",
    "user.email": "demo@example.invalid",
    "commit.gpgSign": "false",
    "core.excludesFile": os.devnull,
    "core.logAllRefUpdates": "true",
}


class Played(Struct, frozen=True):
    card: Card
    later: Card
    """After a weekend, over which the default branch has moved."""
    threads: list[Thread]
    """All that is under way by then, with two agents at work."""
    ended_at: float


def play(narrate: Callable[[str], None]) -> Played:
    minutes_ago = 130.0
    with (
        tempfile.TemporaryDirectory(prefix="wherewasi-demo-", ignore_cleanup_errors=True) as scratch,
        Engine(Home.at(Path(scratch, "home")), lambda: time.time() - minutes_ago * MINUTE) as engine,
    ):
        root = _make_repository(Path(scratch, "payments"))
        narrate("You start on a double charge, and note a first guess.")
        capture(engine, root, read_note("Only orders that time out are affected"))
        _write(root / "tests/test_charge.py", _TEST + _RETRY_TEST)
        (tracker := Tracker(engine, root)).roll(None)

        minutes_ago = 72.5
        narrate("An hour in, a call pulls you away. A snapshot is saved, and you type one line.")
        _write(root / "billing/charge.py", _TRACED)
        left = tracker.snapshot(CaptureRequest(FOCUS, open_file="billing/charge.py", leaving=True))
        if note := read_note(_NOTE):
            add_note(engine, left.place, left.snapshot.id, note)

        minutes_ago = 0
        narrate("You come back. Your own journal and repositories were not touched.")
        card = fresh_card(engine, root)

        minutes_ago = -3 * DAY / MINUTE
        _move_main(root, Path(scratch, "elsewhere"))
        later = fresh_card(engine, root)

        minutes_ago += 95
        _start_other_work(engine, Path(scratch, "storefront"))
        minutes_ago -= 91
        _start_agents(engine, root)
        minutes_ago -= 4
        return Played(card, later, list_threads(engine)["threads"], engine.now())


def _start_other_work(engine: Engine, root: Path) -> None:
    git = Git(root, _PLAIN_GIT)
    _write(root / "cart.ts", "export const total = sum(items)\n")
    git.read("init", "--initial-branch=main")
    git.read("add", ".")
    git.read("commit", "--message=Show the cart's total")
    git.read("switch", "--create", "slow-checkout")
    _write(root / "cart.ts", "export const total = memo(() => sum(items))\n")
    capture(engine, root, read_note("The total is summed on each keystroke -> Profile it again"))
    git.read("stash")


def _start_agents(engine: Engine, root: Path) -> None:
    """Record what the hooks of two agents would report. This process stands in for theirs."""
    process = Process.find(os.getpid())
    for client, branch, task, then in _AGENTS:
        worktree = root.with_name(branch)
        Git(root, _PLAIN_GIT).read("worktree", "add", "-b", branch, str(worktree), "main")
        for call in ({"hook_event_name": "UserPromptSubmit", "prompt": task}, then):
            for event in read_events(
                client, {"session_id": branch, "cwd": str(worktree), **call}, engine.now()
            ):
                record(engine, event, (os.getpid(), process.start_mark) if process else None)


def _make_repository(root: Path) -> Path:
    _write(root / "billing/charge.py", _CHARGE)
    _write(root / "tests/test_charge.py", _TEST)
    _write(root / "requirements.txt", "httpx==0.27.2\n")
    git = Git(root, _PLAIN_GIT)
    git.read("init", "--initial-branch=main")
    git.read("add", ".")
    git.read("commit", "--message=Retry charges that time out")
    git.read("switch", "--create", "fix/double-charge")
    return root


def _move_main(root: Path, worktree: Path) -> None:
    Git(root, _PLAIN_GIT).read("worktree", "add", str(worktree), "main")
    git = Git(worktree, _PLAIN_GIT)
    for subject, path, text in (
        ("Reuse one key for each attempt at a charge", "billing/charge.py", _THEIRS),
        ("Update httpx", "requirements.txt", "httpx==0.28.1\n"),
    ):
        _write(worktree / path, text)
        git.read("commit", "--all", f"--message={subject}")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
