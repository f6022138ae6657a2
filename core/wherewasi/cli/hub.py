"""Commands for a hub's users: joining it, and linking their own machines."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import click

from wherewasi.cli.hub_operator import OPERATOR_COMMANDS
from wherewasi.cli.invocation import Invocation, run_by_default, with_json, yes_option
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import ago, duration, one_line

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.sync.join_hub import Joined
    from wherewasi.sync.machines import Codes
    from wherewasi.teams.replies import NameChange

hub_option: Callable[[Callable[..., None]], Callable[..., None]] = click.option(
    "--hub", "wanted", metavar="ADDRESS", help="Choose the hub, if you have joined several."
)
_ALLOW_HTTP = click.option(
    "--allow-http", is_flag=True, help="Allow plain HTTP, on a network that is already encrypted."
)
_KEEP_IT = "Keep this recovery code somewhere safe. It opens your journal if every machine is lost:"


@click.group(invoke_without_command=True, commands=OPERATOR_COMMANDS)
@with_json
def hub(invocation: "Invocation[replies.Hubs]") -> None:
    """Join or run a hub, for your other machines and for teams."""
    run_by_default(status)


@hub.command()
@with_json
def status(invocation: "Invocation[replies.Hubs]") -> None:
    """List the hubs that you have joined."""
    from wherewasi.sync.status import hub_statuses

    found, now = hub_statuses(invocation.engine), invocation.engine.now()
    words = "\n".join(each.sentence(now) for each in found) or "No hub. `wherewasi hub join CODE` joins one."
    invocation.answer({"hubs": found}, words)


def joining_options(command: Callable[..., None]) -> Callable[..., None]:
    def read(_context: click.Context, _parameter: click.Parameter, code: str) -> str:
        return sys.stdin.buffer.read(10_000).decode(errors="replace") if code == "-" else code

    name = click.option(
        "--name", metavar="NAME", help="Give the name that others will see. The default is git's user.name."
    )
    return click.argument("code", callback=read)(name(_ALLOW_HTTP(command)))


@hub.command()
@joining_options
@yes_option
@with_json
def join(invocation: "Invocation[Joined]", code: str, name: str | None, allow_http: bool, yes: bool) -> None:
    """Join a hub with an invite, a link code or a recovery code. `-` reads it from standard input."""
    from wherewasi.model.hub_protocol import LINKING, Code
    from wherewasi.sync import join_hub

    if (read := Code.read(code)).is_personal:
        invocation.confirm(f"{LINKING}\nSync your journal through {read.url}?", yes)
    joined = join_hub.join(invocation.engine, code, name, allow_http)
    if joined.team:
        then = f"You are in {joined.team}: see `wherewasi team timeline`."
    elif joined.journal:
        then = "Your journal syncs through it. `wherewasi sync` does so now."
    else:
        then = "`wherewasi hub link` syncs your journal, and `wherewasi team create NAME` starts a team."
    invocation.answer(joined, f"Joined {joined.hub} as {joined.name}. {then}")


@hub.command()
@hub_option
@with_json
def link(invocation: "Invocation[Codes]", wanted: str | None) -> None:
    """Turn personal sync on, and print a code for another of your machines."""
    from wherewasi.sync.machines import link_code

    codes = link_code(invocation.engine, wanted)
    lines = [
        f"On your other machine, within {duration(limits.LINK_SECONDS)}:",
        f"  wherewasi hub join {codes.code}",
        "The code holds your journal's key, so pass it on as you would a password.",
        *(["", _KEEP_IT, f"  {codes.recovery_code}"] if codes.recovery_code else []),
    ]
    invocation.answer(codes, "\n".join(lines))


@hub.command()
@with_json
def recovery(invocation: "Invocation[replies.RecoveryCode]") -> None:
    """Print a new recovery code. The old one stops working."""
    from wherewasi.sync.machines import recovery_code

    code = recovery_code(invocation.engine)
    invocation.answer({"recovery_code": code}, f"{_KEEP_IT}\n  {code}")


@hub.command()
@with_json
def machines(invocation: "Invocation[replies.Machines]") -> None:
    """List your linked machines."""
    from wherewasi.sync.machines import machines

    found, now = machines(invocation.engine), invocation.engine.now()
    lines = []
    for each in found:
        mark = " (this one)" if each.is_this else ""
        lines.append(f"{each.id}  linked {ago(now - each.linked_at):10}  {one_line(each.name)}{mark}")
    invocation.answer({"machines": found}, "\n".join(lines))


@hub.command()
@click.argument("machine", required=False)
@yes_option
@with_json
def unlink(invocation: "Invocation[replies.Unlinked]", machine: str | None, yes: bool) -> None:
    """Unlink a machine (this one by default) and change the sync key."""
    from wherewasi.sync.machines import unlink

    invocation.confirm(f"Unlink {machine or 'this machine'}? It loses the hub, with your teams there.", yes)
    done = unlink(invocation.engine, machine)
    said = (
        f"Unlinked {one_line(done.machine.name)}. The key has changed, and the old recovery code has ended."
    )
    invocation.answer(
        {"id": done.machine.id, "recovery_code": done.recovery_code},
        f"{said}\n{_KEEP_IT}\n  {done.recovery_code}",
    )


@hub.command()
@click.argument("name")
@hub_option
@with_json
def name(invocation: "Invocation[NameChange]", name: str, wanted: str | None) -> None:
    """Change the name that others see."""
    from wherewasi.sync import join_hub

    answer = cast("NameChange", join_hub.set_name(invocation.engine, wanted, name))
    invocation.answer(answer, f"You are now {answer['name']}.")


@hub.command()
@click.argument("url")
@hub_option
@_ALLOW_HTTP
@click.option(
    "--unpin",
    is_flag=True,
    help="Drop the pinned certificate, if the hub now has one that the system trusts.",
)
@with_json
def move(
    invocation: "Invocation[replies.HubAddress]", url: str, wanted: str | None, allow_http: bool, unpin: bool
) -> None:
    """Change the address at which this machine reaches a hub."""
    from wherewasi.sync import join_hub

    moved = join_hub.move(invocation.engine, wanted, url, allow_http, unpin)
    invocation.answer({"hub": moved.url}, f"The hub answers at {moved.url}.")


@hub.command()
@hub_option
@click.option("--force", is_flag=True, help="Only forget the hub on this machine, without contacting it.")
@yes_option
@with_json
def leave(invocation: "Invocation[replies.HubAddress]", wanted: str | None, force: bool, yes: bool) -> None:
    """Close your account: it leaves every team, and the hub erases its copy of your journal."""
    from wherewasi.sync import join_hub

    if force:
        invocation.confirm("Delete this machine's key to the hub? Coming back takes a new code.", yes)
    elif yes or invocation.may_ask:
        invocation.confirm("Close your account, for all of your machines? Their journals stay.", yes)
    else:
        cause = "This closes your account for all of your machines, and there is no terminal to ask in."
        raise InvalidError(cause, "Add --yes.")
    left = join_hub.leave(invocation.engine, wanted, force)
    invocation.answer({"hub": left.url}, f"Left {left.url}. Your journal here is as it was.")


COMMANDS = (hub,)
