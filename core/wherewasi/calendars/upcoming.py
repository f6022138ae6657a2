"""The coming nudges, and how each calendar is doing. Only `look_ahead` loads the parser."""

from msgspec import Struct

from wherewasi.calendars import saved_times, schedule
from wherewasi.calendars.saved_times import Agenda
from wherewasi.calendars.schedule import Reminder
from wherewasi.calendars.sources import Source, sources_in
from wherewasi.engine import Engine
from wherewasi.model.health_checks import Check
from wherewasi.model.text import DAY


class Outlook(Struct, frozen=True):
    reminders: list[Reminder]
    checks: list[Check]


def look_ahead(engine: Engine, days: int) -> Outlook:
    """Reads every calendar now. A running tray takes up the result."""
    from wherewasi.calendars.refresh import refresh

    settings = engine.settings
    known = refresh(engine.home, settings.calendar, engine.now, only_stale=False)
    sources, now = sources_in(settings.calendar, engine.home.config_dir), engine.now()
    coming = schedule.coming(saved_times.starts(known, sources), settings.attention.end_of_day, now, days)
    return Outlook(
        [it for it in coming if now <= it.ahead_of <= now + days * DAY], checks(known, sources, now)
    )


def checks(known: Agenda, sources: list[Source], now: float) -> list[Check]:
    found = []
    for source in sources:
        namesakes = [each for each in sources if each.label == source.label]
        name = f"calendar {source.label}" + (
            f" ({namesakes.index(source) + 1})" if len(namesakes) > 1 else ""
        )
        reading = known.get(source.key)
        is_ok = not (reading and reading.problem)
        found.append(Check(name, is_ok, reading.describe(now) if reading else "Not read yet."))
    return found
