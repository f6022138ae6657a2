import shutil

import pytest

from tests.support.disk import sql
from tests.support.machines import Machine, settle
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError
from wherewasi.sync import all_hubs, hub_client, join_hub, known_hubs, machines


def ring_of(machine):
    with hub_client.opened(machine.engine, known_hubs.personal(machine.engine.home)) as link:
        return link.ring


def id_of(machine):
    return next(each.id for each in machines.machines(machine.engine) if each.is_this)


def test_a_link_code_works_once_and_not_for_long(sqlite_hub, desk):
    used, late = (machines.link_code(desk.engine).code for _ in range(2))
    sqlite_hub.person("laptop", code=used)
    with pytest.raises(ForbiddenError, match="has been used"):
        sqlite_hub.person("second", code=used)
    sqlite_hub.clock.advance(limits.LINK_SECONDS + 1)
    with pytest.raises(ForbiddenError, match="has expired"):
        sqlite_hub.person("third", code=late)


def test_the_recovery_code_is_shown_once_and_opens_the_journal_with_every_machine_lost(sqlite_hub, desk):
    first, second = (machines.link_code(desk.engine) for _ in range(2))
    desk.remember("worth keeping")
    desk.sync()
    new = Machine(sqlite_hub.person("new", code=first.recovery_code))
    new.sync()
    assert (second.recovery_code, new.texts()) == (None, ["worth keeping"])


def test_a_new_recovery_code_ends_the_old_one(sqlite_hub, desk):
    old = machines.link_code(desk.engine).recovery_code
    new = machines.recovery_code(desk.engine)
    with pytest.raises(ForbiddenError):
        sqlite_hub.person("one", code=old)
    assert join_hub.join(sqlite_hub.machine("two"), new).journal


def test_an_unlinked_machine_can_neither_ask_nor_read_what_is_written_later(sqlite_hub, desk, laptop):
    third = desk.link(sqlite_hub.machine("third"))
    desk.remember("before")
    settle(desk, laptop)
    stolen, its_code = ring_of(laptop), machines.link_code(laptop.engine).code
    machines.unlink(desk.engine, id_of(laptop))
    third.remember("after")
    settle(third, desk)
    records = sql(sqlite_hub.database, "SELECT payload, id FROM hub_records ORDER BY number")
    assert [stolen.open(*each) is not None for each in records] == [True, False]
    assert desk.texts() == third.texts() == ["after", "before"]
    with pytest.raises(ForbiddenError, match="access to the hub has ended"):
        laptop.sync()
    with pytest.raises(ForbiddenError):
        sqlite_hub.person("thief", code=its_code)


def test_the_new_recovery_code_opens_what_the_old_key_sealed(sqlite_hub, desk, laptop):
    desk.remember("before")
    desk.sync()
    code = machines.unlink(desk.engine, id_of(laptop)).recovery_code
    new = Machine(sqlite_hub.person("new", code=code))
    new.sync()
    assert new.texts() == ["before"]


def test_a_machine_that_unlinks_itself_sends_what_it_has_and_keeps_its_journal(desk, laptop):
    laptop.remember("last words")
    machines.unlink(laptop.engine, None)
    desk.sync()
    assert (known_hubs.every(laptop.engine.home), laptop.texts(), desk.texts()) == ([], *[["last words"]] * 2)


def test_an_unlinked_machine_can_be_linked_again(desk, laptop):
    machines.unlink(desk.engine, id_of(laptop))
    laptop.remember("while out")
    desk.link(laptop.engine)
    settle(laptop, desk)
    assert desk.texts() == ["while out"]


def test_machines_of_one_name_are_told_apart_by_id(desk, laptop):
    with pytest.raises(InvalidError, match="More than one machine") as refusal:
        machines.unlink(desk.engine, machines.machines(desk.engine)[0].name)
    assert id_of(laptop) in refusal.value.hint


def test_a_hub_cannot_give_a_machine_a_key_of_its_own(sqlite_hub, desk, laptop):
    stranger = Machine(sqlite_hub.person("stranger"))
    machines.link_code(stranger.engine)
    theirs = f"FROM hub_spaces WHERE id = '{known_hubs.personal(stranger.engine.home).account_id}'"
    sql(sqlite_hub.database, f"UPDATE hub_spaces SET (key_id, keyring) = (SELECT key_id, keyring {theirs})")
    desk.remember("private")
    with pytest.raises(ForbiddenError, match="not one that this machine was given"):
        desk.sync()
    assert sql(sqlite_hub.database, "SELECT * FROM hub_records") == []


def test_leaving_erases_the_hub_s_copy_and_keeps_the_journals(sqlite_hub, desk, laptop):
    desk.remember("mine")
    settle(desk, laptop)
    join_hub.leave(desk.engine, None)
    with pytest.raises(ForbiddenError):
        laptop.sync()
    assert sql(sqlite_hub.database, "SELECT * FROM hub_records") == []
    assert desk.texts() == laptop.texts() == ["mine"]


@pytest.fixture
def restore(sqlite_hub, desk, laptop, tmp_path):
    """Puts the hub back to when both machines were linked."""

    def copy(source, target):
        sqlite_hub.stop()
        shutil.copy(source, target)
        sqlite_hub.start()

    settle(desk, laptop)
    copy(sqlite_hub.database, tmp_path / "older")
    return lambda: copy(tmp_path / "older", sqlite_hub.database)


def test_a_restore_does_not_let_an_unlinked_machine_back_in(desk, laptop, restore):
    machines.unlink(desk.engine, id_of(laptop))
    desk.remember("after")
    desk.sync()
    restore()
    desk.sync()
    with pytest.raises(ForbiddenError):
        laptop.sync()
    assert laptop.texts() == []


def test_nor_a_machine_that_the_unlinked_one_links_meanwhile(sqlite_hub, desk, laptop, restore):
    asleep = desk.link(sqlite_hub.machine("asleep"))
    machines.unlink(desk.engine, id_of(laptop))
    desk.remember("after")
    restore()
    stowaway = laptop.link(sqlite_hub.machine("stowaway"))
    settle(asleep, desk)
    with pytest.raises(ForbiddenError, match="access to the hub has ended"):
        stowaway.sync()
    assert (stowaway.texts(), asleep.texts()) == ([], ["after"])


def test_a_machine_whose_card_the_hub_has_lost_still_gets_the_next_key(sqlite_hub, desk, laptop):
    third = desk.link(sqlite_hub.machine("third"))
    sql(sqlite_hub.database, f"UPDATE hub_machines SET card = NULL WHERE id = '{id_of(desk)}'")
    machines.unlink(laptop.engine, id_of(third))
    laptop.remember("after")
    settle(laptop, desk)
    assert desk.texts() == ["after"]


def test_a_machine_that_missed_a_change_of_key_can_be_linked_again(sqlite_hub, desk, laptop, restore):
    missed, gone = desk.link(sqlite_hub.machine("missed")), id_of(laptop)
    restore()
    machines.unlink(desk.engine, gone)
    with pytest.raises(ForbiddenError, match="not one that this machine was given"):
        missed.sync()
    desk.link(missed.engine)
    machines.unlink(desk.engine, id_of(desk.link(sqlite_hub.machine("another"))))
    desk.remember("after")
    settle(desk, missed)
    assert missed.texts() == ["after"]


def test_a_recovery_code_that_a_restore_has_ended_is_reported(desk, laptop, restore):
    hub = known_hubs.personal(desk.engine.home)
    machines.unlink(desk.engine, id_of(laptop))
    restore()
    desk.sync()
    assert "hub recovery" in all_hubs.fault_of(desk.engine, hub).hint
    machines.recovery_code(desk.engine)
    assert all_hubs.fault_of(desk.engine, hub) is None
