from datetime import datetime

import pytest
from msgspec.structs import replace

from tests.support.disk import sql
from wherewasi.history import thin as history_thin
from wherewasi.history.thin import Thinned, thin
from wherewasi.model.ids import new_id
from wherewasi.model.snapshots import DIFF_BLOB, FOCUS, Note, Snapshot
from wherewasi.model.text import DAY
from wherewasi.store import meta, retention, snapshots


@pytest.fixture
def save(engine):
    def save(day, hour, diff=None, **fields):
        at = datetime(2020, 3, day, hour).astimezone().timestamp()
        fields = {"branch_id": "main", "checkout_id": "desk", "draft": f"{day} at {hour}"} | fields
        with engine.store.writing() as connection:
            snapshot = Snapshot(new_id(at), at, "shop", FOCUS, **fields)
            return snapshots.save(connection, snapshot, at, {DIFF_BLOB: diff} if diff else {})

    return save


def left(engine):
    return [summary for (summary,) in sql(engine.store.path, "SELECT summary FROM entries ORDER BY at")]


def revise(engine, snapshot, **changes):
    with engine.store.writing() as connection:
        snapshots.save(connection, replace(snapshot, **changes), engine.now())


def test_the_last_of_each_day_stays_for_each_branch_and_checkout(engine, save):
    for day, hour in (1, 0), (1, 12), (1, 23), (2, 0), (2, 10):
        save(day, hour)
    save(1, 8, branch_id="fix")
    save(1, 9, checkout_id="laptop")
    assert thin(engine, 30).count == 3
    assert left(engine) == ["1 at 8", "1 at 9", "1 at 23", "2 at 10"]
    assert sql(engine.store.path, "SELECT DISTINCT action FROM revisions") == [("put",)]
    assert sql(engine.store.path, "SELECT snapshots FROM branch_tallies WHERE branch_id = 'main'") == [(3,)]
    assert thin(engine, 30).count == 0


def test_recent_snapshots_stay(engine, save):
    saved = [save(1, hour) for hour in (9, 10, 11, 12)]
    thinned = thin(engine, (engine.now() - saved[1].at - 60) / DAY)
    assert left(engine) == ["1 at 10", "1 at 11", "1 at 12"]
    with engine.store.reading() as connection:
        assert float(meta.read(connection, meta.THINNED_BEFORE)) == thinned.before


def test_one_that_has_or_ever_had_a_note_stays(engine, save):
    save(1, 8, note=Note("live", None, 1))
    save(1, 9, note=Note("retired", None, 2, retired_at=3))
    save(1, 10, note=Note(None, "a step", 4))
    revise(engine, save(1, 11, note=Note("taken off", None, 5)), note=None)
    save(1, 12)
    assert thin(engine, 1).count == 0


def test_a_note_typed_while_it_runs_is_safe(engine, save, monkeypatch):
    first, _ = save(1, 9), save(1, 10)
    surplus = retention.surplus

    def overtaken(*arguments):
        found = surplus(*arguments)
        revise(engine, first, note=Note("just in time", None, 1))
        return found

    monkeypatch.setattr(retention, "surplus", overtaken)
    assert (thin(engine, 1).count, left(engine)) == (0, ["just in time", "1 at 10"])


def test_the_one_that_the_card_shows_stays(engine, save):
    save(1, 9)
    save(1, 10)
    save(1, 11, attended=False)
    save(1, 12, attended=False)
    thin(engine, 1)
    assert left(engine) == ["1 at 10", "1 at 12"]


def test_a_diff_goes_with_its_last_reference_and_a_dry_run_tells_the_same(engine, save, monkeypatch):
    monkeypatch.setattr(history_thin, "_BATCH", 2)
    for hour, diff in enumerate(["shared", "gone", "gone", "shared"]):
        save(1, hour, diff)
    foretold = thin(engine, 1, dry_run=True)
    assert len(left(engine)) == 4
    thinned = thin(engine, 1)
    assert (thinned.count, thinned.bytes) == (3, foretold.bytes)
    assert sql(engine.store.path, "SELECT count(*) FROM pieces") == [(1,)]


def test_everything_is_kept_unless_the_setting_says_otherwise(cli, engine, save, home, tmp_path):
    save(1, 9)
    save(1, 10)
    assert thin(engine) == Thinned()
    assert "thin_after_days" in cli.text(tmp_path, "thin")
    assert cli.text(tmp_path, "thin", "--days", "7", "--dry-run").startswith("Would drop 1 snapshot")
    home.config_file.write_text("[retention]\nthin_after_days = 30\n")
    assert cli.json(tmp_path, "thin")["count"] == 1
