"""Backing a hub up and restoring it, and how its clients then make up what the backup lacks."""

import gzip
import stat
import tracemalloc
from contextlib import closing

import pytest
from sqlalchemy import event, func, select

from tests.support import hub_users as users
from wherewasi.entries import forget
from wherewasi.hub import backups, log, schema
from wherewasi.hub.database import HubDatabase
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.sync import all_hubs, machines
from wherewasi.teams import client, create


@pytest.fixture
def operate(cli, tmp_path):
    def run(hub, command, *words, file="hub.backup", how=cli.json):
        return how(tmp_path, "hub", command, file, *words, "--database", hub.database)

    return run


def rows_in(database):
    with (
        closing(HubDatabase(database, must_exist=True)) as hub_database,
        hub_database.snapshot() as connection,
    ):
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in schema.metadata.tables.items()
        }


def start_team(hub):
    create.create(ana := hub.person("ana"), "shop")
    users.publish(ana, "before")
    return ana


def roll_back(operate, hub):
    hub.stop()
    operate(hub, "restore", "--replace")
    hub.start()


def test_a_backup_is_of_one_moment_while_writes_go_on(hub, tmp_path):
    ana, written = start_team(hub), []
    before = rows_in(hub.database)
    with closing(HubDatabase(hub.database)) as hub_database:

        @event.listens_for(hub_database._engine, "after_cursor_execute")
        def write_after_each_table(_connection, _cursor, statement, *_):
            if "FROM hub_" in statement:
                written.append(users.publish(ana, f"meanwhile {len(written)}"))

        backups.back_up(hub_database, tmp_path / "hub.backup")
    backups.restore(tmp_path / "copy.db", tmp_path / "hub.backup", replace=False)
    assert len(users.timeline(ana)) > len(schema.metadata.tables)
    assert rows_in(tmp_path / "copy.db") == before


def test_clients_heal_an_older_backup(operate, hub):
    ana = start_team(hub)
    bo, desk = hub.person("bo", code=users.invite(ana)), users.second_machine(hub, ana, "desk")
    users.remember(ana, "kept")
    regretted = users.remember(ana, "regretted")
    operate(hub, "backup")
    cy = hub.person("cy", code=users.invite(ana))
    forget.forget(ana, regretted)
    users.remember(ana, "later, here"), users.remember(desk, "later, at the desk")
    users.publish(bo, "later, by bo"), users.publish(cy, "later, by cy")

    roll_back(operate, hub)
    # These take the numbers that the lost records had.
    users.publish(ana, "after"), users.remember(ana, "after")
    for machine in bo, cy, desk:
        all_hubs.sync(machine)

    newcomer, laptop = hub.person("di", code=users.invite(ana)), users.second_machine(hub, ana, "laptop")
    for member in ana, bo, cy, newcomer:
        assert users.timeline(member) == ["after", "before", "later, by bo", "later, by cy"]
    for machine in ana, desk, laptop:
        assert users.memories(machine) == ["after", "kept", "later, at the desk", "later, here"]


def test_a_team_and_an_account_newer_than_the_backup_come_back(operate, hub):
    operate(hub, "backup")
    ana = start_team(hub)
    roll_back(operate, hub)
    all_hubs.sync(ana)
    assert users.timeline(hub.person("bo", code=users.invite(ana))) == ["before"]


def test_whoever_was_put_out_since_is_out_again_once_the_others_have_synced(operate, sqlite_hub):
    ana = start_team(hub := sqlite_hub)
    bo, lost = hub.person("bo", code=users.invite(ana)), users.second_machine(hub, ana, "lost")
    operate(hub, "backup")
    with client.opened(ana, users.team_of(ana)) as team:
        team.call("remove_member", account_id=users.team_of(bo).hub.account_id)
    machines.unlink(ana, next(each.id for each in machines.machines(ana) if not each.is_this))
    roll_back(operate, hub)
    all_hubs.sync(ana)
    with pytest.raises(NotFoundError, match="no longer in shop"):
        users.publish(bo, "still here")
    with pytest.raises(ForbiddenError, match="has ended"):
        all_hubs.sync(lost)


def test_a_hub_moves_from_sqlite_to_postgres_and_back(operate, sqlite_hub, postgres, tmp_path):
    ana, published = start_team(hub := sqlite_hub), ["before"]
    machines.link_code(ana), users.remember(ana, "Zaokrąglaj na końcu")
    for place in postgres.new_database(), tmp_path / "again.db":
        hub.stop()
        operate(hub, "backup", "--replace")
        before, hub.database = rows_in(hub.database), place
        assert operate(hub, "restore")["accounts"] == 1
        assert rows_in(place) == before
        hub.start()
        assert all_hubs.sync(ana).sent == 0
        published.append(users.publish(ana, f"move {len(published)} \u2028 完了").said.summary)
        assert users.timeline(ana) == published


def test_a_backup_is_private_and_overwrites_only_when_told(operate, sqlite_hub, cli, tmp_path):
    (file := tmp_path / "hub.backup").write_text("precious")
    for flags in [], ["--replace"]:
        assert "--force" in operate(sqlite_hub, "backup", *flags, how=cli.error)["hint"]
    assert file.read_text() == "precious"
    operate(sqlite_hub, "backup", "--force")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "is whole" in operate(sqlite_hub, "restore", "--dry-run", how=cli.text)
    refusals = {
        "hub.db": "part of",
        "hub.db-wal": "part of",
        ".": "not an ordinary",
        "no/such": "Cannot write",
        "home/journal.db": "the journal itself",
    }
    for name, cause in refusals.items():
        assert cause in operate(sqlite_hub, "backup", "--force", file=name, how=cli.error)["message"]


def test_a_nightly_backup_goes_on_after_forgetting_and_erasing(operate, hub, cli, tmp_path):
    ana, bo = start_team(hub), hub.person("bo")
    for person in ana, bo:
        machines.link_code(person)  # which turns sync on
    regretted = users.remember(ana, "regretted")
    users.remember(bo, "erased with the account")
    operate(hub, "backup")
    forget.forget(ana, regretted)
    all_hubs.sync(ana)
    cli.json(tmp_path, "hub", "revoke", "bo", "--erase", "--yes", "--database", hub.database)
    for flags in [], ["--replace"]:
        users.publish(ana, f"later {flags}")
        held = operate(hub, "backup", *flags)
        assert held["records"] == len(rows_in(hub.database)[schema.records.name])


def test_a_hub_that_lacks_what_a_backup_holds_leaves_it(operate, hub, cli, tmp_path):
    ana = start_team(hub)
    operate(hub, "backup")
    users.publish(ana, "only in the newer backup")
    operate(hub, "backup", file="newer.backup")
    newer = (tmp_path / "newer.backup").read_bytes()
    roll_back(operate, hub)
    assert "that this hub lacks" in operate(hub, "backup", file="newer.backup", how=cli.error)["message"]
    HubDatabase(tmp_path / "empty.db").close()
    error = cli.error(tmp_path, "hub", "backup", "newer.backup", "--database", "empty.db")
    assert "1 account" in error["message"]
    assert (tmp_path / "newer.backup").read_bytes() == newer
    (tmp_path / "cut.backup").write_bytes(newer[:-100])
    assert "damaged" in operate(hub, "backup", file="cut.backup", how=cli.error)["message"]


def test_a_restore_replaces_a_hub_only_when_told_and_stopped(operate, hub, cli):
    operate(hub, "backup")
    hub.person("ana")
    before = rows_in(hub.database)
    assert "A hub is using" in operate(hub, "restore", "--replace", how=cli.error)["message"]
    hub.stop()
    assert "--replace" in operate(hub, "restore", how=cli.error)["hint"]
    assert rows_in(hub.database) == before


def test_a_damaged_database_is_named_with_the_way_out(operate, sqlite_hub, cli):
    operate(sqlite_hub, "backup")
    sqlite_hub.stop()
    sqlite_hub.database.write_bytes(b"rubble" * 1_000)
    assert "move the file aside" in operate(sqlite_hub, "restore", "--replace", how=cli.error)["hint"]


_SPOILED = {
    "cut short": [
        lambda whole: b"",
        lambda whole: whole[:12],
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[: whole.rindex(b'{"sha256')],
    ],
    "checksum": [lambda whole: whole.replace(b'"ana"', b'"anna"')],
    "line 2 cannot be read": [lambda whole: whole.replace(b"\n", b"\n\xff", 1)],
    "names no table": [lambda whole: whole.replace(b"hub_audit", b"other")],
    "is no row": [lambda whole: whole.replace(b'"ana","ana"', b'"ana"')],
    "follows the closing line": [lambda whole: whole * 2],
    "not a hub's backup": [gzip.compress, lambda whole: b'{"text": "a note"}\n', lambda whole: b"[" * 9_000],
    "newer release": [lambda whole: whole.replace(b'backup":1', b'backup":99', 1)],
}


def test_a_spoiled_file_is_named_and_changes_nothing(operate, sqlite_hub, cli, tmp_path):
    start_team(hub := sqlite_hub), operate(hub, "backup"), hub.person("bo"), hub.stop()
    whole, before = (tmp_path / "hub.backup").read_bytes(), rows_in(hub.database)
    for cause, spoil in ((cause, each) for cause, ways in _SPOILED.items() for each in ways):
        (tmp_path / "spoiled").write_bytes(spoil(whole))
        for database in hub.database, "new.db":
            error = cli.error(tmp_path, "hub", "restore", "spoiled", "--replace", "--database", database)
            assert error["message"].startswith(str(tmp_path / "spoiled"))
            assert cause in error["message"]
    assert rows_in(hub.database) == before
    assert not (tmp_path / "new.db").exists()
    assert "--database" in operate(hub, "restore", file="hub.db", how=cli.error)["hint"]
    assert operate(hub, "restore", file="missing", how=cli.error)["code"] == "not_found"


def test_a_restore_that_fails_at_its_last_line_leaves_the_hub(operate, hub, tmp_path):
    start_team(hub), operate(hub, "backup"), hub.person("bo"), hub.stop()
    before, file = rows_in(hub.database), tmp_path / "hub.backup"
    file.write_bytes(file.read_bytes()[:-10])
    with pytest.raises(InvalidError, match="cut short"):
        backups.restore(hub.database, file, replace=True)
    assert rows_in(hub.database) == before


def test_a_copy_by_way_of_windows_is_still_good(operate, sqlite_hub, tmp_path):
    start_team(sqlite_hub), operate(sqlite_hub, "backup")
    file = tmp_path / "hub.backup"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    backups.restore(tmp_path / "copy.db", file, replace=False)
    assert rows_in(tmp_path / "copy.db") == rows_in(sqlite_hub.database)


def test_memory_holds_a_few_records_at_a_time(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SYNC_PAGE_BYTES", each := 100_000)
    with hub.hub_database.writing() as connection:
        log.create(connection, "large")
        log.append(connection, "large", 0, [log.Record(f"r{it}", "e", it, "A" * each) for it in range(200)])
    tracemalloc.start()
    try:
        backups.back_up(hub.hub_database, tmp_path / "hub.backup")
        backups.restore(tmp_path / "copy.db", tmp_path / "hub.backup", replace=False)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50 * each
    with closing(HubDatabase(tmp_path / "copy.db")) as copy, copy.reading() as connection:
        assert connection.scalar(select(func.sum(func.length(schema.records.c.payload)))) == 200 * each
