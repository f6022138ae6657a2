"""`wherewasi calendar`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.json_output import iso_time
from wherewasi.model.snapshots import CALENDAR
from wherewasi.model.text import counted

if TYPE_CHECKING:
    from wherewasi.calendars.upcoming import Outlook
    from wherewasi.cli import replies

_NOTHING_SET = (
    "No calendar or end of day is set. Add `calendar.sources` or `attention.end_of_day` to config.toml, "
    "or use `wherewasi settings`."
)


@click.command(short_help="List the coming nudges for meetings and the end of the day.")
@click.option(
    "--days",
    type=click.IntRange(1, 14),
    default=7,
    metavar="N",
    help="List this many days. The default is 7.",
)
@with_json
def calendar(invocation: "Invocation[replies.Calendar]", days: int) -> None:
    """Read your calendars now, and list when the tray will ask what you were thinking."""
    from wherewasi.calendars.upcoming import look_ahead

    outlook = look_ahead(invocation.engine, days)
    nudges: list[replies.Nudge] = [
        {"at": iso_time(each.at), "trigger": each.trigger, "ahead_of": iso_time(each.ahead_of)}
        for each in outlook.reminders
    ]
    is_set = outlook.checks or invocation.engine.settings.attention.end_of_day is not None
    invocation.answer(
        {"nudges": nudges, "calendars": outlook.checks},
        "\n".join(_lines(outlook, days)) if is_set else _NOTHING_SET,
    )


def _lines(outlook: "Outlook", days: int) -> Iterator[str]:
    for check in outlook.checks:
        yield f"{'ok' if check.ok else 'FAILED'}  {check.name}: {check.detail}"
    if outlook.checks:
        yield ""
    if not outlook.reminders:
        yield f"No nudge is due in the next {counted(days, 'day')}."
    last_day = ""
    for each in outlook.reminders:
        at, ahead_of = (datetime.fromtimestamp(it, UTC).astimezone() for it in (each.at, each.ahead_of))
        why = f"before an event at {ahead_of:%H:%M}" if each.trigger == CALENDAR else "end of the day"
        day = f"{at:%a %d %b}"
        yield f"{day if day != last_day else '':<{len(day)}}  {at:%H:%M}  {why}"
        last_day = day


COMMANDS = (calendar,)
