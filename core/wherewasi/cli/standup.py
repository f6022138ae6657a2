"""`wherewasi standup`."""

from contextlib import suppress

import click

from wherewasi.cli.arguments import read_time
from wherewasi.cli.calendar import calendar
from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.model.errors import NotFoundError
from wherewasi.model.json_output import iso_time


@click.command(short_help="Print stand-up notes: what is done, in hand and next.")
@click.option(
    "--since", metavar="TIME", help="Such as monday or 2w. The last earlier day with work unless given."
)
@click.option("--all", "everywhere", is_flag=True, help="Every project, as it is outside a repository.")
@json_option
@click.pass_obj
def standup(invocation: Invocation, since: str | None, everywhere: bool) -> None:
    """Print notes to paste into a stand-up: for each branch, what is done, in hand and next."""
    from wherewasi.history import standup as gathering
    from wherewasi.projects import scopes

    start, project = read_time("--since", since), None
    if not everywhere:
        with suppress(NotFoundError):
            project = scopes.project_at(invocation.engine, invocation.folder, instead="")
    notes = gathering.standup(invocation.engine, project.id if project else None, start)
    branches = [
        vars(news) | {"project": vars(news.project), "noted_at": news.noted_at and iso_time(news.noted_at)}
        for news in notes.branches
    ]
    where, wider = (f" in {project.name}", ", and `--all` covers every project") if project else ("", "")
    nothing = (
        f"No notes, commits or changes{where} since {notes.since_label}. `--since` looks further back{wider}."
    )
    invocation.answer(
        {"since": iso_time(notes.since), "branches": branches, "text": notes.text}, notes.text or nothing
    )


COMMANDS = (standup, calendar)
