"""The tray's background sync, with its real child and a real hub."""

import subprocess
import sys

import pytest

from wherewasi.config.save import save_settings
from wherewasi.entries import memories
from wherewasi.model.memories import Memory
from wherewasi.store import journal, search_documents
from wherewasi.sync import all_hubs, join_hub, machines
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.sync.background_sync import BackgroundSync
from wherewasi_desktop.sync.schedule import SyncSchedule


class Tray:
    def __init__(self, qtbot, engine):
        self._qtbot, self.worker, self.is_paused = qtbot, WorkerThread("store", pytest.fail), False
        self.sync = BackgroundSync(engine, self.worker, lambda: self.is_paused)
        self.notices, self.jobs, self.arrivals = [], [], []
        self.sync.refused.connect(self.notices.append)
        self.sync.arrived.connect(lambda: self.arrivals.append(True))
        self.sync.job.process.started.connect(lambda: self.jobs.append(True))

    def consider(self):
        """Returns how many jobs that made."""
        before = len(self.jobs)
        self.sync.consider()
        self.settle()
        return len(self.jobs) - before

    def settle(self):
        self._drain()
        self.until(lambda: not self.sync.job.process.is_running)
        self._drain()
        self._drain()

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=120_000)

    def _drain(self):
        self.worker.run(lambda: True, (drained := []).append)
        self.until(lambda: drained)


@pytest.fixture
def tray(qtbot, sqlite_hub, engine):
    tray = Tray(qtbot, engine)
    yield tray
    tray.sync.close()
    tray.worker.close()


@pytest.fixture
def laptop(sqlite_hub):
    return sqlite_hub.person("ana")


def link(engine, laptop):
    join_hub.join(engine, machines.link_code(laptop).code)


def note(engine, text):
    memories.remember(engine, Memory(text), None)


def notes(engine):
    with engine.store.reading() as connection:
        return {each.body["text"] for each in journal.currents(connection, "memory")}


def test_it_costs_nothing_until_a_hub_is_joined_and_then_brings_and_indexes(tray, engine, laptop):
    def is_indexed():
        with engine.store.reading() as connection:
            return not search_documents.queued(connection, 1)

    tray.sync.stored()
    tray.sync.woke()
    assert (tray.consider(), tray.sync.timer.isActive(), tray.sync.checks) == (0, False, [])
    link(engine, laptop)
    note(laptop, "Releases go out on Tuesdays")
    all_hubs.sync(laptop)
    for _ in range(3):
        tray.sync.consider()
    tray.settle()
    assert (notes(engine), len(tray.jobs), len(tray.arrivals)) == ({"Releases go out on Tuesdays"}, 1, 1)
    tray.until(is_indexed)


def test_it_goes_for_a_note_and_a_return_but_not_for_nothing(tray, engine, laptop, clock):
    link(engine, laptop)
    assert tray.consider() == 1
    clock.advance(60)
    assert tray.consider() == 0
    note(engine, "The cache is keyed by user")
    tray.sync.stored()
    tray.until(lambda: len(tray.jobs) == 2)
    tray.settle()
    all_hubs.sync(laptop)
    assert notes(laptop) == {"The cache is keyed by user"}
    clock.advance(60)
    tray.sync.returned()
    tray.until(lambda: len(tray.jobs) == 3)


def test_a_pause_and_the_switch_each_stop_it(tray, engine, laptop, home):
    link(engine, laptop)
    tray.is_paused = True
    tray.sync.woke()
    assert tray.consider() == 0
    tray.is_paused = False
    for is_on in (False, True):
        save_settings(home.config_file, "sync", {"background": is_on})
        engine.reload_settings()
        assert tray.consider() == is_on


def test_a_hub_that_is_down_is_left_alone_for_a_while_and_raises_no_notice(
    tray, engine, laptop, sqlite_hub, clock
):
    link(engine, laptop)
    sqlite_hub.stop()
    assert tray.consider() == 1
    tray.sync.schedule.failures = 5
    note(engine, "Written on the train")
    clock.advance(60)
    assert tray.consider() == 0
    assert (tray.notices, tray.sync.problems) == ([], [])
    assert "Cannot reach the hub" in tray.sync.checks[0].detail
    sqlite_hub.start()
    clock.advance(240)
    assert (tray.consider(), tray.sync.checks) == (1, [])
    all_hubs.sync(laptop)
    assert notes(laptop) == {"Written on the train"}


def test_revoked_access_is_said_once_and_joining_again_clears_it(tray, engine, laptop, clock):
    link(engine, laptop)
    machines.unlink(laptop, next(each.id for each in machines.machines(laptop) if not each.is_this))
    for _ in range(2):
        clock.advance(3600)
        assert tray.consider() == 1
    assert ["access to the hub has ended" in each.message for each in tray.notices] == [True]
    assert tray.sync.problems
    link(engine, laptop)
    all_hubs.sync(engine)
    clock.advance(10)
    assert (tray.consider(), tray.sync.problems) == (1, [])


def test_a_child_that_dies_counts_as_a_failure_and_raises_no_notice(tray, engine, laptop):
    link(engine, laptop)
    tray.sync.job.process.started.connect(tray.sync.job.process.kill)
    assert tray.consider() == 1
    assert (tray.notices, tray.sync.schedule.failures) == ([], 1)
    assert "stopped unexpectedly" in tray.sync.checks[0].detail


def test_the_timetable_backs_off_to_half_an_hour_and_a_return_is_worth_one_try():
    schedule, waits = SyncSchedule(), []
    assert schedule.wait(1000, has_unsent=False) == 0
    schedule.record(1000, is_reached=True)
    assert [schedule.wait(1000, each) for each in (False, True)] == [300, 10]
    assert schedule.wait(5, has_unsent=False) == 0  # the clock was set back
    for _ in range(2000):
        schedule.record(1000, is_reached=False)
        waits.append(schedule.wait(1000, has_unsent=True))
    assert (waits[:8], waits[-1]) == ([15, 30, 60, 120, 240, 480, 960, 1800], 1800)
    schedule.is_awaited = True
    assert schedule.wait(1010, has_unsent=False) == 0


def test_the_tray_loads_no_client_and_no_key(sqlite_hub, engine, laptop):
    link(engine, laptop)
    script = (
        "import sys, wherewasi_desktop.app.tray_app; from wherewasi.engine import Engine;"
        "from wherewasi.system.home import Home; from wherewasi.sync.status import hub_statuses;"
        "assert hub_statuses(Engine(Home.from_environment())); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"httpx", "keyring", "nacl"} & set(loaded)
