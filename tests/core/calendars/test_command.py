import gzip
import os
import time
from datetime import datetime

import pytest

from tests.support.calendars import configure, ics, meeting, naming
from tests.support.model_servers import Reply
from tests.support.sites import Site
from wherewasi.model import limits

SECRET = "/private-5f3a9c/basic.ics"
SOON = int(time.time()) + 7200
DECLINED = "ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.com"


@pytest.fixture
def ask(cli, engine, tmp_path):
    def ask(*sources, **more):
        configure(engine, naming(*sources, **more))
        answer = cli.json(tmp_path, "calendar")
        assert "5f3a9c" not in str(answer) + cli.text(tmp_path, "calendar")
        return [datetime.fromisoformat(it["at"]).timestamp() for it in answer["nudges"]], answer["calendars"]

    return ask


def test_it_says_when_nothing_is_set(cli, tmp_path):
    assert "calendar.sources" in cli.text(tmp_path, "calendar")
    assert cli.json(tmp_path, "calendar") == {"nudges": [], "calendars": []}


def test_it_lists_the_end_of_each_day(cli, engine, tmp_path):
    configure(engine, '[attention]\nend_of_day = "17:30"')
    assert "17:30  end of the day" in cli.text(tmp_path, "calendar", "--days", "2")


def test_files_and_addresses_are_joined_and_only_times_are_kept(ask, home, site):
    home.config_dir.mkdir()
    (home.config_dir / "work.ics").write_bytes(ics(meeting(SOON), meeting(SOON + 3600)))
    site.routes[SECRET] = Reply(302, headers={"Location": "/moved"})
    site.routes["/moved"] = Reply(200, gzip.compress(ics(meeting(SOON))), {"Content-Encoding": "gzip"})
    times, checks = ask("work.ics", site.url + SECRET)
    assert times == [SOON - 120, SOON + 3480]
    assert [(it["name"], it["ok"]) for it in checks] == [
        ("calendar work.ics", True),
        ("calendar 127.0.0.1", True),
    ]
    kept = (home.data_dir / "calendar.json").read_text()
    assert "Layoffs" not in kept
    assert "5f3a9c" not in kept


def test_declined_goes_by_the_setting_or_else_by_git(ask, tmp_path, monkeypatch):
    (file := tmp_path / "work.ics").write_bytes(ics(meeting(SOON, DECLINED)))
    assert ask(file.as_uri())[0] == [SOON - 120]
    assert ask(str(file), emails=["ME@example.com"])[0] == []
    (tmp_path / "gitconfig").write_text("[user]\nemail = Me@example.com\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert ask(str(file))[0] == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(403), "refused the request"),
        (Reply(404), "no longer at its address"),
        (Reply(503), "HTTP 503"),
        (Reply(0), "Cannot reach"),
        (Reply(302, headers={"Location": SECRET}), "keeps redirecting"),
        (Reply(200, b"<html>Sign in</html>"), "web page"),
        (Reply(200, b"x" * 3000), "is over"),
    ],
)
def test_a_failure_names_its_cause_and_the_last_times_still_serve(ask, site, monkeypatch, reply, cause):
    monkeypatch.setattr(limits, "CALENDAR_BYTES", 2048)
    site.routes[SECRET] = ics(meeting(SOON))
    ask(site.url + SECRET)
    site.routes[SECRET] = reply
    times, (check,) = ask(site.url + SECRET)
    assert (times, check["ok"]) == ([SOON - 120], False)
    assert cause in check["detail"]
    assert "still used" in check["detail"]


def test_a_server_that_is_down_or_stalls(ask, site, monkeypatch):
    with Site() as gone:
        pass
    assert "Connection refused" in ask(gone.url + SECRET)[1][0]["detail"]
    monkeypatch.setattr(limits, "CALENDAR_SECONDS", 1)
    site.delay = 600
    assert "Check the connection" in ask(site.url + SECRET)[1][0]["detail"]


def test_webcal_is_never_sent_in_the_clear(ask, site, monkeypatch):
    monkeypatch.setattr(limits, "CALENDAR_SECONDS", 4)
    _, (check,) = ask(site.url.replace("http", "webcal") + SECRET)
    assert (check["ok"], site.calls) == (False, [])


def test_sources_that_are_no_calendars(ask, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    sources = {
        "missing.ics": "no calendar file missing.ics",
        str(tmp_path / "pipe"): "not a file",
        "127.0.0.1/private-5f3a9c": "an address with https://",
        "caldav://me:5f3a9c@127.0.0.1/5f3a9c": "not http, https or webcal",
        "http://127.0.0.1:port/5f3a9c": "not valid",
    }
    for check, cause in zip(ask(*sources)[1], sources.values(), strict=True):
        assert not check["ok"]
        assert cause in check["detail"]
