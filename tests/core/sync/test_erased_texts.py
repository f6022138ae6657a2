"""A text that is erased on one machine leaves the others, and the rest of each entry stays."""

import json
import random

import pytest

from tests.support.disk import stored_bytes
from tests.support.machines import settle
from wherewasi.entries import memories, read
from wherewasi.entries.forget_text import forget_text
from wherewasi.model import limits
from wherewasi.store import journal

TRACE = b"brafinch"


def is_held(*machines):
    return any(TRACE in stored_bytes(each.engine.home) for each in machines)


def revise(machine, entry_id, **body):
    engine = machine.engine
    engine.now.advance(60)
    with engine.store.writing() as connection:
        journal.put(connection, entry_id, kind="memory", project_id=None, at=1, body=body, now=engine.now())


@pytest.mark.parametrize("page", [1, 1000])
def test_what_an_offline_machine_wrote_is_masked_and_kept(desk, laptop, sqlite_hub, monkeypatch, page):
    monkeypatch.setattr(limits, "SYNC_PAGE_RECORDS", page)
    shared = desk.remember("the zebrafinch")
    settle(desk, laptop)
    revise(laptop, shared, text="the zebrafinch, edited")
    laptop.remember("a new zebrafinch")
    forget_text(desk.engine, "zebrafinch")
    settle(desk, laptop)
    late = desk.link(sqlite_hub.machine("late"))
    late.sync()
    assert desk.texts() == laptop.texts() == late.texts() == ["a new [masked]", "the [masked], edited"]
    assert len(memories.versions(desk.engine, shared)[1]) == 2
    assert not is_held(desk, laptop, late)


@pytest.mark.parametrize("with_diffs", [False, True])
def test_a_diff_is_masked_on_the_machine_that_has_it(desk, laptop, repo, with_diffs):
    desk.configure(f"[sync]\ndiffs = {json.dumps(with_diffs)}\n")
    repo.write({"a.py": "zebrafinch = 1\n"})
    silent = desk.capture(repo, "an idea")
    noted = desk.capture(repo, "an idea" if with_diffs else "the zebrafinch")
    settle(desk, laptop)
    forget_text(laptop.engine, "zebrafinch")
    settle(laptop, desk)
    assert not is_held(desk, laptop)
    assert "+[masked] = 1" in desk.diff(silent)
    assert "+[masked] = 1" in desk.diff(noted)


def test_both_machines_may_erase_it(desk, laptop):
    desk.remember("the zebrafinch")
    settle(desk, laptop)
    for machine in (desk, laptop):
        forget_text(machine.engine, "zebrafinch")
    settle(desk, laptop)
    assert desk.texts() == ["the [masked]"]
    assert desk.revisions() == laptop.revisions()


def test_two_texts_that_were_erased_in_turn_both_reach_the_other_machine(desk, laptop):
    desk.remember("a heron and a zebrafinch")
    settle(desk, laptop)
    laptop.remember("zebrafinch, heron")
    for text in ("heron", "zebrafinch"):
        forget_text(desk.engine, text)
    settle(desk, laptop)
    assert desk.texts() == laptop.texts() == ["[masked], [masked]", "a [masked] and a [masked]"]


def test_an_entry_that_another_machine_forgot_stays_forgotten(desk, laptop):
    shared = desk.remember("the zebrafinch")
    settle(desk, laptop)
    laptop.forget(shared)
    revise(desk, shared, text="the zebrafinch, edited")
    forget_text(desk.engine, "zebrafinch")
    settle(desk, laptop)
    assert desk.texts() == laptop.texts() == []


def test_the_text_may_be_written_again_afterwards(desk, laptop):
    shared = desk.remember("the zebrafinch")
    settle(desk, laptop)
    forget_text(desk.engine, "zebrafinch")
    settle(desk, laptop)
    revise(laptop, shared, text="a zebrafinch after all")
    settle(laptop, desk)
    assert desk.texts() == laptop.texts() == ["a zebrafinch after all"]


def test_a_record_that_is_too_large_holds_up_no_other(desk, laptop, repo, monkeypatch):
    monkeypatch.setattr(limits, "SYNC_RECORD_BYTES", 10_000)
    noise = random.Random(1).randbytes(20_000).hex(" ")
    long_note = desk.capture(repo, noise)
    desk.remember(noise)
    desk.remember("later")
    settle(desk, laptop)
    assert laptop.texts() == ["later"]
    assert "too large to sync" in read.show(laptop.engine, long_note.id).snapshot.cuts[-1]
    assert read.show(desk.engine, long_note.id).long_note == noise
