"""The editors we know by name. `installations.py` knows more, by the program that is running."""

import re
from collections.abc import Iterable

from msgspec import Struct

PROJECT_FAMILIES = ("vscode", "zed", "jetbrains")
"""Their windows each show a project."""


class Editor(Struct, frozen=True):
    name: str
    """Stored in snapshots, so it never changes."""
    label: str
    family: str
    """Editors of one family keep their state and take their arguments alike."""
    programs: tuple[str, ...]
    """Its commands and Flatpak ids, the usual one first."""
    classes: str = ""
    """A pattern for its windows' classes, bundle ids and Windows programs, if it has windows of its own."""
    processes: tuple[str, ...] = ()
    """What it runs as, besides its programs' names."""
    folders: tuple[str, ...] = ()
    """The names of the folder that holds its state."""
    program: str | None = None
    """The path that it was seen to run from."""
    command: str | None = None
    """The path of the command in that installation."""

    @property
    def needs_terminal(self) -> bool:
        return not self.classes and self.family not in PROJECT_FAMILIES

    @property
    def commands(self) -> tuple[str, ...]:
        """These are the ways to start it, the best first.

        One on the PATH may be a wrapper that sets the program up, as Snap's and Nix's are. An IDE's own
        command comes first otherwise, as people have several versions of those.
        """
        if self.command is None:
            return self.programs
        if self.family in PROJECT_FAMILIES and not self.command.startswith(("/snap/", "/nix/")):
            return self.command, *self.programs
        return *self.programs, self.command


def _code(name: str, label: str, programs: str, classes: str, *folders: str) -> Editor:
    return Editor(name, label, "vscode", tuple(programs.split()), classes, folders=folders)


def _jetbrains(name: str, label: str, *others: str) -> Editor:
    bundle = {"idea": "jetbrains.intellij", "studio": "google.android.studio"}.get(name, f"jetbrains.{name}")
    classes = rf"jetbrains-{name}(-.+)?|com\.{re.escape(bundle)}([-.].+)?|{name}64"
    return Editor(name, label, "jetbrains", (name, f"{name}.sh", f"{name}64", *others), classes)


# With nothing else to go by, the first of these that is installed is used.
EDITORS = (
    _code(
        "vscode",
        "VS Code",
        "code code-oss com.visualstudio.code",
        r"code([- ]+oss)?(-url-handler)?|com\.visualstudio\.code(\.oss)?|com\.microsoft\.vscode",
        "Code",
        "Code - OSS",
    ),
    _code(
        "vscode-insiders",
        "VS Code Insiders",
        "code-insiders",
        r"code[- ]+insiders(-url-handler)?|com\.microsoft\.vscodeinsiders",
        "Code - Insiders",
    ),
    _code(
        "vscodium",
        "VSCodium",
        "codium vscodium com.vscodium.codium",
        r"(vs)?codium(-url-handler)?|com\.vscodium(\.codium)?",
        "VSCodium",
    ),
    _code("cursor", "Cursor", "cursor", r"cursor(-url-handler)?|com\.todesktop\.230313mzl4w4u92", "Cursor"),
    _code(
        "windsurf", "Windsurf", "windsurf", r"windsurf(-url-handler)?|com\.exafunction\.windsurf", "Windsurf"
    ),
    _code("devin", "Devin", "devin-desktop", r"devin(-desktop)?(-url-handler)?", "Devin"),
    _code("code-server", "code-server", "code-server", ""),
    Editor(
        "zed",
        "Zed",
        "zed",
        ("zeditor", "zedit", "zed", "dev.zed.Zed", "/Applications/Zed.app/Contents/MacOS/cli"),
        r"(dev\.zed\.)?zed(-preview|-nightly)?",
        ("zed-editor",),
    ),
    Editor(
        "sublime",
        "Sublime Text",
        "sublime",
        ("subl", "sublime_text", "com.sublimetext.three"),
        r"sublime[_-]text|subl|com\.sublimetext\.\w+",
    ),
    _jetbrains(
        "idea",
        "IntelliJ IDEA",
        "intellij-idea-ultimate",
        "intellij-idea-community",
        "com.jetbrains.IntelliJ-IDEA-Ultimate",
        "com.jetbrains.IntelliJ-IDEA-Community",
    ),
    _jetbrains(
        "pycharm",
        "PyCharm",
        "pycharm-professional",
        "pycharm-community",
        "com.jetbrains.PyCharm-Professional",
        "com.jetbrains.PyCharm-Community",
    ),
    *(
        _jetbrains(label.lower(), label, f"com.jetbrains.{label}")
        for label in "WebStorm PhpStorm GoLand CLion Rider RubyMine RustRover DataGrip DataSpell".split()
    ),
    _jetbrains("studio", "Android Studio", "android-studio", "com.google.AndroidStudio"),
    Editor("kate", "Kate", "suffixes", ("kate", "org.kde.kate"), r"(org\.kde\.)?kate"),
    Editor("geany", "Geany", "geany", ("geany", "org.geany.Geany"), r"(org\.geany\.)?geany"),
    Editor("neovim", "Neovim", "neovim", ("nvim", "io.neovim.nvim")),
    Editor("emacs", "Emacs", "emacs", ("emacs", "org.gnu.emacs"), r"(org\.gnu\.)?emacs.*", ("emacsclient",)),
    Editor("gvim", "gVim", "gvim", ("gvim", "mvim"), r"gvim|org\.vim\.macvim"),
    Editor("kwrite", "KWrite", "suffixes", ("kwrite", "org.kde.kwrite"), r"(org\.kde\.)?kwrite"),
    Editor("helix", "Helix", "helix", ("hx", "helix")),
    Editor("vim", "Vim", "vim", ("vim", "vi")),
    Editor("kakoune", "Kakoune", "plus", ("kak",)),
    Editor("micro", "micro", "plus", ("micro",)),
    Editor("nano", "nano", "nano", ("nano",)),
)

_BY_NAME = {editor.name: editor for editor in EDITORS}
_BY_PROGRAM = {program: editor for editor in EDITORS for program in (*editor.programs, *editor.processes)}
# Distributions add a build or a version: vim.basic, emacs-gtk, emacs-29.4.
_BUILD = re.compile(r"(vim|emacs|emacsclient)[-.].+")


def editor_named(name: str | None) -> Editor | None:
    return _BY_NAME.get(name or "")


def editor_label(name: str) -> str:
    """Return an editor's name as a user would say it, also for one that is not listed here."""
    return editor.label if (editor := editor_named(name)) else name.replace("-", " ").title()


def editor_running_as(program: str) -> Editor | None:
    build = _BUILD.fullmatch(program)
    return _BY_PROGRAM.get(build[1] if build else program)


def editor_of_window(classes: Iterable[str]) -> Editor | None:
    return next(
        (editor for name in classes for editor in EDITORS if re.fullmatch(editor.classes, name)), None
    )
