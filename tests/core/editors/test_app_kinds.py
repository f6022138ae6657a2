import pytest

from wherewasi.config.settings import AppSettings
from wherewasi.editors.app_kinds import App, Window, classify
from wherewasi.editors.catalog import editor_of_window
from wherewasi.editors.titles import read_title

_KINDS = {
    App.PROJECT_EDITOR: "com.apple.dt.xcode devenv org.gnome.builder com.jetbrains.writerside jetbrains-aqua",
    App.FILE_EDITOR: "org.gnome.texteditor notepad++ com.barebones.bbedit org.vim.macvim com.sublimetext.4",
    App.TERMINAL: "foot footclient org.gnome.console org.gnome.terminal com.mitchellh.ghostty kitty tilix "
    "com.apple.terminal com.googlecode.iterm2 net.kovidgoyal.kitty org.alacritty dev.warp.warp-stable "
    "com.github.wez.wezterm windowsterminal consolewindowclass mintty wezterm-gui",
    App.CALL: "us.zoom.xos com.microsoft.teams2 cisco-systems.spark com.apple.facetime zoom ms-teams atmgr",
    App.OTHER: "com.apple.console com.apple.finder com.jetbrains.toolbox jetbrains-toolbox explorer msedge",
}


def kind_of(name, title=""):
    return classify(Window(1, (name,), title), AppSettings())


@pytest.mark.parametrize("kind", _KINDS)
def test_apps_are_known_by_each_systems_name_for_them(kind):
    assert [name for name in _KINDS[kind].split() if kind_of(name) is not kind] == []


@pytest.mark.parametrize(
    ("editor", "names"),
    [
        ("vscode", "code code-url-handler com.microsoft.vscode"),
        ("vscode-insiders", "code-insiders-url-handler com.microsoft.vscodeinsiders"),
        ("cursor", "cursor com.todesktop.230313mzl4w4u92"),
        ("idea", "jetbrains-idea-ce com.jetbrains.intellij.ce com.jetbrains.intellij-eap idea64"),
        ("pycharm", "com.jetbrains.pycharm pycharm64"),
        ("studio", "com.google.android.studio studio64"),
    ],
)
def test_an_editor_is_the_same_one_on_each_system(editor, names):
    found = {(editor_of_window([name]).name, kind_of(name)) for name in names.split()}
    assert found == {(editor, App.PROJECT_EDITOR)}


@pytest.mark.parametrize(
    "browser",
    ["com.apple.safari", "com.google.chrome", "org.mozilla.nightly", "company.thebrowser.browser", "msedge"],
)
def test_a_browser_is_a_call_only_by_its_title(browser):
    assert [kind_of(browser, title) for title in ("Meet - abc-defg-hij", "News")] == [App.CALL, App.OTHER]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("cart.py - shop - Cursor [Administrator]", "cart.py - shop"),
        ("Administrator: cart.py", "cart.py"),
        (r"shop – …\web\cart.py", "web/cart.py"),
    ],
)
def test_windows_forms_of_a_title_are_read(title, name):
    names = read_title(title).names
    assert name in names
    assert not any("Administrator" in each for each in names)


def test_a_folder_in_wsl_is_not_its_namesake_on_windows():
    assert read_title("cart.py - shop [WSL: Ubuntu] - Visual Studio Code").remote
