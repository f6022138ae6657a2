"""`doctor --live`: the user goes through the daily loop, and each step is judged by what the tray saw."""

import platform
import time
from collections.abc import Callable, Iterator

from wherewasi import __version__
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.model.live_check import NOT_OPENED, OPENED, OTHER, UNPLACED, UNWATCHED, LiveFacts
from wherewasi.setup.out_of_sight import out_of_sight
from wherewasi.system.home import Home
from wherewasi.system.tray_client import CARD, LIVE, ask_tray

_POLL_SECONDS = 0.1
# For what the tray does by itself, with no one to wait for.
_REACTION_SECONDS = 15
_FOCUS_FAULTS = {
    UNWATCHED: "The editor's repository is not watched. Run `wherewasi watch` in it.",
    UNPLACED: "An editor was seen, but nothing tied it to a watched repository. Try `wherewasi setup vscode` "
    "or `wherewasi setup neovim`, or put the folder's name in its title.",
    OTHER: "No window that had the focus was known as an editor on a watched repository.",
}


class LiveCheck:
    def __init__(self, home: Home, instruct: Callable[[str], None]) -> None:
        self._home, self._instruct = home, instruct

    def run(self) -> Iterator[Check]:
        """Yield each step's result. A step that fails does not keep the later ones from being tried."""
        system = f"{platform.system()} {platform.release()} on {platform.machine()}"
        yield Check("system", True, f"wherewasi {__version__}, Python {platform.python_version()}, {system}.")
        yield from out_of_sight([])
        try:
            yield from self._walk(self._ask("begin"))
            self._ask("end")
        except UnavailableError:  # its own words would name the log's path
            yield Check("tray", False, "It is not running, or does not answer. Start `wherewasi tray` anew.")

    def _walk(self, facts: LiveFacts) -> Iterator[Check]:
        if not facts.watches_any:
            yield Check("tray", False, "It watches nothing. Run `wherewasi watch` in a repository.")
            return
        failed = ", ".join(facts.failed_checks)
        more = f" `wherewasi doctor` says more about: {failed}." if failed else ""
        yield Check("tray", True, f"Running with {facts.desktop}.{more}")
        # All at once, since the user will not be looking at this terminal.
        self._instruct("1. Switch to your editor, on a file of a watched repository, and then leave it.")
        self._instruct(f"2. Press {facts.hotkey}." if facts.hotkey else "2. Wait for the card.")
        self._instruct("3. When the card shows, press Enter for Take me back. Then come back here.")
        yield self._focus()
        yield self._hotkey()
        yield self._card()
        yield self._take_me_back()

    def _focus(self) -> Check:
        facts = self._await(lambda seen: seen.has_left_editor)
        if facts.editor is None:
            faults = (fault for kind, fault in _FOCUS_FAULTS.items() if kind in facts.others_seen)
            return Check("focus", False, next(faults, "No change of window was noticed."))
        if not facts.has_left_editor:
            return Check("focus", False, f"The editor was seen ({facts.editor}), but leaving it was not.")
        file = "and which file was open" if facts.knows_file else "but not which file was open"
        return Check("focus", True, f"It saw the editor ({facts.editor}) and your leaving, {file}.")

    def _hotkey(self) -> Check:
        if (hotkey := self._ask().hotkey) is None:
            return Check("hotkey", False, "No key is bound to the card. Choose one in Settings.")
        if self._await(lambda seen: seen.is_hotkey_pressed).is_hotkey_pressed:
            return Check("hotkey", True, f"{hotkey} arrived.")
        remedy = "Another app may hold it, so choose another in Settings."
        return Check("hotkey", False, f"{hotkey} did not arrive. {remedy}")

    def _card(self) -> Check:
        if not self._ask().is_hotkey_pressed:
            ask_tray(self._home, CARD)
        facts = self._await(
            lambda seen: bool(seen.going_back) or (seen.card_has_keyboard and seen.is_card_checked),
            _REACTION_SECONDS,
        )
        remedy = "`wherewasi resume` may say why."
        if not facts.is_card_shown:
            return Check("card", False, f"It did not appear. {remedy}")
        if not facts.card_has_keyboard:
            return Check("card", False, "It appeared, but the desktop did not give it the keyboard.")
        if not (facts.is_card_checked or facts.going_back):
            return Check("card", False, f"It appeared, but git did not answer. {remedy}")
        return Check("card", True, "It appeared, and took the keyboard.")

    def _take_me_back(self) -> Check:
        name = "Take me back"
        if not self._ask().is_card_shown:
            return Check(name, False, "Not tried, since there was no card.")
        outcome = self._await(lambda seen: seen.going_back is not None).going_back
        if outcome == NOT_OPENED:
            return Check(name, False, "No file was opened. `wherewasi back` says why.")
        if outcome != OPENED:
            return Check(name, False, "It was not pressed, or the editor's command did not return.")
        if self._await(lambda seen: seen.is_back_in_editor, _REACTION_SECONDS).is_back_in_editor:
            return Check(name, True, "The file was opened, and the editor came to the front.")
        return Check(name, False, "The file was opened, but the editor was not seen to come to the front.")

    def _await(self, has_happened: Callable[[LiveFacts], bool], seconds: float | None = None) -> LiveFacts:
        """Return the facts as soon as something has happened, or when its time is up."""
        deadline = time.monotonic() + (seconds or limits.LIVE_STEP_SECONDS)
        while not has_happened(facts := self._ask()) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return facts

    def _ask(self, action: str = "read") -> LiveFacts:
        reply = ask_tray(self._home, LIVE, action=action)
        if reply is None or "facts" not in reply:  # a tray that was started before an upgrade has none
            raise UnavailableError("The tray is not running.", "Start `wherewasi tray`.")
        return LiveFacts(**reply["facts"])
