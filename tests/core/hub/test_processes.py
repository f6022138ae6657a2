"""The hub as a process: several on one PostgreSQL, stopping, and needing no desktop."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support import hub_users as users
from tests.support.commands import PATIENCE_SECONDS
from tests.support.hub_processes import HubProcess, hub_process
from wherewasi.sync import join_hub
from wherewasi.teams import client, create


@pytest.fixture
def pair(tmp_path, postgres):
    """Started at once on an empty database. ana uses the first, and bo the second."""
    database = postgres.new_database()
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        hubs = [HubProcess(tmp_path / name, database, stack) for name in ("one", "two")]
        one, two = pool.map(HubProcess.start, hubs)
        create.create(ana := one.person("ana", code=one.first_invite), "shop")
        join_hub.move(bo := one.person("bo", code=users.invite(ana)), None, two.url, False, False)
        yield one, ana, bo


def test_two_processes_are_one_hub(pair):
    one, ana, bo = pair
    with ThreadPoolExecutor() as pool, client.opened(bo, users.team_of(bo)) as team:
        team.refresh()
        assert not team.wait(0.05)
        polling = pool.submit(team.wait)
        made = users.publish(ana, "first")
        assert polling.result(PATIENCE_SECONDS)
        team.refresh()
        assert team.replica.current(made.id)

        def write(engine, name):
            return [users.publish(engine, f"{name} {number}").said.summary for number in range(10)]

        anas, bos = pool.map(write, (ana, bo), ("ana", "bo"))
    assert users.timeline(ana) == users.timeline(bo) == [*anas, *bos, "first"]
    one.kill()
    users.publish(bo, "last")
    assert users.timeline(bo) == [*anas, *bos, "first", "last"]


def test_it_serves_with_no_display_loads_no_desktop_and_stops_in_good_order(tmp_path):
    with (
        (tmp_path / "errors").open("w") as errors,
        hub_process(tmp_path, errors=errors, PYTHONPROFILEIMPORTTIME="1") as hub,
    ):
        create.create(ana := hub.person("ana", code=hub.first_invite), "shop")
        users.publish(ana, "Use cents")
    said = (tmp_path / "errors").read_text()
    imported = set(re.findall(r"^import time:.*\| +(\w+)", said, re.MULTILINE))
    assert "uvicorn" in imported
    assert imported.isdisjoint({"PySide6", "shiboken6", "Xlib", "wherewasi_desktop", "git", "onnxruntime"})
    assert (hub.process.returncode, re.sub(r"import time:.*\n", "", said)) == (0, "")
