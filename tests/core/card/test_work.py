"""Where the work is, how much came after the note, and getting it back from the card."""

import pytest

from tests.support.disk import numbered_lines
from tests.support.teams import FILE, TEXT, edited
from wherewasi.card.go_back import go_back
from wherewasi.card.restore_work import apply_stash, bring_back
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.text import DAY


def state(team):
    card = team.card()
    return card.work.state, card.coverage.band


def reason(team):
    return team.card().coverage.reasons[0]


def on_disk(team):
    return (team.mine.path / FILE).read_text()


class TestStashed:
    def test_it_names_the_stash_and_apply_keeps_that(self, team):
        team.leave().mine.git("stash")
        team.mine.git("switch", "--quiet", "main")
        team.mine.write({"other.txt": "later\n"})
        team.mine.git("stash")
        card = team.me.card(team.mine, "fix")
        assert (card.work.state, card.work.ref, card.coverage.band) == ("stashed", "stash@{1}", "sparse")
        apply_stash(team.me.engine, card.place, card.alerts[0].subject)
        assert (team.mine.git("branch", "--show-current"), on_disk(team)) == ("fix", edited(3, "mine"))
        assert (state(team), len(team.mine.git("stash", "list").splitlines())) == (("present", "rich"), 2)

    def test_no_note_or_done_clears_it_and_no_snapshot_need_have_seen_it(self, team):
        team.mine.git("stash")
        assert state(team.leave()) == ("stashed", "sparse")
        team.me.done(team.mine)
        assert state(team)[0] == "stashed"

    def test_new_files_that_stayed_behind_do_not_hide_it(self, team):
        team.mine.write({"notes.txt": "new\n"})
        team.leave().mine.git("stash")
        assert [each.text for each in team.card().alerts] == ["Your changes to 1 file are in stash@{0}"]

    def test_one_that_was_applied_and_committed_is_over(self, team):
        team.leave().mine.git("stash")
        team.mine.git("stash", "apply")
        team.mine.commit("Mine, improved", {FILE: edited(3, "improved")})
        assert state(team) == ("committed", "rich")

    @pytest.mark.parametrize(
        ("stashed", "ignored"), [("moved.local", "moved.local"), ("out/moved.txt", "out")]
    )
    def test_apply_spares_an_ignored_file_under_a_new_name_or_in_a_folders_place(
        self, team, stashed, ignored
    ):
        (team.mine.path / stashed).parent.mkdir(exist_ok=True)
        team.mine.git("mv", "other.txt", stashed)
        team.leave().mine.git("stash")
        card = team.card()
        team.mine.write({".git/info/exclude": f"{ignored}\n", ignored: "precious\n"})
        with pytest.raises(InvalidError, match=f"would overwrite {ignored}"):
            apply_stash(team.me.engine, card.place, card.alerts[0].subject)
        assert ((team.mine.path / ignored).read_text(), on_disk(team)) == ("precious\n", TEXT)

    @pytest.mark.parametrize("how", ["pop", "apply"])
    def test_a_rename_that_came_back_from_it_is_present_and_is_saved(self, team, how):
        team.mine.git("mv", "other.txt", "moved.txt")
        team.leave().mine.git("stash")
        team.mine.git("stash", how)
        assert state(team) == ("present", "rich")
        assert "rename to moved.txt" in team.me.diff(team.me.capture(team.mine))

    @pytest.mark.parametrize("options", [[], ["--cached"]])
    def test_removing_its_file_does_not_apply_it(self, team, options):
        team.leave().mine.git("stash")
        team.mine.git("rm", *options, FILE)
        team.mine.commit("Drop it", {".gitignore": f"{FILE}\n"})
        assert state(team) == ("stashed", "sparse")

    def test_apply_overwrites_nothing(self, team):
        team.mine.write({"local.cfg": "stashed\n"})
        team.mine.git("add", "--all")
        team.leave().mine.git("stash")
        card = team.card()
        team.mine.write({".git/info/exclude": "local.cfg\n", "local.cfg": "precious\n"})
        with pytest.raises(InvalidError, match=r"would overwrite local\.cfg"):
            apply_stash(team.me.engine, card.place, card.alerts[0].subject)
        (team.mine.path / "local.cfg").unlink()
        team.mine.write({FILE: edited(20, "newer")})
        with pytest.raises(InvalidError, match="did not apply all"):
            apply_stash(team.me.engine, card.place, card.alerts[0].subject)
        assert on_disk(team) == edited(20, "newer")
        team.mine.git("stash", "drop")
        with pytest.raises(NotFoundError):
            apply_stash(team.me.engine, card.place, card.alerts[0].subject)


class TestDiscarded:
    def test_it_outlasts_silent_snapshots_and_other_edits_and_can_be_brought_back(self, team):
        team.leave().mine.git("reset", "--hard")
        team.me.leave(team.mine)
        team.mine.write({FILE: edited(30, "later")})
        team.me.leave(team.mine)
        card = team.card()
        assert (card.work.state, card.coverage.reasons[0]) == ("discarded", "your work was discarded")
        bring_back(team.me.engine, card.place, card.work.ref)
        assert on_disk(team) == edited(3, "mine").replace("line 30\n", "later\n")
        assert state(team) == ("present", "rich")

    def test_a_newer_note_or_done_clears_it(self, team):
        team.leave().mine.git("reset", "--hard")
        assert state(team.leave("start again")) == ("none", "rich")
        team.mine.write({FILE: edited(3, "mine")})
        team.leave().mine.git("reset", "--hard")
        team.me.done(team.mine)
        assert state(team)[0] == "none"

    def test_a_teammates_edit_of_the_same_line_does_not_stand_for_it(self, team):
        team.leave().they_commit("Theirs", {FILE: edited(3, "theirs")})
        team.mine.git("reset", "--hard", "origin/main")
        assert state(team)[0] == "discarded"

    def test_a_commit_that_was_reset_away_can_be_brought_back(self, team, cli):
        team.mine.commit("Mine")
        team.leave().mine.git("reset", "--hard", "HEAD~1")
        card = cli.json(team.mine, "resume")
        assert (card["work"]["state"], card["coverage"]["band"]) == ("discarded", "sparse")
        cli.json(team.mine, "recover", card["work"]["ref"], "--apply")
        assert (on_disk(team), state(team)[0]) == (edited(3, "mine"), "present")

    def test_a_reset_and_a_rebase_are_not_taken_for_a_merge(self, team):
        team.mine.commit("Mine")
        team.leave().mine.git("reset", "--hard", "HEAD~1")
        team.they_commit("Theirs", {"other.txt": "theirs\n"})
        team.mine.git("rebase", "origin/main")
        assert (team.card().hypothesis, state(team)[0]) == ("stale tokens", "discarded")

    def test_losing_most_of_a_file_counts_and_dropping_a_line_does_not(self, team):
        team.mine.write({FILE: edited(3, "mine").replace("line 20\n", "debug\n") + "more\n" * 30})
        team.leave().mine.write({FILE: edited(3, "mine") + "more\n" * 30})
        assert state(team) == ("present", "rich")
        team.mine.write({FILE: edited(3, "mine")})
        assert state(team) == ("discarded", "sparse")

    @pytest.mark.parametrize("is_committed", [False, True])
    def test_work_that_went_to_another_branch_is_not_discarded(self, team, is_committed):
        team.leave().mine.git("switch", "--quiet", "--create", "other")
        if is_committed:
            team.mine.commit("Mine")
        card = team.me.card(team.mine, "fix")
        assert card.work.state == ("committed" if is_committed else "present")
        assert (card.alerts, card.coverage.reasons[0]) == ((), "the work is on other")

    def test_one_line_in_its_place_does_not_stand_for_forty(self, team):
        team.mine.write({"new.py": numbered_lines(40)})
        team.leave().mine.write({"new.py": "x\n"})
        assert state(team) == ("discarded", "sparse")

    def test_the_same_line_in_another_file_does_not_stand_for_it(self, team):
        team.mine.commit("Kept", {"a.py": "same\n"})
        team.mine.commit("Dropped", {"b.py": "same\n"})
        team.leave().mine.git("reset", "--hard", "HEAD~1")
        assert state(team) == ("discarded", "sparse")

    @pytest.mark.parametrize(
        ("other_work", "expected"), [(edited(3, "mine"), "present"), (TEXT, "discarded")]
    )
    def test_a_new_binary_file_counts_if_it_was_all_the_work(self, team, other_work, expected):
        team.mine.write({FILE: other_work, "logo.png": b"\0"})
        team.leave().mine.git("clean", "--force")
        assert state(team)[0] == expected

    def test_a_dropped_commit_counts_beside_uncommitted_work(self, team):
        team.mine.git("stash")
        team.mine.commit("Dropped", {"new.py": "precious\n"})
        team.mine.git("stash", "pop")
        team.leave().mine.git("reset", "--keep", "HEAD~1")
        card = team.card()
        assert bring_back(team.me.engine, card.place, card.work.ref).files == ["new.py"]
        assert state(team) == ("present", "rich")

    @pytest.mark.parametrize(
        "later",
        [
            {
                FILE: "".join(
                    f"  {line}" for line in TEXT.replace("line 9\n", "line 9\nlog(key)\n").splitlines(True)
                )
            },
            {FILE: TEXT.replace("line 12\n", "line 12\nlog(key, attempt)\n")},
            {FILE: TEXT, "other.txt": "other\n    log(key)\n"},
        ],
        ids=["reformatted", "moved and reworded", "moved to another file"],
    )
    def test_everyday_editing_is_no_discard(self, team, later):
        team.mine.write({FILE: TEXT.replace("line 9\n", "line 9\nlog(key)\n")})
        team.leave().mine.write(later)
        assert state(team)[0] == "present"

    def test_nor_is_a_file_that_is_now_ignored_or_a_line_that_a_later_commit_took_out(self, team):
        team.mine.write({"notes.md": "mine\n"})
        team.leave().mine.write({".git/info/exclude": "notes.md\n"})
        team.mine.commit("With the debug line")
        team.mine.commit("Without it", {FILE: TEXT})
        assert state(team)[0] == "committed"

    def test_nor_is_work_in_another_clone(self, team, tmp_path):
        team.leave()
        other = team.origin.clone(tmp_path / "other")
        other.git("switch", "--quiet", "--create", "fix")
        card = team.me.card(other)
        assert (card.hypothesis, card.work.state) == ("stale tokens", "none")
        assert card.coverage.reasons[0] == "the work is in another checkout"

    def test_nor_is_a_file_that_was_rewritten_or_moved(self, team):
        team.mine.write({"new.py": "first try\n"})
        team.leave().mine.write({FILE: edited(3, "second try")})
        (team.mine.path / "new.py").rename(team.mine.path / "moved.py")
        assert state(team) == ("present", "rich")


class TestCommitted:
    def test_the_latest_commit_leads_and_back_opens_it(self, team):
        team.mine.commit("First")
        team.mine.commit("Second", {"other.txt": "other\nmore\n"})
        card = team.leave().card()
        assert [(it.path, it.status, it.line) for it in card.files] == [
            ("other.txt", "committed", 2),
            (FILE, "committed", 3),
        ]
        assert (card.work.state, card.snippet_path, card.totals.files) == ("committed", "other.txt", 0)
        cursors = go_back(team.me.engine, team.mine.path).cursors
        assert [(it.path, it.line) for it in cursors] == [("other.txt", 2), (FILE, 3)]

    def test_a_snapshot_that_lists_no_files_gets_those_of_the_commits(self, team):
        team.mine.git("stash")
        team.leave().mine.git("stash", "pop")
        team.mine.commit("Mine")
        assert [(it.path, it.line) for it in team.card().files] == [(FILE, 3)]
        assert [it.path for it in go_back(team.me.engine, team.mine.path).cursors] == [FILE]

    def test_a_commit_after_the_note_is_said_to_be_one(self, team):
        team.leave().mine.commit("Mine")
        card = team.card()
        assert (card.work.state, card.files[0].status) == ("committed", "committed")
        assert card.coverage.reasons[0] == "noted just now, little work since"

    def test_on_main_the_last_few_pushed_commits_are_my_files(self, team):
        team.mine.git("switch", "--quiet", "main")
        team.mine.commit("First")
        team.mine.commit("Second", {"other.txt": "mine\n"})
        team.origin.git("pull", "--quiet", str(team.mine.path), "main")
        team.mine.git("fetch", "--quiet")
        team.leave().they_commit("Theirs", {FILE: edited(30, "theirs")})
        assert team.changes() == ["Theirs"]

    def test_a_squashed_branchs_note_stays_retired_after_a_reset_to_main(self, team):
        team.mine.commit("Mine")
        team.leave().they_commit("Squashed", {FILE: edited(3, "mine")})
        team.mine.git("reset", "--hard", "origin/main")
        assert team.card().drafted

    def test_the_commits_of_others_are_not_my_place(self, team):
        team.mine.git("reset", "--hard")
        team.they_commit("Theirs", {"other.txt": "theirs\n"})
        team.mine.git("merge", "origin/main")
        assert (team.leave().card().files, state(team)) == ((), ("none", "rich"))

    def test_a_secret_file_in_the_commit_is_not_quoted(self, team):
        team.mine.git("reset", "--hard")
        team.mine.commit("Oops", {".env": "KEY=wombat\n"})
        assert "wombat" not in repr(team.leave().card())


class TestWorkSinceTheNote:
    def test_rewritten_lines_count(self, team):
        team.mine.write({"new.py": numbered_lines(400)})
        team.leave().mine.write({"new.py": numbered_lines(400).replace("line", "row")})
        assert reason(team) == "800 changed lines came after this note"

    def test_the_same_lines_in_another_order_count(self, team):
        team.mine.write({"new.py": numbered_lines(400)})
        team.leave().mine.write({"new.py": "".join(numbered_lines(400).splitlines(True)[::-1])})
        assert state(team) == ("present", "sparse")

    def test_binary_files_count(self, team):
        team.mine.write({"logo.png": b"\0old"})
        team.leave().mine.write({"logo.png": b"\0old", "other.txt": "other\n"})
        team.mine.commit("All that was noted")
        team.mine.git("reset", "HEAD~1")
        assert reason(team) == "noted just now, no work since"
        team.mine.write({"logo.png": b"\0new"})
        assert reason(team) == "noted just now, little work since"
        team.mine.write({f"icons/{number}.png": b"\0" for number in range(30)})
        assert reason(team) == "31 files changed after this note"

    def test_commits_that_were_undone_count(self, team):
        team.mine.git("stash")
        for number in range(5):
            team.mine.commit(f"Step {number}", {f"{number}.txt": "text\n"})
        team.mine.git("stash", "pop")
        team.leave().mine.git("reset", "--keep", "HEAD~5")
        assert "5 commits undone since this note" in team.card().coverage.reasons

    def test_a_squash_and_a_rebase_do_not(self, team):
        for number in range(4):
            team.mine.commit(f"Step {number}", {f"{number}.txt": numbered_lines(100)})
        team.leave().they_commit("Theirs", {"other.txt": numbered_lines(300)})
        team.mine.git("rebase", "origin/main")
        assert reason(team) == "noted just now, no work since"
        team.mine.git("reset", "--soft", "origin/main")
        team.mine.commit("All at once")
        assert state(team) == ("committed", "rich")

    def test_what_i_pulled_into_my_file_does_not(self, team):
        team.leave().they_commit("Theirs", {FILE: TEXT + numbered_lines(300).replace("line", "row")})
        team.mine.git("rebase", "--autostash", "origin/main")
        team.explore()
        assert reason(team) == "noted just now, no work since"

    def test_what_i_pushed_from_another_machine_counts(self, team):
        team.mine.git("config", "user.email", team.origin.git("log", "-1", "--format=%ae"))
        team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
        team.leave().origin.git("switch", "--quiet", "fix")
        team.origin.commit("From the laptop", {"new.py": numbered_lines(400)})
        team.mine.git("pull", "--quiet", "--ff-only")
        assert "400 changed lines came after this note" in team.card().coverage.reasons

    def test_a_clock_that_was_set_back_hides_nothing(self, team, clock):
        clock.advance(DAY)
        team.leave()
        clock.advance(-DAY)
        for number in range(3):
            team.mine.commit(f"Step {number}", {f"{number}.txt": "text\n"})
        team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
        assert reason(team) == "3 commits came after this note"
