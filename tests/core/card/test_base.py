"""Which branch the work is compared with, and what the card says when that cannot be known."""

import os

import pytest

from tests.stress.card_histories import SETTINGS
from tests.support import layouts
from tests.support.repos import Repo
from wherewasi.capture.tracker import Tracker
from wherewasi.explore import pipeline

FILE = layouts.PATHS[0]

# Each side puts one word in place of the whole file.
SAME_DELETION = "May already do this: Theirs"


@pytest.fixture(autouse=True)
def _git_only(engine):
    engine.home.data_dir.mkdir(exist_ok=True)
    engine.home.config_file.write_text(SETTINGS)


def conflicts(me, repo):
    return [each.text for each in me.card(repo).moved.conflicts]


def explore(me, repo):
    return pipeline.explore(me.engine, repo.path).card


@pytest.mark.parametrize("make", layouts.LAYOUTS)
def test_explore_finds_the_conflict_with_the_base_and_moves_no_ref(me, tmp_path, make):
    layout = make(tmp_path)
    layout.mine.write({FILE: "mine\n"})
    me.capture(layout.mine, "idea")
    layout.they_commit("Theirs", {FILE: "theirs\n"})
    refs = layout.mine.git("for-each-ref", "--format=%(refname) %(objectname) %(symref)")
    card = explore(me, layout.mine)
    assert (card.base, card.coverage.band, card.moved.unchecked) == (layout.base, "sparse", ())
    assert conflicts(me, layout.mine) == [f"{FILE} conflicts with {layout.remote}/{layout.base}"]
    assert SAME_DELETION in [each.title for each in card.findings]
    assert layout.mine.git("for-each-ref", "--format=%(refname) %(objectname) %(symref)") == refs


def test_the_card_names_only_a_base_that_is_not_the_default(me, cli, tmp_path):
    assert "fix → develop" in cli.text(layouts.develop(tmp_path / "a").mine, "resume")
    assert "→" not in cli.text(layouts.plain(tmp_path / "b").mine, "resume")


class TestTheFork:
    def test_a_branch_from_main_is_not_taken_for_one_from_a_later_branch(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        layout.theirs.git("branch", "develop")
        layout.they_commit("Open it", {"VERSION": "2\n"}, on="develop")
        layout.fetch()
        assert me.card(layout.mine).base == "main"

    def test_develop_stays_the_base_after_main_has_merged_it_in_a_clone_with_no_reflog(self, me, tmp_path):
        layout = layouts.develop(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        layout.mine.git("push", "--quiet", "origin", "fix")
        layout.theirs.git("merge", "--no-ff", "--no-edit", "develop")
        assert me.card(layout.theirs.clone(tmp_path / "other", "--branch", "fix")).base == "develop"

    def test_a_branch_that_merged_mine_for_testing_is_no_base(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        layout.mine.git("push", "--quiet", "origin", "fix:staging", "fix:copy")
        layout.mine.git("branch", "backup")
        layout.mine.commit("More", {FILE: "more\n"})
        assert me.card(layout.mine).base == "main"

    @pytest.mark.parametrize(("make", "onto"), [(layouts.develop, "main"), (layouts.release, "release/2.0")])
    def test_it_follows_a_rebase_onto_another_branch(self, me, tmp_path, make, onto):
        layout = make(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        layout.mine.git("rebase", "--onto", f"origin/{onto}", f"origin/{layout.base}")
        assert me.card(layout.mine).base == onto

    def test_a_release_branch_is_not_compared_with_main(self, me, tmp_path):
        layout = layouts.release(tmp_path)
        layout.they_commit("Next version", {"VERSION": "3\n"}, on="main")
        layout.fetch()
        layout.mine.git("switch", "--quiet", "release/1.0")
        assert (me.card(layout.mine).base, conflicts(me, layout.mine)) == ("release/1.0", [])

    @pytest.mark.parametrize("name", ["release-notes", "release/fix-typo", "support/ticket-4", "dev"])
    def test_a_pushed_branch_that_only_sounds_like_one_is(self, me, tmp_path, name):
        mine = layouts.plain(tmp_path).mine
        mine.git("branch", "--move", name)
        mine.git("push", "--quiet", "origin", name)
        assert me.card(mine).base == "main"

    def test_a_worktree_that_was_added_from_develop_lands_there_though_main_is_level(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.theirs.git("branch", "develop")
        layout.fetch()
        layout.mine.git("switch", "--quiet", "develop")
        assert me.card(layout.mine.worktree(tmp_path / "vat", "vat")).base == "develop"

    def test_a_former_default_that_lives_on_is_still_the_base_of_its_own_branches(self, me, tmp_path):
        layout = layouts.switched_default(tmp_path)
        layout.they_commit("A hotfix", {FILE: "theirs\n"}, on="main")
        layout.fetch()
        assert explore(me, layout.mine).base == "main"

    def test_a_merge_into_the_base_retires_the_note(self, me, tmp_path):
        layout = layouts.develop(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        me.capture(layout.mine, "idea")
        layout.mine.git("push", "--quiet", "origin", "fix:develop")
        assert (me.card(layout.mine).base, me.note(layout.mine)) == ("develop", None)


class TestTwoRemotes:
    @pytest.fixture
    def fork(self, tmp_path):
        """`origin` is the user's own fork, which nobody else pushes to."""
        layout = layouts.plain(tmp_path)
        own = layout.theirs.clone(tmp_path / "fork.git", "--bare")
        layout.mine.git("remote", "set-url", "origin", str(own.path))
        layout.mine.git("remote", "add", "--fetch", "company", str(layout.theirs.path))
        layout.they_commit("Theirs", {FILE: "theirs\n"})
        layout.mine.write({FILE: "mine\n"})
        return layout.mine

    def test_the_remote_that_the_branch_began_on_counts_after_a_push_to_another(self, me, fork):
        fork.git("switch", "--quiet", "--create", "vat", "company/main")
        fork.git("push", "--quiet", "--set-upstream", "origin", "vat")
        assert [each.text for each in explore(me, fork).alerts] == [f"{FILE} conflicts with company/main"]

    def test_so_does_one_that_i_name(self, me, cli, fork):
        assert cli.json(fork, "base", "company/main")["base"] == "main"
        assert [each.text for each in explore(me, fork).alerts] == [f"{FILE} conflicts with company/main"]


class TestAStack:
    @pytest.fixture
    def stack(self, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.commit("The parent", {"guide.md": "parent\n"})
        layout.mine.git("push", "--quiet", "origin", "fix")
        layout.mine.git("switch", "--quiet", "--create", "child")
        layout.mine.commit("The child", {FILE: "mine\n"})
        return layout

    def test_the_parent_is_the_base_of_the_child_and_not_the_reverse(self, me, stack):
        stack.they_commit("Theirs", {FILE: "theirs\n"}, on="fix")
        stack.fetch()
        assert conflicts(me, stack.mine) == [f"{FILE} conflicts with origin/fix"]
        assert (me.card(stack.mine).base, me.card(stack.mine, "fix").base) == ("fix", "main")

    def test_main_still_counts_for_conflicts(self, me, stack):
        stack.they_commit("Theirs", {"guide.md": "theirs\n"})
        stack.fetch()
        assert conflicts(me, stack.mine) == ["guide.md conflicts with origin/main"]

    def test_a_backup_under_a_branch_from_the_remote_is_no_parent(self, me, stack, tmp_path):
        other = stack.theirs.clone(tmp_path / "other", "--branch", "fix")
        other.git("branch", "backup")
        other.commit("More")
        assert me.card(other).base == "main"

    @pytest.mark.parametrize("how", ["--no-ff", "--squash"])
    def test_a_merged_parent_gives_way_to_main(self, me, stack, how):
        stack.theirs.git("merge", "--no-commit", how, "fix")
        stack.theirs.commit("Take it in")
        stack.fetch()
        assert me.card(stack.mine).base == "main"

    def test_another_clone_finds_the_parent_by_its_tip(self, me, stack, tmp_path):
        stack.mine.git("push", "--quiet", "origin", "child")
        assert me.card(stack.theirs.clone(tmp_path / "other", "--branch", "child")).base == "fix"


class TestFailingClosed:
    def test_a_bare_clone_is_not_rich_until_its_base_is_fetched(self, me, tmp_path):
        mine = layouts.bare(tmp_path).mine
        me.capture(mine, "idea")
        card = me.card(mine)
        assert card.moved.unchecked == ("origin/main has not been fetched. Explore fetches it.",)
        assert (card.coverage.band, explore(me, mine).coverage.band) == ("sparse", "rich")

    def test_a_plain_fetch_in_a_bare_clone_overtakes_what_explore_saw(self, me, tmp_path):
        layout = layouts.bare(tmp_path)
        layout.mine.write({FILE: "mine\n"})
        explore(me, layout.mine)
        layout.they_commit("Theirs", {FILE: "theirs\n"})
        layout.mine.git("fetch", "--quiet")
        assert conflicts(me, layout.mine) == [f"{FILE} conflicts with origin/main"]

    def test_an_upstream_with_no_refspec_is_unchecked_until_explore_fetches_it(self, me, tmp_path):
        layout = layouts.shallow(tmp_path)
        layout.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
        layout.mine.write({FILE: "mine\n"})
        me.capture(layout.mine, "idea")
        layout.they_commit("Theirs", {FILE: "theirs\n"}, on="fix")
        assert me.card(layout.mine).moved.unchecked == (
            "origin/fix has not been fetched. Explore fetches it.",
        )
        assert [each.text for each in explore(me, layout.mine).alerts] == [
            f"{FILE} conflicts with origin/fix"
        ]

    def test_a_shallow_clone_of_my_branch_alone_is_never_rich(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.commit("Mine", {FILE: "mine\n"})
        layout.mine.git("push", "--quiet", "origin", "fix")
        layout.they_commit("Theirs", {FILE: "theirs\n"})
        thin = layout.theirs.clone(tmp_path / "thin", "--depth=1", "--branch", "fix")
        me.capture(thin, "idea")
        assert me.card(thin).coverage.band == "sparse"
        card = explore(me, thin)
        assert (card.base, card.coverage.band) == ("main", "sparse")
        assert "git fetch --unshallow" in card.moved.unchecked[0]

    def test_a_default_that_got_an_unusual_name_is_unchecked_until_explore(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        me.capture(layout.mine, "idea")
        layout.theirs.git("branch", "--move", "stream")
        layout.fetch()
        assert (me.card(layout.mine).coverage.band, explore(me, layout.mine).base) == ("sparse", "stream")

    def test_a_fetch_notices_a_rename_that_came_after_an_explore(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.write({FILE: "mine\n"})
        explore(me, layout.mine)
        layout.theirs.git("branch", "--move", "trunk")
        layout.theirs.commit("Theirs", {FILE: "theirs\n"})
        layout.fetch()
        assert conflicts(me, layout.mine) == [f"{FILE} conflicts with origin/trunk"]

    def test_a_rename_is_not_forgotten_at_the_next_pull_of_my_own_branch(self, me, tmp_path):
        layout = layouts.renamed_default(tmp_path)
        layout.mine.git("push", "--quiet", "origin", "fix")
        layout.they_commit("Theirs", {FILE: "theirs\n"})
        layout.fetch()
        layout.mine.git("pull", "--quiet", "origin", "fix")
        assert me.card(layout.mine).base == "main"

    @pytest.mark.parametrize("noticed_by", ["card", "tray"])
    def test_nor_is_a_rename_to_an_unusual_name(self, me, engine, tmp_path, noticed_by):
        layout = layouts.plain(tmp_path)
        layout.mine.git("push", "--quiet", "origin", "fix")
        layout.mine.write({FILE: "mine\n"})
        me.capture(layout.mine, "idea")
        layout.theirs.git("branch", "--move", "stream")
        layout.theirs.commit("Theirs", {FILE: "theirs\n"})
        layout.fetch()
        if noticed_by == "tray":
            Tracker(engine, layout.mine.path).retire_merged_notes()
        else:
            me.card(layout.mine)
        layout.mine.git("fetch", "--quiet", "origin", "fix")
        assert me.card(layout.mine).coverage.band == "sparse"
        explore(me, layout.mine)
        assert conflicts(me, layout.mine) == [f"{FILE} conflicts with origin/stream"]

    def test_a_default_that_gets_its_name_back_is_trusted_again(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.git("push", "--quiet", "origin", "fix")
        me.capture(layout.mine, "idea")
        bands = []
        for name in ("stream", "main"):
            layout.theirs.git("branch", "--move", name)
            layout.fetch()
            me.card(layout.mine)
            layout.mine.git("fetch", "--quiet", "origin", "fix")
            bands.append(me.card(layout.mine).coverage.band)
        assert bands == ["sparse", "rich"]

    def test_what_git_pruned_of_an_explore_is_unchecked(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        me.capture(layout.mine, "idea")
        layout.they_commit("Theirs", {FILE: "theirs\n"})
        explore(me, layout.mine)
        layout.mine.git("gc", "--quiet", "--prune=now")
        assert me.card(layout.mine).moved.unchecked[0].startswith("git has pruned what explore fetched")

    def test_an_upstream_remote_that_was_never_fetched_is_unchecked(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.git("remote", "add", "upstream", str(layout.theirs.path))
        me.capture(layout.mine, "idea")
        assert me.card(layout.mine).moved.unchecked == (
            "Nothing has been fetched from upstream. Explore does that.",
        )
        assert explore(me, layout.mine).coverage.band == "rich"

    @pytest.mark.parametrize("is_detached", [False, True])
    def test_a_damaged_ref_costs_no_note_and_is_not_rich(self, me, tmp_path, is_detached):
        mine = layouts.develop(tmp_path).mine
        if is_detached:
            mine.git("switch", "--quiet", "--detach")
        mine.write({".git/refs/remotes/origin/develop": "1" * 40 + "\n"})
        me.capture(mine, "idea")
        assert (me.note(mine), me.card(mine).coverage.band) == ("idea", "sparse")

    def test_a_branch_with_no_commit_is_unchecked(self, me, tmp_path):
        mine = layouts.plain(tmp_path).mine
        mine.git("switch", "--quiet", "--orphan", "fresh")
        me.capture(mine, "idea")
        assert me.card(mine).coverage.band == "sparse"

    def test_a_fetch_of_another_branch_does_not_freshen_the_base(self, me, tmp_path):
        layout = layouts.plain(tmp_path)
        layout.mine.git("push", "--quiet", "origin", "fix")
        os.utime(layout.mine.path / ".git/packed-refs", (1000, 1000))
        layout.mine.git("fetch", "--quiet", "origin", "fix")
        assert me.card(layout.mine).moved.fetched_at == 1000

    def test_an_empty_remote_has_nothing_to_check_once_it_was_asked(self, me, repo, tmp_path):
        repo.git("remote", "add", "origin", str(Repo.empty(tmp_path / "empty", "--bare").path))
        me.capture(repo, "idea")
        assert (me.card(repo).coverage.band, explore(me, repo).coverage.band) == ("sparse", "rich")


class TestCorrectingIt:
    def test_my_choice_stands_until_i_take_it_back(self, me, cli, tmp_path):
        layout = layouts.develop(tmp_path)
        layout.mine.write({FILE: "mine\n"})
        me.capture(layout.mine, "idea")
        layout.they_commit("Theirs", {FILE: "theirs\n"}, on="main")
        layout.fetch()
        assert me.card(layout.mine).coverage.band == "rich"
        me.capture(layout.mine, "another idea")
        assert cli.text(layout.mine, "base", "origin/main") == "fix lands on main, as you chose.\n"
        assert [each.text for each in me.card(layout.mine).moved.changes] == [
            f"{FILE} conflicts with origin/main",
            SAME_DELETION,
        ]
        assert cli.json(layout.mine, "base", "--auto")["base"] == "develop"

    @pytest.mark.parametrize(("name", "code"), [("devlop", "not_found"), ("a b", "invalid"), ("", "invalid")])
    def test_a_wrong_name_is_refused(self, cli, tmp_path, name, code):
        mine = layouts.develop(tmp_path).mine
        assert cli.error(mine, "base", name)["code"] == code
        assert cli.json(mine, "base")["source"] == "fork"

    def test_a_chosen_base_that_was_deleted_is_not_passed_over(self, me, cli, repo):
        repo.git("branch", "other")
        cli.json(repo, "base", "other")
        me.capture(repo, "idea")
        repo.git("branch", "--delete", "other")
        assert me.card(repo).moved.unchecked == (
            "The base, other, is gone. Choose another with `wherewasi base`.",
        )
