import shutil

from tests.support.repos import Repo
from wherewasi.operations import offering, watching
from wherewasi.operations.resuming import resume


def test_only_the_first_start_is_welcomed(engine):
    assert [offering.claim_welcome(engine) for _ in range(2)] == [True, False]


def test_someone_who_began_with_a_watched_repository_never_is(engine, repo):
    watching.watch(engine, repo.path)
    assert not offering.claim_welcome(engine)
    watching.unwatch(engine, repo.path)
    assert not offering.claim_welcome(engine)


def test_the_welcome_window_counts_as_open_while_it_says_so(home):
    assert not offering.is_welcome_open(home)
    with offering.announce_welcome(home):
        assert offering.is_welcome_open(home)
    assert not offering.is_welcome_open(home)


def test_one_that_was_only_looked_at_is_offered_and_one_watched_or_unwatched_is_not(engine, repo, tmp_path):
    resume(engine, repo.path)
    assert offering.may_offer(engine, repo.path)
    watching.watch(engine, repo.path)
    assert not offering.may_offer(engine, repo.worktree(tmp_path / "side", "side").path)
    watching.unwatch(engine, repo.path)
    assert not offering.may_offer(engine, repo.path)


def test_an_offer_covers_worktrees_a_move_and_a_new_clone_in_its_place(engine, repo, tmp_path):
    other, side = Repo.new(tmp_path / "other"), repo.worktree(tmp_path / "side", "side")
    offering.settle(engine, [side.path])
    assert not offering.may_offer(engine, repo.path)
    moved = repo.path.rename(tmp_path / "moved")
    assert not offering.may_offer(engine, moved)
    shutil.rmtree(moved)
    assert not offering.may_offer(engine, Repo.new(repo.path).path)
    assert offering.may_offer(engine, other.path)
