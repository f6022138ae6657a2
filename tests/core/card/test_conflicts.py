"""A conflict is on the card for as long as it holds, and Compare shows both its sides."""

import pytest

from tests.support.teams import FILE, TEXT, Team, edited
from wherewasi.card.compare import compare
from wherewasi.model.clashes import Clash, find_clashes

CONFLICT = f"{FILE} conflicts with origin/main"


@pytest.fixture
def clashing(team):
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    return team


def sides(team):
    return compare(team.me.engine, team.mine.path, None)


def test_no_note_explore_or_done_dismisses_it(clashing):
    steps = (clashing.explore, lambda: clashing.leave("-> step"), lambda: clashing.me.done(clashing.mine))
    for step in steps:
        step()
        card = clashing.card()
        assert [(each.text, each.action) for each in card.alerts] == [(CONFLICT, "Compare")]
        assert (card.coverage.band, card.coverage.reasons[0]) == ("sparse", "1 conflict to resolve")


def test_it_goes_as_soon_as_it_stops_being_true(clashing):
    clashing.explore()
    clashing.mine.write({FILE: edited(20, "mine")})
    card = clashing.card()
    assert (card.moved.conflicts, [each.title for each in card.findings]) == ([], ["Rework line three"])


def test_one_from_before_any_snapshot_is_shown(team):
    team.they_commit("Rework line three", {FILE: edited(3, "theirs")})
    assert team.changes() == team.leave().changes() == [CONFLICT]


def test_one_that_they_reverted_is_gone_though_my_own_main_still_has_it(clashing):
    clashing.mine.git("fetch", "--quiet", "origin", "main:main")
    clashing.they_commit("Revert", {FILE: TEXT})
    assert clashing.changes("conflict") == []


def test_my_rewritten_commit_does_not_conflict_with_its_pushed_form(team):
    team.mine.commit("Mine")
    team.mine.git("push", "--quiet", "origin", "fix")
    team.mine.write({FILE: edited(3, "better")})
    team.mine.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    assert team.leave().card().coverage.band == "rich"
    team.origin.git("switch", "--quiet", "fix")
    team.they_commit("Far away", {FILE: edited(3, "mine").replace("line 30\n", "theirs\n")})
    assert team.changes("conflict") == []
    team.they_commit("The same line", {FILE: edited(3, "theirs")})
    assert team.changes("conflict") == [f"{FILE} conflicts with origin/fix"]


@pytest.mark.parametrize("put_away", [["stash"], ["commit", "--all", "--message", "Mine"]])
def test_a_pull_that_i_undid_still_conflicts(team, put_away):
    team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
    team.mine.git(*put_away)
    team.origin.git("switch", "--quiet", "fix")
    team.they_commit("Theirs", {FILE: edited(3, "theirs")})
    team.mine.git("pull", "--quiet", "--no-rebase", "--strategy-option=theirs")
    team.mine.git("reset", "--hard", "ORIG_HEAD")
    team.mine.git("stash", "pop", check=False)
    assert team.changes("conflict") == [f"{FILE} conflicts with origin/fix"]


@pytest.mark.parametrize("file", ["auth/.gitattributes", ".git/info/attributes"])
@pytest.mark.parametrize(
    ("attribute", "line", "conflicts"), [("binary", 30, [CONFLICT]), ("merge=union", 3, [])]
)
def test_attributes_count_wherever_git_reads_them(team, file, attribute, line, conflicts):
    team.mine.write({file: f"*.py {attribute}\n"})
    team.they_commit("Theirs", {FILE: edited(line, "theirs")})
    assert team.changes("conflict") == conflicts


def test_a_file_with_a_merge_driver_of_its_own_is_unchecked(team):
    team.mine.git("config", "merge.strict.driver", "false")
    team.mine.write({".gitattributes": "*.py merge=strict\n"})
    team.they_commit("Theirs", {FILE: edited(30, "theirs")})
    card = team.leave().card()
    assert (card.coverage.band, "merge driver" in card.moved.unchecked[0]) == ("sparse", True)


def test_a_merge_that_stopped_conflicts_until_the_file_is_added(clashing):
    clashing.mine.commit("Mine")
    clashing.mine.git("merge", "origin/main", check=False)
    assert clashing.changes("conflict") == [f"{FILE} has a conflict to resolve"]
    assert [(it.yours, it.theirs) for it in sides(clashing)[0].clashes] == [(("mine",), ("theirs",))]
    clashing.mine.write({FILE: edited(3, "both")})
    clashing.mine.git("add", FILE)
    assert clashing.changes("conflict") == []


def test_a_branch_in_another_worktree_is_judged_with_its_work_there(team, tmp_path):
    other = team.mine.worktree(tmp_path / "other", "vat")
    other.write({"other.txt": "mine\n"})
    team.me.capture(other, "idea")
    team.they_commit("Reword", {"other.txt": "theirs\n"})
    card = team.me.card(team.mine, "vat")
    assert ([each.where for each in card.moved.conflicts], card.work.state) == (["other.txt"], "present")


def test_a_damaged_index_keeps_the_note_and_is_not_rich(team):
    team.leave().mine.write({".git/index": "damaged"})
    card = team.card()
    assert (card.hypothesis, card.coverage.band) == ("stale tokens", "sparse")
    assert card.moved.unchecked[0].startswith("Your uncommitted work could not be read")


def test_many_conflicts_take_three_lines_and_are_all_in_the_json(me, tmp_path, cli):
    names = [f"{number}.txt" for number in range(6)]
    team = Team.start(me, tmp_path, dict.fromkeys(names, "old\n"))
    team.mine.write(dict.fromkeys(names, "mine\n"))
    team.leave().they_commit("All of them", dict.fromkeys(names, "theirs\n"))
    card = cli.json(team.mine, "resume")
    assert [each["text"] for each in card["alerts"]][1:] == [
        "1.txt conflicts with origin/main",
        "4 more files conflict",
    ]
    assert [each["where"] for each in card["changes"] if each["kind"] == "conflict"] == names


def test_the_briefing_has_it_too(clashing, cli):
    assert f"{CONFLICT}. Compare: wherewasi compare" in cli.text(clashing.leave("seen").mine, "briefing")


class TestCompare:
    def test_it_has_both_sides_with_the_lines_around_them(self, clashing, cli):
        (conflict,) = sides(clashing)
        assert conflict.clashes == (
            Clash(3, ("line 1", "line 2"), ("mine",), ("theirs",), ("line 4", "line 5")),
        )
        shown = " ".join(cli.text(clashing.mine, "compare", "auth").split())
        assert f"{FILE}:3" in shown
        assert "This branch ┃ mine origin/main ┃ theirs" in shown

    def test_a_deletion_is_said_in_words(self, team):
        team.origin.git("rm", "--quiet", FILE)
        team.they_commit("Drop it")
        assert sides(team)[0].remark.startswith("You changed it, and origin/main deleted")

    def test_secrets_are_masked_and_secret_files_not_shown(self, me, tmp_path):
        token = "ghp_" + "a1B2c3D4e5F6" * 3
        team = Team.start(me, tmp_path, {".env": "KEY=old\n"})
        team.mine.commit("Mine", {".env": "KEY=wombat\n", FILE: edited(3, f"token = '{token}'")})
        team.they_commit("Theirs", {".env": "KEY=theirs\n", FILE: edited(3, "theirs")})
        shown = repr(sides(team))
        assert ("theirs" in shown, token in shown, "wombat" in shown) == (True, False, False)

    def test_nor_is_a_secret_file_under_the_name_that_they_gave_it(self, me, tmp_path):
        team = Team.start(me, tmp_path, {".env": TEXT})
        team.mine.commit("Mine", {".env": edited(3, "wombat")})
        team.origin.git("mv", ".env", "settings.txt")
        team.they_commit("Theirs", {"settings.txt": edited(3, "theirs")})
        assert [each.remark for each in sides(team)] == ["It looks like a secrets file, so it is not shown."]
        team.mine.git("merge", "origin/main", check=False)
        assert "wombat" not in repr(sides(team))

    def test_a_clash_inside_a_key_is_masked(self):
        body = "MIIEow" + "Zx81kQm3Lw9Rt5Yp2Nc7Vb4Hs6Jd0Fg1AeUi" * 2 + "\n"
        clash = f"<<<<<<< a\n{body}=======\nMIIEowWombat\n>>>>>>> b\n"
        begin, end = (f"-----{word} RSA PRIVATE KEY-----\n" for word in ("BEGIN", "END"))
        assert "MIIE" not in repr(find_clashes(begin + body + clash + body + end))

    def test_it_says_when_there_is_none_and_refuses_a_path_elsewhere(self, team, cli, tmp_path):
        assert cli.json(team.mine, "compare") == {"conflicts": []}
        assert cli.error(team.mine, "compare", str(tmp_path))["code"] == "invalid"

    def test_an_underlined_title_is_no_marker_and_the_old_text_is_left_out(self):
        marked = "Title\n=======\n<<<<<<< a\nmine\r\n||||||| b\nold\n=======\ntheirs\n=======\n>>>>>>> c\n"
        assert find_clashes(marked) == [Clash(3, ("Title", "======="), ("mine",), ("theirs", "======="), ())]
