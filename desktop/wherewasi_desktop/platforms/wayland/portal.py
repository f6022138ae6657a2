"""Hotkeys through the GlobalShortcuts portal, for where the compositor cannot be asked itself."""

import os
from functools import partial
from typing import Any

from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS, Actions, StatusChanges
from wherewasi_desktop.platforms.menu_entry import MenuEntry
from wherewasi_desktop.platforms.wayland import keys
from wherewasi_desktop.platforms.wayland.bus import Body, Bus, Interface
from wherewasi_desktop.platforms.wayland.compositor import Compositor

_OWNER, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = Interface(_OWNER, _PATH, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = Interface(_OWNER, _PATH, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Super": "LOGO"}
_ABSENT = "cannot be registered on this desktop"
_NO_ENTRY = "needs a menu entry, and `wherewasi setup desktop` says why there is none"
_WAITING = "waits for your yes in the desktop's dialog"
_REFUSED = "was not granted in the desktop's shortcut settings"


class Portal:
    """The user decides, in a dialog. So each set of keys is asked for once, and the answer announced."""

    def __init__(self, changes: StatusChanges, bus: Bus, menu_entry: MenuEntry) -> None:
        self._changes, self._bus, self._menu_entry = changes, bus, menu_entry
        self._absence = _ABSENT
        self._actions: Actions = {}
        self._asked: list[Hotkey] = []
        self._session: str | None = None
        self._granted: dict[str, str] = {}
        self._otherwise = _ABSENT
        self._round = 0
        bus.listen(_SHORTCUTS, "Activated", self._activated)
        bus.listen(_SHORTCUTS, "ShortcutsChanged", self._changed)
        bus.follow(_OWNER, self._owner_changed)

    @property
    def checks(self) -> list[Check]:
        """The desktop may have given other keys than those that were asked for."""
        pairs = ((action.label, self._granted.get(str(hotkey))) for hotkey, action in self._actions.items())
        granted = "; ".join(f"{label}: {trigger}" for label, trigger in pairs if trigger)
        return [Check("desktop shortcuts", True, granted)] if granted else []

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self._actions = actions
        if list(actions) != self._asked:
            self._end_session()
            self._asked, self._otherwise = list(actions), _ABSENT
            if actions and self._bus.can_start(_OWNER):
                self._otherwise = _WAITING
                self._add_menu_entry()
                self._bus.ask(_REGISTRY, "Register", "sa{sv}", WINDOW_CLASS, {})  # older portals lack it
                options = {"session_handle_token": ("s", f"{WINDOW_CLASS}{self._round}")}
                self._request("CreateSession", "", (), options, self._session_made)
        return {hotkey: self._otherwise for hotkey in actions if str(hotkey) not in self._granted}

    def _add_menu_entry(self) -> None:
        """From version 1.21, the portal gives shortcuts only to an app that has a desktop entry."""
        try:
            if not os.path.lexists(self._menu_entry.file):
                self._menu_entry.add()
        except WherewasiError:
            self._absence = _NO_ENTRY

    def _request(
        self, method: str, signature: str, arguments: Body, options: dict[str, Any], then: Any
    ) -> None:
        """The answer comes later, as a signal from an object whose path we can foresee."""
        this_round, token = self._round, f"{WINDOW_CLASS}{self._round}{method}"

        def answered(outcome: int, results: dict[str, Any]) -> None:
            if this_round == self._round and outcome == 0:
                then({name: value for name, (_, value) in results.items()})
            elif this_round == self._round:
                self._settle(_REFUSED)

        def taken(reply: Body | None) -> None:
            if reply is None and this_round == self._round:
                self._settle(self._absence)

        path = f"{_PATH}/request/{self._bus.own_name[1:].replace('.', '_')}/{token}"
        self._bus.listen(Interface(_OWNER, path, "org.freedesktop.portal.Request"), "Response", answered)
        options = options | {"handle_token": ("s", token)}
        self._bus.ask(_SHORTCUTS, method, f"{signature}a{{sv}}", *arguments, options, then=taken)

    def _session_made(self, results: dict[str, Any]) -> None:
        session = self._session = results["session_handle"]
        self._bus.listen(_session_at(session), "Closed", partial(self._closed, session))
        wanted = [
            (
                str(hotkey),
                {
                    "description": ("s", action.label),
                    "preferred_trigger": ("s", "+".join(keys.words_for(hotkey, _MODIFIERS))),
                },
            )
            for hotkey, action in self._actions.items()
        ]
        self._request(
            "BindShortcuts",
            "oa(sa{sv})s",
            (session, wanted, ""),
            {},
            lambda bound: self._changed(session, bound.get("shortcuts", [])),
        )

    def _changed(self, session: str, shortcuts: list[tuple[str, dict[str, Any]]]) -> None:
        if session == self._session:
            triggers = {name: about.get("trigger_description", ("s", ""))[1] for name, about in shortcuts}
            self._settle(_REFUSED, {name: trigger for name, trigger in triggers.items() if trigger})

    def _closed(self, session: str, *_: object) -> None:
        if session == self._session:
            self._session = None
            self._settle(_REFUSED)

    def _owner_changed(self, is_running: bool) -> None:
        if not is_running:
            self._session, self._round = None, self._round + 1
            self._settle(_ABSENT)
        elif self._otherwise == _ABSENT:
            self._asked = []
            self._changes.announce()

    def _settle(self, otherwise: str, granted: dict[str, str] | None = None) -> None:
        self._otherwise, self._granted = otherwise, granted or {}
        self._changes.announce()

    def _end_session(self) -> None:
        if self._session:
            self._bus.ask(_session_at(self._session), "Close")
        self._session, self._granted, self._round = None, {}, self._round + 1

    def _activated(self, session: str, name: str, *_: object) -> None:
        for hotkey, action in tuple(self._actions.items()):
            if session == self._session and str(hotkey) == name:
                action()


class CompositorOrPortal:
    def __init__(self, compositor: Compositor, portal: Portal) -> None:
        self._compositor, self._portal = compositor, portal
        self._was_connected = False

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        """A compositor that is only restarting is waited for, so that no dialog appears meanwhile."""
        self._was_connected |= self._compositor.is_connected
        if self._compositor.is_connected:
            self._portal.bind({})
            return self._compositor.bind(actions)
        if self._was_connected:
            return dict.fromkeys(actions, f"waits for {self._compositor.name} to answer")
        return self._portal.bind(actions)


def _session_at(path: str) -> Interface:
    return Interface(_OWNER, path, "org.freedesktop.portal.Session")
