"""A real hub process, and a real PostgreSQL, killed in the middle of writes."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial

import httpx
import psycopg
import pytest

from tests.support import hub_users as users
from tests.support.commands import PATIENCE_SECONDS
from tests.support.hub_processes import hub_process, wait_until
from tests.support.postgres import running_postgres
from wherewasi.model.errors import UnavailableError
from wherewasi.sync import all_hubs, machines
from wherewasi.teams import create

_ENDLESS = """CREATE TRIGGER stall BEFORE INSERT ON hub_replies BEGIN
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) FROM up; END"""
_EACH = 8


@pytest.fixture(params=["the hub on SQLite", "the hub on PostgreSQL", "PostgreSQL"])
def doomed(request, tmp_path, postgres):
    """A hub, how to kill a part of it, and how to start that again."""
    if request.param == "PostgreSQL":
        with running_postgres(is_durable=True) as server, hub_process(tmp_path, server.new_database()) as hub:
            yield hub, server.crash, server.start
    else:
        with hub_process(tmp_path, None if "SQLite" in request.param else postgres.new_database()) as hub:
            yield hub, hub.kill, hub.start


@contextmanager
def stalled_on_sqlite(hub):
    """A team's write stops at its last statement. Yields a test of whether one has."""
    with closing(sqlite3.connect(hub.database, isolation_level=None)) as connection:
        connection.execute(_ENDLESS)
        connection.execute("PRAGMA busy_timeout = 200")

        def is_writing():
            with suppress(sqlite3.OperationalError):
                connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
                return False
            return True

        yield is_writing
        connection.execute("DROP TRIGGER stall")


@contextmanager
def stalled_on_postgres(hub):
    with closing(psycopg.connect(hub.database)) as connection:
        connection.execute("LOCK TABLE hub_replies IN SHARE MODE")
        waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'hub_replies'::regclass AND NOT granted"
        yield lambda: connection.execute(waiting).fetchone()[0]


def test_a_write_that_is_killed_half_done_is_not_acknowledged_and_leaves_nothing(doomed):
    hub, kill, revive = doomed
    create.create(ana := hub.person("ana"), "shop")
    bo = hub.person("bo", code=users.invite(ana))
    users.publish(ana, "acknowledged")
    stalled = stalled_on_sqlite if hub.hub_database.file else stalled_on_postgres
    with ThreadPoolExecutor() as pool, stalled(hub) as is_writing:
        attempt = pool.submit(users.publish, ana, "interrupted")
        try:
            wait_until(is_writing)
        finally:
            kill()
        assert isinstance(attempt.exception(PATIENCE_SECONDS), UnavailableError)
    with pytest.raises(UnavailableError):
        users.publish(bo, "while it is down")
    revive()
    assert httpx.get(f"{hub.url}/health", trust_env=False).is_success
    assert users.timeline(bo) == ["acknowledged"]
    users.publish(ana, "interrupted")
    assert users.timeline(bo) == ["acknowledged", "interrupted"]


def test_nothing_is_lost_or_doubled_for_writers_who_try_again(doomed):
    hub, kill, revive = doomed
    create.create(ana := hub.person("ana"), "shop")
    writers = {name: hub.person(name, code=users.invite(ana)) for name in ("bo", "cy")}
    machines.link_code(ana)
    done, refused, texts = [], [], [f"{number:02}" for number in range(_EACH)]

    def is_taken(write):
        try:
            write()
        except UnavailableError as error:
            refused.append(error)
            return False
        done.append(write)
        return True

    def publish(name):
        for text in texts:
            wait_until(partial(is_taken, partial(users.publish, writers[name], f"{name} {text}")))

    def remember():
        for text in texts:
            if not is_taken(partial(users.remember, ana, text)):
                wait_until(partial(is_taken, partial(all_hubs.sync, ana)))

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(remember), *(pool.submit(publish, name) for name in writers)]
        wait_until(lambda: len(done) >= _EACH // 2)
        kill()
        wait_until(lambda: refused)
        revive()
        for each in running:
            each.result()
    assert users.timeline(ana) == [f"{name} {text}" for name in writers for text in texts]
    assert users.memories(users.second_machine(hub, ana, "desk")) == texts
