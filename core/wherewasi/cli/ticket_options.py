"""What the `ticket` commands share: naming a ticket, meeting a conflict, and answering."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json
from wherewasi.cli.team import team_option
from wherewasi.model.teams import OnConflict

if TYPE_CHECKING:
    from wherewasi.tickets.open_ticket import Ticket

Command = Callable[..., None]
_Reply = TypeVar("_Reply", bound=Mapping[str, Any])


def in_team(default: str, positional: bool = True) -> Callable[[Command], Command]:
    """The command gets the invocation, `key` and `wanted`. With `positional`, ID may stand for --ticket."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(invocation: AnyInvocation, /, key: str | None, named: str | None = None, **rest: Any) -> None:
            if key and named:
                raise click.UsageError("Name the ticket once.")
            command(invocation, key=key or named, **rest)

        option = click.option(
            "-t", "--ticket", "key", metavar="ID", help=f"Choose the ticket. The default is {default}."
        )
        made = option(team_option(with_json(run)))
        return click.argument("named", metavar="[ID]", required=False)(made) if positional else made

    return decorate


def on_ticket(positional: bool = True) -> Callable[[Command], Command]:
    """The command gets the invocation and the `ticket`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(invocation: AnyInvocation, key: str | None, wanted: str | None, **rest: Any) -> None:
            command(invocation, _find(invocation, key, wanted), **rest)

        return in_team("the one in this branch's name", positional)(run)

    return decorate


def conflict_options(command: Command) -> Command:
    """The command gets both options as `way`."""

    @click.option("--review", is_flag=True, help="If it meets a conflict, ask an owner to review it.")
    @click.option("--force", is_flag=True, help="Apply it despite a conflict. Only an owner may.")
    @wraps(command)
    def run(review: bool, force: bool, **rest: Any) -> None:
        command(way=OnConflict(review, force), **rest)

    return run


def answer(invocation: Invocation[_Reply], reply: _Reply, words: str) -> None:
    for notice in reply.get("notices", ()):
        warn(notice)
    invocation.answer(reply, words)


def _find(invocation: AnyInvocation, key: str | None, wanted: str | None) -> "Ticket":
    from wherewasi.tickets.open_ticket import find_ticket

    return find_ticket(invocation.engine, key, wanted, None if key and wanted else invocation.folder)
