"""`wherewasi thin`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.json_output import Extended, iso_time
from wherewasi.model.text import counted, size

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.history.thin import Thinned


_MOST_DAYS = 100_000


@click.command(short_help="Drop old snapshots that have no note.")
@click.option(
    "--days", type=click.IntRange(1, _MOST_DAYS), metavar="N", help="Use N instead of `thin_after_days`."
)
@click.option("--dry-run", is_flag=True, help="Only report what would be dropped.")
@with_json
def thin(
    invocation: "Invocation[Extended[Thinned, replies.Thinning]]", days: int | None, dry_run: bool
) -> None:
    """Drop snapshots that are older than `thin_after_days` and have no note, except the last of each day."""
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.history.thin import thin

    with progress_bar() as progress:
        thinned = thin(invocation.engine, days, dry_run, progress)
    if thinned.before is None:
        words = "Every snapshot is kept. Give --days N, or set `thin_after_days` under [retention]."
    elif not thinned.count:
        words = "There is nothing to thin."
    else:
        verb = "Would drop" if dry_run else "Dropped"
        words = f"{verb} {counted(thinned.count, 'snapshot')} without a note ({size(thinned.bytes)})."
    before = None if thinned.before is None else iso_time(thinned.before)
    invocation.answer(Extended(thinned, {"before": before, "dry_run": dry_run}), words)


COMMANDS = (thin,)
