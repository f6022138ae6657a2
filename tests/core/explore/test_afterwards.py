"""What the card says after an explore: nothing counts as seen that was not shown."""

import pytest

from tests.support.teams import FILE, Team, edited
from wherewasi.card import load
from wherewasi.model.findings import Finding
from wherewasi.model.text import DAY, HOUR


@pytest.fixture
def team(me, tmp_path):
    return Team.start(me, tmp_path, {"requirements.txt": "jwtlib==2.8.0\n"}).configure("git").leave()


def titles(explored):
    return [each.title for each in explored.findings]


def test_a_new_note_does_not_bring_back_what_explore_fetched(team, clock):
    team.they_commit("Key the cache", {FILE: edited(30, "theirs")}, fetch=False)
    team.explore()
    clock.advance(60)
    assert (team.leave("a new idea").changes(), team.card().coverage.band) == ([], "rich")
    team.mine.git("fetch", "--quiet")
    assert team.changes() == []


def test_what_could_not_be_checked_is_a_finding_and_stays_in_doubt_until_a_note(team, clock):
    team.they_commit("Botch", {"requirements.txt": "<<<<<<< a\nx==1\n=======\n>>>>>>> b\n"}, fetch=False)
    explored = team.explore()
    assert "conflict markers" in titles(explored)[0]
    assert (explored.card.coverage.band, list(explored.card.moved.unchecked)) == ("sparse", titles(explored))
    clock.advance(60)
    assert team.leave("seen that").card().coverage.band == "rich"


def test_a_dependency_is_named_even_with_its_source_switched_off(team):
    team.they_commit("Bump", {"requirements.txt": "jwtlib==3.0.0\n"})
    assert titles(team.explore()) == ["jwtlib 2.8.0 → 3.0.0"]


def test_exploring_every_day_does_not_keep_looking_back_to_the_first(team, clock):
    for day in range(4):
        clock.advance(23 * HOUR)
        team.they_commit(f"Day {day}", {FILE: edited(30, f"day {day}")})
        found = titles(team.explore())
    assert sorted(found) == ["Day 2", "Day 3"]


def test_after_a_failure_the_next_days_run_looks_back_as_far(team, clock):
    team.they_commit("Key the cache", {FILE: edited(30, "theirs")})
    moved = team.origin.path.rename(team.origin.path.with_name("moved"))
    failed = team.explore().outcomes[0]
    assert (failed.status, "password" in failed.detail) == ("failed", False)
    moved.rename(team.origin.path)
    clock.advance(2 * DAY)
    assert titles(team.explore()) == ["Key the cache"]


def test_a_conflict_leaves_the_card_once_it_is_merged(team):
    team.mine.commit("Mine")
    team.they_commit("Theirs", {FILE: edited(3, "theirs")})
    assert f"Conflict with this branch in {FILE}:3" in team.explore().card.findings[0].text
    team.mine.git("merge", "--strategy-option=ours", "origin/main")
    [finding] = team.card().findings
    assert (finding.title, "Conflict" in finding.text, "+ theirs" in finding.text) == ("Theirs", False, True)


@pytest.mark.parametrize("paths", [[FILE], [FILE, "other.txt"]])
def test_conflicts_that_no_new_commit_brings_are_one_finding_until_they_are_merged(
    team, engine, clock, paths
):
    team.mine.commit("Mine", dict.fromkeys(paths, edited(3, "mine")))
    team.they_commit("Theirs", dict.fromkeys(paths, edited(3, "theirs")))
    clock.advance(60)
    [finding] = team.leave("seen that").explore().findings
    assert all(f"Conflict with this branch in {path}:3" in finding.text for path in paths)
    assert [each.id for each in load.findings(engine, team.mine.path)] == [finding.id]
    team.mine.git("merge", "--strategy-option=ours", "origin/main")
    assert team.card().findings == ()
    assert load.findings(engine, team.mine.path) == []


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_merged_branch_still_hears_of_what_came_after(team, how, clock):
    team.mine.commit("Mine")
    team.mine.write({FILE: edited(3, "mine, refined"), "other.txt": "mine\n"})
    clock.advance(60)
    team.leave("follow up")
    team.origin.git("fetch", "--quiet", str(team.mine.path), "fix")
    team.origin.git("merge", "--no-commit", how, "FETCH_HEAD")
    team.origin.commit("Take it in")
    team.they_commit("Later", {"other.txt": "theirs\n"})
    assert team.changes() == [
        "other.txt conflicts with origin/main",
        "This branch was merged into origin/main",
        "Later",
    ]


def test_a_deleted_upstream_is_named(team):
    team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
    team.origin.git("branch", "--delete", "--force", "fix")
    assert titles(team.explore()) == ["origin/fix was deleted on the remote"]


def test_with_no_snapshot_a_young_repository_is_compared_from_the_fork(me, tmp_path):
    team = Team.start(me, tmp_path).configure("git")
    team.they_commit("Theirs", {FILE: edited(3, "theirs")})
    [finding] = team.explore().findings
    assert (finding.title, f"Conflict with this branch in {FILE}" in finding.text) == ("Theirs", True)


@pytest.mark.parametrize("opening", ["Conflict with this branch in", "Conflict with your work in"])
def test_a_stored_finding_drops_a_resolved_conflict_in_either_wording(opening):
    finding = Finding(
        "git", "commit abc", "Theirs", f"{opening} a.py:3\n\n{opening} b.py\n\nConflict in names.", ""
    )
    assert finding.while_standing({"b.py"}).text == f"{opening} b.py\n\nConflict in names."
