"""Commands for a hub's users: joining, their own machines, and sync."""

import sys
from collections.abc import Callable

import click

from wherewasi.cli.hub_operator import OPERATOR_COMMANDS
from wherewasi.cli.invocation import Invocation, json_option, warn, yes_option
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import ago, counted, duration, one_line

hub_option: Callable[[Callable[..., None]], Callable[..., None]] = click.option(
    "--hub", "wanted", metavar="ADDRESS", help="Which one, if you are on several."
)
_ALLOW_HTTP = click.option(
    "--allow-http", is_flag=True, help="Plain HTTP, on a network that encrypts already."
)
_KEEP_IT = "Keep this recovery code somewhere safe. It opens your journal if every machine is lost:"


@click.group(invoke_without_command=True, commands=OPERATOR_COMMANDS)
@json_option
@click.pass_context
def hub(context: click.Context) -> None:
    """Join or run a hub, for your other machines and for teams."""
    if context.invoked_subcommand is None:
        context.invoke(status)


@hub.command()
@json_option
@click.pass_obj
def status(invocation: Invocation) -> None:
    """List the hubs that you have joined."""
    from wherewasi.sync.status import hub_statuses

    found, now = hub_statuses(invocation.engine), invocation.engine.now()
    words = "\n".join(each.sentence(now) for each in found) or "No hub. `wherewasi hub join CODE` joins one."
    invocation.answer({"hubs": [each.shape() for each in found]}, words)


def joining_options(command: Callable[..., None]) -> Callable[..., None]:
    def read(_context: click.Context, _parameter: click.Parameter, code: str) -> str:
        return sys.stdin.buffer.read(10_000).decode(errors="replace") if code == "-" else code

    name = click.option("--name", metavar="NAME", help="What others will see. By default git's user.name.")
    return click.argument("code", callback=read)(name(_ALLOW_HTTP(command)))


@hub.command()
@joining_options
@yes_option
@json_option
@click.pass_obj
def join(invocation: Invocation, code: str, name: str | None, allow_http: bool, yes: bool) -> None:
    """Come in with an invite, a link or a recovery code. `-` reads it from standard input."""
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
    invocation.answer(vars(joined), f"Joined {joined.hub} as {joined.name}. {then}")


@hub.command()
@hub_option
@json_option
@click.pass_obj
def link(invocation: Invocation, wanted: str | None) -> None:
    """Turn personal sync on, and print a code for another of your machines."""
    from wherewasi.sync.machines import link_code

    codes = link_code(invocation.engine, wanted)
    lines = [
        f"On your other machine, within {duration(limits.LINK_SECONDS)}:",
        f"  wherewasi hub join {codes.code}",
        "The code holds your journal's key, so pass it on as you would a password.",
        *(["", _KEEP_IT, f"  {codes.recovery_code}"] if codes.recovery_code else []),
    ]
    invocation.answer(vars(codes), "\n".join(lines))


@hub.command()
@json_option
@click.pass_obj
def recovery(invocation: Invocation) -> None:
    """Print a new recovery code. The old one ends."""
    from wherewasi.sync.machines import recovery_code

    code = recovery_code(invocation.engine)
    invocation.answer({"recovery_code": code}, f"{_KEEP_IT}\n  {code}")


@hub.command()
@json_option
@click.pass_obj
def machines(invocation: Invocation) -> None:
    """List your linked machines."""
    from wherewasi.sync import machines as sync_machines

    found, now = sync_machines.machines(invocation.engine), invocation.engine.now()
    lines = (
        f"{it.id}  linked {ago(now - it.linked_at):10}  {one_line(it.name)}{' (this one)' * it.is_this}"
        for it in found
    )
    shapes = [vars(each) | {"linked_at": iso_time(each.linked_at)} for each in found]
    invocation.answer({"machines": shapes}, "\n".join(lines))


@hub.command()
@click.argument("machine", required=False)
@yes_option
@json_option
@click.pass_obj
def unlink(invocation: Invocation, machine: str | None, yes: bool) -> None:
    """Put a machine out, by default this one, and change the key."""
    from wherewasi.sync import machines as sync_machines

    invocation.confirm(f"Unlink {machine or 'this machine'}? It loses the hub, with your teams there.", yes)
    done = sync_machines.unlink(invocation.engine, machine)
    said = (
        f"Unlinked {one_line(done.machine.name)}. The key has changed, and the old recovery code has ended."
    )
    shape = {"id": done.machine.id, "recovery_code": done.recovery_code}
    invocation.answer(shape, f"{said}\n{_KEEP_IT}\n  {done.recovery_code}")


@hub.command()
@click.argument("name")
@hub_option
@json_option
@click.pass_obj
def name(invocation: Invocation, name: str, wanted: str | None) -> None:
    """Change the name that others see."""
    from wherewasi.sync import join_hub

    answer = join_hub.set_name(invocation.engine, wanted, name)
    invocation.answer(answer, f"You are now {answer['name']}.")


@hub.command()
@click.argument("url")
@hub_option
@_ALLOW_HTTP
@click.option("--unpin", is_flag=True, help="It now has a certificate that the system trusts.")
@json_option
@click.pass_obj
def move(invocation: Invocation, url: str, wanted: str | None, allow_http: bool, unpin: bool) -> None:
    """Follow a hub to a new address."""
    from wherewasi.sync import join_hub

    moved = join_hub.move(invocation.engine, wanted, url, allow_http, unpin)
    invocation.answer({"hub": moved.url}, f"The hub answers at {moved.url}.")


@hub.command()
@hub_option
@click.option("--force", is_flag=True, help="Only forget it here, without asking it.")
@yes_option
@json_option
@click.pass_obj
def leave(invocation: Invocation, wanted: str | None, force: bool, yes: bool) -> None:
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


@click.command()
@json_option
@click.pass_obj
def sync(invocation: Invocation) -> None:
    """Push and pull now."""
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
    invocation.answer(vars(done), (journal if done.journal else off) + teams)


COMMANDS = (hub, sync)
