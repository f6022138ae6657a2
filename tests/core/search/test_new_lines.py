"""A snapshot is indexed by the lines that are new in it, and no line is lost to search by that."""

import pytest

from tests.support.disk import numbered_lines
from wherewasi.entries.forget import forget
from wherewasi.store import journal


@pytest.fixture
def grow(me, repo):
    def add(line, note=None):
        with (repo.path / "cart.py").open("a") as file:
            file.write(f"{line}\n")
        return me.capture(repo, note).id

    return add


def found(notes, text):
    return {hit.id for hit in notes.search(text).hits}


def test_a_line_is_found_where_it_first_stood_and_by_the_first_note_after(notes, grow):
    first, _, noted, _ = grow("walrus = 1"), grow("b = 2"), grow("c = 3", "an idea"), grow("d = 4", "more")
    assert found(notes, "walrus") == {first, noted}


def test_an_edit_that_only_moves_the_hunks_below_it_repeats_none_of_them(me, notes, repo):
    lines = numbered_lines(100).split("\n")
    repo.commit("Add it", {"cart.py": "\n".join(lines)})
    lines[80] = "def walrus():"
    lines[90] = "# TODO: keep the names out of the draft"
    repo.write({"cart.py": "\n".join(lines)})
    first = me.capture(repo).id
    repo.write({"cart.py": "\n".join(["def heron():", "    x = 1", "    y = 2", *lines])})
    second = me.capture(repo).id
    assert (found(notes, "walrus"), found(notes, "heron")) == ({first}, {second})


@pytest.mark.parametrize("how", ["forgotten", "thinned"])
def test_the_next_snapshot_takes_over_the_lines_of_one_that_went(engine, notes, grow, how):
    first, second, _ = grow("walrus = 1"), grow("heron = 2"), grow("c = 3")
    assert found(notes, "walrus") == {first}
    if how == "forgotten":
        forget(engine, first)
    else:
        with engine.store.writing() as connection:
            journal.drop(connection, first)
    assert found(notes, "walrus") == {second}
