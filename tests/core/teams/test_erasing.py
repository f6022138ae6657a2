"""What is taken back from a team leaves the hub's disk and every member's."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.crews import Mate, refusal
from tests.support.hubs import hub_in
from tests.support.tickets import Worker, workers
from wherewasi.hub import backups, erasure
from wherewasi.model import limits
from wherewasi.sync import all_hubs
from wherewasi.teams import checkpoints, create, members
from wherewasi.teams.client import opened
from wherewasi.tickets import write

RELEASED = Path(__file__).with_name("released")
"""A home and its hub, in each of whose teams the first release retracted a checkpoint."""
TRACE = b"brafinch"


def holders(folder):
    return [file.name for file in folder.rglob("*") if file.is_file() and TRACE in file.read_bytes()]


def in_postgres(hub, request):
    """The files of its tables that hold the trace. The server's own log is out of a client's reach."""
    if hub.hub_database.file:
        return []
    with hub.hub_database.outside_transaction() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        query = "SELECT oid FROM pg_database WHERE datname = current_database()"
        number = connection.exec_driver_sql(query).scalar()
    return holders(request.getfixturevalue("postgres").folder / f"data/base/{number}")


def test_every_field_of_a_retracted_checkpoint_is_erased(crew_on_each, tmp_path, request):
    ana, ben, hub = crew_on_each.ana, crew_on_each.add("ben"), crew_on_each.hub
    first = ana.publish("first")
    fields = {"details": "zebrafinch", "context": {"why": "zebrafinch"}, "source_refs": ("zebrafinch",)}
    doomed = ben.publish("the zebrafinch", supersedes=first, branch="zebrafinch", **fields)
    for number in range(10):
        ana.publish(f"other {number}", details="x" * 300 * number)
    ben.timeline()
    assert holders(tmp_path)
    assert hub.hub_database.file or in_postgres(hub, request)
    ana.do(checkpoints.retract, doomed)
    for member in (ben, crew_on_each.add("cy")):
        all_hubs.sync(member.engine)
        assert member.statuses()["first"] == "published"
    assert holders(tmp_path) + holders(ana.engine.home.data_dir) + in_postgres(hub, request) == []
    [line] = [each for each in ana.do(checkpoints.audit) if each["action"] == "retract"]
    assert (line["actor"], line["target"]) == ("ana", doomed)
    assert (line["checkpoint"]["author"], line["checkpoint"]["type"]) == ("ben", "decision")


def test_a_team_with_no_hub_erases_too(engine, home):
    create.create(engine, "crew")
    alone = Mate(engine)
    alone.do(checkpoints.retract, alone.publish("the zebrafinch"))
    assert holders(home.data_dir) == []


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_what_an_earlier_release_retracted_is_erased(kind, cli, home, tmp_path, request):
    home.data_dir.mkdir(mode=0o700, exist_ok=True)
    for file in (RELEASED / "home").iterdir():
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        (copy := home.data_dir / file.name.removesuffix(".gz")).write_bytes(content)
        copy.chmod(0o600)
    database = (
        request.getfixturevalue("postgres").new_database() if kind == "postgres" else tmp_path / "hub.db"
    )
    backups.restore(database, RELEASED / "hub.backup", replace=False)
    assert len(holders(home.data_dir)) == 3
    with hub_in(tmp_path, database) as hub:
        cli.json(tmp_path, "hub", "move", hub.url)
        for team in ("crew", "solo"):
            [left] = cli.json(tmp_path, "team", "timeline", "--team", team)["checkpoints"]
            assert (left["summary"], left["status"]) == ("Use floats", "published")
        assert holders(tmp_path) + holders(home.data_dir) + in_postgres(hub, request) == []


def test_a_restored_hub_erases_again_and_takes_no_text_back(crew, tmp_path, tmp_path_factory):
    ana, ben, hub = crew.ana, crew.add("ben"), crew.hub
    doomed, backup = ana.publish("the zebrafinch"), tmp_path_factory.mktemp("backups") / "hub.backup"
    backups.back_up(hub.hub_database, backup, False)
    ana.publish("later")
    ben.timeline()
    ana.do(checkpoints.retract, doomed)
    hub.stop()
    backups.restore(hub.database, backup, replace=True)
    hub.start()
    assert ana.statuses() == ben.statuses() == {"later": "published"}
    assert holders(tmp_path) == []


def test_a_repeated_request_does_not_publish_it_again(crew):
    with opened(crew.ana.engine, crew.ana.team) as team:
        request = {"team_id": team.id, "request_id": "once", "summary": "the zebrafinch"}
        doomed = team._client.call("publish", **request)["result"]["id"]
        team.retract(doomed)
        again = team._client.call("publish", **request)
    assert (again["result"], again["records"], crew.ana.statuses()) == ({"id": doomed}, [], {})


def test_a_large_hub_is_rewritten_later(crew_on_each, monkeypatch, request):
    ana, hub = crew_on_each.ana, crew_on_each.hub
    monkeypatch.setattr(limits, "HUB_REWRITE_BYTES", 0)

    def due():
        with hub.hub_database.reading() as connection:
            return [name for name in hub.hub_database.facts(connection) if name.startswith("erasure_due")]

    ana.do(checkpoints.retract, ana.publish("the zebrafinch"))
    assert due()
    erasure.finish(hub.hub_database, any_size=True)
    assert due() + in_postgres(hub, request) == []


def test_a_memory_is_erased_with_its_history_and_the_requests_that_quote_it(crew_on_each, tmp_path, request):
    ana, ben = workers(crew_on_each, "ben")
    ben.remember("the zebrafinch", "client")
    ben.correct("client", "a zebrafinch")
    ana.remember("it is no zebrafinch", "client", review=True)
    assert refusal(ana.do, write.erase, "client") == ("forbidden", "NOT_ALLOWED")
    ben.do(write.erase, "client")
    assert (ana.held(), ana.reviews()) == ({}, [])
    assert (
        holders(tmp_path) + holders(ana.engine.home.data_dir) + in_postgres(crew_on_each.hub, request) == []
    )
    ben.remember("one", "client")
    ben.correct("client", "two")
    ben.restore("client", 2)
    assert ana.held() == {"client": ("one", "ben")}


def test_a_rejected_request_loses_its_text(crew, tmp_path):
    ana, ben = workers(crew, "ben")
    ana.remember("a heron", "client")
    ana.reject(ben.remember("the zebrafinch", "client", review=True)["pending_id"], "Not so")
    assert [each["review_note"] for each in ben.reviews("rejected")] == ["Not so"]
    assert holders(tmp_path) + holders(ana.engine.home.data_dir) == []


def test_the_command_erases_a_memory(crew, cli, home, tmp_path):
    Worker(crew.ana).remember("the zebrafinch", "client")
    cli.error(tmp_path, "ticket", "delete", "client", "-t", "PAY-1", "--erase", "--review", status=2)
    assert "Erased client" in cli.text(tmp_path, "ticket", "delete", "client", "-t", "PAY-1", "--erase")
    assert holders(tmp_path) + holders(home.data_dir) == []


def test_a_removed_members_copy_is_emptied_even_if_it_is_held_open(crew):
    ana, ben = crew.ana, crew.add("ben")
    ana.publish("the zebrafinch")
    ben.timeline()
    [file] = ben.engine.home.data_dir.glob("team-*.db")
    ana.do(members.remove, "ben")
    with closing(sqlite3.connect(file)) as held:
        assert held.execute("SELECT count(*) FROM revisions").fetchone()[0]
        all_hubs.sync(ben.engine)
        assert held.execute("SELECT count(*) FROM revisions").fetchone() == (0,)
    assert holders(ben.engine.home.data_dir) == []
