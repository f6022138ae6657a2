"""A hub on PostgreSQL that syncs to disk: many writers, news by long poll, and a large first sync."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from unittest.mock import patch

import httpx
from msgspec.structs import replace

from tests.benchmarks.figures import Figure
from tests.support import hub_users as users
from tests.support.commands import PROGRAM
from tests.support.hub_processes import hub_process
from tests.support.postgres import running_postgres
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture
from wherewasi.model.errors import WherewasiError
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.store import bulk_import, journal, read_all
from wherewasi.sync import all_hubs
from wherewasi.sync.machines import link_code
from wherewasi.system.home import HOME_VARIABLE
from wherewasi.teams import client, create
from wherewasi.transfer.export import export_file

_PUBLISHES = 100
# A child's peak counts the memory of whoever started it, so a small process does.
_TIMED = """import json, resource, subprocess, sys, time
started = time.perf_counter()
if (done := subprocess.run(sys.argv[1:], capture_output=True, text=True)).returncode:
    sys.exit(done.stderr)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([time.perf_counter() - started, peak]))"""
# The command goes on to index the words, which a sync leaves for later.
_IMPORT = """import gc, pathlib, sys
gc.set_threshold(200_000)
from wherewasi.engine import Engine
from wherewasi.system.home import Home
from wherewasi.transfer.import_file import import_path
with Engine(Home.from_environment()) as engine:
    import_path(engine, pathlib.Path.cwd(), pathlib.Path(sys.argv[1]))"""


def measure(folder, clients=50, seconds=60, entries=100_000):
    with running_postgres(is_durable=True) as server, hub_process(folder, server.new_database()) as hub:
        yield from _measure_news(hub)
        yield from _measure_crowd(hub, clients, seconds)
        yield from _measure_first_sync(hub, folder, entries)


def _p95(values):
    return statistics.quantiles(values, n=20)[-1]


def _measure_news(hub):
    create.create(writer := hub.person("writer"), "pair")
    reader, own, theirs = hub.person("reader", code=users.invite(writer)), [], []

    def arrival(team):
        while not team.wait():
            pass
        team.refresh()
        return time.perf_counter()

    with client.opened(reader, users.team_of(reader)) as team, ThreadPoolExecutor(1) as pool:
        for number in range(_PUBLISHES):
            arriving = pool.submit(arrival, team)
            time.sleep(
                0.05 + number / 1000
            )  # so that the poll is held, and is met at each point of its round
            started = time.perf_counter()
            made = users.publish(writer, f"Decision {number}")
            own.append((time.perf_counter() - started) * 1000)
            theirs.append((arriving.result() - started) * 1000)
            assert team.replica.current(made.id)
    name = "Hub: publish to a teammate's store, p95"
    yield Figure(name, _p95(theirs), "ms", _p95(own), "to the writer's own", most_value=1000)


def _measure_crowd(hub, clients, seconds):
    """Four in five publish to one team. The rest are one person's machines, which remember and sync."""
    create.create(owner := hub.person("owner"), "crowd")
    code, linked = users.invite(owner, uses=clients), clients // 5
    members = [hub.person(f"member-{each}", code=code) for each in range(clients - linked)]
    machines = [users.second_machine(hub, owner, f"machine-{each}") for each in range(linked)]
    writes = [partial(users.publish, it) for it in members] + [partial(users.remember, it) for it in machines]
    numbers, errors, end = count(), [], time.monotonic() + seconds

    def keep_writing(write):
        acknowledged = []
        while time.monotonic() < end:
            try:
                write(text := f"The total is rounded too early in case {next(numbers)}")
                acknowledged.append(text)
            except WherewasiError as error:
                errors.append(error)
        return acknowledged

    with ThreadPoolExecutor(clients) as pool:
        written = list(pool.map(keep_writing, writes))
    faults = _astray(written[: len(members)], map(users.timeline, members))
    faults += _astray(written[len(members) :], map(users.memories, machines))
    total = sum(map(len, written))
    for name, value in ("errors", len(errors)), ("lost or doubled", faults):
        yield Figure(f"Hub, {clients} clients, {seconds} s: {name}", value, "", total, "writes", most_value=0)


def _astray(written, copies):
    """How many texts are missing from, or extra in, any client's copy."""
    wanted = Counter(text for each in written for text in each)
    return len({text for copy in map(Counter, copies) for text in (wanted - copy) + (copy - wanted)})


def _measure_first_sync(hub, folder, entries):
    repo = Repo.new(folder / "shop")
    repo.write({"README.md": "edited\n", "new.py": "x = 1\n"})
    (few, _), (many, receiver) = (_first_sync(hub, repo, each) for each in (entries // 10, entries))
    for way in "up", "down":
        (seconds, peak), name = many[way], f"Hub: first sync {way}, {entries:,}"
        yield Figure(name, seconds, "s", many["import"][0], "a local import, unindexed", 3)
        yield Figure(f"{name}, memory", peak, "MiB", few[way][1], f"{entries // 10:,} entries", 1.5)
    create.create(receiver, "quiet")
    with patch.object(httpx.Client, "send", autospec=True, side_effect=httpx.Client.send) as send:
        all_hubs.sync(receiver)
    yield Figure("Hub: requests with nothing new", send.call_count, "", 2, "spaces", most_value=1)


def _first_sync(hub, repo, entries):
    """The seconds and the peak memory of each command, and the machine that received."""
    sender, importer = hub.person(f"sender-{entries}"), hub.machine(f"importer-{entries}")
    _fill(sender, repo, entries)
    export_file(sender, export := hub.folder / f"export-{entries}.jsonl")
    receiver = hub.person(f"receiver-{entries}", code=link_code(sender).code)
    taken = {
        "up": _timed(sender, PROGRAM, "sync"),
        "import": _timed(importer, sys.executable, "-c", _IMPORT, export),
        "down": _timed(receiver, PROGRAM, "sync"),
    }
    for engine in importer, receiver:
        with engine.store.reading() as connection:
            assert read_all.entry_count(connection, None) == entries
    return taken, receiver


def _fill(engine, repo, entries):
    """Snapshots, each with a note of its own."""
    first = capture(engine, repo.path, read_note("The total is rounded too early")).snapshot
    with engine.store.writing() as connection:
        seed = journal.current(connection, first.id)

        def copy(number):
            at = seed.at - number * 600
            note = seed.body["note"] | {"at": at, "hypothesis": f"The total is wrong in case {number}"}
            body = {name: it for name, it in seed.body.items() if name != "position"} | {"note": note}
            return bulk_import.pack(
                replace(seed, id=new_id(at), entry_id=new_id(at), at=at, body=body, blobs={})
            )

        bulk_import.merge(connection, map(copy, range(1, entries)), {})


def _timed(engine, *arguments):
    variables = os.environ | {HOME_VARIABLE: str(engine.home.data_dir)}
    command = [sys.executable, "-c", _TIMED, *arguments]
    return json.loads(subprocess.check_output(command, cwd=engine.home.data_dir, env=variables))
