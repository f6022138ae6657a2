"""What kind of app a window belongs to."""

import re
from enum import Enum, auto

from wherewasi.config.settings import AppSettings
from wherewasi.editors.catalog import PROJECT_FAMILIES, Editor, editor_of_window
from wherewasi.model.values import Unprintable


class Window(Unprintable, frozen=True):
    id: int
    classes: tuple[str, ...]
    """In lower case: on macOS the bundle id, and on Windows the program. Empty if they cannot be read."""
    title: str
    """Kept out of `repr`, so that it cannot reach a log."""
    pid: int | None = None
    fullscreen: bool = False


class App(Enum):
    PROJECT_EDITOR = auto()
    """Its title names the open folder."""
    FILE_EDITOR = auto()
    """Its title names only the file, with or without a path."""
    TERMINAL = auto()
    GIT_CLIENT = auto()
    CALL = auto()
    OTHER = auto()
    UNREADABLE = auto()


# Beside the editors in the catalog. Each has X11 classes and Wayland ids, then macOS's, then Windows'.
_CLASSES = {
    App.PROJECT_EDITOR: re.compile(
        r"jetbrains-(?!toolbox).+|org\.gnome\.builder"
        r"|com\.jetbrains\.(?!toolbox).+|com\.apple\.dt\.xcode|com\.panic\.nova"
        r"|devenv"
    ),
    App.FILE_EDITOR: re.compile(
        r"org\.gnome\.(texteditor|gedit)|com\.barebones\.bbedit|com\.macromates\.textmate|notepad\+\+"
    ),
    App.TERMINAL: re.compile(
        r"u?xterm|u?rxvt|st(-256color)?|terminator|terminology|guake|tilda|sakura|kgx|foot(client)?|rio"
        r"|(?!com\.apple\.console)(.+\.)?(konsole|wezterm|ghostty|ptyxis|console|warp|kitty|alacritty"
        r"|tilix|yakuake|blackbox|cosmicterm)|.*terminal(-server)?"
        r"|com\.googlecode\.iterm2|dev\.warp\.warp-\w+|co\.zeit\.hyper|org\.tabby|com\.raphaelamorim\.rio"
        r"|consolewindowclass|openconsole|mintty|conemu(64)?|wezterm-gui|hyper|tabby"
    ),
    App.GIT_CLIENT: re.compile(
        r"gitk|git-gui|git-cola|qgit|(org\.gnome\.)?gitg|gittyup|gitkraken|smartgit|sublime_merge|gitbutler.*"
        r"|github ?-?desktop"
        r"|com\.github\.githubclient|com\.axosoft\.gitkraken|com\.danpristupov\.fork|com\.fournova\.tower\d*"
        r"|com\.sublimemerge|com\.syntevo\.smartgit|com\.torusknot\.sourcetree.*|com\.gitbutler\.app"
        r"|fork|tower|sourcetree|gitextensions|tortoisegitproc"
    ),
    App.CALL: re.compile(
        r"zoom( workplace)?|us\.zoom\.zoom|.*\bteams(-for-linux|_for_linux| - preview)?|.*webex.*|skype.*"
        r"|(org\.)?jitsi.*|com\.skype\..+"
        r"|us\.zoom\.xos|com\.microsoft\.teams2|cisco-systems\.spark|com\.apple\.facetime"
        r"|msteams|ciscocollabhost|atmgr"
    ),
}
_CAN_HOST_CALLS = re.compile(
    r".*(firefox|navigator|chrom|brave|edge|vivaldi|opera|librewolf|slack).*|(app\.zen.browser\.)?zen"
    r"|org\.gnome\.epiphany|com\.apple\.safari.*|org\.mozilla\.nightly|company\.thebrowser\..+|arc"
)
_CALL_TITLE = re.compile(
    r"^Meet( [-–] |: )|\bZoom Meeting\b|\| Jitsi Meet\b|^(Meeting|Call)\b.*\| Microsoft Teams"
    r"|\bWebex Meeting|^Huddle(:| in | with )"
)


def kind_of(editor: Editor) -> App:
    return App.PROJECT_EDITOR if editor.family in PROJECT_FAMILIES else App.FILE_EDITOR


def classify(window: Window, extra: AppSettings) -> App:
    if not window.classes:
        return App.UNREADABLE
    for app, names in (App.CALL, extra.calls), (App.TERMINAL, extra.terminals):
        if any(name in names for name in window.classes):
            return app
    if editor := editor_of_window(window.classes):
        return kind_of(editor)
    for app, pattern in _CLASSES.items():
        if any(pattern.fullmatch(name) for name in window.classes):
            return app
    if window.title.startswith("Git Gui ("):  # each of its dialogs has a class of its own
        return App.GIT_CLIENT
    hosts_calls = any(_CAN_HOST_CALLS.fullmatch(name) for name in window.classes)
    return App.CALL if hosts_calls and _CALL_TITLE.search(window.title) else App.OTHER
