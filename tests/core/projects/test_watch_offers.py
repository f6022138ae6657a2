import shutil

from tests.support.repos import Repo
from wherewasi.card.load import fresh_card
from wherewasi.projects import watch, watch_offers


def test_only_the_first_start_is_welcomed(engine):
    assert [watch_offers.claim_welcome(engine) for _ in range(2)] == [True, False]


def test_someone_who_began_with_a_watched_repository_never_is(engine, repo):
    watch.watch(engine, repo.path)
    assert not watch_offers.claim_welcome(engine)
    watch.unwatch(engine, repo.path)
    assert not watch_offers.claim_welcome(engine)


def test_the_welcome_window_counts_as_open_while_it_says_so(home):
    assert not watch_offers.is_welcome_open(home)
    with watch_offers.announce_welcome(home):
        assert watch_offers.is_welcome_open(home)
    assert not watch_offers.is_welcome_open(home)


def test_one_that_was_only_looked_at_is_offered_and_one_watched_or_unwatched_is_not(engine, repo, tmp_path):
    fresh_card(engine, repo.path)
    assert watch_offers.may_offer(engine, repo.path)
    watch.watch(engine, repo.path)
    assert not watch_offers.may_offer(engine, repo.worktree(tmp_path / "side", "side").path)
    watch.unwatch(engine, repo.path)
    assert not watch_offers.may_offer(engine, repo.path)


def test_an_offer_covers_worktrees_a_move_and_a_new_clone_in_its_place(engine, repo, tmp_path):
    other, side = Repo.new(tmp_path / "other"), repo.worktree(tmp_path / "side", "side")
    watch_offers.settle(engine, [side.path])
    assert not watch_offers.may_offer(engine, repo.path)
    moved = repo.path.rename(tmp_path / "moved")
    assert not watch_offers.may_offer(engine, moved)
    shutil.rmtree(moved)
    assert not watch_offers.may_offer(engine, Repo.new(repo.path).path)
    assert watch_offers.may_offer(engine, other.path)
