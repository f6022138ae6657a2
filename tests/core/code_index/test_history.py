"""Ownership, investigations and lessons, from local history alone."""

import time

import pytest

from tests.support.repos import Repo
from wherewasi.code_index.triage import triage

TOKEN = "ghp_" + "a1B2" * 9


def commit_as(repo, author, message, files, days_ago=0):
    repo.write(files)
    repo.git("add", "--all")
    date = f"@{int(time.time()) - days_ago * 86400} +0000"
    repo.git("commit", "--quiet", f"--author={author}", f"--date={date}", "--message", message)


def owners(cli, repo, *arguments):
    found = cli.json(repo, "code", "owners", *arguments)["features"][0]["owners"]
    return [(each["name"], each["commits"]) for each in found]


def merge(repo, message, commit_message, files):
    repo.git("switch", "--quiet", "--force-create", "work")
    commit_as(repo, "Cy <cy@x.test>", commit_message, files)
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", message, "work")


def test_recent_work_outweighs_old_and_the_mailmap_joins_names(cli, repo):
    for number in range(3):
        commit_as(repo, "Ann <ann@x.test>", "Old", {"pay/a.py": f"a = {number}"}, days_ago=1500)
    commit_as(repo, "Bob <bob@x.test>", "New", {"pay/a.py": "b = 1"}, days_ago=9)
    commit_as(repo, "bobby <bob@home.test>", "Newer", {"pay/a.py": "b = 2"})
    assert owners(cli, repo) == [("bobby", 1), ("Bob", 1), ("Ann", 3)]
    repo.write({".mailmap": "Bob Ross <bob@x.test> <bob@home.test>\nBob Ross <bob@x.test>\n"})
    assert owners(cli, repo) == [("Bob Ross", 2), ("Ann", 3)]
    assert owners(cli, repo, "pay", "--since", "1 year ago") == [("Bob Ross", 2)]
    assert "Bob Ross" in cli.text(repo, "code", "owners")
    assert cli.error(repo, "code", "owners", "nowhere")["code"] == "not_found"


def test_ownership_follows_renames_and_skips_bots_and_reformatting(cli, repo):
    text = "".join(f"line_{number} = 1\n" for number in range(20))
    commit_as(repo, "Ann <ann@x.test>", "Write\n\nCo-authored-by: Di <di@x.test>", {"old/a.py": text})
    repo.git("mv", "old", "pay")
    commit_as(repo, "Mover <m@x.test>", "Move", {})
    commit_as(repo, "renovate[bot] <r@x.test>", "Bump", {"pay/a.py": text + "\n"})
    commit_as(repo, "Tidy <t@x.test>", "Format", {"pay/a.py": text})
    repo.write({".git-blame-ignore-revs": f"# Format\n{repo.git('rev-parse', 'HEAD')}\n"})
    assert owners(cli, repo, "pay/a.py") == [("Ann", 1), ("Di", 1)]


def test_a_shallow_clone_credits_nobody_with_what_it_cannot_see(cli, repo, tmp_path):
    commit_as(repo, "Ann <ann@x.test>", "Write", {"pay/a.py": "a = 1"})
    commit_as(repo, "Bob <bob@x.test>", "Other", {"notes.txt": "b"})
    clone = repo.clone(tmp_path / "shallow", "--depth=1")
    assert owners(cli, clone, "pay") == []
    clone.git("fetch", "--quiet", "--unshallow")
    assert owners(cli, clone, "pay") == [("Ann", 1)]


@pytest.mark.parametrize(("kind", "expected"), [("blob:none", [("Bob", 1)]), ("tree:0", [])])
def test_a_partial_clone_is_read_without_fetching(cli, repo, tmp_path, kind, expected):
    commit_as(repo, "Ann <ann@x.test>", "Write", {"old.py": "a = 1\n" * 20})
    (repo.path / "old.py").unlink()
    commit_as(repo, "Bob <bob@x.test>", "Move", {"pay/a.py": "a = 1\n" * 21})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", f"--filter={kind}")
    before = clone.git("count-objects", "-v")
    assert owners(cli, clone, "pay") == expected
    assert clone.git("count-objects", "-v") == before


def test_a_repository_with_no_commits_is_empty(cli, tmp_path):
    repo = Repo.empty(tmp_path / "empty")
    assert cli.json(repo, "code", "owners") == {"files_analyzed": 0, "engineers_found": 0, "features": []}
    assert "Nothing in the code matches" in cli.text(repo, "code", "investigate", "it crashes")
    assert cli.json(repo, "code", "seed")["pr_learnings_created"] == 0


def test_a_past_fix_leads_to_a_file_that_has_none_of_the_words(cli, shop):
    fix = shop.commit(
        "Fix customers being logged out overnight", {"src/auth/tokens.py": "def renew(): ...\n"}
    )
    shop.commit("Add an overnight report", {"README.md": "Reports\n"})
    found = cli.json(shop, "code", "investigate", "Customers are wrongly logged out overnight")
    assert found["likely_files"][0]["path"] == "src/auth/tokens.py"
    assert [each["commit"] for each in found["similar_fixes"]] == [fix]
    assert (found["should_attempt_fix"], found["already_investigated"]) == (True, False)
    assert found["context"]["features"][0] == "auth"
    assert cli.json(shop, "code", "investigate", "Customers are wrongly logged out overnight")[
        "already_investigated"
    ]
    shop.git("switch", "--quiet", "--detach", f"{fix}~")
    assert cli.json(shop, "code", "investigate", "logged out overnight")["similar_fixes"] == []


@pytest.mark.parametrize(
    "clue",
    ['File "C:\\app\\src\\auth\\tokens.py", line 3', "/srv/lib/auth/tokens.py:3", "in auth.tokens.Session"],
)
def test_a_file_that_the_issue_names_comes_first(cli, shop, clue):
    best = cli.json(shop, "code", "investigate", f"The basket total price is wrong\n{clue}")["likely_files"][
        0
    ]
    assert (best["path"], best["reasons"][0]) == ("src/auth/tokens.py", "the issue names it")


def test_an_issue_needs_a_text_or_a_forge(cli, shop):
    assert cli.error(shop, "code", "investigate")["code"] == "invalid"
    assert cli.error(shop, "code", "investigate", "0")["code"] == "invalid"
    assert "text" in cli.error(shop, "code", "investigate", "#12")["hint"]
    assert cli.json(shop, "code", "investigate", "basket " * 9_000)["notices"]


def test_lessons_come_from_merges_and_squashes(cli, shop, home):
    why = "It was off by a cent because floats were summed."
    message = f"Sum in cents\n\nSome words come first here. {why}\n\nTried with {TOKEN}. Fixes #3"
    merge(
        shop, "Merge pull request #7 from cy/work\n\nFix the total", message, {"src/cart/totals.py": "a = 1"}
    )
    merge(shop, "Merge branch 'work' into 'main'\n\nRenew\n\nSee merge request a/b!8", "x", {"b.py": "b = 1"})
    shop.commit("Add vouchers (#9)\n\nSee #2", {"src/cart/coupons.py": "c = 1"})
    dry = cli.json(shop, "code", "seed", "--dry-run")
    assert (dry["pr_learnings_created"], dry["total_issues_found"], dry["issues_with_prs"]) == (3, 2, 1)
    assert cli.json(shop, "code", "lessons") == {"lessons": []}
    lesson = cli.json(shop, "code", "learn", "7")["lesson"]
    assert (lesson["title"], lesson["reason"], lesson["author"]) == ("Fix the total", why, "Cy")
    assert (lesson["files"], lesson["closes"]) == (["src/cart/totals.py"], [3])
    assert not cli.json(shop, "code", "learn", "7")["learning_created"]
    assert cli.json(shop, "code", "learn", "7", "--force")["learning_created"]
    assert cli.text(shop, "code", "seed") == "Learnt 2 pull requests; 1 known before.\n"
    assert {each["title"] for each in cli.json(shop, "code", "lessons")["lessons"]} > {
        "Renew",
        "Add vouchers",
    }
    assert why in cli.text(shop.worktree(shop.path.parent / "other", "other"), "code", "lessons", "floats")
    assert cli.error(shop, "code", "learn", "99")["code"] == "not_found"
    assert not any(b"a1B2" in each.read_bytes() for each in home.data_dir.glob("code-*"))


@pytest.mark.parametrize(
    ("title", "labels", "kind"),
    [
        ("KeyError when the basket is empty", [], "bug"),
        ("Add support for vouchers", [], "feature"),
        ("How do I empty the basket?", [], "question"),
        ("Installing behind a proxy", [], "config"),
        ("Add vouchers", ["type: bug"], "bug"),
        ("Basket", [], "unclear"),
    ],
)
def test_triage(title, labels, kind):
    assert triage(title, "", labels).result == kind
