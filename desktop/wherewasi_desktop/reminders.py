"""Saying when a meeting or the end of the day is near."""

from collections.abc import Callable

from wherewasi.engine import Engine
from wherewasi.operations.doctor import Check


class Reminders:
    def __init__(self, engine: Engine, due: Callable[[str], None]) -> None:
        """`due` gets the trigger: `CALENDAR` or `END_OF_DAY`."""
        self.checks: list[Check] = []

    def apply_settings(self) -> None:
        """At the start, and when they change."""

    def close(self) -> None: ...
