"""A hub of format 1 must open in every later release, and a later format is left alone.

`format-1.backup` and the two schemas are never written again. They hold ana, who owns shop and has one
personal record, and bo, an editor who has published once. Their keys guard nothing else.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import inspect, text, update

from wherewasi.hub import dispatch, schema
from wherewasi.hub.database import Database, HubDatabase

_FORMATS = Path(__file__).with_name("formats")
_TOKENS = {"ana": "a" * 64, "bo": "b" * 64}


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path, postgres):
    return postgres.new_database() if request.param == "postgres" else tmp_path / "hub.db"


def lay_down_format_1(database):
    """As the first release left it, with none of this release's code."""
    is_file = isinstance(database, Path)
    with closing(sqlite3.connect(database) if is_file else psycopg.connect(database)) as connection:
        for statement in (
            (_FORMATS / f"format-1.{'sqlite' if is_file else 'postgres'}.sql").read_text().split(";")
        ):
            connection.execute(statement)
        for value in map(json.loads, (_FORMATS / "format-1.backup").read_text().splitlines()[1:-1]):
            if isinstance(value, dict):
                marks = ", ".join(["?" if is_file else "%s"] * len(value["columns"]))
                statement = f"INSERT INTO {value['table']} VALUES ({marks})"
            else:
                connection.execute(statement, value)
        if not is_file:
            connection.execute("SELECT setval('hub_audit_id_seq', max(id)) FROM hub_audit")
        connection.commit()


def check_that_it_works(database):
    with closing(HubDatabase(database, must_exist=True)) as hub_database:

        def call(who, action, **fields):
            return dispatch.perform(hub_database, _TOKENS[who], action, fields)

        synced = call("ana", "sync", personal={"key_id": "k1"})
        assert synced["personal"]["records"] == [{"id": "r1", "payload": "c2VhbGVk"}]
        ((team_id, page),) = synced["teams"].items()
        payloads = [each["payload"] for each in page["records"]]
        assert json.loads(payloads[-1])["body"]["summary"] == "Use cents"
        assert call("bo", "hand_back", team_id=team_id, payloads=payloads)["count"] == 0
        call("bo", "publish", team_id=team_id, request_id="later", summary="Round last")
        news = call("ana", "sync", teams={team_id: {"cursor": page["cursor"]}})["teams"][team_id]["records"]
        assert [json.loads(each["payload"])["body"]["actor"] for each in news] == ["bo"]


def shape_of(database):
    with closing(Database(database)) as opened, opened.reading() as connection:
        found = inspect(connection)
        return {
            table: (
                {it["name"]: (str(it["type"]), it["nullable"]) for it in found.get_columns(table)},
                found.get_pk_constraint(table)["constrained_columns"],
                found.get_indexes(table),
            )
            for table in found.get_table_names()
        }


def test_a_backup_of_format_1_restores(database, cli, tmp_path):
    cli.json(tmp_path, "hub", "restore", _FORMATS / "format-1.backup", "--database", database)
    check_that_it_works(database)


def test_a_database_of_format_1_opens_and_then_has_todays_tables(database, tmp_path, postgres):
    lay_down_format_1(database)
    check_that_it_works(database)
    HubDatabase(new := tmp_path / "new.db" if isinstance(database, Path) else postgres.new_database()).close()
    assert shape_of(database) == shape_of(new)


def everything_in(database):
    if isinstance(database, Path):
        return database.read_bytes()
    with closing(Database(database)) as opened, opened.reading() as connection:
        return {name: connection.execute(text(f"TABLE {name}")).all() for name in shape_of(database)}


def test_a_newer_database_is_refused_untouched(database, cli, tmp_path):
    with closing(HubDatabase(database)) as hub_database, hub_database.writing() as connection:
        connection.execute(update(schema.meta).filter_by(key="format").values(value=str(schema.FORMAT + 1)))
        connection.execute(text("DROP TABLE hub_guesses"))
    before, restore = everything_in(database), ["restore", _FORMATS / "format-1.backup", "--replace"]
    for words in ["serve", "--port", "0"], ["accounts"], ["backup", "hub.backup"], restore:
        assert "newer release" in cli.error(tmp_path, "hub", *words, "--database", database)["message"]
    assert everything_in(database) == before


def test_another_programs_sqlite_file_is_refused_untouched(cli, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    before = file.read_bytes()
    for words in ["serve", "--port", "0"], ["restore", _FORMATS / "format-1.backup", "--replace"]:
        assert "not a hub's database" in cli.error(tmp_path, "hub", *words, "--database", file)["message"]
    assert file.read_bytes() == before


def test_postgres_may_have_no_encoding_but_not_a_narrow_one(cli, tmp_path, postgres):
    """`createdb` makes the first where the system has no locale."""
    bare, narrow = (
        postgres.new_database(f"ENCODING {it} TEMPLATE template0") for it in ("SQL_ASCII", "LATIN1")
    )
    cli.json(tmp_path, "hub", "restore", _FORMATS / "format-1.backup", "--database", bare)
    check_that_it_works(bare)
    error = cli.error(tmp_path, "hub", "restore", _FORMATS / "format-1.backup", "--database", narrow)
    assert "LATIN1" in error["message"]
