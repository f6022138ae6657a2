import pytest
from msgspec.structs import fields

from tests.support.disk import numbered_lines
from wherewasi.card.load import recent_branches, stored_card
from wherewasi.model.coverage import PASSED, Checks, Coverage, judge
from wherewasi.model.snapshots import COMMIT, IDLE
from wherewasi.model.text import DAY, HOUR


def band(me, repo):
    coverage = me.card(repo).coverage
    assert all(coverage.reasons)
    return coverage.band, coverage.reasons[0]


class TestTheBand:
    def test_no_snapshot_is_a_gap(self, me, repo):
        assert band(me, repo) == ("gap", "no snapshot on this branch yet")

    def test_a_draft_is_sparse(self, me, repo):
        me.leave(repo)
        assert band(me, repo) == ("sparse", "drafted from your work · add a note")

    def test_a_note_is_rich_until_it_is_done(self, me, repo):
        me.capture(repo, "idea")
        assert band(me, repo) == ("rich", "noted just now, no work since")
        me.done(repo)
        assert band(me, repo)[0] == "sparse"

    def test_the_third_commit_after_the_note_makes_it_sparse(self, me, repo):
        repo.commit("Before")
        me.capture(repo, "idea")
        repo.commit("One")
        repo.commit("Two")
        repo.git("commit", "--amend", "--allow-empty", "-m", "Two, reworded")
        assert band(me, repo)[0] == "rich"
        repo.commit("Three")
        assert band(me, repo) == ("sparse", "3 commits came after this note")

    def test_the_200th_changed_line_after_the_note_makes_it_sparse(self, me, repo):
        me.capture(repo, "idea")
        repo.commit("Some", {"a.txt": numbered_lines(100)})
        repo.write({"b.txt": numbered_lines(99)})
        assert band(me, repo)[0] == "rich"
        repo.write({"b.txt": numbered_lines(100)})
        assert band(me, repo) == ("sparse", "200 changed lines came after this note")

    def test_lines_amended_into_an_earlier_commit_count(self, me, repo):
        repo.commit("Work in progress", {"a.txt": numbered_lines(500)})
        me.capture(repo, "idea")
        repo.write({"a.txt": numbered_lines(750)})
        repo.git("commit", "--all", "--amend", "--no-edit")
        assert band(me, repo) == ("sparse", "250 changed lines came after this note")

    def test_committing_what_the_note_described_is_not_more_work(self, me, repo):
        repo.write({"a.txt": numbered_lines(500)})
        me.capture(repo, "idea")
        repo.commit("All of it")
        assert band(me, repo)[0] == "rich"

    def test_pulling_the_work_of_others_is_not_more_work(self, me, repo, tmp_path):
        clone = repo.clone(tmp_path / "clone")
        me.capture(clone, "idea")
        for number in range(3):
            repo.commit("Theirs", {f"{number}.txt": numbered_lines(200)})
        clone.git("pull")
        assert band(me, clone)[0] == "rich"

    def test_a_new_note_makes_it_rich_again(self, me, repo):
        me.capture(repo, "idea")
        repo.write({"a.txt": numbered_lines(300)})
        me.answer(me.leave(repo), "another idea")
        assert band(me, repo)[0] == "rich"

    def test_a_card_that_git_has_not_checked_is_never_rich(self, me, engine, repo):
        me.capture(repo, "idea")
        card = me.card(repo)
        assert card.coverage.band == "rich"
        assert stored_card(engine, card.place).coverage == Coverage("sparse", ("not checked against git",))

    @pytest.mark.parametrize("left_out", [each.name for each in fields(Checks)])
    def test_a_check_that_did_not_run_cannot_pass(self, left_out):
        passed = {each.name: PASSED for each in fields(Checks)}
        assert judge(Checks(**passed), None).band == "rich"
        del passed[left_out]
        assert judge(Checks(**passed), None).band == "sparse"

    def test_over_48_hours_since_the_last_snapshot_is_a_gap(self, me, clock, repo):
        me.capture(repo, "idea")
        clock.advance(47 * HOUR)
        assert band(me, repo)[0] == "rich"
        clock.advance(2 * HOUR)
        assert band(me, repo) == ("gap", "2 days since the last snapshot")

    def test_after_a_long_absence_only_a_typed_note_closes_the_gap(self, me, clock, repo):
        me.capture(repo, "idea")
        clock.advance(3 * DAY)
        me.come_back(repo)
        clock.advance(60)
        repo.write({"a.py": "x = 1\n"})
        left = me.leave(repo)
        assert band(me, repo)[0] == "gap"
        me.answer(left, "still the idea")
        assert band(me, repo)[0] == "rich"


class TestTimeAway:
    def test_it_runs_from_leaving_and_stands_still_after_the_return(self, me, clock, repo):
        me.leave(repo)
        clock.advance(2 * HOUR)
        assert me.card(repo).away_label == "away 2 h"
        me.come_back(repo)
        clock.advance(HOUR)
        assert me.card(repo).away_label == "away 2 h"

    def test_it_runs_from_the_last_departure_though_that_stored_nothing(self, me, clock, repo):
        me.leave(repo)
        clock.advance(5 * HOUR)
        me.leave(repo)
        clock.advance(HOUR)
        assert me.card(repo).away_label == "away 1 h"

    def test_idleness_counts_from_the_last_input(self, me, clock, repo):
        me.leave(repo, IDLE, seen_at=clock() - 600)
        assert me.card(repo).away_label == "away 10 min"

    def test_it_belongs_to_the_checkout(self, me, clock, repo, tmp_path):
        one, two = repo.clone(tmp_path / "one"), repo.clone(tmp_path / "two")
        me.leave(one)
        clock.advance(2 * HOUR)
        me.leave(two)
        assert (me.card(one).away_label, me.card(two).away_label) == ("away 2 h", "")

    def test_an_agents_commit_is_listed_and_does_not_end_it(self, me, clock, repo):
        repo.write({"mine.py": "x = 1\n"})
        me.leave(repo)
        clock.advance(HOUR)
        repo.commit("Add the missing test")
        me.leave(repo, COMMIT, attended=False)
        clock.advance(HOUR)
        card = me.card(repo)
        assert (card.away_label, card.files[0].path) == ("away 2 h", "mine.py")
        assert [moment.summary for moment in card.meanwhile] == ["Commit: Add the missing test"]


@pytest.mark.parametrize("branch", [None, "main"])
def test_looking_changes_nothing(me, clock, repo, branch):
    me.capture(repo, "idea")
    clock.advance(HOUR)
    first, second = me.card(repo, branch), me.card(repo, branch)
    assert (first.away_label, first.snapshots) == (second.away_label, second.snapshots)


def test_the_last_edit_is_shown_as_a_snippet(me, repo):
    repo.commit("Add a list", {"a.txt": numbered_lines(20)})
    repo.write({"a.txt": numbered_lines(20).replace("line 10\n", "ten\n")})
    me.leave(repo)
    assert [(line.number, line.mark, line.text) for line in me.card(repo).snippet] == [
        (9, " ", "line 9"),
        (10, "+", "ten"),
        (11, " ", "line 11"),
    ]


def test_recent_branches_come_newest_first_with_their_headlines(me, engine, repo):
    repo.git("branch", "fix/slow-login")
    me.capture(repo, "idea")
    repo.git("switch", "fix/slow-login")
    me.leave(repo)
    assert [(each.place.branch.name, each.headline) for each in recent_branches(engine, 5)] == [
        ("fix/slow-login", "Fixing slow login"),
        ("main", "idea"),
    ]
