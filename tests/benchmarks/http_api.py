"""Capture and resume over HTTP as the journal grows, beside br8n; and many clients at once."""

import json
import os
import socket
import sqlite3
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import httpx

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.commands import PROGRAM
from tests.support.http_api import bearing
from tests.support.repos import Repo
from wherewasi.card.load import fresh_card_of_project
from wherewasi.engine import Engine
from wherewasi.git.runner import Git
from wherewasi.model.ids import new_id
from wherewasi.projects.from_name import resolve_reported_name
from wherewasi.store import journal
from wherewasi.system.home import Home

_SNAPSHOTS, _CLIENTS, _WRITES_EACH = 100_000, 32, 50
_PLACES = [(f"project-{number // 2}", ("main", "topic")[number % 2]) for number in range(10)]
_NUMBERS = count()


def measure(folder, br8n):
    repo = Repo.new(folder / "project-0")
    repo.write({"README.md": "edited\n"})
    _seed(serving(folder / "full"))
    _multiply_ours(folder / "full")
    with ExitStack() as stack:
        rival = stack.enter_context(_filled_br8n(folder, br8n)) if br8n else None
        full, empty = (stack.enter_context(serving(folder / name)) for name in ("full", "empty"))
        for case, fields in ("by name", {}), ("in a repository", {"project_path": str(repo.path)}):
            capture = partial(_capture, **fields)
            for name, request in ("capture", capture), ("resume", _resume):
                many, few = median_milliseconds(100, partial(request, full), partial(request, empty))
                yield Figure(f"HTTP {name} {case}, 100,000", many, "ms", few, "an empty journal", 2)
            if not fields:
                yield from _beside_br8n(rival, partial(capture, full), partial(_resume, full))
        yield _beside_git(full, folder / "full", "1 file")
        for files in 500, 5_000, 50_000:
            _grow(repo, files)
            capture(full)  # or each card would count that commit's lines, as work since the note
            yield _beside_git(full, folder / "full", f"{files:,} files")
        yield from _measure_crowd(full)


def _beside_br8n(rival, capture, resume):
    """The servers take turns at a series of requests, so that a slow spell of the machine falls on both."""
    if rival is None:
        return
    rounds = [
        (
            *median_milliseconds(1, rival.resume),
            *median_milliseconds(20, resume),
            *median_milliseconds(20, capture, resume),
        )
        for _ in range(10)
    ]
    theirs, alone, captured, resumed = map(statistics.median, zip(*rounds, strict=True))
    yield Figure("HTTP capture by name", captured, "ms", rival.capture_ms, "br8n 1.1.2", 0.02)
    yield Figure("HTTP resume by name", alone, "ms", theirs, "br8n 1.1.2", 0.02)
    yield Figure("The same, after a capture", resumed, "ms", theirs, "br8n 1.1.2", 0.02)


def _capture(client, place=_PLACES[0], **fields):
    body = {
        "project": place[0],
        "kb": place[1],
        "branch": place[1],
        "trigger": "manual",
        "captured_at": datetime.now(UTC).isoformat(),
        "hypothesis": f"The total is rounded too early in case {next(_NUMBERS)}",
        "open_files": ["shop/cart.py", "tests/test_cart.py"],
        "cursor_file": "shop/cart.py",
        "cursor_line": 88,
        "git_diff_stat": " shop/cart.py | 3 ++-\n 1 file changed, 2 insertions(+), 1 deletion(-)",
    }
    return client.post("/v1/capture", json=body | fields).raise_for_status().json()["finding_id"]


def _resume(client, place=_PLACES[0]):
    return client.get("/v1/resume/{}/{}?format=json".format(*place)).raise_for_status().json()


def _grow(repo, files):
    repo.write({f"part-{it // 10}/{it}.py": f"total = {it}\n" for it in range(files)})
    time.sleep(1)  # git reads a file anew each time if it is from the same second as the index
    repo.git("config", "gc.auto", "0")  # which would go on working after the commit
    repo.commit("Grow")
    repo.write({"README.md": f"edited at {files}\n"})
    time.sleep(1)  # a commit from the same second as the next note would count as work since it


def _beside_git(client, home, size):
    """The floor is the git commands that a card runs, one after another from a bare `subprocess`."""
    project, branch = _PLACES[0]
    with (
        Engine(Home.at(home)) as engine,
        patch.object(Git, "_start", autospec=True, side_effect=Git._start) as spy,
    ):
        fresh_card_of_project(engine, resolve_reported_name(engine, project), branch)
    commands = [
        ["git", "--no-optional-locks", "-C", it.args[0].folder, *it.args[1]] for it in spy.call_args_list
    ]

    def run_git():
        for command in commands:
            subprocess.run(command, capture_output=True, check=False)

    ours, floor = median_milliseconds(40, partial(_resume, client), run_git)
    return Figure(
        f"HTTP resume in a repository of {size}", ours, "ms", floor, f"its {len(commands)} gits", 1.5
    )


def _seed(server):
    with server as client:
        for place in _PLACES:
            _capture(client, place)
        _resume(client)


def _measure_crowd(client):
    def work(number):
        try:
            _capture(client, place := ("crowd", f"branch-{number % 4}"))
            return bool(_resume(client, place))
        except httpx.HTTPError:
            return False

    with ThreadPoolExecutor(_CLIENTS) as pool:
        answered = list(pool.map(work, range(_CLIENTS * _WRITES_EACH)))
    crowd = next(it for it in client.get("/v1/projects").json()["projects"] if it["name"] == "crowd")
    lost = len(answered) - sum(each["snapshot_count"] for each in crowd["kbs"])
    for name, faults in ("errors", answered.count(False)), ("writes lost or doubled", abs(lost)):
        yield Figure(f"HTTP, 32 clients: {name}", faults, "", len(answered), "rounds", most_value=0)


@contextmanager
def _process(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(home):
    command, variables = [PROGRAM, "serve", "--port", "0", "--json"], {"WHEREWASI_HOME": str(home)}
    with _process(command, stdout=subprocess.PIPE, env=os.environ | variables) as process:
        said = json.loads(process.stdout.readline())
        with _client(said["url"], headers=bearing(said["token"])) as client:
            yield client


def _client(url, **options):
    return httpx.Client(base_url=url, trust_env=False, timeout=120, **options)


def _multiply_ours(home):
    with Engine(Home.at(home)) as engine, engine.store.writing() as connection:
        ids = connection.exec_driver_sql("SELECT id FROM entries").scalars().all()
        for seed in [journal.current(connection, each) for each in ids]:
            for number in range(1, _SNAPSHOTS // len(ids)):
                at = seed.at - number * 600
                note = seed.body["note"] | {"at": at, "hypothesis": f"The total is wrong in case {number}"}
                body = {name: it for name, it in seed.body.items() if name != "position"} | {"note": note}
                journal.put(
                    connection,
                    new_id(at),
                    kind=seed.kind,
                    project_id=seed.project_id,
                    at=at,
                    body=body,
                    now=at,
                )


@contextmanager
def _filled_br8n(folder, venv):
    """Its captures are timed alone, since it goes on working after each, which delays its next request."""
    database = folder / "brain.db"
    _seed(_br8n(venv, database))
    _multiply_br8n(database)
    with _br8n(venv, database) as client:
        (capture_ms,) = median_milliseconds(10, partial(_capture, client))
        _resume(client)  # which waits for that work
        yield SimpleNamespace(capture_ms=capture_ms, resume=partial(_resume, client))


@contextmanager
def _br8n(venv, database):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # No keys, so it calls nothing.
    variables = {
        "HOME": database.parent,
        "BR8N_BACKEND": "local",
        "BR8N_DB_PATH": database,
        "BR8N_PORT": str(port),
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": database.parent}
    with (
        _process([venv / "bin/br8n-server"], env=variables, **quiet) as process,
        _client(f"http://127.0.0.1:{port}") as client,
    ):
        while process.poll() is None:
            with suppress(httpx.ConnectError):
                client.get("/health")
                break
            time.sleep(0.2)
        yield client


def _multiply_br8n(database):
    """Copies of the rows that its own captures made: the finding, its session and task, and their edges."""
    own = "(SELECT id FROM seeds)"
    renamed = f"CASE WHEN {{0}} IN {own} THEN {{0}} || n ELSE {{0}} END".format
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"""
            CREATE TEMP TABLE copies AS WITH RECURSIVE upto(n) AS
                (SELECT 1 UNION ALL SELECT n + 1 FROM upto WHERE n < {_SNAPSHOTS // len(_PLACES) - 1})
                SELECT n FROM upto;
            CREATE TEMP TABLE seeds AS SELECT id FROM kg_nodes WHERE type IN ('session', 'task');
            INSERT INTO findings SELECT id || n, org_id, kb_id, title, content, category, confidence, tags,
                provenance, metadata, created_at FROM copies CROSS JOIN findings;
            INSERT INTO kg_nodes SELECT id || n, org_id, kb_id, type, label || n, properties, grounded_in,
                created_at FROM copies CROSS JOIN kg_nodes WHERE id IN {own};
            INSERT INTO kg_edges SELECT id || n, org_id, kb_id, {renamed("source_node_id")},
                {renamed("target_node_id")}, relation, properties, grounded_in, created_at
                FROM copies CROSS JOIN kg_edges WHERE source_node_id IN {own} OR target_node_id IN {own};
        """)
        assert connection.execute("SELECT count(*) FROM findings").fetchone() == (_SNAPSHOTS,)
