"""Two worktrees whose work will conflict say so on both cards, and no others do."""

from itertools import product

import pytest

from tests.support.repos import Repo
from wherewasi.threads.read_clones import list_threads

LINES = "".join(f"line {number}\n" for number in range(30))


def edited(number, text, lines=LINES):
    return {"tax.py": lines.replace(f"line {number}\n", f"{text}\n")}


@pytest.fixture
def worktrees(me, repo, tmp_path):
    repo.commit("Add the tax", {"tax.py": LINES})
    made = [repo.worktree(tmp_path / name, name) for name in ("vat", "fonts")]
    for each in made:
        me.capture(each, "a note")
    return made


def collisions(me, repo: Repo):
    return [change.text for change in me.card(repo).moved.collisions]


@pytest.mark.parametrize("are_committed", list(product([False, True], repeat=2)))
def test_both_cards_and_both_rows_name_it(me, engine, cli, worktrees, are_committed):
    vat, fonts = worktrees
    for worktree, is_committed in zip(worktrees, are_committed, strict=True):
        worktree.write(edited(3, f"by {worktree.path.name}"))
        if is_committed:
            worktree.commit("Change it")
        me.capture(worktree, "a note")
    assert collisions(me, vat) == ["tax.py will conflict with the work on fonts"]
    assert collisions(me, fonts) == ["tax.py will conflict with the work on vat"]
    assert (me.card(vat).coverage.band, [it.kind for it in me.card(vat).alerts]) == ("rich", ["collision"])
    rows = {thread.branch: thread.collides_with for thread in list_threads(engine)["threads"]}
    assert rows == {"vat": ("fonts",), "fonts": ("vat",)}
    assert all(words in cli.text(vat, "compare") for words in ("by vat", "by fonts"))


def test_other_lines_of_one_file_and_the_same_change_do_not_collide(me, worktrees):
    vat, fonts = worktrees
    vat.write(edited(3, "vat"))
    for change in (edited(20, "fonts"), edited(3, "vat")):
        fonts.write(change)
        assert collisions(me, vat) == []


def test_a_conflict_with_the_base_is_not_blamed_on_a_worktree_that_has_the_base(me, repo, worktrees):
    vat, fonts = worktrees
    vat.write(edited(3, "vat"))
    repo.commit("Theirs", newer := edited(3, "main"))
    fonts.git("merge", "--quiet", "main")
    fonts.write(edited(20, "fonts", newer["tax.py"]))
    assert (collisions(me, vat), collisions(me, fonts)) == ([], [])
    assert len(me.card(vat).moved.conflicts) == 1


def test_a_secrets_file_is_not_read_and_the_worktrees_are_left_alone(me, worktrees):
    for worktree in worktrees:
        worktree.write({".env": f"TOKEN={worktree.path.name}\n"} | edited(3, worktree.path.name))
    before = [(it.git("status", "--porcelain"), it.git("count-objects")) for it in worktrees]
    assert collisions(me, worktrees[0]) == ["tax.py will conflict with the work on fonts"]
    assert [(it.git("status", "--porcelain"), it.git("count-objects")) for it in worktrees] == before
