"""Opening files at their lines, in the editor that was in use."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.editors.arguments import arguments_for, filled
from wherewasi.editors.catalog import EDITORS, Editor, editor_running_as
from wherewasi.editors.installations import find_command
from wherewasi.editors.launch import find_program, has_display, launch, launch_in_terminal
from wherewasi.editors.positions import EditorPosition, line_or_column
from wherewasi.editors.seen_editors import installed_editor
from wherewasi.model.cursors import Cursor
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.system import tray_client
from wherewasi.system.home import Home
from wherewasi.system.paths import real_path, stays_inside
from wherewasi.system.programs import program_name, split_command

if TYPE_CHECKING:
    from wherewasi.editors.servers.emacs import Server

_SETTING = 'set editor.command in config.toml, such as "hx {path}:{line}:{column}"'


class Opened(Struct, frozen=True):
    editor: str
    """Its name, as a user would say it."""
    run_here: tuple[str, ...] = ()
    """A terminal editor's command, left for a caller that has a terminal to run."""
    only_first: bool = False
    """Of the files, since it is not known how this program takes several."""


def open_files(
    home: Home, root: Path, editor: str | None, cursors: Sequence[Cursor], command: str, has_terminal: bool
) -> Opened:
    """The first cursor's file ends up in front. `command` is the `editor.command` setting."""
    opener = _Opener(home, real_path(root), cursors, has_terminal)
    if command.strip():
        return opener.by_setting(split_command(command))
    if known := installed_editor(home, editor):
        return opener.in_editor(known)
    return opener.in_usual_editor()


class _Opener:
    def __init__(self, home: Home, root: Path, cursors: Sequence[Cursor], has_terminal: bool) -> None:
        if not cursors:
            raise NotFoundError("There is no file to open.", "Open or change one, and take a snapshot.")
        for cursor in cursors:  # a snapshot can come from an import
            if not stays_inside(cursor.path):
                raise InvalidError(
                    f"{cursor.path} is not inside {root}.", "Open it yourself if you trust it."
                )
        self._home, self._root, self._has_terminal = home, root, has_terminal
        self._cursors = [
            Cursor(it.path, line_or_column(it.line), line_or_column(it.column)) for it in cursors
        ]
        self._positions = [EditorPosition(str(root / it.path), it.line, it.column) for it in self._cursors]

    def by_setting(self, words: list[str]) -> Opened:
        if (program := find_program(words[:1])) is None:
            raise UnavailableError(
                f"editor.command names {words[0]}, which is not installed.",
                "Correct it in config.toml, or remove it to use the editor that was in use.",
            )
        known, words = editor_running_as(program_name(program)), [program, *words[1:]]
        label = known.label if known else program_name(program)
        if known and (known.needs_terminal or {"-nw", "-t", "--tty"} & {*words}):
            return replace(self._in_terminal(label, filled(words, self._positions[0])), only_first=True)
        # An unknown program might open a window for each file.
        only_first = not known or known.family == "emacs"
        is_zed = known is not None and known.family == "zed"
        one_by_one = is_zed and {"-w", "--wait", "--foreground"}.isdisjoint(words)
        for position in self._positions[:1] if only_first else self._positions[::-1]:
            launch(filled(words, position), self._root, wait=one_by_one)
        return Opened(label, only_first=only_first)

    def in_usual_editor(self) -> Opened:
        for variable in ("VISUAL", "EDITOR"):
            words = []
            with suppress(ValueError):
                words = split_command(os.getenv(variable, ""))
            if program := find_program(words[:1]):
                name = program_name(program)
                if known := editor_running_as(name):
                    # Its options are left out, since they are there to make git wait.
                    return self.in_editor(known, None if known.family == "emacs" else program)
                return replace(
                    self._in_terminal(name, [program, *words[1:], self._positions[0].path]), only_first=True
                )
        for each in EDITORS:
            can_show = each.needs_terminal or (each.classes and has_display())
            if can_show and (program := find_command(each)):
                return self.in_editor(each, program)
        raise UnavailableError("No editor was found.", f"Set $VISUAL, or {_SETTING}.")

    def in_editor(self, editor: Editor, program: str | None = None) -> Opened:
        from wherewasi.editors import open_in_running_editor  # late, since the tray may never need it

        server = open_in_running_editor.emacs_server(self._root) if editor.family == "emacs" else None
        if self._in_running(editor, server):
            tray_client.ask_about_editors(
                self._home, tray_client.RAISE, root=str(self._root), editor=editor.name
            )
            return Opened(editor.label)
        if editor.name == "code-server":
            raise UnavailableError(
                "No code-server window has this repository open.",
                "Open it there and try again. That needs the tray, and `wherewasi setup vscode`.",
            )
        program = find_program(["emacsclient"]) if server else program or find_command(editor)
        if program is None:
            raise UnavailableError(
                f"{editor.label} was in use, but its `{editor.programs[0]}` command is not installed.",
                f"Install it or put it on your PATH, or {_SETTING}.",
            )
        in_terminal = editor.needs_terminal or (editor.family == "emacs" and not has_display())
        options = [server.client_option, "--tty" if in_terminal else "--create-frame"] if server else []
        options += ["--no-wait"] if server and not in_terminal else []
        positions = (
            self._positions[::-1] if server else self._positions
        )  # unlike Emacs, its client shows the first file
        command = [program, *options, *arguments_for(editor, self._root, positions)]
        if in_terminal:
            return self._in_terminal(editor.label, command)
        is_second_call_needed = editor.family == "zed" and len(positions) > 1
        launch(command, self._root, wait=is_second_call_needed)
        if is_second_call_needed:  # Zed opens them all at once, and the slowest ends up in front
            launch([program, *arguments_for(editor, self._root, positions[:1])[1:]], self._root)
        return Opened(editor.label)

    def _in_running(self, editor: Editor, emacs_server: "Server | None") -> bool:
        from wherewasi.editors import open_in_running_editor

        if editor.family == "vscode":
            files = [(it.path, it.line, it.column) for it in self._cursors]
            details = {"root": str(self._root), "editor": editor.name, "files": files}
            return bool(tray_client.ask_about_editors(self._home, tray_client.OPEN, **details).get("sent"))
        if editor.family == "neovim":
            return open_in_running_editor.show_in_neovim(self._root, self._positions)
        return emacs_server is not None and open_in_running_editor.show_in_emacs(
            emacs_server, self._positions
        )

    def _in_terminal(self, label: str, command: list[str]) -> Opened:
        if self._has_terminal:
            return Opened(label, tuple(command))
        launch_in_terminal(label, command, self._root)
        return Opened(label)
