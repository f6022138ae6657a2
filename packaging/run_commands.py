"""Runs each command once for real, in scratch homes, and fails if one has no trial here or in smoke.py.

Run it on Linux with the Python of a plain install. It needs what smoke.py does, and GNOME Shell.
"""

import json
import sqlite3
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import click
import smoke

from wherewasi.cli.main import wherewasi

PROGRAM = str(Path(sysconfig.get_path("scripts"), "wherewasi"))
OFFLINE = 'credentials = "file"\n[embeddings]\nprovider = "off"\n[explore]\nsources = ["git"]\n'
EDITOR = """#!/bin/sh
[ "$1" != --install-extension ] || cp "$2" "$0.vsix"
"""
# The least of a br8n database.
BRAIN = """
CREATE TABLE projects (id, name);
CREATE TABLE kbs (id, project_id, name);
CREATE TABLE findings (id, kb_id, title, content, category, tags, provenance, metadata, created_at);
INSERT INTO projects VALUES ('p', 'shop');
INSERT INTO kbs VALUES ('k', 'p', 'main');
INSERT INTO findings VALUES ('f', 'k', 'Tax', 'Round once', 'note', '[]', '[]', '{}', '2024-05-06T09:00:00Z');
"""


def command_names(group, parents=()):
    """Yield each command as its words, hidden ones too, and each group that does something by itself."""
    context = click.Context(group)
    for name in group.list_commands(context):
        command, words = group.get_command(context, name), (*parents, name)
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            yield words
        if is_group:
            yield from command_names(command, words)


COMMANDS = set(command_names(wherewasi))
tried = set()


def record(arguments):
    matches = [words for words in COMMANDS if tuple(arguments[: len(words)]) == words]
    if matches:
        tried.add(max(matches, key=len))


class User(smoke.User):
    """A user whose commands count as tried when they succeed."""

    def run(self, *command, typed=""):
        done = super().run(*command, typed=typed)
        if command[0] == self.program and done.returncode == 0:
            record(command[1:])
        return done

    def say(self, *arguments, typed=""):
        done = self.run(self.program, *arguments, typed=typed)
        assert done.returncode == 0, done
        return done.stdout

    @contextmanager
    def starting(self, *arguments):
        with super().starting(*arguments) as process:
            yield process
        record(arguments)


def new_user(folder):
    folder.mkdir()
    user = User(PROGRAM, folder)
    (user.home / "config.toml").write_text(OFFLINE)
    return user


def first_steps(folder):
    user = User(PROGRAM, folder)
    for step in smoke.STEPS:
        step(user)


def daily_work(folder):
    user = new_user(folder / "user")
    user.ask("watch")
    (user.repo / "cart.py").write_text("total = 0\n")
    saved = user.ask("capture", "stale cache -> log the key")["id"]
    assert "total = 0" in user.ask("show", saved)["diff"]
    user.git("checkout", "--", ".")
    user.ask("recover", saved, "--apply")
    assert (user.repo / "cart.py").read_text() == "total = 0\n"
    user.ask("switch", "-c", "fix")
    user.ask("base", "main")
    user.ask("compare")
    user.ask("back", "main", "--no-open")
    user.say("hooks", "post-commit", "refs/heads/main")
    call = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(user.repo)}
    user.say("hooks", "event", "claude", typed=json.dumps(call | {"prompt": "Add the VAT rates"}))
    smoke.eventually(lambda: "Add the VAT rates" in str(user.ask("threads")), "the agent's task is listed")
    for command in ("briefing", "standup", "findings", "done", "projects", "embeddings"):
        user.ask(command)
    user.ask("ask", "why is the cache stale")
    user.ask("offline", "on")
    user.ask("pin", "http://127.0.0.1/guide")
    user.ask("unpin", "http://127.0.0.1/guide")
    user.ask("pause", "on")
    user.ask("embeddings", "use", "off")
    user.ask("unwatch")


def moving_entries(folder):
    user, other = new_user(folder / "user"), new_user(folder / "other")
    fact = user.ask("remember", "80", "--about", "server", "--attribute", "port")["id"]
    user.ask("remember", "8080", "--about", "server", "--attribute", "port")
    user.ask("restore", fact, "1")
    user.ask("backup", backup := str(folder / "copy.db"))
    user.ask("export", export := str(folder / "all.jsonl"))
    user.ask("export", "--markdown", str(folder / "pages"))
    other.ask("capture", "a note")
    assert other.ask("import", backup)["count"] == 1
    assert other.ask("import", export)["count"] == 0
    user.ask("forget", fact, "--yes")
    user.ask("thin", "--days", "1")
    user.ask("repair")
    other.git("init", blog := str(folder / "blog"))
    other.ask("-C", blog, "capture", "another project")
    other.ask("projects", "merge", blog, ".", "--force")
    with closing(sqlite3.connect(brain := folder / "brain.db")) as database:
        database.executescript(BRAIN)
    assert other.ask("import", str(brain))["count"] == 1


def code_index(folder):
    user = new_user(folder / "user")
    user.commit("Round the total (#7)")
    user.ask("code", "search", "total")
    user.ask("code", "feature", "cart", "cart.py")
    user.ask("code", "features")
    user.ask("code", "owners", "cart.py")
    user.ask("code", "seed")
    user.ask("code", "learn", "7")
    user.ask("code", "lessons")
    user.ask("code", "investigate", "The total is rounded twice")
    user.ask("code", "clear")


def setting_up(folder):
    user = new_user(folder / "user")
    user.variables["GSETTINGS_BACKEND"] = "keyfile"
    (editor := folder / "code").write_text(EDITOR)
    editor.chmod(0o700)
    user.ask("setup", "vscode", "--program", str(editor))
    for part in ("claude", "codex", "cursor", "vscode-mcp", "gnome"):
        user.ask("setup", part)
    user.ask("hooks", "install")
    user.ask("hooks", "uninstall")
    assert "wherewasi" in user.say("completion", "bash")
    user.say("keys", "set", "openai", typed="made-up")
    user.ask("keys")
    user.ask("keys", "list")
    user.ask("keys", "remove", "openai")
    user.ask("tokens", "add", "phone")
    user.ask("tokens")
    user.ask("tokens", "list")
    user.ask("tokens", "revoke", "phone")
    with user.starting("serve", "--port", "0", "--json") as server:
        assert json.loads(server.stdout.readline())["url"]
        user.ask("pair")
    user.ask("doctor")
    user.ask("demo", "--screenshot", "demo.png")


def sharing(folder):
    operator, owner, mate, laptop = (new_user(folder / name) for name in ("hub", "owner", "mate", "laptop"))
    with operator.starting("hub", "serve", "--port", "0", "--json") as server:
        hub = json.loads(server.stdout.readline())
        assert hub["url"].startswith("http://127.0.0.1:"), hub["url"]
        owner.ask("hub", "join", hub["invite"], "--name", "first")
        syncing(owner, laptop, hub["url"])
        owner.ask("team", "create", "crew")
        mate.ask("team", "join", owner.ask("team", "invite", "--role", "editor")["code"], "--name", "mate")
        checkpoints(owner)
        tickets(owner, mate)
        owner.ask("team", "role", "mate", "viewer")
        owner.ask("team", "remove", "mate")
        mate.ask("team", "create", "alone", "--local")
        mate.ask("team", "join", owner.ask("team", "invite", "--role", "viewer")["code"])
        mate.ask("team", "leave", "--team", "crew", "--yes")
        mate.ask("hub", "leave", "--yes")
        operator.ask("hub", "invite")
        operator.ask("hub", "accounts")
        operator.ask("hub", "backup", "hub.backup")
        operator.ask("hub", "revoke", "owner", "--yes")
    operator.ask("hub", "restore", "hub.backup", "--database", "restored.db")


def syncing(owner, laptop, url):
    owner.ask("hub", "name", "owner")
    owner.ask("capture", "stale cache -> log the key")
    laptop.ask("hub", "join", owner.ask("hub", "link")["code"], "--yes")
    laptop.ask("sync")
    for command in ("status", "machines", "recovery"):
        owner.ask("hub", command)
    owner.ask("hub")
    owner.ask("hub", "move", url)
    laptop.ask("hub", "unlink", "--yes")


def checkpoints(owner):
    owner.ask("team", "bind", "crew")
    published = owner.ask("team", "publish", "Round once")["id"]
    owner.ask("team", "attach", str(owner.repo), "The first commit")
    owner.ask("team", "share", "--yes")
    owner.ask("team", "instructions", "Keep it short")
    owner.ask("team", "acknowledge", published)
    owner.ask("team", "retract", published)
    for command in ("list", "members", "whoami", "timeline", "audit", "unbind"):
        owner.ask("team", command)
    owner.ask("team")


def tickets(owner, mate):
    def on_ticket(user, *arguments):
        return user.ask("ticket", *arguments, "--ticket", "PAY-1")

    on_ticket(owner, "attach", "--title", "Retry charges")
    on_ticket(owner, "remember", "Retry twice", "--ref", "retries", "--kind", "decision")
    on_ticket(owner, "correct", "retries", "Retry once", "--was-wrong", "the count")
    for verdict in ("reject", "approve"):
        waiting = on_ticket(mate, "remember", f"Never retry, or {verdict}", "--ref", "retries", "--review")
        owner.ask("ticket", verdict, waiting["pending_id"])
    on_ticket(owner, "delete", "retries", "--force")
    on_ticket(owner, "restore", "retries", "1", "--force")
    on_ticket(owner, "history", "retries")
    on_ticket(owner, "start")
    on_ticket(owner, "watch", "--seconds", "1")
    for command in ("recall", "breakdown", "export", "metrics", "reviews", "status", "touch", "stop", "wake"):
        on_ticket(owner, command)
    owner.ask("ticket", "list")
    owner.ask("ticket")


# The longest first, since they run side by side.
TRIALS = (sharing, first_steps, setting_up, daily_work, moving_entries, code_index)


def run_trial(trial):
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="trial-", ignore_cleanup_errors=True) as scratch:
        trial(Path(scratch).resolve())
    print(f"ok  {trial.__name__.replace('_', ' ')} ({time.monotonic() - started:.1f} s)", flush=True)


def main():
    with ThreadPoolExecutor(max_workers=2) as pool:
        list(pool.map(run_trial, TRIALS))
    if untried := sorted(" ".join(words) for words in COMMANDS - tried):
        sys.exit(f"These commands need a trial in {Path(__file__).name}: {', '.join(untried)}")
    print(f"ok  {len(COMMANDS)} commands ran")


if __name__ == "__main__":
    main()
