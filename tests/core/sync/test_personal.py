import base64
import json

import pytest

from tests.support.disk import sql, stored_bytes
from tests.support.machines import Machine, settle
from tests.support.repos import Repo
from wherewasi.entries import read
from wherewasi.history import thin
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hub_protocol import Code
from wherewasi.model.text import DAY
from wherewasi.sync import join_hub, machines, outgoing, status

FACT = {"about": "deploys", "attribute": "day"}


@pytest.fixture
def clones(tmp_path):
    origin = Repo.new(tmp_path / "origin")
    return origin.clone(tmp_path / "one" / "shop"), origin.clone(tmp_path / "two" / "store")


def on_the_hub(hub):
    return b"".join(each.read_bytes() for each in hub.folder.glob("hub.db*"))


def test_joining_alone_sends_nothing_of_the_journal(sqlite_hub, desk):
    desk.remember("mine alone")
    assert (desk.sync().journal, sql(sqlite_hub.database, "SELECT * FROM hub_records")) == (False, [])


def test_a_note_is_on_the_card_of_a_clone_on_the_other_machine(desk, laptop, clones):
    here, there = clones
    here.write({"cart.py": "total = 1\n"})
    desk.capture(here, "tax is rounded twice -> log it")
    settle(desk, laptop)
    card = laptop.card(there)
    assert (card.hypothesis, card.next) == ("tax is rounded twice", "log it")
    assert [each.path for each in card.files] == ["cart.py"]


def test_two_histories_of_one_origin_become_one_project(desk, laptop, clones):
    desk.capture(clones[0], "first")
    laptop.capture(clones[1], "second")
    settle(desk, laptop)
    cards = [desk.card(clones[0]), laptop.card(clones[1])]
    assert [(each.hypothesis, each.snapshot_count) for each in cards] == [("second", 2)] * 2
    assert [len(read.list_projects(each.engine)) for each in (desk, laptop)] == [1, 1]


def test_done_on_one_machine_retires_the_note_on_the_other(desk, laptop, clones):
    desk.capture(clones[0], "stale cache")
    settle(desk, laptop)
    laptop.done(clones[1])
    settle(laptop, desk)
    assert desk.note(clones[0]) is None


def test_the_hub_is_sent_no_word_no_id_and_no_key(sqlite_hub, desk, clones, requests):
    desk.configure("[sync]\ndiffs = true\n")
    code = machines.link_code(desk.engine).code
    join_hub.join(other := sqlite_hub.machine("other"), code)
    clones[0].git("switch", "-qc", "quokka-branch")
    clones[0].write({"quokka.py": "quokka = 1\n"})
    ids = [desk.capture(clones[0], "quokka note").id, desk.remember("quokka fact", **FACT)]
    settle(desk, Machine(other))
    payloads = [base64.b64decode(it) for (it,) in sql(sqlite_hub.database, "SELECT payload FROM hub_records")]
    seen = b"".join([on_the_hub(sqlite_hub), *payloads, *(content for _, content in requests)])
    secrets = ["quokka", "shop", *ids, desk.project(clones[0]), Code.read(code).key]
    assert (len(payloads) >= 4, [each for each in secrets if each.encode() in seen]) == (True, [])


def test_a_sync_with_nothing_new_is_one_request(desk, laptop, clones, requests):
    desk.capture(clones[0], "one")
    laptop.capture(clones[1], "two")
    settle(desk, laptop, desk)
    requests.clear()
    desk.sync()
    assert [(name, json.loads(body)["personal"]["records"]) for name, body in requests] == [("sync", [])]


@pytest.mark.parametrize("days", [-3, 3])
def test_the_later_edit_wins_though_the_clocks_are_days_apart(desk, laptop, days):
    desk.engine.now.advance(days * DAY)
    for machine, value in ((desk, "Monday"), (laptop, "Tuesday"), (desk, "Friday")):
        machine.remember(value, **FACT)
        machine.sync()
        settle(desk, laptop)
        assert (desk.texts(), laptop.texts()) == ([value], [value])


def test_offline_edits_of_one_fact_are_both_kept_as_its_history(desk, laptop):
    desk.remember("Monday", **FACT)
    laptop.remember("Tuesday", **FACT)
    settle(desk, laptop)
    assert (desk.texts(), len(desk.revisions()), desk.revisions()) == (["Tuesday"], 2, laptop.revisions())


def test_forget_erases_on_the_hub_and_on_every_machine(sqlite_hub, desk, laptop):
    entry_id = desk.remember("the quokka plan")
    settle(desk, laptop)
    ((ciphertext,),) = sql(sqlite_hub.database, "SELECT payload FROM hub_records")
    laptop.forget(entry_id)
    settle(laptop, desk)
    assert ciphertext.encode()[:60] not in on_the_hub(sqlite_hub)
    assert [b"quokka" in stored_bytes(each.engine.home) for each in (desk, laptop)] == [False, False]


def test_a_machine_that_had_not_heard_does_not_bring_a_forgotten_entry_back(sqlite_hub, desk, laptop):
    laptop.remember("Monday", **FACT)
    desk.forget(desk.remember("Tuesday", **FACT))
    settle(desk, laptop)
    assert (desk.texts(), laptop.texts()) == ([], [])
    assert sql(sqlite_hub.database, "SELECT 1 FROM hub_records WHERE payload NOT NULL AND NOT erases") == []


@pytest.mark.parametrize("order", ["desk laptop desk", "laptop desk"])
@pytest.mark.parametrize("days", [0, 3])
def test_done_on_a_machine_that_had_not_heard_does_not_bring_a_note_back(
    sqlite_hub, desk, laptop, clones, order, days
):
    desk.capture(clones[0], "zebrafinch is the client")
    settle(desk, laptop)
    desk.forget(desk.card(clones[0]).snapshots[0].id)
    laptop.engine.now.advance(days * DAY + 1)
    laptop.done(clones[1])
    for name in order.split():
        {"desk": desk, "laptop": laptop}[name].sync()
    assert b"zebrafinch" not in stored_bytes(desk.engine.home)
    settle(laptop, desk)
    assert b"zebrafinch" not in stored_bytes(laptop.engine.home)
    assert desk.revisions() == laptop.revisions()
    assert {each.action for each in desk.revisions()} == {"forget"}


def test_a_snapshot_that_only_lost_a_forgotten_note_stays_on_the_other_machine(desk, laptop, clones):
    desk.capture(clones[0], "zebrafinch is the client")
    first = desk.card(clones[0]).snapshots[0].id
    clones[0].write({"cart.py": "total = 1\n"})
    desk.capture(clones[0], "-> log it")
    settle(desk, laptop)
    desk.forget(first)
    settle(desk, laptop)
    assert [desk.card(clones[0]).next, laptop.card(clones[1]).next] == ["log it"] * 2
    assert b"zebrafinch" not in stored_bytes(laptop.engine.home)


def test_a_fact_s_new_value_outlives_a_forget_that_it_crossed(desk, laptop):
    fact = desk.remember("Monday", **FACT)
    settle(desk, laptop)
    desk.forget(fact)
    laptop.engine.now.advance(DAY)
    laptop.remember("Tuesday", **FACT)
    settle(desk, laptop)
    assert desk.texts() == laptop.texts() == ["Tuesday"]


@pytest.mark.parametrize("with_diffs", [False, True])
def test_code_travels_only_if_that_is_turned_on(desk, laptop, clones, with_diffs):
    desk.configure(f"[sync]\ndiffs = {json.dumps(with_diffs)}\n")
    clones[0].write({"README.md": "the quokka line\n"})
    desk.capture(clones[0], "a note")
    settle(desk, laptop)
    assert (b"quokka" in stored_bytes(laptop.engine.home)) == with_diffs
    assert (outgoing.WITHHELD in laptop.card(clones[1]).cuts) != with_diffs


def test_a_snapshot_that_is_revised_elsewhere_keeps_its_diff_here(desk, laptop, clones):
    clones[0].write({"README.md": "the quokka line\n"})
    snapshot = desk.capture(clones[0], "a note")
    settle(desk, laptop)
    laptop.done(clones[1])
    settle(laptop, desk)
    assert (desk.note(clones[0]), "quokka" in desk.diff(snapshot)) == (None, True)


def test_thinning_is_local_and_is_not_refilled(desk, laptop, clones):
    for number in range(4):
        clones[0].write({"a.py": f"{number}\n"})
        desk.leave(clones[0])
    settle(desk, laptop)
    desk.engine.now.advance(10 * DAY)
    thinned = thin.thin(desk.engine, 5).count
    join_hub.leave(desk.engine, None, force=True)
    laptop.link(desk.engine)
    settle(desk, laptop)
    assert (thinned > 1, len(desk.revisions()), len(laptop.revisions())) == (True, 4 - thinned, 4)


def test_many_pages_go_both_ways_at_once(desk, laptop, monkeypatch):
    monkeypatch.setattr(limits, "SYNC_PAGE_RECORDS", 3)
    for number in range(10):
        desk.remember(f"desk {number}")
        laptop.remember(f"laptop {number}")
    desk.sync()
    done = laptop.sync()
    assert (done.sent, done.added, desk.sync().added, desk.texts()) == (10, 10, 10, laptop.texts())


def test_with_the_hub_down_work_goes_on_and_is_sent_later(sqlite_hub, desk, laptop):
    sqlite_hub.stop()
    desk.remember("offline")
    with pytest.raises(UnavailableError, match="Cannot reach the hub"):
        desk.sync()
    assert status.hub_statuses(desk.engine)[0].waiting == 1
    sqlite_hub.start()
    settle(desk, laptop)
    assert (laptop.texts(), status.hub_statuses(desk.engine)[0].waiting) == (["offline"], 0)


def test_a_reply_past_the_limit_is_refused_and_loses_nothing(desk, laptop, monkeypatch):
    desk.remember("".join(str(number) for number in range(2_000)))
    desk.sync()
    with monkeypatch.context() as patch:
        patch.setattr(limits, "SYNC_REPLY_BYTES", 1_024)
        with pytest.raises(UnavailableError, match="sent over 1 KiB in one reply"):
            laptop.sync()
    assert (laptop.sync().added, laptop.texts()) == (1, desk.texts())


def test_a_record_that_the_hub_has_changed_or_swapped_is_counted_and_passed_over(sqlite_hub, desk, laptop):
    for text in ("one", "two", "three"):
        desk.remember(text)
    desk.sync()
    third = "SELECT payload FROM hub_records WHERE number = 3"
    sql(sqlite_hub.database, f"UPDATE hub_records SET payload = ({third}) WHERE number = 1")
    sql(sqlite_hub.database, "UPDATE hub_records SET payload = 'AAAA' WHERE number = 2")
    assert (laptop.sync().unreadable, laptop.texts()) == (2, ["three"])


def test_a_newer_release_s_record_waits_for_the_upgrade(desk, laptop, monkeypatch):
    desk.remember("from the future")
    monkeypatch.setattr(outgoing, "FORMAT", 2)
    desk.sync()
    with pytest.raises(UnavailableError, match="newer release"):
        laptop.sync()
    monkeypatch.setattr("wherewasi.sync.incoming.FORMAT", 2)
    laptop.sync()
    assert laptop.texts() == ["from the future"]
