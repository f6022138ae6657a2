"""Commands for whoever runs a hub. They open its database."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json, yes_option
from wherewasi.cli.server_options import listening_options, with_options
from wherewasi.model import limits
from wherewasi.model.json_output import Extended, iso_time
from wherewasi.model.text import DAY, counted, duration, one_line, size
from wherewasi.system.home import make_private_folder

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.hub.backups import Contents
    from wherewasi.hub.close_account import Revoked
    from wherewasi.hub.database import HubDatabase
    from wherewasi.hub.operator import Account, Invite

_PORT = 8003
_DATABASE: Callable[[Callable[..., None]], Callable[..., None]] = click.option(
    "--database",
    metavar="URL",
    envvar="WHEREWASI_HUB_DATABASE",
    show_envvar=True,
    help="Use a postgresql:// URL or an SQLite file. The default is hub.db in the data folder.",
)


def _place(invocation: AnyInvocation, database: str | None, may_be_new: bool) -> str | Path:
    if database is not None and not database.strip():
        raise click.UsageError("--database is empty.")
    if database:
        return database if ":" in database or "=" in database else invocation.path(Path(database))
    if may_be_new:
        make_private_folder(invocation.home.data_dir)
    return invocation.home.data_dir / "hub.db"


def _hub_database(
    invocation: AnyInvocation, database: str | None, may_be_new: bool = False
) -> "closing[HubDatabase]":
    from wherewasi.hub.database import HubDatabase

    return closing(HubDatabase(_place(invocation, database, may_be_new), must_exist=not may_be_new))


def _file(invocation: AnyInvocation, given: str) -> Path:
    if given == "-" or "://" in given:
        raise click.UsageError("FILE must be a file's name. A database's address goes after --database.")
    return invocation.path(Path(given))


def invite_options(command: Callable[..., None]) -> Callable[..., None]:
    days = click.option(
        "--days",
        type=click.IntRange(1, 365),
        default=limits.INVITE_DAYS,
        metavar="N",
        help=f"Let the invite last this many days. The default is {limits.INVITE_DAYS}.",
    )
    many = "Let this many people use the invite. The default is 1."
    uses = click.option("--uses", type=click.IntRange(1, 1_000), default=1, metavar="N", help=many)
    return days(uses(command))


@click.command()
@listening_options(_PORT)
@_DATABASE
@click.option(
    "--url",
    metavar="URL",
    envvar="WHEREWASI_HUB_URL",
    show_envvar=True,
    help="The address that clients use, if it differs from the one it listens on.",
)
@click.option("--behind-proxy", is_flag=True, help="Trust X-Forwarded-For when counting wrong codes.")
@with_json
def serve(
    invocation: "Invocation[replies.HubServing]",
    /,
    database: str | None,
    url: str | None,
    behind_proxy: bool,
    **given: Any,
) -> None:
    """Run a hub until stopped."""
    from wherewasi.config.settings import ServeSettings
    from wherewasi.hub.server import opened
    from wherewasi.sync.http_transport import checked_url

    wanted, url = with_options(ServeSettings(port=_PORT), **given), url and checked_url(url, allow_http=True)
    with (
        _hub_database(invocation, database, may_be_new=True) as hub_database,
        opened(invocation.home, hub_database, wanted, url, behind_proxy) as hub,
    ):
        first = f"\nMake the first account with:\n  wherewasi hub join {hub.invite}" if hub.invite else ""
        words = f"The hub is at {hub.url} until Ctrl+C.{first}"
        invocation.answer({"url": hub.url, "invite": hub.invite}, words, indent=None)
        hub.listener.serve()


@click.command()
@_DATABASE
@invite_options
@click.option("--rotate", is_flag=True, help="Withdraw the earlier account invites. Teams' invites stay.")
@with_json
def invite(
    invocation: "Invocation[Invite]", database: str | None, days: int, uses: int, rotate: bool
) -> None:
    """For the operator: print a code that makes an account."""
    from wherewasi.hub import operator

    with _hub_database(invocation, database) as hub_database:
        made = operator.invite(hub_database, days * DAY, uses, rotate)
    lines = [
        *([f"Withdrew {counted(made.withdrawn, 'earlier invite')}."] if rotate else []),
        f"For {counted(uses, 'account')}, within {duration(days * DAY)}:",
        f"  wherewasi hub join {made.code}",
    ]
    invocation.answer(made, "\n".join(lines))


@click.command()
@_DATABASE
@with_json
def accounts(invocation: "Invocation[replies.Accounts]", database: str | None) -> None:
    """For the operator: list the accounts, with their teams and what they store."""
    from wherewasi.hub import operator

    with _hub_database(invocation, database) as hub_database:
        found = operator.every_account(hub_database)
    words = "\n".join(map(_account_line, found)) or "No accounts. `wherewasi hub invite` lets someone in."
    invocation.answer({"accounts": found}, words)


def _account_line(account: "Account") -> str:
    facts = (
        "closed" if account.closed_at else counted(account.machines, "machine"),
        size(account.journal_bytes),
        *(f"{each.role} of {each.name}" for each in account.teams),
    )
    return f"{account.id}  {one_line(account.name)}: {one_line(', '.join(facts))}"


@click.command()
@click.argument("name")
@_DATABASE
@click.option(
    "--successor",
    "successors",
    metavar="NAME",
    multiple=True,
    help="The member who takes over any team whose last owner is revoked.",
)
@click.option("--erase", is_flag=True, help="Also delete the hub's copy of their journal.")
@yes_option
@with_json
def revoke(
    invocation: "Invocation[Revoked]",
    name: str,
    database: str | None,
    successors: tuple[str, ...],
    erase: bool,
    yes: bool,
) -> None:
    """For the operator: close an account for good, by its name or id. It leaves every team."""
    from wherewasi.hub import close_account

    invocation.confirm(f"Close the account of {name} for good?", yes)
    with _hub_database(invocation, database) as hub_database:
        done = close_account.revoke(hub_database, name, successors, erase)
    lines = [
        f"Revoked {one_line(done.name)}. Their tokens and codes have ended.",
        *(
            f"They have left {one_line(each.name)}"
            + (f", which {one_line(each.successor)} now owns." if each.successor else ".")
            for each in done.teams
        ),
        *(["The hub's copy of their journal is erased."] if erase else []),
    ]
    invocation.answer(done, "\n".join(lines))


@click.command()
@click.argument("file")
@_DATABASE
@click.option("--force", is_flag=True, help="Replace FILE whatever it holds.")
@click.option(
    "--replace",
    is_flag=True,
    expose_value=False,
    help="Replace an earlier backup, which is also the default.",
)
@with_json
def backup(
    invocation: "Invocation[Extended[Contents, replies.HubBackup]]",
    file: str,
    database: str | None,
    force: bool,
) -> None:
    """For the operator: write the whole hub to FILE. The hub may keep running.

    An earlier backup is replaced if the hub has all that it holds.
    """
    from wherewasi.hub import backups
    from wherewasi.system.atomic_write import explained
    from wherewasi.system.home_files import refuse_own_files

    path = _file(invocation, file)
    with explained(path):
        refuse_own_files(invocation.home, path)
    with _hub_database(invocation, database) as hub_database:
        held = backups.back_up(hub_database, path, force)
    words = (
        f"Wrote {_counts(held)} to {path}.\nIt holds the hub's keys and the teams' notes: keep it private."
    )
    invocation.answer(Extended(held, {"file": path}), words)


@click.command()
@click.argument("file")
@_DATABASE
@click.option("--replace", is_flag=True, help="Discard the hub that the database holds. Stop it first.")
@click.option("--dry-run", is_flag=True, help="Only check that FILE is whole.")
@with_json
def restore(
    invocation: "Invocation[Extended[Contents, replies.HubRestore]]",
    file: str,
    database: str | None,
    replace: bool,
    dry_run: bool,
) -> None:
    """For the operator: load a backup, from either kind of database into either."""
    from wherewasi.hub import backups

    held = backups.check(path := _file(invocation, file))
    what = f"{_counts(held)}, as of {iso_time(held.made_at)}"
    if dry_run:
        invocation.answer(Extended(held, {"file": path, "database": None}), f"{path} is whole: {what}.")
        return
    label = backups.restore(_place(invocation, database, may_be_new=True), path, replace)
    then = "Serve it, and its clients hand back what is newer. Repeat any `hub revoke` made since then."
    invocation.answer(
        Extended(held, {"file": path, "database": label}), f"Restored {what}, to {label}.\n{then}"
    )


def _counts(held: "Contents") -> str:
    return f"{counted(held.accounts, 'account')} and {counted(held.records, 'record')}"


OPERATOR_COMMANDS = (serve, invite, accounts, revoke, backup, restore)
