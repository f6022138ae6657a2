"""What kind of app a window belongs to."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from wherewasi.config.settings import AppSettings


@dataclass(frozen=True)
class Window:
    id: int
    classes: tuple[str, ...]
    """In lower case. Empty if they cannot be read."""
    title: str = field(repr=False)
    """Kept out of `repr`, so that it cannot reach a log."""
    pid: int | None = None
    fullscreen: bool = False


class App(Enum):
    PROJECT_EDITOR = auto()
    """Its title names the open folder."""
    FILE_EDITOR = auto()
    """Its title names only the file, with or without a path."""
    TERMINAL = auto()
    CALL = auto()
    OTHER = auto()
    UNREADABLE = auto()


_CLASSES = {
    App.PROJECT_EDITOR: re.compile(
        r"code([- ]+(oss|insiders))?|(vs)?codium|com\.visualstudio\.code|cursor|windsurf"
        r"|jetbrains-(?!toolbox).+|(dev\.zed\.)?zed(-preview|-nightly)?"
    ),
    App.FILE_EDITOR: re.compile(r"sublime[_-]text|subl|emacs.*|geany|(org\.kde\.)?(kate|kwrite)|gvim"),
    App.TERMINAL: re.compile(
        r"u?xterm|u?rxvt|st(-256color)?|kitty|alacritty|tilix|terminator|terminology|guake|yakuake|tilda"
        r"|sakura|kgx|(.+\.)?(konsole|wezterm|ghostty|ptyxis|console|warp)|.*terminal(-server)?"
    ),
    App.CALL: re.compile(
        r"zoom( workplace)?|us\.zoom\.zoom|.*\bteams(-for-linux| - preview)?|.*webex.*|skype.*|jitsi.*"
    ),
}
_CAN_HOST_CALLS = re.compile(r".*(firefox|navigator|chrom|brave|edge|vivaldi|opera|librewolf|slack).*|zen")
_CALL_TITLE = re.compile(
    r"^Meet( [-–] |: )|\bZoom Meeting\b|\| Jitsi Meet\b|^(Meeting|Call)\b.*\| Microsoft Teams"
    r"|\bWebex Meeting|^Huddle(:| in | with )"
)


def classify(window: Window, extra: AppSettings) -> App:
    if not window.classes:
        return App.UNREADABLE
    for app, names in (App.CALL, extra.calls), (App.TERMINAL, extra.terminals):
        if any(name in names for name in window.classes):
            return app
    for app, pattern in _CLASSES.items():
        if any(pattern.fullmatch(name) for name in window.classes):
            return app
    hosts_calls = any(_CAN_HOST_CALLS.fullmatch(name) for name in window.classes)
    return App.CALL if hosts_calls and _CALL_TITLE.search(window.title) else App.OTHER
