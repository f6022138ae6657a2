"""Which config sway or Hyprland will read at the next login."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from wherewasi_desktop.platforms.wayland import find_sockets, start_lines, sway_config, sway_ipc
from wherewasi_desktop.platforms.xdg_entries import user_folder

SYSTEM_SWAY_CONFIGS = ("/etc/sway/config", "/usr/local/etc/sway/config")
_INCLUDE = re.compile(r"\s*(?:include\s|source\s*=)([^#]+)")
_REQUIRE = re.compile(r"""\brequire\b[\s(,]*["']([\w./-]+)["']""")


class Config(Struct, frozen=True):
    compositor: str
    file: Path
    syntax: start_lines.Syntax
    is_usual: bool = True
    """Only those are changed, since `uninstall` must find them with no compositor to ask."""
    stands_in_for: str | None = None
    """The system's config, if the user has none yet."""

    def lines_in_force(self, text: str) -> list[str]:
        return [line for line in text.split("\n") if not line.lstrip().startswith(self.syntax.comment)]

    def with_included(self, text: str) -> Iterator[tuple[Path, str]]:
        """The lines of this text and of the files that it brings in, each with its file."""
        waiting, seen = [(self.file, text)], {self.file}
        for file, its_text in waiting:
            for line in self.lines_in_force(its_text):
                yield file, line
                for included in sorted({*self._named_by(line, file.parent)} - seen):
                    seen.add(included)
                    waiting.append((included, text_of(included)))

    def _named_by(self, line: str, folder: Path) -> list[Path]:
        if self.syntax is start_lines.LUA:
            return [self.file.parent / f"{name.replace('.', '/')}.lua" for name in _REQUIRE.findall(line)]
        named = _INCLUDE.match(line)
        with suppress(OSError, ValueError, RuntimeError):  # a null byte, or a loop of links
            return sway_config.files_named(named[1].strip(), folder) if named else []
        return []


def text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    except OSError:
        return ""


def usual_configs() -> list[Config]:
    """In the order in which each compositor looks for them."""
    folder = user_folder("XDG_CONFIG_HOME", ".config")
    return [
        Config(find_sockets.SWAY, Path.home() / ".sway/config", start_lines.SWAY),
        Config(find_sockets.SWAY, folder / "sway/config", start_lines.SWAY),
        Config(find_sockets.HYPRLAND, folder / "hypr/hyprland.lua", start_lines.LUA),
        Config(find_sockets.HYPRLAND, folder / "hypr/hyprland.conf", start_lines.HYPRLANG),
    ]


def config_in_use() -> Config | None:
    """None on any other desktop."""
    if socket := find_sockets.sway_socket():
        return _of_sway(socket)
    return _of_hyprland(socket) if (socket := find_sockets.hyprland_socket()) else None


def _of_sway(socket: Path) -> Config:
    usual = [each for each in usual_configs() if each.compositor == find_sockets.SWAY]
    loaded = (sway_ipc.ask(socket, sway_ipc.VERSION) or {}).get("loaded_config_file_name")
    system = next((each for each in SYSTEM_SWAY_CONFIGS if loaded and _is_same(each, loaded)), None)
    if loaded and not system:
        return _same_as(loaded, usual) or Config(
            find_sockets.SWAY, Path(loaded), start_lines.SWAY, is_usual=False
        )
    first = Config(find_sockets.SWAY, usual[-1].file, start_lines.SWAY, bool(system), stands_in_for=system)
    return _first_there(usual) or first


def _of_hyprland(socket: Path) -> Config:
    usual = [each for each in usual_configs() if each.compositor == find_sockets.HYPRLAND]
    if named := _config_option(socket) or os.getenv("HYPRLAND_CONFIG"):
        syntax = start_lines.LUA if named.endswith(".lua") else start_lines.HYPRLANG
        return _same_as(named, usual) or Config(find_sockets.HYPRLAND, Path(named), syntax, is_usual=False)
    # It writes a config for a user who has none, unless the system has one.
    return _first_there(usual) or Config(
        find_sockets.HYPRLAND, usual[0].file, start_lines.LUA, is_usual=False
    )


def _config_option(socket: Path) -> str | None:
    with suppress(OSError, ValueError):
        pid = int(socket.with_name("hyprland.lock").read_bytes().partition(b"\n")[0])
        words = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")
        return next((value for option, value in pairwise(words) if option in ("-c", "--config")), None)
    return None


def _first_there(configs: list[Config]) -> Config | None:
    return next((each for each in configs if os.access(each.file, os.F_OK)), None)


def _same_as(name: str, configs: list[Config]) -> Config | None:
    return next((each for each in configs if _is_same(each.file, name)), None)


def _is_same(one: Path | str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
