"""Says when a meeting or the end of the day is near."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer

from wherewasi.calendars import saved_times, schedule, upcoming
from wherewasi.calendars.saved_times import Agenda
from wherewasi.calendars.sources import Source, sources_in
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi_desktop.runtime.child_process import ChildProcess
from wherewasi_desktop.runtime.workers import WorkerThread

# Timers stand still in a suspend and ignore a change of the clock, so none is trusted for longer.
_POLL_SECONDS = 10
_TRY_BY_HAND = "`wherewasi calendar` reads them in a terminal, and shows why."


class Reminders(QObject):
    """Calendars are read by a child process, which leaves their start times in a file."""

    def __init__(self, engine: Engine, due: Callable[[str], None]) -> None:
        """`due` gets the trigger: `CALENDAR` or `END_OF_DAY`."""
        super().__init__()
        self._engine, self._due = engine, due
        self._schedule = schedule.Schedule()
        self._sources: list[Source] = []
        self._agenda: Agenda = {}
        # A calendar file may be on a share that hangs.
        self._worker = WorkerThread("calendar", self._read_failed)
        self._is_reading = False
        self._failure: tuple[float, str] | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)
        self._child = ChildProcess("wherewasi.calendars", "reading the calendars")
        self._child.setStandardErrorFile(ChildProcess.nullDevice())  # a traceback might quote an address
        self._child.ended.connect(self._child_ended)
        self._child.not_started.connect(self._child_not_started)

    @property
    def checks(self) -> list[Check]:
        failed = [Check("calendars", False, self._failure[1])] if self._failure else []
        return upcoming.checks(self._agenda, self._sources, self._engine.now()) + failed

    @property
    def is_busy(self) -> bool:
        return self._is_reading or self._child.is_running

    def apply_settings(self) -> None:
        """Take up the calendar settings. Call it at the start, and when they change."""
        home, settings = self._engine.home, self._engine.settings
        self._sources, self._failure = sources_in(settings.calendar, home.config_dir), None
        # A slip in config.toml reads as no calendars, and must not cost the last known times.
        if not self._sources and not settings.problems:
            self._child.kill()
            with suppress(OSError):
                saved_times.discard(home)
        self.poll()

    def poll(self) -> None:
        if self._sources and not self._is_reading:
            self._is_reading = True
            emails = self._engine.settings.calendar.emails
            self._worker.run(partial(self._read_agenda, self._sources, emails), self._take_agenda)
        self._remind()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._child.shut_down()

    def _remind(self) -> None:
        now, end_of_day = self._engine.now(), self._engine.settings.attention.end_of_day
        if not self._sources and end_of_day is None:
            self._timer.stop()
            return
        coming = schedule.coming(saved_times.starts(self._agenda, self._sources), end_of_day, now)
        wait = min([_POLL_SECONDS, *(each.at - now for each in coming if each.at > now)])
        self._timer.start(int(wait * 1000) + 1)
        if trigger := self._schedule.take(coming, now):
            self._due(trigger)

    def _read_agenda(self, sources: list[Source], emails: tuple[str, ...]) -> tuple[Agenda, bool]:
        known = saved_times.load(self._engine.home)
        return known, bool(saved_times.stale(known, sources, emails, self._engine.now()))

    def _take_agenda(self, found: tuple[Agenda, bool]) -> None:
        self._is_reading = False
        self._agenda, is_stale = found
        is_resting = (
            self._failure and 0 <= self._engine.now() - self._failure[0] < saved_times.REFRESH_SECONDS
        )
        if is_stale and self._sources and not self._child.is_running and not is_resting:
            self._child.launch_for(self._engine.home)
            self._child.kill_after((len(self._sources) + 1) * limits.CALENDAR_SECONDS * 1000)
        self._remind()

    def _read_failed(self, error: WherewasiError) -> None:
        self._is_reading = False
        self._failure = (self._engine.now(), f"{error.message} {error.hint}")

    def _child_not_started(self) -> None:
        self._set_failure("Cannot start reading the calendars. If wherewasi was moved, restart the tray.")

    def _child_ended(self, has_succeeded: bool) -> None:
        output = self._child.read_output().decode(errors="replace").strip()
        failure = output or f"Reading the calendars stopped short. {_TRY_BY_HAND}"
        self._set_failure(None if has_succeeded else failure)
        if not self._is_reading:
            self._is_reading = True
            # Without asking what is stale: a file that never stops changing must not keep a child running.
            self._worker.run(lambda: (saved_times.load(self._engine.home), False), self._take_agenda)

    def _set_failure(self, failure: str | None) -> None:
        self._failure = (self._engine.now(), failure) if failure and self._sources else None
