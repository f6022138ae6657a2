import json
import resource
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.schema import CreateIndex

from tests.support.commands import spawn
from tests.support.disk import sql, tree
from wherewasi.card.load import stored_card
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.store import journal, migrations, schema, snapshots
from wherewasi.store.database import Store, driver_of


def test_the_migrations_make_exactly_the_declared_schema(engine):
    with engine.store.reading() as connection:
        # SQLAlchemy cannot declare FTS5's virtual tables, or the ones that it keeps behind them.
        virtual = ("search_words", "search_occurrences")
        context = MigrationContext.configure(
            connection, opts={"include_name": lambda name, *_: not (name or "").startswith(virtual)}
        )
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION
        # Alembic compares neither primary keys nor an index's WHERE.
        made = set(connection.exec_driver_sql("SELECT sql FROM sqlite_master").scalars())
        for table in schema.metadata.sorted_tables:
            assert {str(CreateIndex(index).compile(connection)) for index in table.indexes} <= made
            keys = f"SELECT name FROM pragma_table_info('{table.name}') WHERE pk ORDER BY pk"
            assert connection.exec_driver_sql(keys).scalars().all() == table.primary_key.columns.keys()


def test_every_query_of_the_card_seeks_an_index(me, engine, repo):
    me.capture(repo, "idea")
    repo.commit("By an agent")
    place = me.leave(repo, attended=False).place
    statements = []
    with engine.store.reading() as connection:
        driver_of(connection).set_trace_callback(statements.append)
    stored_card(engine, place)
    queries = [each for each in statements if each.startswith("SELECT") and "alembic_version" not in each]
    assert len(queries) > 5
    with engine.store.reading() as connection:
        for statement in queries:
            plan = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}")
            steps = " ".join(row.detail for row in plan)
            assert "SCAN" not in steps, statement
            # Only one entry's own revisions may need sorting.
            assert "TEMP B-TREE" not in steps or "FROM revisions" in statement, statement


def test_discards_are_found_without_reading_the_other_snapshots(engine):
    statements = []
    with engine.store.reading() as connection:
        driver_of(connection).set_trace_callback(statements.append)
        snapshots.discards_and_recoveries(connection, "branch", 0)
        [step] = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statements[-1]}")
    assert "INDEX discards_and_recoveries" in step.detail


class TestUpgrading:
    @pytest.fixture
    def release(self, cli, repo, tmp_path, monkeypatch):
        """Saves a note, and gives a function that installs the next release with one more migration."""
        cli.json(repo, "capture", "idea")

        def install(*statements):
            folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
            version = f"{int(schema.VERSION) + 1:04}"
            (folder / "versions/next.py").write_text(
                f"from alembic import op\nrevision, down_revision = {version!r}, {schema.VERSION!r}\n"
                f"def upgrade():\n    for each in {statements!r}:\n        op.execute(each)\n"
            )
            monkeypatch.setattr(migrations, "FOLDER", folder)
            monkeypatch.setattr(schema, "VERSION", version)

        return install

    def test_a_private_backup_holds_the_store_as_it_was(self, cli, home, repo, release):
        old = schema.VERSION
        release("ALTER TABLE entries ADD COLUMN mood TEXT")
        assert cli.json(repo, "resume")["hypothesis"] == "idea"
        backup = home.data_dir / f"journal.format-{old}.db"
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        assert sql(backup, "SELECT version_num, hypothesis FROM alembic_version, entries") == [(old, "idea")]
        assert sql(home.store_file, "SELECT mood FROM entries") == [(None,)]

    def test_a_migration_that_fails_half_way_leaves_the_store_as_it_was(self, cli, home, repo, release):
        release("DROP TABLE entries", "DROP TABLE no_such_table")
        cli.error(repo, "resume")
        assert sql(home.store_file, "SELECT hypothesis FROM entries") == [("idea",)]


@pytest.mark.parametrize("version", ["9999", "a-new-scheme"])
def test_a_store_from_a_newer_release_is_refused_untouched(cli, home, repo, version):
    cli.json(repo, "capture", "idea")
    sql(home.store_file, f"UPDATE alembic_version SET version_num = '{version}'")
    before = tree(home.data_dir)
    error = cli.error(repo, "capture", "another")
    assert (error["code"], "newer release" in error["message"]) == ("unavailable", True)
    assert tree(home.data_dir) == before


def test_a_store_upgraded_under_a_running_process_is_refused_from_then_on(me, home, repo):
    me.capture(repo, "idea")
    sql(home.store_file, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer release"):
        me.capture(repo, "another")


DAMAGE = {
    "not a database": lambda raw: b"my shopping list\n" * 100,
    "cut short": lambda raw: raw[: len(raw) // 2],
    "overwritten": lambda raw: raw[:8192] + b"\xff" * (len(raw) - 8192),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_named_and_left_as_it_is(cli, home, repo, damage):
    cli.json(repo, "capture", "idea")
    home.store_file.write_bytes(DAMAGE[damage](home.store_file.read_bytes()))
    before = tree(home.data_dir)
    assert f"{home.store_file} is damaged" in cli.error(repo, "capture", "another")["message"]
    [check] = [check for check in cli.json(repo, "doctor")["checks"] if check["name"] == "journal"]
    assert (check["ok"], "damaged" in check["detail"]) == (False, True)
    assert tree(home.data_dir) == before


@pytest.mark.parametrize("change", ["UPDATE pieces SET data = x'00'", "UPDATE revisions SET body = '{'"])
def test_damage_that_sqlite_cannot_see_is_named_too(cli, home, repo, change):
    repo.write({"a.py": "x = 1\n"})
    saved = cli.json(repo, "capture", "idea")
    sql(home.store_file, change)
    assert "damaged" in cli.error(repo, "show", saved["id"])["message"]


def test_another_programs_database_is_not_taken_over(cli, home, repo):
    home.data_dir.mkdir()
    sql(home.store_file, "CREATE TABLE diary (day TEXT)")
    before = home.store_file.read_bytes()
    assert "not a wherewasi journal" in cli.error(repo, "capture", "idea")["message"]
    assert home.store_file.read_bytes() == before


def limit_file_size(size):
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("room", [0, 40_000])
def test_a_full_disk_fails_the_capture_and_loses_nothing_earlier(cli, home, repo, room):
    cli.json(repo, "capture", "earlier")
    outcome = spawn(repo.path, "capture", "later", "--json", preexec_fn=limit_file_size(room))
    error = json.loads(outcome.out)["error"]
    assert (outcome.status, outcome.err, error["code"]) == (1, "", "unavailable")
    assert "space" in error["hint"]
    assert [each["hypothesis"] for each in cli.json(repo, "log")["snapshots"]] == ["earlier"]
    assert sql(home.store_file, "PRAGMA integrity_check") == [("ok",)]
    cli.json(repo, "capture", "with room again")


def test_a_disk_that_fills_while_the_store_is_first_made_leaves_it_usable(cli, repo):
    assert spawn(repo.path, "capture", "idea", preexec_fn=limit_file_size(40_000)).status == 1
    cli.json(repo, "capture", "with room again")


def test_an_acknowledged_note_survives_the_process_being_killed(cli, repo):
    script = (
        "import os, pathlib\n"
        "from wherewasi.engine import Engine, Home\n"
        "from wherewasi.model.notes import read_note\n"
        "from wherewasi.capture.take_snapshot import capture\n"
        "capture(engine := Engine(Home.from_environment()), pathlib.Path(), read_note('idea'))\n"
        "os.kill(os.getpid(), 9)\n"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=repo.path).returncode == -signal.SIGKILL
    assert cli.json(repo, "resume")["hypothesis"] == "idea"


def test_many_processes_can_start_on_a_new_home_at_once(cli, repo):
    ideas = [f"idea {number}" for number in range(6)]
    with ThreadPoolExecutor(len(ideas)) as pool:
        outcomes = list(pool.map(partial(spawn, repo.path, "capture"), ideas))
    assert [(each.status, each.err) for each in outcomes] == [(0, "")] * len(ideas)
    assert sorted(each["hypothesis"] for each in cli.json(repo, "resume")["snapshots"]) == ideas
    assert len(cli.json(repo, "projects")["projects"]) == 1


def test_many_writers_revising_one_entry_lose_no_update(home):
    def count_to_25(_):
        with closing(Store(home.store_file)) as store:
            for _ in range(25):
                with store.writing() as connection:
                    current = journal.current(connection, "counter")
                    body = {"count": current.body["count"] + 1 if current else 1}
                    journal.put(connection, "counter", kind="test", project_id=None, at=1, body=body, now=1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_to_25, range(8)))
    with closing(Store(home.store_file)) as store, store.reading() as connection:
        assert journal.current(connection, "counter").body == {"count": 200}


def test_the_log_shrinks_again_after_a_large_write(engine):
    log = engine.store.path.with_name("journal.db-wal")
    sizes = []
    for key, size in (("large", 2 * limits.STORE_LOG_BYTES), ("small", 1)):
        with engine.store.writing() as connection:
            connection.execute(schema.meta.insert().values(key=key, value="x" * size))
        sizes.append(log.stat().st_size)
    assert sizes[0] > limits.STORE_LOG_BYTES >= sizes[1]
