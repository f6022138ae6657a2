"""What the card says has moved while the user was away."""

import pytest

from tests.support.disk import tree
from tests.support.teams import FILE, MATE, TEXT, Team, edited
from wherewasi.model import limits

CONFLICT = f"{FILE} conflicts with origin/main"


def push_branch(team):
    team.mine.commit("My work")
    team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")


def test_commits_to_other_files_are_only_counted(team):
    team.leave().they_commit("Reword", {"other.txt": "new\n"})
    card = team.card()
    assert (card.coverage.band, card.moved.changes) == ("rich", ())
    assert card.moved.the_rest(0) == ["1 commit on origin/main, none in your files"]
    assert card.coverage.reasons[-1] == "fetched just now"


def test_a_file_that_i_stopped_tracking_conflicts_with_their_edit(team):
    team.leave().they_commit("Key the cache", {FILE: edited(30, "theirs")})
    team.mine.write({".gitignore": f"{FILE}\n"})
    team.mine.git("rm", "--quiet", "--cached", FILE)
    assert "conflict" in {each.kind for each in team.card().moved.changes}


def test_a_commit_to_my_file_is_a_gap_until_a_note_is_typed(team):
    commit = team.leave().they_commit("Key the cache", {FILE: edited(30, "theirs")})
    team.me.leave(team.mine)
    team.me.capture(team.mine)
    card = team.card()
    assert [(each.text, each.where) for each in card.moved.changes] == [("Key the cache", commit[:7])]
    assert (card.coverage.band, card.coverage.reasons[0]) == ("gap", "1 change you have not looked at")
    assert (team.leave("seen it").changes(), team.card().coverage.band) == ([], "rich")


def test_a_note_typed_onto_an_earlier_snapshot_has_seen_what_came_before_it(team):
    team.me.leave(team.mine)
    team.they_commit("Key the cache", {FILE: edited(30, "theirs")})
    left = team.me.leave(team.mine)
    assert (left.stored, team.changes()) == (False, ["Key the cache"])
    team.me.answer(left, "seen it")
    assert team.changes() == []


def test_an_edit_that_was_made_in_a_merge_commit_is_news_and_a_plain_merge_is_not(team):
    team.leave()
    for name, files in (("plain", {}), ("edited", {FILE: edited(30, "theirs")})):
        team.origin.git("switch", "--quiet", "--create", name)
        team.they_commit("Aside", {f"{name}.txt": "new\n"})
        team.origin.git("switch", "--quiet", "main")
        team.origin.git("merge", "--no-ff", "--no-commit", name)
        team.they_commit(f"Merge {name}", files)
    assert (team.changes(), team.card().moved.other_commits) == (["Merge edited"], 2)


def test_the_card_reads_only_what_was_fetched(team):
    team.leave().they_commit("Key the cache", {FILE: edited(30, "theirs")}, fetch=False)
    assert team.changes() == []


def test_my_files_include_those_of_my_commits_even_once_pushed(team):
    push_branch(team)
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    assert team.changes() == [CONFLICT, "Rework line three"]


def test_a_file_is_followed_through_a_rename_and_to_its_deletion(team):
    team.leave().origin.git("mv", FILE, "auth/jwt.py")
    team.they_commit("Move it")
    assert team.changes() == [f"Move it (renames {FILE} to auth/jwt.py)"]
    team.leave("seen the move").they_commit("Edit it", {"auth/jwt.py": edited(3, "theirs")})
    assert team.changes() == ["auth/jwt.py conflicts with origin/main", "Edit it"]
    team.origin.git("rm", "--quiet", "auth/jwt.py")
    team.they_commit("Drop it")
    assert team.changes("commit")[0] == "Drop it (deletes auth/jwt.py)"
    assert team.changes("conflict") == [CONFLICT]


def test_an_untracked_file_can_conflict_too(team):
    team.mine.write({"new file é.py": "mine\n"})
    team.leave().they_commit("Add it", {"new file é.py": "theirs\n"})
    assert team.changes("conflict") == ["new file é.py conflicts with origin/main"]


def test_a_file_that_meets_a_folder_goes_by_its_own_name(team):
    team.mine.write({"cache": "mine\n"})
    team.leave().they_commit("Add it", {"cache/keys.py": "theirs\n"})
    assert team.changes("conflict") == ["cache conflicts with origin/main"]


def test_foreseeing_runs_no_merge_driver_and_writes_nothing(team, tmp_path):
    ran = tmp_path / "ran"
    team.mine.git("config", "merge.spy.driver", f"touch {ran}")
    team.mine.git("config", "merge.default", "spy")
    team.mine.git("config", "core.splitIndex", "true")
    team.mine.write({".gitattributes": "* merge=spy\n"})
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    before = tree(team.mine.path)
    assert team.changes("conflict") == [CONFLICT]
    assert (tree(team.mine.path), ran.exists()) == (before, False)


def test_gits_own_union_driver_is_respected(me, tmp_path):
    team = Team.start(me, tmp_path, {".gitattributes": "*.py merge=union\n"})
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    assert team.changes() == ["Rework line three"]


def test_a_secret_file_is_not_read_to_foresee_its_conflict(me, tmp_path):
    team = Team.start(me, tmp_path, {".env": TEXT})
    team.mine.write({".env": edited(3, "mine")})
    team.leave().they_commit("Edit far away", {".env": edited(30, "theirs")})
    assert team.changes("conflict") == [".env changed both here and on origin/main"]


def test_my_own_pushes_are_no_news_but_what_i_pulled_is(team):
    push_branch(team)
    team.leave().mine.commit("More of mine", {FILE: edited(3, "mine again")})
    team.mine.git("push", "--quiet")
    assert team.changes() == []
    team.origin.git("switch", "--quiet", "fix")
    team.they_commit("A fix on your branch", {FILE: edited(3, "fixed")})
    team.mine.git("pull", "--quiet", "--ff-only")
    assert team.changes() == ["A fix on your branch"]


def test_a_force_push_is_named_unless_it_was_mine(team):
    push_branch(team)
    team.leave().mine.git("commit", "--quiet", "--amend", "--message", "Amended")
    team.mine.git("push", "--quiet", "--force")
    assert team.changes() == []
    team.leave("again").origin.git("switch", "--quiet", "fix")
    team.origin.git("commit", "--quiet", "--amend", f"--author={MATE}", "--message", "Rewritten")
    team.mine.git("fetch", "--quiet")
    assert team.changes()[0] == "origin/fix was force-pushed, and lost 1 commit"


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_merged_branch_is_named_as_such_and_conflicts_with_nothing(team, how):
    push_branch(team)
    team.leave().origin.git("merge", "--quiet", "--no-commit", how, "fix")
    team.they_commit("Merge the fix")
    team.they_commit("Go on from there", {FILE: edited(3, "later")})
    assert team.changes() == ["This branch was merged into origin/main"]


def test_with_no_remote_the_local_default_branch_is_followed(me, repo, tmp_path):
    repo.commit("Add", {FILE: TEXT})
    mine = repo.worktree(tmp_path / "fix", "fix")
    mine.write({FILE: edited(3, "mine")})
    me.capture(mine, "idea")
    repo.commit("Rework line three", {FILE: edited(3, "theirs")})
    card = me.card(mine)
    assert [each.text for each in card.moved.changes] == [
        f"{FILE} conflicts with main",
        "Rework line three",
    ]
    assert "fetched" not in " ".join(card.coverage.reasons)


def test_a_branch_that_is_not_checked_out_is_judged_by_its_commits(team):
    team.mine.commit("My work")
    team.leave().mine.git("switch", "--quiet", "main")
    team.they_commit("Rework line three", {FILE: edited(3, "theirs")})
    assert team.me.card(team.mine, "fix").moved.changes[0].text == CONFLICT


def test_in_mid_rebase_the_branch_is_what_counts(team):
    team.mine.commit("My work")
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    team.mine.git("rebase", "origin/main", check=False)
    assert (team.card().state, team.changes()) == (
        "rebase",
        [f"{FILE} has a conflict to resolve", "Rework line three"],
    )


@pytest.mark.parametrize("options", [["--depth=1"], ["--filter=blob:none"]])
def test_a_shallow_or_partial_clone_says_what_it_can(team, tmp_path, options):
    team.origin.git("config", "uploadpack.allowFilter", "true")
    team.mine = team.origin.clone(tmp_path / "thin", *options)
    team.mine.write({FILE: edited(3, "mine")})
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    moved = team.card().moved
    assert moved.changes[-1].text == "Rework line three"
    assert moved.changes[0].text == CONFLICT or moved.unchecked[0].startswith(
        "Conflicts could not be foreseen"
    )


def test_direct_dependencies_come_first_and_only_they_make_a_gap(me, tmp_path):
    pinned = "idna=={}\n    # via requests\nrequests=={}\n    # via -r requirements.in\n"
    team = Team.start(me, tmp_path, {"api/requirements.txt": pinned.format("3.6", "2.30.0")})
    team.leave().they_commit("Bump", {"api/requirements.txt": pinned.format("3.7", "2.30.0")})
    assert (team.changes(), team.card().coverage.band) == (["idna 3.6 → 3.7"], "rich")
    team.they_commit("Bump", {"api/requirements.txt": pinned.format("3.7", "2.31.0").encode("utf-16")})
    assert (team.changes(), team.card().coverage.band) == (
        ["requests 2.30.0 → 2.31.0", "idna 3.6 → 3.7"],
        "gap",
    )


def test_a_lockfile_that_cannot_be_read_is_named_and_keeps_the_band_from_rich(team):
    team.leave().they_commit("Oops", {"uv.lock": "<<<<<<< HEAD\nversion = 1\n=======\n>>>>>>> x\n"})
    card = team.card()
    assert card.moved.unchecked == ("uv.lock changed on origin/main, but it has conflict markers.",)
    assert card.coverage.band == "sparse"


def test_past_the_limit_it_says_that_it_stopped(team, monkeypatch):
    monkeypatch.setattr(limits, "ARRIVED_COMMITS", 2)
    team.leave()
    for number in range(3):
        team.they_commit(f"Commit {number}", {"other.txt": f"{number}\n"})
    assert team.card().moved.unchecked == ("Only the newest 2 commits were looked at.",)


def test_the_terminal_card_and_its_json_show_the_changes(team, cli):
    team.leave().they_commit("[red]Rework[/] \x1b[2Jline three", {FILE: edited(3, "theirs")})
    shown = cli.text(team.mine, "resume")
    assert all(part in shown for part in ("While you were away", CONFLICT, "[red]Rework[/] line three"))
    assert [each["kind"] for each in cli.json(team.mine, "resume")["changes"]] == ["conflict", "commit"]


def test_commits_to_my_code_come_before_those_that_only_share_the_changelog(me, tmp_path):
    team = Team.start(me, tmp_path, {"CHANGES.rst": TEXT})
    team.mine.write({"CHANGES.rst": edited(3, "mine")})
    team.leave().they_commit("Key the cache", {FILE: edited(30, "theirs")})
    for number in (1, 2):
        team.they_commit(f"Release {number}", {"CHANGES.rst": edited(30, f"release {number}")})
    assert team.changes() == ["Key the cache", "Release 2", "Release 1"]
