import json
import os
import subprocess

import pytest

from tests.support.editor_stores import write_vscode
from tests.support.repos import Repo
from wherewasi.config.settings import AppSettings
from wherewasi.editors.app_kinds import Window
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.model.focus import FocusKind
from wherewasi.projects.from_folder import locate

CART = "web/src/cart.py"


@pytest.fixture
def look(engine, repo, tmp_path, monkeypatch):
    """Watches `shop`, and gives the checkout's folder name and the file, or else the whereabouts."""
    monkeypatch.setenv("HOME", str(tmp_path))
    repo.commit("Add files", {CART: "", "api/util.py": "", "web/util.py": "", "to do - later (2).txt": ""})
    locator, checkouts = Locator(), []

    def watch(other):
        checkouts.append(locate(engine, other.path).place.checkout)
        locator.set_checkouts(checkouts)

    def look(window_class, title, pid=None, window=1, **apps):
        classes = (window_class,) if window_class else ()
        focus = locator.locate(
            Window(window, classes, title.replace("ROOT", str(repo.path)), pid), AppSettings(**apps)
        )
        return (
            (str(focus.checkout.path.relative_to(tmp_path)), focus.file)
            if focus.checkout
            else focus.whereabouts
        )

    watch(repo)
    look.watch = watch
    return look


@pytest.mark.parametrize(
    ("window_class", "title"),
    [
        ("code", "cart.py - shop - Visual Studio Code"),
        ("code", "● cart.py - shop - Work - Visual Studio Code - Insiders"),
        ("code", "cart.py - shop (Workspace) - Visual Studio Code"),
        ("code", "cart.py (Working Tree) (cart.py) - shop - Visual Studio Code"),
        ("code", "cart.py - web - Visual Studio Code"),
        ("code", "ROOT/web/src/cart.py"),
        ("code-oss", "cart.py - shop - Code - OSS"),
        ("vscodium", "cart.py - shop [Dev Container: Python] - VSCodium"),
        ("cursor", "cart.py - shop - Cursor"),
        ("jetbrains-pycharm-ce", "shop – cart.py"),
        ("jetbrains-idea", "shop – cart.py [shop.main]"),
        ("jetbrains-idea", "Storefront [~/shop] – …/web/src/cart.py"),
        ("dev.zed.zed", "cart.py — shop"),
        ("dev.zed.zed", "shop — cart.py"),
        ("sublime_text", "~/shop/web/src/cart.py • (shop) - Sublime Text (UNREGISTERED)"),
        ("emacs", "cart.py - GNU Emacs at laptop"),
        ("emacs", "cart.py<src>"),
        ("geany", "*cart.py - ROOT/web/src - Geany (new instance)"),
        ("geany", "cart.py - ROOT/web/src - [Storefront] - Geany"),
        ("kate", "cart.py * — Kate"),
        ("kate", "Daily: cart.py  — Kate"),
    ],
)
def test_an_editors_title_leads_to_the_checkout_and_the_file(look, window_class, title):
    assert look(window_class, title) == ("shop", CART)


@pytest.mark.parametrize(
    ("title", "file"),
    [
        ("Welcome - shop - Visual Studio Code", None),
        ("to do - later (2).txt - shop - Visual Studio Code", "to do - later (2).txt"),
        ("x" * 5000, FocusKind.ELSEWHERE),
        ("cart.py - blog - Visual Studio Code", FocusKind.ELSEWHERE),
        ("cart.py - shop [SSH: build] - Visual Studio Code", FocusKind.ELSEWHERE),
        ("", FocusKind.ELSEWHERE),
    ],
    ids=lambda value: str(value)[:30],
)
def test_odd_titles_are_read_or_passed_over(look, title, file):
    assert look("code", title) == (file if isinstance(file, FocusKind) else ("shop", file))


def test_emacs_namesakes_are_told_apart(look):
    assert [look("emacs", f"util.py<{folder}>")[1] for folder in ("api", "web")] == [
        "api/util.py",
        "web/util.py",
    ]


def test_a_jetbrains_project_may_have_a_name_of_its_own(look, repo):
    repo.write({".idea/.name": "Storefront\n"})
    assert look("jetbrains-idea", "Storefront – cart.py") == ("shop", CART)


def test_folders_of_one_name_are_told_apart_by_the_file(look, tmp_path):
    other = Repo.new(tmp_path / "old/shop")
    other.commit("Add", {"legacy.py": ""})
    look.watch(other)
    assert look("code", "legacy.py - shop - Visual Studio Code") == ("old/shop", "legacy.py")
    assert look("code", "cart.py - shop - Visual Studio Code") == ("shop", CART)


def test_a_name_that_two_checkouts_have_goes_by_where_the_editor_started(look, repo, tmp_path):
    look.watch(Repo.new(tmp_path / "docs"))
    with subprocess.Popen(["cat"], cwd=repo.path, stdin=subprocess.PIPE) as editor:
        assert look("kate", "README.md  — Kate", editor.pid) == ("shop", "README.md")


def test_a_file_given_to_the_editor_beats_a_watched_namesake(look, tmp_path):
    (tmp_path / "cart.py").touch()
    with subprocess.Popen(["sh", "-c", "read _", "cart.py"], cwd=tmp_path, stdin=subprocess.PIPE) as editor:
        assert look("kate", "cart.py  — Kate", editor.pid) == FocusKind.ELSEWHERE


def test_a_scratch_buffer_stays_with_its_windows_checkout(look):
    look("emacs", "cart.py")
    assert look("emacs", "*Help*") == ("shop", None)
    assert look("emacs", "*Help*", window=2) == FocusKind.ELSEWHERE


def test_a_file_added_later_is_found(look, repo):
    assert look("kate", "tax.py  — Kate") == FocusKind.ELSEWHERE
    repo.commit("Add tax", {"api/tax.py": ""})
    assert look("kate", "tax.py  — Kate") == ("shop", "api/tax.py")


def test_an_unwatched_repository_is_told_from_a_stray_file(look, tmp_path):
    Repo.new(tmp_path / "shop/vendor")
    (tmp_path / "notes.txt").touch()
    assert look("geany", "README.md - ROOT/vendor - Geany") == FocusKind.UNWATCHED_REPOSITORY
    assert look("geany", f"notes.txt - {tmp_path} - Geany") == FocusKind.ELSEWHERE


def test_a_submodule_is_part_of_the_checkout_around_it(look, repo, tmp_path):
    library = Repo.new(tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    assert look("geany", "README.md - ROOT/lib - Geany") == ("shop", "lib/README.md")


def test_a_path_through_a_symbolic_link_is_followed(look, repo, tmp_path):
    (tmp_path / "link").symlink_to(repo.path)
    assert look("geany", f"cart.py - {tmp_path}/link/web/src - Geany") == ("shop", CART)


@pytest.mark.parametrize(
    ("window_class", "title", "whereabouts"),
    [
        ("zoom", "", FocusKind.CALL),
        ("teams-for-linux", "", FocusKind.CALL),
        ("microsoft teams - preview", "", FocusKind.CALL),
        ("ciscowebex", "", FocusKind.CALL),
        ("google-chrome", "Meet - abc-defg-hij - Google Chrome", FocusKind.CALL),
        ("firefox", "Meet the team - Mozilla Firefox", FocusKind.ELSEWHERE),
        ("firefox", "cart.py - shop - Visual Studio Code", FocusKind.ELSEWHERE),
        ("steam", "", FocusKind.ELSEWHERE),
        ("", "cart.py - shop", FocusKind.UNKNOWN),
    ],
)
def test_other_apps_are_only_classified(look, window_class, title, whereabouts):
    assert look(window_class, title) == whereabouts


def test_settings_add_call_apps(look):
    assert look("mumble", "", calls=("mumble",)) == FocusKind.CALL


def test_a_windows_title_stays_out_of_its_repr():
    assert "Layoffs" not in repr(Window(1, ("zoom",), "Layoffs"))


def test_of_two_tabs_the_one_in_the_title_wins(look, repo, tmp_path):
    """This process plays the terminal app."""
    tabs = []
    for folder in (repo.path, tmp_path):
        ours, theirs = os.openpty()
        tab = subprocess.Popen(
            ["setsid", "--ctty", "sh", "-c", "echo; exec cat"], cwd=folder, stdin=theirs, stdout=theirs
        )
        os.close(theirs)
        os.read(ours, 1)
        tabs.append((tab, ours))
    try:
        assert look("gnome-terminal-server", "me@laptop: ~/shop", os.getpid()) == ("shop", None)
        assert look("gnome-terminal-server", "me@laptop: ~", os.getpid()) == FocusKind.ELSEWHERE
    finally:
        for tab, ours in tabs:
            os.close(ours)
            tab.wait()


def open_in_vscode(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    state = tmp_path / ".config/Code/User/workspaceStorage" / f"{folder.parent.name}-{folder.name}"
    state.mkdir(parents=True)
    (state / "workspace.json").write_text(json.dumps({"folder": folder.as_uri()}))
    (state / "state.vscdb").touch()


@pytest.mark.parametrize("name", ["shop", "web"])
def test_an_unwatched_namesake_that_the_editor_has_open_is_not_the_checkout(
    look, repo, tmp_path, monkeypatch, name
):
    title = f"cart.py - {name} - Visual Studio Code"
    open_in_vscode(Repo.new(tmp_path / "client" / name).path, tmp_path, monkeypatch)
    assert look("code", title) is FocusKind.UNWATCHED_REPOSITORY
    open_in_vscode(repo.path if name == "shop" else repo.path / name, tmp_path, monkeypatch)
    assert look("code", title) == ("shop", CART)


def test_a_titled_path_in_an_unwatched_namesake_is_believed(look, tmp_path):
    Repo.new(tmp_path / "client/shop").write({"cart.py": ""})
    for window_class, title in (
        ("jetbrains-pycharm", "shop [~/client/shop] – cart.py"),
        ("code", f"{tmp_path}/client/shop/cart.py - shop - Visual Studio Code"),
    ):
        assert look(window_class, title) is FocusKind.UNWATCHED_REPOSITORY


def test_with_both_namesakes_open_the_titled_tab_decides(look, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config := tmp_path / ".config"))
    other = Repo.new(tmp_path / "client/shop").path
    write_vscode(config, repo.path, [(repo.path / CART, 1, 1)], workspace="watched")
    write_vscode(config, other, [(other / "util.py", 1, 1)], workspace="unwatched")
    assert look("code", "util.py - shop - Visual Studio Code") is FocusKind.UNWATCHED_REPOSITORY
    assert look("code", "cart.py - shop - Visual Studio Code") == ("shop", CART)


@pytest.mark.parametrize(
    ("window_class", "title"),
    [
        ("gitk", "shop: All files - gitk"),
        ("git-gui", "Git Gui (shop) ROOT"),
        ("toplevel", "Git Gui (shop): Create Branch"),
        ("gitg", "shop (~/)"),
        ("git-cola", "shop: main ROOT"),
    ],
)
def test_a_git_client_is_work_in_the_checkout_that_it_names(look, tmp_path, window_class, title):
    look.watch(Repo.new(tmp_path / "shop-api"))
    assert look(window_class, title) == ("shop", None)


def test_a_git_client_tells_namesakes_apart_by_their_paths_or_by_where_the_user_was(look, tmp_path):
    look.watch(Repo.new(tmp_path / "old" / "shop"))
    assert look("gitk", "shop: All files - gitk") is FocusKind.ELSEWHERE
    assert look("git-gui", "Git Gui (shop) ROOT") == ("shop", None)
    assert look("gitk", "shop: All files - gitk") == ("shop", None)


def test_a_git_client_on_a_clone_inside_another_is_in_the_inner_one(look, repo):
    look.watch(Repo.new(repo.path / "lib"))
    assert look("gitg", "lib (ROOT)") == ("shop/lib", None)


def test_a_git_client_on_an_unwatched_repository_is_leaving(look, tmp_path):
    namesake = Repo.new(tmp_path / "my code" / "shop")
    assert look("git-gui", f"Git Gui (shop) {namesake.path}") is FocusKind.UNWATCHED_REPOSITORY
    look("code", "cart.py - shop - Visual Studio Code")
    assert look("gitk", "workshop: All files - gitk") is FocusKind.ELSEWHERE


@pytest.mark.parametrize(("window_class", "title"), [("qgit", "QGit"), ("gitg", "Create Branch")])
def test_a_git_client_that_names_no_repository_leaves_the_user_where_they_were(look, window_class, title):
    look("code", "cart.py - shop - Visual Studio Code")
    assert look(window_class, title) == ("shop", None)
    look("firefox", "News")
    assert look(window_class, title) is FocusKind.ELSEWHERE
