"""Nudges ahead of a meeting and at the end of the day, from the real tray."""

import time

from tests.support.calendars import ics, meeting, naming
from tests.support.desktop import eventually
from tests.support.desktop_desk import PROMPT
from tests.support.sites import Site


def test_a_meeting_brings_a_nudge_that_leaves_the_keyboard_alone(desk, screen, home):
    home.config_dir.mkdir(parents=True, exist_ok=True)
    (file := home.config_dir / "work.ics").write_bytes(ics())
    with Site() as site:
        desk.sit_down(more=naming("work.ics", f"{site.url}/private-5f3a9c.ics"))
        eventually(lambda: not desk.checks()["calendar 127.0.0.1"]["ok"], "the missing calendar is reported")
    desk.edit("x")
    file.write_bytes(ics(meeting(time.time() + 125)))

    screen.await_window(PROMPT)
    assert screen.active == desk.editor
    assert "+x" in desk.await_snapshot("calendar")["diff"]
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("the cart drops a line")
    desk.await_note("the cart drops a line")

    assert desk.checks()["calendar work.ics"]["ok"]
    said = str(desk.checks()) + desk.errors.read_text() + home.log_file.read_text()
    assert "5f3a9c" not in said


def test_the_end_of_the_day_brings_one_too(desk, screen):
    desk.sit_down()
    desk.edit("x")
    desk.configure(end_of_day=f'"{time.strftime("%H:%M")}"')
    screen.await_window(PROMPT)
    assert "+x" in desk.await_snapshot("end_of_day")["diff"]
