"""Uses an installed wherewasi as a new user would, in a scratch home. Usage: python smoke.py PROGRAM

It needs a display, and the network only for the search model. On Linux it also needs xdotool.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urljoin

PATIENCE_SECONDS = 180
WINDOWS = {"find": "Search your journal", "history": "History", "settings": "Settings", "welcome": "Welcome"}
CALENDAR = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Stand-up\nRRULE:FREQ=DAILY\n"
    "DTSTART;TZID=Europe/Berlin:20240101T090000\nDURATION:PT15M\nEND:VEVENT\nEND:VCALENDAR\n"
)


class User:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        self.home, self.repo = folder / "wherewasi home", folder / "shop"
        cache = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache")
        foreign = ("GIT_", "XDG_", "PYTHON", "QT_", "WAYLAND_", "WHEREWASI_", "NVIM", "VSCODE_", "ZDOTDIR")
        foreign += ("CLAUDE_", "CODEX_")  # or its uninstall would reach the developer's own agents
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.variables.setdefault("HF_HOME", str(cache / "huggingface"))
        self.variables |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(folder))
        self.variables |= dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), "disabled:")
        self.variables |= {"WHEREWASI_HOME": str(self.home), "XDG_RUNTIME_DIR": str(folder)}
        self.repo.mkdir()
        self.home.mkdir()
        self.git("init", "--initial-branch", "main")
        self.commit("Start")

    def run(self, *command, typed=""):
        return subprocess.run(
            command,
            cwd=self.repo,
            env=self.variables,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )

    def ask(self, *arguments):
        done = self.run(self.program, *arguments, "--json")
        assert done.returncode == 0, done
        return json.loads(done.stdout)

    def git(self, *arguments):
        done = self.run("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *arguments)
        assert done.returncode == 0, done

    def commit(self, subject):
        (self.repo / "cart.py").write_text(f"# {subject}\n")
        self.git("add", "cart.py")
        self.git("commit", "--message", subject)

    def commit_snapshots(self):
        return sum(each["trigger"] == "commit" for each in self.ask("log")["snapshots"])

    @contextmanager
    def starting(self, *arguments):
        command, pipe = [self.program, *arguments], subprocess.PIPE
        with subprocess.Popen(command, cwd=self.repo, env=self.variables, stdin=pipe, stdout=pipe) as process:
            try:
                yield process
            finally:
                process.kill()


def eventually(probe, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not probe():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.2)


def capture_and_resume(user):
    (user.repo / "cart.py").write_text("total = 0\n")
    user.ask("capture", "stale cache -> log the key")
    card = user.ask("resume")
    assert (card["hypothesis"], card["files"][0]["path"]) == ("stale cache", "cart.py"), card
    assert "log the key" in user.run(user.program).stdout


def commit_hook(user):
    user.ask("hooks", "install")
    user.commit("Add up the cart")
    eventually(user.commit_snapshots, "the hook has saved the commit")


def programs_get_the_users_environment(user):
    (hook := user.repo / ".git/hooks/post-checkout").write_bytes(b"#!/bin/sh\nenv > .git/seen\n")
    hook.chmod(0o755)
    user.ask("switch", "-c", "fix")
    seen = dict(line.partition("=")[::2] for line in (user.repo / ".git/seen").read_text().splitlines())
    for name in ("LD_LIBRARY_PATH", "LD_LIBRARY_PATH_ORIG", "QT_PLUGIN_PATH", "_PYI_ARCHIVE_FILE"):
        assert seen.get(name) == user.variables.get(name), name


def search_by_meaning(user):
    for text in ("We never deploy on Fridays", "The puppy sleeps under the desk"):
        user.ask("remember", text)
    user.ask("reindex")
    found = user.ask("search", "young dog napping")
    assert (found["mode"], found["results"][0]["text"]) == ("hybrid", "The puppy sleeps under the desk"), (
        found
    )


def agents(user):
    (user.repo / "tax.py").write_text("def round_tax(amount):\n    return amount\n")
    user.ask("code", "index")
    assert "round_tax" in str(user.ask("search", "round tax", "--kind", "code")["results"])
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    call = {"name": "get_agent_briefing", "arguments": {"project": str(user.repo)}}
    with user.starting("mcp", "--tools", "all") as server:
        for method, params in (("initialize", hello), ("tools/list", {}), ("tools/call", call)):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline())
    assert "stale cache" in str(reply["result"]["structuredContent"]), reply


class Guide(BaseHTTPRequestHandler):
    lifetime = "sixty"

    def do_GET(self):
        steps = "".join(f"<p>Step {number} of the setup is much like the others.</p>" for number in range(30))
        self.send_response(404 if self.path == "/robots.txt" else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"<main>{steps}<p>A stale cache lasts {self.lifetime} minutes.</p></main>".encode())

    def log_message(self, *_):
        pass


def explore(user):
    with HTTPServer(("127.0.0.1", 0), Guide) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        # As an endpoint, the server may be fetched from though it is on loopback.
        settings = f'[explore]\nsources = ["git", "docs"]\n[explore.endpoints]\nsearxng = "{address}"\n'
        (user.home / "config.toml").write_text(settings)
        user.ask("pin", f"{address}/guide")
        user.ask("explore")
        Guide.lifetime = "five"
        explored = user.ask("explore")
        server.shutdown()
    assert any("five minutes" in each["text"] for each in explored["findings"]), explored


def calendar(user):
    (file := user.folder / "work.ics").write_text(CALENDAR)
    (user.home / "config.toml").write_text(f"[calendar]\nsources = [{json.dumps(str(file))}]\n")
    read = user.ask("calendar")
    assert read["nudges"], read


def http_server(user):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with user.starting("serve", "--port", "0", "--json") as server:
        served = json.loads(server.stdout.readline())
        assert served["url"].startswith("http://127.0.0.1:"), served["url"]

        def fetch(path, **headers):
            request = urllib.request.Request(urljoin(served["url"], path), headers=headers)
            with direct.open(request, timeout=PATIENCE_SECONDS) as reply:
                return reply.read()

        assert json.loads(fetch("/health"))
        files = re.findall(r'(?:src|href)="([\w./-]+)"', fetch("/").decode())
        assert any(name.endswith(".js") for name in files), files
        assert all(map(fetch, files))
        projects = json.loads(fetch("/v1/projects", Authorization=f"Bearer {served['token']}"))
        assert [each["name"] for each in projects["projects"]] == ["shop"], projects


def window_without_the_tray(user):
    with user.starting("find", "cache", "--json") as window:
        assert json.loads(b"".join(window.stdout.readline() for _ in range(3))) == {"opened": "find"}


def tray_and_uninstall(user):
    user.ask("setup", "desktop")
    user.ask("setup", "neovim")
    user.ask("setup", "shell", "bash")
    with user.starting("tray") as tray:
        eventually(lambda: tray.poll() or not user.run(user.program, "card").returncode, "the tray answers")
        assert tray.poll() is None
        before = user.commit_snapshots()
        user.commit("Round the total")
        eventually(lambda: user.commit_snapshots() > before, "the tray has saved the commit")
        for command, title in WINDOWS.items():
            user.ask(command)
            if sys.platform == "linux":
                search = ("xdotool", "search", "--onlyvisible", "--name", title)
                eventually(lambda search=search: user.run(*search).stdout, f"{title} shows")
        user.ask("prompt")
        log = (user.home / "tray.log").read_text("utf-8")
        assert not re.search("Traceback|ended with status", log), log
        removed = {each["part"] for each in user.ask("uninstall", "--delete-data", "--yes")["parts"]}
        tray.wait(PATIENCE_SECONDS)
    assert removed == {"tray", "menu entry", "commit hook", "Neovim plugin", "shell integration", "data"}, (
        removed
    )
    assert not user.home.exists(), list(user.home.iterdir())


STEPS = (
    capture_and_resume,
    commit_hook,
    programs_get_the_users_environment,
    search_by_meaning,
    explore,
    agents,
    calendar,
    http_server,
    window_without_the_tray,
    tray_and_uninstall,
)

if __name__ == "__main__":
    if len(sys.argv) != 2 or not (found := shutil.which(sys.argv[1])):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="smoke-", ignore_cleanup_errors=True) as scratch:
        newcomer = User(str(Path(found).absolute()), Path(scratch).resolve())
        for step in STEPS:
            started = time.monotonic()
            step(newcomer)
            print(f"ok  {step.__name__.replace('_', ' ')} ({time.monotonic() - started:.1f} s)", flush=True)
