"""Each daily feature through each interface, on a new journal and on three years of heavy use."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from Xlib import XK, display

from tests.benchmarks import heavy_journal, windows
from tests.benchmarks.agents import HELLO
from tests.benchmarks.figures import Figure, median_milliseconds
from tests.benchmarks.http_api import serving
from tests.support.commands import PROGRAM
from tests.support.desktop import Screen, end
from tests.support.desktop_desk import FILE, Desk
from tests.support.journals import NO_MODEL
from tests.support.repos import Repo

_COMMAND_ROUNDS, _REQUEST_ROUNDS = 5, 15
# The tray reads every clone as it starts.
_SETTLING_SECONDS = 20
_QUERY = "resolve the config"
_COMMANDS = (
    ("capture", "an idea"),
    ("resume",),
    ("threads",),
    ("standup",),
    ("log",),
    ("recover",),
    ("projects",),
    ("briefing",),
    ("remember", "a fact"),
    ("search", _QUERY),
)


def measure(folder, repository):
    origin = Repo(repository or Path(__file__).parents[2])
    for age in ("new", "heavy"):
        (own := folder / age).mkdir()
        home, repo = heavy_journal.make_home(own / "home"), origin.clone(own / "shop")
        if age == "heavy":
            heavy_journal.fill(home, repo, own)
        yield from time_features(age, home, repo)


def time_features(age, home, repo):
    repo.write({"README.md": "An edit that is not committed.\n"})
    time.sleep(1.1)  # git reads again every file that is no older than its index
    repo.git("status")
    for interface in (_commands, _mcp, _http, _tray):
        for name, milliseconds, floor, floor_name in interface(home, repo):
            yield Figure(f"{age}: {name}", milliseconds, "ms", floor, floor_name)


def _commands(home, repo):
    def run(*command):
        subprocess.run(command, cwd=repo.path, env=_variables(home), capture_output=True, check=True)

    imports = partial(run, sys.executable, "-c", "import click, git, sqlalchemy")
    for command in _COMMANDS:
        ours, floor = median_milliseconds(_COMMAND_ROUNDS, partial(run, PROGRAM, *command), imports)
        yield f"wherewasi {command[0]}", ours, floor, "its libraries' imports"


def _mcp(home, repo):
    project = {"project": str(repo.path)}
    calls = {
        "capture": project | {"hypothesis": "an idea"},
        "resume": project,
        "get_agent_briefing": project,
        "search": project | {"query": _QUERY},
        "projects": {},
    }
    with _mcp_server(home) as ask:
        for name, arguments in calls.items():
            yield _beside_git(f"MCP {name}", partial(ask, "tools/call", name=name, arguments=arguments), repo)


def _http(home, repo):
    """The phone's page calls the first four."""
    project = {"project": str(repo.path)}
    with serving(home.data_dir) as client:
        requests = {
            "card": partial(client.get, "/v1/card", params=project),
            "notes": partial(client.post, "/v1/notes", json=project | {"text": "an idea"}),
            "activity": partial(client.get, "/v1/activity"),
            "projects": partial(client.get, "/v1/projects"),
            "search": partial(client.get, "/v1/search", params=project | {"q": _QUERY}),
        }
        for name, request in requests.items():
            yield _beside_git(f"HTTP {name}", lambda send=request: send().raise_for_status(), repo)


def _beside_git(name, action, repo):
    """An answer about a checkout cannot cost less than asking git for its status."""
    return name, *median_milliseconds(_REQUEST_ROUNDS, action, partial(repo.git, "status")), "git status"


def _tray(home, repo):
    with Screen() as screen, closing(display.Display(screen.environment["DISPLAY"])) as connection:
        screen.start_panel()
        desk = Desk(screen, home, repo)
        stopwatch = windows.make_stopwatch(screen, connection, f"{FILE} - {repo.path} - Geany")
        bare = screen.start(*windows.BARE_QT, "windows")
        time.sleep(3)
        bare_card, bare_prompt = stopwatch.card(), stopwatch.prompt()
        end(bare)
        desk.configure(NO_MODEL, away_after=1, min_work=600)
        desk.start_tray()
        time.sleep(_SETTLING_SECONDS)
        yield "tray card", stopwatch.card(), bare_card, "a bare Qt window"
        yield "tray prompt", stopwatch.prompt(), bare_prompt, "a bare Qt window"
        yield "tray switcher", stopwatch.prompt(XK.XK_j, windows.ON_SWITCHER), bare_prompt, "a bare Qt window"


@contextmanager
def _mcp_server(home):
    numbers = count()

    def send(**message):
        process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message) + "\n")
        process.stdin.flush()

    def ask(method, **params):
        send(id=next(numbers), method=method, params=params)
        result = json.loads(process.stdout.readline())["result"]
        assert not result.get("isError"), result

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen([PROGRAM, "mcp"], env=_variables(home), **pipes))
        stack.callback(process.terminate)
        ask("initialize", **HELLO)
        send(method="notifications/initialized")
        yield ask


def _variables(home):
    return os.environ | {"WHEREWASI_HOME": str(home.data_dir)}
