"""Commits as findings: one for each event, a few alone, and those outside the user's files."""

import pytest

from tests.support.teams import FILE, TEXT, Team, edited
from wherewasi.explore.commits.definitions import definitions
from wherewasi.model.finding_groups import fold
from wherewasi.model.findings import Finding, Kind

LIBRARY = (
    "def first():\n    pass\n\n\ndef load_user(\n    name: str,\n):\n    pass\n\n\ndef get(key):\n    pass\n"
)


@pytest.fixture
def team(me, tmp_path):
    files = {"lib/users.py": LIBRARY, "CHANGES.md": "# Next\n", "docs/tokens.md": "# Tokens\n"}
    return Team.start(me, tmp_path, files).configure("git", "docs")


def test_a_commit_with_its_conflict_changelog_line_and_document_is_one_finding(team):
    files = {
        FILE: edited(3, "theirs"),
        "CHANGES.md": "# Next\n- Stale tokens are dropped.\n",
        "docs/tokens.md": "# Tokens\n\nStale tokens go at once.\n",
    }
    team.leave().they_commit("Expire sooner", files)
    [finding] = team.explore().findings
    assert finding.title == "May already do this: Expire sooner"
    for part in ("here:   mine", "CHANGES.md: Stale tokens are dropped.", "+ Stale tokens go at once."):
        assert part in finding.text


def test_commits_that_only_share_a_file_are_folded_and_each_is_named(team, cli):
    team.leave()
    subjects = [f"Tidy up, part {number:02}: " + "and so on " * 8 + "again" for number in range(40)]
    for number, subject in enumerate(subjects):
        team.they_commit(subject, {FILE: TEXT + f"end {number}\n"}, fetch=False)
    *alone, group = team.explore().findings
    assert ([each.title for each in alone], group.title) == (subjects[:-4:-1], "37 more commits")
    assert all(subject in group.text for subject in subjects[:-3])
    assert "and 34 more: wherewasi show" in cli.text(team.mine, "findings")
    assert subjects[0][:20] in cli.text(team.mine, "show", group.id)


def test_there_are_never_more_than_twelve_findings_and_none_is_lost():
    many = [
        Finding("git", f"{kind} {number}", f"{kind} {number}", "", "", kind=kind)
        for kind in Kind
        for number in range(9)
    ]
    folded = fold(many)
    named = [line for each in folded for line in (each.text.split("\n") if each.is_group else [each.title])]
    assert (len(folded), sorted(named)) == (12, sorted(each.title for each in many))
    assert len([each for each in fold(many[:20]) if not each.is_group]) == 7


@pytest.mark.parametrize(
    ("files", "fate"),
    [
        ({"lib/users.py": LIBRARY.replace("load_user", "find_user")}, "renames load_user() to find_user()"),
        (
            {"lib/users.py": LIBRARY.replace("str,", "str,\n    tenant,")},
            "changes the signature of load_user()",
        ),
        ({"lib/users.py": "def first():\n    pass\n"}, "removes load_user()"),
        (
            {"lib/users.py": "x = 1\n", "lib/new.py": "def load_user(name):\n    1\n"},
            "moves load_user() to lib/new.py",
        ),
    ],
)
def test_a_change_to_a_function_that_my_new_code_calls_is_found_in_any_file(team, files, fate):
    team.mine.write({"app/view.py": "from lib import users\n\nusers.load_user('ada')\n"})
    team.leave().they_commit("Before", {"lib/users.py": f"{LIBRARY}# More to come.\n"})
    team.they_commit("Rework users", files)
    team.they_commit("Mine too", {FILE: edited(30, "theirs")})
    finding, _ = team.explore().findings
    assert finding.title == "Rework users"
    assert finding.why.startswith(f"It {fate}, which your change to app/view.py uses.")
    assert "def load_user(" in finding.text


@pytest.mark.parametrize(
    ("mine", "old", "new"),
    [
        ("load_user('ada')", "name: str", "name: str | None"),
        ("settings.get('a')", "get(key)", "get(key, default)"),
        ("print('load_user')  # load_user", "load_user", "find_user"),
        ("def load_user(x):\n    load_user(x)", "load_user", "find_user"),
    ],
)
def test_a_change_that_cannot_break_my_code_is_no_finding(team, mine, old, new):
    team.mine.write({"app/view.py": f"{mine}\n"})
    team.leave().they_commit("Rework users", {"lib/users.py": LIBRARY.replace(old, new)})
    assert team.explore().findings == []


@pytest.mark.parametrize(
    ("path", "code", "signature"),
    [
        (
            "a.go",
            "func (c *Cmd) Run(ctx Context, args ...string) error {",
            "(ctx Context, args ...string) error",
        ),
        ("a.rs", "pub fn Run<T>(\n    &self, // me\n    path: &Path,\n) -> T {", "(&self, path: &Path) -> T"),
        ("a.ts", "export async function Run(id: string, wait = f(1, 2)) {", "async (id: string, wait=…)"),
        ("a.py", "class Run(Base):", ""),
    ],
)
def test_signatures_are_read_in_several_languages(path, code, signature):
    assert definitions(path, code) == {"Run": {signature}}


def test_a_fix_in_another_file_is_found_by_its_changelog_line_and_named_by_its_subject(team):
    team.leave("stale tokens survive logout")
    entry = "# Next\n- Logout drops stale tokens, which used to survive it.\n"
    team.they_commit("Clear the store", {"lib/users.py": f"{LIBRARY}store.clear()\n", "CHANGES.md": entry})
    team.they_commit("Count tokens", {"other.txt": "more\n"})
    [finding] = team.explore().findings
    assert finding.title == "May already do this: Clear the store"
    assert "+ store.clear()" in finding.text


def test_a_secret_files_change_is_never_quoted(me, tmp_path):
    team = Team.start(me, tmp_path, {".env": "MODE=a\n"}).configure("git")
    team.mine.write({".env": "MODE=b\n"})
    team.leave().they_commit("Set the mode", {".env": "MODE=swordfish\n"})
    findings = team.explore().findings
    assert ("Set the mode" in str(findings), "swordfish" in str(findings)) == (True, False)


def test_a_message_from_a_web_form_and_a_changelogs_headings_are_quoted_cleanly(team):
    files = {FILE: edited(3, "theirs"), "CHANGES.md": "# Next\n## 2.0\n- Stale tokens are dropped.\n"}
    team.leave().they_commit("Expire sooner", files, fetch=False)
    message = "Expire sooner\r\n\r\nTokens that were cached for a day or longer are now\r\ndropped.\r\n"
    team.origin.git("commit", "--amend", "--cleanup=verbatim", "--message", message)
    [finding] = team.explore().findings
    assert "or longer are now dropped.\n" in finding.text
    assert "CHANGES.md: Stale tokens are dropped." in finding.text


@pytest.mark.parametrize(("path", "is_reverted"), [("lib/other.py", True), ("tests/test_other.py", False)])
def test_words_alone_mark_neither_a_reverted_fix_nor_a_test(team, path, is_reverted):
    team.leave("negative total with large discount")
    team.they_commit("Fix negative total with large discount", {path: "floor = 0\n"})
    if is_reverted:
        team.origin.git("revert", "--no-edit", "HEAD")
    assert not any("May already" in each.title for each in team.explore().findings)


def test_a_removal_is_told_after_a_harmless_change_and_despite_a_tests_stand_in(me, tmp_path):
    files = {"lib/users.py": LIBRARY, "tests/test_users.py": "def load_user(name):\n    pass\n"}
    team = Team.start(me, tmp_path, files).configure("git")
    team.mine.write({FILE: TEXT + "load_user(name)\n"})
    team.leave().they_commit("Add a default", {"lib/users.py": LIBRARY.replace("str,", "str, deep=False,")})
    team.they_commit("Drop it", {"lib/users.py": "def first():\n    pass\n"})
    reasons = {each.title: each.why for each in team.explore().findings}
    assert "It removes load_user()" in reasons["Drop it"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.rs", "pub fn pay(user: &User) -> u32 {", "pub fn pay(user: &User) -> Result<u32, E> {"),
        ("a.go", "func pay(user User) int {", "func pay(user User) (int, error) {"),
        ("a.py", "def pay(user):", "async def pay(user):"),
    ],
)
def test_a_new_result_or_async_is_another_signature(path, old, new):
    assert definitions(path, old).keys() == definitions(path, new).keys() == {"pay"}
    assert definitions(path, old) != definitions(path, new)
