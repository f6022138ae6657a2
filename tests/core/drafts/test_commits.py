"""The drafts that a branch's commits and name give."""

import pytest

from tests.support.teams import MATE
from wherewasi.drafts.commits import draft_of_branch_name, telling_subject
from wherewasi.history.standup import standup
from wherewasi.model import drafts


def draft(me, repo):
    me.capture(repo)
    card = me.card(repo)
    return card.hypothesis, card.draft_source


@pytest.mark.parametrize(
    ("branch", "headline"),
    [
        ("fix/key-rotation-order", "Fixing key rotation order"),
        ("ada/PAY-12-add-vat", "Add vat (PAY-12)"),
        ("feature/412_dark_mode", "Working on dark mode (#412)"),
        ("fix-login", "Fixing login"),
        ("2024-10-rotate-logs", "Working on rotate logs"),
        *((name, None) for name in ("pr-88", "patch-1", "w12", "ids", "wip/test", "release/2.1", "PAY-12")),
    ],
)
def test_a_branchs_name(branch, headline):
    found = draft_of_branch_name(branch)
    assert (found and found.text) == headline


@pytest.mark.parametrize(
    ("subject", "telling"),
    [
        ("feat(api): retry with the same key", "Retry with the same key"),
        ("fix(cart): crash on an empty cart", "Fix: crash on an empty cart"),
        ("revert: cache the session keys", "Revert: cache the session keys"),
        ("WIP: coupon rounding", "Coupon rounding"),
        ("fixup! Add VAT to invoices", "Add VAT to invoices"),
        *((it, None) for it in ("wip", "WIP 2", "fix tests", "address review comments", "...", "", "asdfg")),
        *((it, None) for it in ("Merge branch 'main' into vat", "GitButler Workspace Commit")),
    ],
)
def test_a_subject(subject, telling):
    assert telling_subject(subject) == telling


def test_a_telling_subject_outlasts_wip_and_gives_way_to_new_words(me, repo):
    repo.git("switch", "--quiet", "-c", "fix/key-rotation-order")
    repo.commit("wip", {"keys.py": "keys = []\n"})
    assert draft(me, repo) == ("Fixing key rotation order", drafts.BRANCH)
    repo.commit("Try the newest key first", {"keys.py": "keys = [1]\n"})
    repo.commit("wip", {"keys.py": "keys = [2]\n"})
    assert draft(me, repo) == ("Try the newest key first", drafts.COMMIT)
    repo.write({"keys.py": "# old keys must still verify\nkeys = [2]\n"})
    assert draft(me, repo) == ("Old keys must still verify, in keys.py", drafts.COMMENT)


def test_on_the_default_branch_a_commit_says_nothing_of_the_next_edit(me, repo):
    repo.commit("Add VAT to invoices", {"tax.py": "rate = 1\n"})
    assert draft(me, repo) == ("Add VAT to invoices", drafts.COMMIT)
    repo.write({"tax.py": "rate = 2\n"})
    assert draft(me, repo) == ("Changing rate from 1 to 2 in tax.py", drafts.EDITS)


@pytest.mark.parametrize("checkout", [("switch", "pr-88"), ("switch", "--detach", "origin/pr-88")])
def test_a_teammates_commits_are_a_review_until_i_add_one(me, engine, repo, tmp_path, checkout):
    repo.git("switch", "--quiet", "-c", "pr-88")
    for subject in ("Let filters take a name", "Address review comments"):
        repo.write({"filters.py": f"# the subject was {subject}\n"})
        repo.git("add", "--all")
        repo.git("commit", "--quiet", "--author", MATE, "--message", subject)
    repo.git("switch", "--quiet", "main")
    mine = repo.clone(tmp_path / "mine")
    mine.git(*checkout)
    assert draft(me, mine) == ("Reviewing “Let filters take a name” by Mate", drafts.REVIEW)
    assert "- In hand: Reviewing “Let filters take a name” by Mate (draft)" in standup(engine).text
    mine.commit("Check the name's type", {"filters.py": "x = 1\n"})
    assert draft(me, mine) == ("Check the name's type", drafts.COMMIT)


def test_my_own_commits_from_another_machine_are_no_review(me, repo, tmp_path):
    repo.git("switch", "--quiet", "-c", "vat")
    repo.commit("Add VAT to invoices", {"tax.py": "rate = 1\n"})
    repo.git("switch", "--quiet", "main")
    laptop = repo.clone(tmp_path / "laptop")
    laptop.git("switch", "--quiet", "vat")
    assert draft(me, laptop) == ("Add VAT to invoices", drafts.COMMIT)


def test_gitbutlers_workspace_shows_the_branches_that_are_applied(me, repo):
    for branch, subject in (("fix/vat-rounding", "wip"), ("tmp", "more")):
        repo.git("switch", "--quiet", "-c", branch, "main")
        repo.commit(subject, {f"{subject}.txt": "x\n"})
    repo.git("switch", "--quiet", "-c", "gitbutler/workspace")
    repo.git("merge", "--no-ff", "--message", "GitButler Workspace Commit", "fix/vat-rounding")
    assert draft(me, repo) == ("Fixing vat rounding", drafts.BRANCH)
    card = me.card(repo)
    assert ({file.path for file in card.files}, card.base) == ({"wip.txt", "more.txt"}, "main")
