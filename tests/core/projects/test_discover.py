import pytest

from tests.support.repos import Repo
from tests.support.user_folders import guard_as_macos, last_used, move_home
from wherewasi.projects.discover import discover


@pytest.fixture
def top(tmp_path):
    (top := tmp_path / "user").mkdir()
    return top


def found(top, **options):
    discovery = discover(top, seconds=60, **options)
    assert discovery.is_complete
    return [each.root for each in discovery.found]


def test_the_most_recently_used_comes_first(top):
    names = ("go/src/host/tool", "Documents/thesis", "code/shop")
    repos = [last_used(Repo.new(top / name), 1000 + age) for age, name in enumerate(names)]
    assert found(top) == [each.path for each in reversed(repos)]


def test_hidden_vendored_nested_deep_and_broken_ones_are_left_out(top):
    Repo.empty(top)
    shop = Repo.empty(top / "code/shop")
    for name in (".cache/x", "code/node_modules/x", "app/vendor/x", "code/shop/lib/x", "a/b/c/d/x"):
        Repo.empty(top / name)
    (top / "stale").mkdir()
    (top / "stale/.git").write_text("gitdir: ../nowhere\n")
    assert found(top) == [shop.path]


def test_a_clone_is_listed_once_whatever_leads_to_it(top, tmp_path):
    shop = Repo.new(tmp_path / "disk/shop")
    shop.worktree(top / "a-worktree", "side")
    for name, target in (
        ("code", shop.path.parent),
        ("again", shop.path),
        ("loop", top / "loop"),
        ("up", ".."),
    ):
        (top / name).symlink_to(target)
    assert found(top) == [shop.path]


def test_network_folders_are_skipped_but_not_a_home_that_is_one(top, tmp_path):
    shop = Repo.empty(top / "code/shop")
    Repo.empty(top / "team share/theirs")
    (top / "work").symlink_to(Repo.empty(tmp_path / "server/far").path)
    (table := tmp_path / "mounts").write_text(
        f"a {top} nfs4 rw 0 0\nb {top}/team\\040share cifs rw 0 0\nc {tmp_path}/server fuse.sshfs rw 0 0\n"
    )
    assert found(top, mount_table=table) == [shop.path]


def test_it_starts_no_program(top, monkeypatch):
    shop = Repo.new(top / "shop")
    monkeypatch.setattr("subprocess.Popen.__init__", lambda *_, **__: pytest.fail("a program was started"))
    assert found(top) == [shop.path]


def test_running_out_of_time_is_said(top):
    Repo.empty(top / "shop")
    assert not discover(top, seconds=0).is_complete


def test_no_folder_that_macos_asks_about_is_entered_unless_it_is_allowed(tmp_path, monkeypatch):
    top = move_home(monkeypatch, tmp_path / "user")
    names = (
        "code/shop",
        "Documents/GitHub/blog",
        "Downloads/tool",
        "Music/tabs",
        "Library/CloudStorage/box/x",
    )
    shop, blog, *_ = (last_used(Repo.new(top / name), 1000 - age).path for age, name in enumerate(names))
    (top / "src").symlink_to("Documents/GitHub")
    (top / "Box").symlink_to("Library/CloudStorage/box")
    listed = guard_as_macos(monkeypatch)
    assert found(top) == [shop]
    assert listed == [top, top / "code"]
    assert found(top, allowed=[top / "Documents"]) == [shop, blog]
