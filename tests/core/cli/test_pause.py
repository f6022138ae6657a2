"""The pause, with no tray running."""

import time
from datetime import datetime

import pytest

from wherewasi.model.text import DAY, HOUR
from wherewasi.system.home_files import files_of
from wherewasi.system.pause_file import paused_until


def test_a_pause_lasts_an_hour_or_until_it_is_ended(cli, home, tmp_path):
    said, now = cli.json(tmp_path, "pause")["paused_until"], time.time()
    assert paused_until(home, now) == pytest.approx(datetime.fromisoformat(said).timestamp(), abs=1)
    assert paused_until(home, now + HOUR) is None
    assert paused_until(home, now - DAY) is None, "the clock was set back"
    assert home.data_dir / "paused-until" in files_of(home)
    assert cli.json(tmp_path, "pause", "off") == {"paused_until": None}
    assert paused_until(home, now) is None


@pytest.mark.parametrize("content", [b"", b"soon", b"\xff", b"inf", b"nan"])
def test_a_damaged_pause_is_none(cli, home, tmp_path, content):
    cli.json(tmp_path, "pause")
    (home.data_dir / "paused-until").write_bytes(content)
    assert paused_until(home, time.time()) is None


def test_a_pause_that_cannot_be_written_says_why(cli, home, tmp_path):
    (home.data_dir / "paused-until").mkdir(parents=True)
    assert "Cannot write" in cli.error(tmp_path, "pause")["message"]
