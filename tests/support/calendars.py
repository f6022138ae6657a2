"""Small calendars, and settings that name them."""

import json
import time
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest


def event(*lines):
    return "\r\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"])


def meeting(start, *lines):
    return event(f"DTSTART:{datetime.fromtimestamp(start, UTC):%Y%m%dT%H%M%SZ}", "SUMMARY:Layoffs", *lines)


def ics(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


def naming(*sources, emails=()):
    return f"[calendar]\nsources = {json.dumps(sources)}\nemails = {json.dumps(emails)}\n"


def configure(engine, text):
    engine.home.config_dir.mkdir(exist_ok=True)
    engine.home.config_file.write_text(text)
    engine.reload_settings()


@contextmanager
def living_in(zone):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        try:
            yield
        finally:
            patch.undo()
            time.tzset()
