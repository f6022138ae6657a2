import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.support.calendars import configure, ics, meeting, naming
from tests.support.model_servers import Reply
from tests.support.sites import Site
from wherewasi_desktop.attention.reminders import Reminders


@pytest.fixture
def due():
    return []


@pytest.fixture
def start(qtbot, engine, due):
    made = []

    def start(settings):
        configure(engine, settings)
        made.append(Reminders(engine, due.append))
        made[-1].apply_settings()
        qtbot.waitUntil(lambda: not made[-1].is_busy, timeout=60_000)
        return made[-1]

    yield start
    for each in made:
        each.close()


def poll(qtbot, reminders):
    reminders.poll()
    qtbot.waitUntil(lambda: not reminders.is_busy, timeout=60_000)


def test_with_nothing_set_it_starts_nothing(engine, qapp, due):
    reminders = Reminders(engine, due.append)
    reminders.apply_settings()
    assert (reminders.is_busy, reminders.checks, due) == (False, [], [])


def test_a_file_is_read_again_when_it_changes(start, qtbot, clock, tmp_path, due):
    (file := tmp_path / "work.ics").write_bytes(ics(meeting(clock() + 7200)))
    reminders = start(naming(str(file)))
    assert due == []
    assert "1 start time" in reminders.checks[0].detail
    file.write_bytes(ics(meeting(clock() + 7200), meeting(clock() + 110)))
    poll(qtbot, reminders)
    poll(qtbot, reminders)
    assert due == ["calendar"]


def test_the_last_times_serve_after_a_restart_with_the_server_failing(start, qtbot, clock, home, due):
    with Site({"/secret.ics": ics(meeting(clock() + 600))}) as site:
        first = start(naming(f"{site.url}/secret.ics"))
        poll(qtbot, first)
        first.close()
        assert len(site.calls) == 1
        site.routes["/secret.ics"] = Reply(503)
        again = start(naming(f"{site.url}/secret.ics", emails=["me@example.com"]))
    (check,) = again.checks
    assert not check.ok
    assert "HTTP 503" in check.detail
    clock.advance(490)
    poll(qtbot, again)
    assert due == ["calendar"]

    start("")
    assert not (home.data_dir / "calendar.json").exists()


def test_times_that_cannot_be_saved_are_a_failed_check(start, home, tmp_path):
    (home.data_dir / "calendar.json").mkdir(parents=True)
    failed = start(naming("work.ics")).checks[-1]
    assert not failed.ok
    assert "Cannot write" in failed.detail


def test_the_end_of_the_day(start, clock, due):
    ends = datetime.fromtimestamp(clock() + 3600, UTC).astimezone()
    reminders = start(f'[attention]\nend_of_day = "{ends:%H:%M}"')
    assert due == []
    clock.advance(3600)
    reminders.poll()
    assert due == ["end_of_day"]


def test_the_tray_loads_neither_the_parser_nor_the_http_client():
    program = (
        "import sys, wherewasi_desktop.attention.reminders; print(*{'icalendar', 'httpx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
