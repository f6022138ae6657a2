"""Commands that look outside: explore, findings, pin, unpin and offline."""

import signal
import threading
from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import TakesSentences, text_argument
from wherewasi.cli.completion import branch_option
from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.model.text import one_line

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.model.explore_replies import ExploreReply
    from wherewasi.model.places import Project


@click.command(cls=TakesSentences, short_help="Find out what changed while you were away.")
@text_argument("[TOPIC]")
@click.option("--plan", "only_plan", is_flag=True, help="Print what would be sent where, and send nothing.")
@branch_option
@with_json
def explore(
    invocation: "Invocation[ExploreReply | replies.Plan]", text: str, only_plan: bool, branch: str | None
) -> None:
    """Look in git, dependencies, the forge, docs and the web for news about your work, or about TOPIC.

    Ctrl+C stops it, and keeps what was found.
    """
    from wherewasi.cli.output.findings import print_explored, print_plan, source_progress
    from wherewasi.explore import pipeline

    engine, folder = invocation.engine, invocation.folder
    if only_plan:
        planned = pipeline.plan(engine, folder, text, branch)
        invocation.answer({"plan": planned}, lambda: print_plan(planned))
        return
    _ask_about_the_web(invocation, text, branch)
    cancelled = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: cancelled.set())
    try:
        with source_progress(engine.settings.explore.sources) as report:
            done = pipeline.explore(engine, folder, text, branch, report, cancelled)
    finally:
        signal.signal(signal.SIGINT, usual)
    invocation.answer(done.reply(), lambda: print_explored(done))


@click.command(short_help="Show what the last explore found.")
@branch_option
@with_json
def findings(invocation: "Invocation[replies.Findings]", branch: str | None) -> None:
    """Show what the branch's last explore found, the most relevant first. It sends nothing."""
    from wherewasi.card import load
    from wherewasi.cli.output.findings import print_findings

    found = load.findings(invocation.engine, invocation.folder, branch)
    invocation.answer({"findings": found}, lambda: print_findings(found))


@click.command(short_help="Have explore watch a web page.")
@click.argument("url", required=False)
@with_json
def pin(invocation: "Invocation[replies.Pins]", url: str | None) -> None:
    """Have explore report changes to the page at URL, for this project. With none, list the pinned pages."""
    from wherewasi.explore.prepare import pins

    _list_pins(invocation, pins(invocation.engine, _project(invocation), url))


@click.command()
@click.argument("url")
@with_json
def unpin(invocation: "Invocation[replies.Pins]", url: str) -> None:
    """Stop watching a web page."""
    from wherewasi.explore.prepare import pins

    _list_pins(invocation, pins(invocation.engine, _project(invocation), url, wanted=False))


@click.command(short_help="Show or set whether explore stays offline for this project.")
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
@with_json
def offline(invocation: "Invocation[replies.Offline]", state: str | None) -> None:
    """Show or set offline mode, in which explore and the background fetch send nothing for this project."""
    from wherewasi.explore import prepare

    project = _project(invocation)
    is_offline = prepare.offline(invocation.engine, project, None if state is None else state == "on")
    words = (
        "is offline: explore sends nothing. `wherewasi offline off` changes that"
        if is_offline
        else "is not offline: explore may use the network. `wherewasi offline on` changes that"
    )
    invocation.answer({"offline": is_offline}, f"{one_line(project.name)} {words}.")


def _ask_about_the_web(invocation: AnyInvocation, topic: str, branch: str | None) -> None:
    from wherewasi.cli.output.findings import print_plan
    from wherewasi.explore import pipeline, prepare

    if not invocation.may_ask or invocation.engine.settings.explore.web_consent:
        return
    planned = pipeline.plan(invocation.engine, invocation.folder, topic, branch)
    if any(each.needs_consent for each in planned):
        print_plan(planned)
        if click.confirm("\nSearch the web like this, now and from now on?"):
            prepare.allow_web(invocation.engine)
        else:
            click.echo("Not this time. Leave “web” out of `explore.sources` to stop the question.")


def _project(invocation: AnyInvocation) -> "Project":
    from wherewasi.projects.scopes import project_at

    return project_at(invocation.engine, invocation.folder, instead="")


def _list_pins(invocation: "Invocation[replies.Pins]", pins: list[str]) -> None:
    invocation.answer({"pins": pins}, "\n".join(pins) or "No page is pinned. `wherewasi pin URL` pins one.")


COMMANDS = (explore, findings, pin, unpin, offline)
