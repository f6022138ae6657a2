"""Journals as releases wrote them. A dump is added for each new format, and none is ever edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wherewasi.operations import history, resuming
from wherewasi.store import schema

DUMPS = sorted(Path(__file__).with_name("released").glob("format-*.sql"))


def test_todays_format_has_a_dump():
    assert DUMPS[-1].stem == f"format-{schema.VERSION}"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_journal_opens_whole(dump, home, engine):
    home.data_dir.mkdir()
    with closing(sqlite3.connect(home.store_file)) as connection:
        connection.executescript(dump.read_text())

    [shop] = history.list_projects(engine)
    assert (shop.project.name, shop.watched, shop.folders) == ("shop", True, [Path("/code/shop")])
    fix, main = (resuming.recall(engine, each.place) for each in resuming.recent_branches(engine, 5))
    assert (fix.hypothesis, fix.next, fix.snapshot_count) == ("stale cache", "log the key", 3)
    assert [(file.path, file.line) for file in fix.files] == [("cart.py", 2)]
    assert [each.summary for each in fix.meanwhile] == ["Commit: Sum the order"]
    assert "+    return order.sum" in history.show(engine, fix.snapshots[1].id).diff
    assert main.drafted
    assert [each.label for each in main.snapshots] == ["Done: a retired idea"]
