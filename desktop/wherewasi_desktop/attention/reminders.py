"""Saying when a meeting or the end of the day is near."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QProcess, Qt, QTimer

from wherewasi.calendars import saved_times, schedule, upcoming
from wherewasi.calendars.saved_times import Agenda
from wherewasi.calendars.sources import Source, sources_in
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.runtime.workers import WorkerThread

# Timers stand still in a suspend and ignore a change of the clock, so none is trusted for longer.
_POLL_SECONDS = 10
_ENDING_MS = 2000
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
        self._child: QProcess | None = None
        self._failure: tuple[float, str] | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)
        self._overdue = QTimer(self, singleShot=True)
        self._overdue.timeout.connect(self._end_child)

    @property
    def checks(self) -> list[Check]:
        failed = [Check("calendars", False, self._failure[1])] if self._failure else []
        return upcoming.checks(self._agenda, self._sources, self._engine.now()) + failed

    @property
    def is_busy(self) -> bool:
        return self._is_reading or self._child is not None

    def apply_settings(self) -> None:
        """At the start, and when they change."""
        home, settings = self._engine.home, self._engine.settings
        self._sources, self._failure = sources_in(settings.calendar, home.config_dir), None
        # A slip in config.toml reads as no calendars, and must not cost the last known times.
        if not self._sources and not settings.problems:
            self._end_child()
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
        if child := self._child:
            child.blockSignals(True)
            self._end_child()
            child.waitForFinished(_ENDING_MS)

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
        self._is_reading, (self._agenda, is_stale) = False, found
        is_resting = (
            self._failure and 0 <= self._engine.now() - self._failure[0] < saved_times.REFRESH_SECONDS
        )
        if is_stale and self._sources and not self._child and not is_resting:
            self._start_child()
        self._remind()

    def _read_failed(self, error: WherewasiError) -> None:
        self._is_reading, self._failure = False, (self._engine.now(), f"{error.message} {error.hint}")

    def _start_child(self) -> None:
        home, self._child = self._engine.home, QProcess(self)
        self._child.setStandardErrorFile(QProcess.nullDevice())  # a traceback might quote an address
        self._child.finished.connect(self._child_ended)
        self._child.errorOccurred.connect(self._child_failed)
        self._overdue.start((len(self._sources) + 1) * limits.CALENDAR_SECONDS * 1000)
        program, *arguments = module_command("wherewasi.calendars")
        self._child.start(program, [*arguments, str(home.config_dir), str(home.data_dir)])

    def _end_child(self) -> None:
        if self._child:
            self._child.kill()

    def _child_failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._release("Cannot start reading the calendars. If wherewasi was moved, restart the tray.")

    def _child_ended(self, code: int, status: QProcess.ExitStatus) -> None:
        assert self._child
        said = bytes(self._child.readAllStandardOutput().data()).decode(errors="replace").strip()
        has_failed = code or status != QProcess.ExitStatus.NormalExit
        self._release(
            (said or f"Reading the calendars stopped short. {_TRY_BY_HAND}") if has_failed else None
        )
        if not self._is_reading:
            self._is_reading = True
            # Without asking what is stale: a file that never stops changing must not keep a child running.
            self._worker.run(lambda: (saved_times.load(self._engine.home), False), self._take_agenda)

    def _release(self, failure: str | None) -> None:
        self._overdue.stop()
        if self._child:
            self._child.deleteLater()
        self._child = None
        self._failure = (self._engine.now(), failure) if failure and self._sources else None
