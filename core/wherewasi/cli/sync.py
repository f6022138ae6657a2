"""`wherewasi sync`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, warn, with_json
from wherewasi.model.text import counted

if TYPE_CHECKING:
    from wherewasi.sync.all_hubs import Synced


@click.command()
@with_json
def sync(invocation: "Invocation[Synced]") -> None:
    """Sync your journal and your teams with their hubs now."""
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.search import worker_schedule
    from wherewasi.sync import all_hubs

    with progress_bar() as progress:
        done = all_hubs.sync(invocation.engine, progress)
    if done.added + done.revised and worker_schedule.is_model_wanted(invocation.engine):
        worker_schedule.start(invocation.engine)
    if done.unreadable:
        warn(f"{counted(done.unreadable, 'record')} on the hub could not be opened: no key fits.")
    journal = (
        f"Sent {done.sent:,}; {done.added:,} new, {done.revised:,} revised and {done.erased:,} erased here."
    )
    off = "Your journal does not sync; `wherewasi hub link` turns that on."
    teams = f" {counted(done.team_news, 'change')} in your teams." if done.team_news else ""
    invocation.answer(done, (journal if done.journal else off) + teams)


COMMANDS = (sync,)
