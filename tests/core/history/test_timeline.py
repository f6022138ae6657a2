import shutil

import pytest
from msgspec.structs import replace

from tests.support.repos import Repo
from wherewasi.entries import forget, read
from wherewasi.history import timeline
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.model.timeline import Scope
from wherewasi.store import snapshots

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def edit(engine, snapshot, text):
    return timeline.edit_note(engine, snapshot.id, read_note(text))


def lines(engine):
    return timeline.overview(engine).branches


def test_pages_cover_every_snapshot_once_even_at_one_instant(me, engine, repo, tmp_path):
    first, other = me.capture(repo, "noted"), me.capture(Repo.new(tmp_path / "docs"))
    with engine.store.writing() as connection:
        for _ in range(9):
            snapshots.save(connection, replace(first, id=new_id(first.at), note=None), first.at)
    seen = []
    while page := timeline.steps(engine, Scope(), 4, seen[-1] if seen else None):
        seen += page
    assert len({step.moment.id for step in seen}) == len(seen) == 11
    assert seen[0].moment.id == other.id
    assert len(timeline.steps(engine, Scope(first.project_id), 50)) == 10
    noted = timeline.steps(engine, Scope(first.project_id, first.branch_id), 50, notes_only=True)
    assert [step.moment.id for step in noted] == [first.id]


def test_a_branchs_headline_is_its_cards(me, engine, repo):
    repo.write({"cart.py": "x = 1\n"})
    for act in (
        lambda: me.leave(repo),
        lambda: me.capture(repo, "stale cache"),
        lambda: me.capture(repo, "-> log the key"),
        lambda: me.capture(repo),
        lambda: me.done(repo),
    ):
        before = timeline.overview(engine).edition
        assert timeline.overview(engine, before) is None
        act()
        (line,), card = timeline.overview(engine, before).branches, me.card(repo)
        assert (line.headline, line.next, line.drafted) == (card.hypothesis, card.next, card.drafted)


def test_a_band_comes_from_git_or_says_why_it_cannot(me, engine, repo):
    repo.git("switch", "--create", "fix")
    repo.commit("Mine", {"README.md": "mine\n"})
    me.capture(repo, "noted")
    repo.git("switch", "main")
    assert timeline.card_of(engine, lines(engine)[0]).coverage.band == "rich"
    repo.commit("Theirs", {"README.md": "theirs\n"})
    assert timeline.card_of(engine, lines(engine)[0]).coverage.band == "gap"
    shutil.rmtree(repo.path)
    with pytest.raises(NotFoundError, match="folder is gone"):
        timeline.card_of(engine, lines(engine)[0])


def test_editing_an_old_note_leaves_the_headline(me, engine, repo):
    bare, old, new = me.capture(repo), me.capture(repo, "old -> step"), me.capture(repo, "new")
    edit(engine, bare, "in hindsight")
    edit(engine, old, f"leaked {TOKEN}")
    assert (me.note(repo), me.card(repo).snapshot_count) == ("new", 3)
    note = read.show(engine, old.id).snapshot.note
    assert (note.hypothesis.split()[0], note.next) == ("leaked", None)
    assert TOKEN not in note.hypothesis
    edit(engine, new, "newer")
    assert me.note(repo) == "newer"


def test_a_retired_note_stays_retired_and_the_newest_snapshot_can_take_one(me, engine, repo):
    old, newest = me.capture(repo, "old"), me.capture(repo)
    me.done(repo)
    edit(engine, old, "corrected")
    assert me.note(repo) is None
    edit(engine, newest, "fresh")
    assert me.note(repo) == "fresh"


def test_copies_follow_a_correction_and_are_still_forgotten_with_it(me, engine, repo):
    typed = me.capture(repo, "stael cache")
    me.capture(repo, "-> log the key")
    repo.git("switch", "--create", "fix")
    me.leave(repo)
    edit(engine, typed, "stale cache")
    assert (me.note(repo), me.note(repo, "main")) == ("stale cache", "stale cache")
    forget.forget(engine, typed.id)
    assert b"l cache" not in (kept := engine.home.store_file.read_bytes())
    assert b"e cache" not in kept


def test_a_long_note_stays_until_its_own_part_is_rewritten(me, engine, repo):
    long = me.capture(repo, "word " * 1000)
    timeline.edit_note(engine, long.id, read_note(long.note.hypothesis, "a step"))
    assert read.show(engine, long.id).long_note.count("word") == 1000
    edit(engine, long, "short")
    assert not read.show(engine, long.id).long_note


def test_an_empty_note_or_a_forgotten_snapshot_is_refused(me, engine, repo):
    snapshot = me.capture(repo, "kept")
    with pytest.raises(InvalidError):
        edit(engine, snapshot, "  ")
    forget.forget(engine, snapshot.id)
    with pytest.raises(NotFoundError):
        edit(engine, snapshot, "late")
    assert lines(engine) == []
