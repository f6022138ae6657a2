"""`wherewasi standup`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import read_time
from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.errors import NotFoundError
from wherewasi.model.json_output import iso_time

if TYPE_CHECKING:
    from wherewasi.cli import replies


@click.command(short_help="Print stand-up notes: what is done, in hand and next.")
@click.option(
    "--since",
    metavar="TIME",
    help="Start from a time, such as monday or 2w. The default is your last working day.",
)
@click.option(
    "--all", "everywhere", is_flag=True, help="Cover every project. This is the default outside a repository."
)
@with_json
def standup(invocation: "Invocation[replies.Standup]", since: str | None, everywhere: bool) -> None:
    """Print notes to paste into a stand-up: for each branch, what is done, in hand and next."""
    from wherewasi.history.standup import standup
    from wherewasi.projects import scopes

    start, project = read_time("--since", since), None
    if not everywhere:
        with suppress(NotFoundError):
            project = scopes.project_at(invocation.engine, invocation.folder, instead="")
    notes = standup(invocation.engine, project.id if project else None, start)
    where, wider = (f" in {project.name}", ", and `--all` covers every project") if project else ("", "")
    nothing = f"Nothing was recorded{where} since {notes.since_label}. `--since` looks further back{wider}."
    invocation.answer(
        {"since": iso_time(notes.since), "branches": notes.branches, "text": notes.text},
        notes.text or nothing,
    )


COMMANDS = (standup,)
