"""One marked line in the config of sway or Hyprland, which read no login entries."""

import codecs
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.setup.agent_clients.config_file import holds, rewrite
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.platforms import xdg_entries
from wherewasi_desktop.platforms.wayland import start_lines
from wherewasi_desktop.platforms.wayland.config_files import SYSTEM_SWAY_CONFIGS, Config, text_of

_FIRST_CONFIG = "# Without the next line, this file would replace the system's config.\ninclude {}\n"
_MUST_STAY_FIRST = re.compile(r"#!|(#|--) .*-\*-")
_STARTS_A_TRAY = re.compile(r"\s*(exec|hl\.exec_cmd|hl\.on)[^#]*\b(wherewasi|wwi)\b[^#]*\stray\b")


class LoginLine:
    def __init__(self, home: Home, name: str, config: Config) -> None:
        self.config, self._home = config, home
        # sway has no comments at a line's end, but hands it to the shell, unless it holds `,` or `;`.
        self._mark = f"{config.syntax.comment} {name}: Start at login adds and removes this line"
        self._to_remove = f"Take out the statement that ends in `{self._mark}`."
        mark, comment = re.escape(self._mark), config.syntax.comment
        self._ours = re.compile(rf"^[ \t]*({config.syntax.pattern}|{comment}.*?)[ \t]*{mark}.*\n?", re.M)
        self._named = ["--home", str(home.data_dir)] if xdg_entries.is_one_folder(home) else []

    def is_there(self) -> bool:
        """Even if the user has made a comment of it."""
        return holds(self.config.file, self._mark)

    def is_on(self) -> bool:
        return any(self._mark in line for line in self.config.lines_in_force(text_of(self.config.file)))

    def lost_program(self) -> str | None:
        """What it starts, if that has moved, or if the config came from another machine."""
        ours = self._ours.search(text_of(self.config.file))
        program = start_lines.program_in(ours[1]) if ours else None
        return program if program and not shutil.which(program) else None

    def users_own(self) -> Path | None:
        """The file in which a line that we did not write starts this home's tray."""
        lines = self.config.with_included(self._ours.sub("", text_of(self.config.file)))
        return next((file for file, line in lines if self._starts_ours(line)), None)

    def obstacle(self) -> str | None:
        config = self.config
        if not config.is_usual:
            return f"{config.compositor} has no config of yours in the usual place. {self._by_hand()}"
        if not _is_writable(config.file):
            return f"{config.file} is read-only. {self._by_hand()}"
        return None

    def add(self) -> None:
        try:
            rewrite(self.config.file, self._with_line, 0o644)
        except WherewasiError as error:
            raise UnavailableError(error.message, self._by_hand()) from error

    def remove(self) -> None:
        try:
            if self.is_there():
                rewrite(self.config.file, self._without_line)
        except WherewasiError as error:
            raise UnavailableError(error.message, self._to_remove) from error

    def _with_line(self, text: str) -> str:
        """At the top: at the end, Lua's `return`, a last backslash or an open block would break it."""
        if not text and self.config.stands_in_for:
            text = _FIRST_CONFIG.format(self.config.stands_in_for)
        text = self._stripped(text)
        line = self.config.syntax.line([*module_command("wherewasi"), *self._named, "tray"])
        ending = "\r\n" if "\r\n" in text else "\n"
        first, rest = "", text
        if self._is_first_line_spoilt() or _MUST_STAY_FIRST.match(text):
            first, _, rest = text.partition("\n")
            first += "\n"
        return f"{first}{line}  {self._mark}{ending}{rest}"

    def _without_line(self, text: str) -> str | None:
        rest = self._stripped(text)
        is_all_ours = rest in map(_FIRST_CONFIG.format, SYSTEM_SWAY_CONFIGS)
        return None if is_all_ours and not self.config.file.is_symlink() else rest

    def _stripped(self, text: str) -> str:
        if self._mark in (rest := self._ours.sub("", text)):  # half a statement would break the config
            raise InvalidError(
                f"Our line in {self.config.file} was rewritten, so it was left as it is.", self._to_remove
            )
        return rest

    def _starts_ours(self, line: str) -> bool:
        if not _STARTS_A_TRAY.match(line):
            return False
        if self._named:
            return str(self._home.data_dir) in line
        return "--home" not in line and HOME_VARIABLE not in line

    def _is_first_line_spoilt(self) -> bool:
        """Only Lua skips a byte-order mark. The others take it for part of the first word."""
        with suppress(OSError):
            has_mark = self.config.file.read_bytes().startswith(codecs.BOM_UTF8)
            return has_mark and self.config.syntax is not start_lines.LUA
        return False

    def _by_hand(self) -> str:
        # By name if it can be: where configs are read-only, as on NixOS, a path lasts only until an update.
        program = ["wherewasi"] if shutil.which("wherewasi") else module_command("wherewasi")
        return f"Add `{self.config.syntax.line([*program, *self._named, 'tray'])}` to the config yourself."


def _is_writable(file: Path) -> bool:
    """By its mode too, since root may write to anything."""
    try:
        target = Path(os.path.realpath(file))
        return not target.exists() or (bool(target.stat().st_mode & 0o222) and os.access(target, os.W_OK))
    except OSError:
        return False
