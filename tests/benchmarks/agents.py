"""The MCP server's start, and the briefing as sessions pile up."""

import json
import os
import statistics
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import psutil

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.commands import PROGRAM
from tests.support.repos import Repo
from wherewasi.agents.briefing import BriefingRequest, brief
from wherewasi.capture.take_snapshot import capture
from wherewasi.engine import Engine
from wherewasi.model.ids import new_id
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.notes import read_note
from wherewasi.model.sessions import Item, Session, Step
from wherewasi.projects.from_name import resolve_folder
from wherewasi.search import reindex
from wherewasi.store import journal, sessions
from wherewasi.system.home import Home

_BARE_SERVER = "from mcp.server import MCPServer; MCPServer('bare').run()"
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}
_AREAS = "auth billing search cache queue export upload webhook".split()
_SESSIONS_FOR_AN_INSIGHT = 5


def measure(folder, br8n):
    yield from _measure_start(folder, br8n)
    yield from _measure_briefing(folder)


def _measure_start(folder, br8n):
    variables = os.environ | {
        "WHEREWASI_HOME": str(folder / "home"),
        "HOME": str(folder),
        "BR8N_BACKEND": "local",
    }
    commands = {"ours": [PROGRAM, "mcp"], "the bare SDK": [sys.executable, "-c", _BARE_SERVER]}
    commands |= {"br8n 1.1.2": [br8n / "bin/br8n-mcp"]} if br8n else {}
    held = {name: [] for name in commands}
    starts = (partial(_list_tools, command, variables, held[name]) for name, command in commands.items())
    ours, *others = median_milliseconds(7, *starts)
    for name, theirs in zip(list(commands)[1:], others, strict=True):
        yield Figure("MCP, start to tools/list", ours, "ms", theirs, name, 0.333 if "br8n" in name else None)
        memory = [statistics.median(held[each]) for each in ("ours", name)]
        yield Figure("MCP, memory then", memory[0], "MiB", memory[1], name, most_value=100)


def _list_tools(command, variables, held):
    def send(**message):
        process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        process.stdin.flush()
        return json.loads(process.stdout.readline()) if "id" in message else None

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=variables, **pipes) as process:
        send(id=1, method="initialize", params=HELLO)
        send(method="notifications/initialized")
        assert "tools" in send(id=2, method="tools/list")["result"]
        held.append(psutil.Process(process.pid).memory_info().rss / 2**20)
        process.kill()


def _measure_briefing(folder):
    repo = Repo.new(folder / "shop")
    repo.write({"README.md": "edited\n"})
    with ExitStack() as stack:
        briefings = []
        for count in (10_000, 100):
            engine = stack.enter_context(Engine(Home.at(folder / str(count))))
            _fill(engine, repo, count)
            briefings.append(partial(brief, engine, resolve_folder(engine, repo.path), BriefingRequest()))
            assert briefings[-1]()["briefing"]["relatedInsights"]
        many, few = median_milliseconds(30, *briefings)
    yield Figure("Briefing, 10,000 sessions", many, "ms", few, "100 sessions", 1.5)


def _fill(engine, repo, count):
    """With an insight for every fifth, all embedded, so that the search for related ones grows too."""
    place, now = capture(engine, repo.path, read_note("stale cache -> log the key")).place, engine.now()
    project_id = place.checkout.project.id
    with engine.store.writing() as connection:
        for number in range(count):
            at, area = now - (count - number) * 600, _AREAS[number % len(_AREAS)]
            session = Session(
                new_id(at),
                project_id,
                at,
                at + 60,
                at + 60,
                summary=f"Reworked the {area} retries, round {number}",
                scope=(Item(area, at),),
                files_edited=(Item(f"{area}/retry.py", at),),
                open_items=(Item(f"Measure the {area} timeouts after change {number}", at),),
                plan_steps=(Step("1", f"Add a test for {area} case {number}", "pending", at),),
                branch_id=place.branch.id,
            )
            sessions.save(connection, session, at)
            if number % _SESSIONS_FOR_AN_INSIGHT == 0:
                body = Memory(f"The {area} retries hide timeouts in case {number}", "learning").body()
                journal.put(
                    connection, new_id(at), kind=MEMORY, project_id=project_id, at=at, body=body, now=at
                )
    reindex.reindex(engine, False, None)
