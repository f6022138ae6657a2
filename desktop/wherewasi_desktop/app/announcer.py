"""What the tray says of itself: that it runs, what it has done, and what needs putting right."""

from collections.abc import Callable, Iterable

from wherewasi.model.health_checks import Check
from wherewasi.model.places import Place
from wherewasi.model.text import counted
from wherewasi_desktop.app.hotkeys import Hotkeys
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.card.explore.state import ExploreRun


class Announcer:
    def __init__(
        self,
        notices: Notices,
        hotkeys: Hotkeys,
        observer: AttentionObserver,
        problems: Callable[[], list[str]],
    ) -> None:
        self._notices, self._hotkeys = notices, hotkeys
        self._observer, self._problems = observer, problems

    def greet(self, desktop_checks: Iterable[Check]) -> None:
        """Say how to begin, or else the first thing that this desktop cannot do."""
        if not self._observer.checkouts.places and not self._problems():
            self.say_running()
        elif limit := next((check for check in desktop_checks if not check.ok), None):
            self._notices.say_once_ever(limit.detail, self._how_to_use())

    def say_running(self) -> None:
        watched = len(self._observer.checkouts.places)
        start = "Run `wherewasi watch` in a repository, or choose one in the tray menu."
        message = f"Running, and watching {counted(watched, 'checkout') if watched else 'nothing yet'}."
        self._notices.say(message, self._how_to_use() if watched else start)

    def say_problems(self) -> None:
        if problems := self._problems():
            more = f"`wherewasi doctor` lists {len(problems) - 1} more." if problems[1:] else ""
            self._notices.say(problems[0], more)

    def say_explored(self, place: Place, run: ExploreRun) -> None:
        """Say that an explore has ended, without its findings, since the screen may be shared by now."""
        if run.failure:
            self._notices.say_error(run.failure)
        else:
            key = self._hotkeys.key_or_command("resume")
            self._notices.say(f"Explored {place.label}: {run.tally}.", f"{key} shows the card.")

    def _how_to_use(self) -> str:
        capture, resume = map(self._hotkeys.key_or_command, ("capture", "resume"))
        return f"{capture} leaves a note, and {resume} shows it."
