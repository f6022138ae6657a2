"""On macOS, a folder that raises a privacy dialog is looked in only if something there is watched."""

from tests.support.repos import Repo
from tests.support.user_folders import guard_as_macos, move_home
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.model.focus import FocusKind
from wherewasi.projects.watch import watch


def test_a_guarded_folder_is_entered_only_for_a_watched_repository(engine, tmp_path, monkeypatch):
    user = move_home(monkeypatch, tmp_path / "user")
    shop, blog, tool = (
        Repo.new(user / it).path for it in ("Documents/shop", "Documents/blog", "Downloads/x")
    )
    guard_as_macos(monkeypatch)
    (locator := Locator()).set_checkouts(watch(engine, shop).checkouts)
    kinds = [locator.at_path(path).whereabouts for path in (shop, blog, tool)]
    assert kinds == [FocusKind.WORK, FocusKind.UNWATCHED_REPOSITORY, FocusKind.ELSEWHERE]
