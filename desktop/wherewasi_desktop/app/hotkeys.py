"""Binds the hotkeys that the settings name, and says which could not be bound."""

from collections.abc import Callable

from msgspec.structs import asdict
from PySide6.QtCore import QObject, Signal

from wherewasi.config.settings import HotkeySettings
from wherewasi.model.health_checks import Check
from wherewasi_desktop.app.commands import Commands
from wherewasi_desktop.platforms import Action, Desktop

_SHELL_COMMANDS = {"capture": "prompt", "resume": "card", "search": "find"}


class Hotkeys(QObject):
    pressed = Signal(str)
    """Carries the name of the key's setting."""

    def __init__(self, desktop: Desktop, commands: Commands) -> None:
        super().__init__()
        self._desktop = desktop
        self._actions = {
            "capture": self._action("capture", "Leave a note", commands.capture),
            "resume": self._action("resume", "Where was I?", commands.resume),
            "search": self._action("search", "Go to a thread, or search", commands.search),
        }
        self.checks: list[Check] = []
        self.bound: dict[str, str] = {}
        """The keys that work, by their settings' names."""

    def bind(self, settings: HotkeySettings) -> None:
        keys = {name: hotkey for name, hotkey in asdict(settings).items() if hotkey}
        failures = self._desktop.hotkeys.bind({hotkey: self._actions[name] for name, hotkey in keys.items()})
        self.bound = {name: str(hotkey) for name, hotkey in keys.items() if hotkey not in failures}
        self.checks = []
        for name, hotkey in keys.items():
            remedy = (
                f"Set hotkeys.{name} in config.toml, or bind a key to `wherewasi {_SHELL_COMMANDS[name]}`."
            )
            detail = f"{hotkey} {failures[hotkey]}. {remedy}" if hotkey in failures else str(hotkey)
            self.checks.append(Check(f"{name} hotkey", hotkey not in failures, detail))

    def key_or_command(self, name: str) -> str:
        """Return what the user should press, or type if no key is bound."""
        return self.bound.get(name) or f"`wherewasi {_SHELL_COMMANDS[name]}`"

    def _action(self, name: str, label: str, run: Callable[[], None]) -> Action:
        def press() -> None:
            run()
            self.pressed.emit(name)

        return Action(label, press)
