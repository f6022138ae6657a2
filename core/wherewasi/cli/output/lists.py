"""The log, the projects and the doctor's checks in a terminal."""

from typing import TYPE_CHECKING

from rich.text import Text

from wherewasi.cli.output.console import columns, line, make_console, wrapped
from wherewasi.model.health_checks import Check
from wherewasi.model.ids import short_id
from wherewasi.model.project_summaries import ProjectSummary
from wherewasi.model.text import ago, counted, one_line, shorten
from wherewasi.model.timeline import local_time
from wherewasi.store.snapshots import LoggedSnapshot

if TYPE_CHECKING:
    from wherewasi.local_history.lately_lost import LostFiles

_BRANCH_CHARS = 28
_DETAILED_LOG_WIDTH = 50


def print_log(logged: list[LoggedSnapshot], now: float, with_branch: bool, more: bool) -> None:
    console = make_console()
    if not logged:
        console.print("Nothing here yet. `wherewasi capture` takes a snapshot.")
        return
    # In a narrow terminal the time and trigger give way to the headline.
    branch_chars = min(console.width // 4, _BRANCH_CHARS)
    with_details = console.width - branch_chars * with_branch >= _DETAILED_LOG_WIDTH
    table = columns("fixed", *["right", "fixed"] * with_details, *["fixed"] * with_branch, "fill")
    for each in logged:
        moment = each.moment
        table.add_row(
            line(short_id(moment.id), "yellow"),
            *[line(ago(now - moment.at), "dim"), line(moment.trigger, "dim")] * with_details,
            *[line(shorten(each.branch or "detached", branch_chars), "blue")] * with_branch,
            line(moment.label, "bold" if moment.hypothesis and not moment.retired else ""),
        )
    console.print(table)
    if more:
        console.print(line("There are older ones; --limit shows more.", "dim"))


def print_versions(logged: list[LoggedSnapshot], now: float, more: bool) -> None:
    console = make_console()
    if not logged:
        console.print("That file has no version. The tray keeps one at each save of a changed file.")
        return
    table = columns("fixed", "fixed", "right", "fixed", "fill")
    for each in logged:
        moment = each.moment
        table.add_row(
            line(short_id(moment.id), "yellow"),
            line(f"{local_time(moment.at):%a %H:%M:%S}"),
            line(ago(now - moment.at), "dim"),
            line(shorten(each.branch or "detached", _BRANCH_CHARS), "blue"),
            line(moment.summary),
        )
    console.print(table)
    older = "There are older ones; --limit shows more. " if more else ""
    console.print(line(f"{older}To restore one: wherewasi recover ID --apply", "dim"))


def print_lost(lost: "list[LostFiles]", now: float) -> None:
    console = make_console()
    if not lost:
        console.print("No work has vanished lately. `wherewasi log --file PATH` lists a file's versions.")
        return
    table = columns("fixed", "right", "fixed", "fill")
    for each in lost:
        table.add_row(
            line(short_id(each.id), "yellow"),
            line(ago(now - each.at), "dim"),
            line(shorten(each.branch or "detached", _BRANCH_CHARS), "blue"),
            line(", ".join(each.files)),
        )
    console.print(table)
    console.print(line(f"To bring back the newest: wherewasi recover {short_id(lost[0].id)} --apply", "dim"))


def print_projects(summaries: list[ProjectSummary], now: float) -> None:
    console = make_console()
    if not summaries:
        console.print("No projects yet. Run `wherewasi watch` in a repository, or in a folder of them.")
    for number, summary in enumerate(summaries):
        remark = Text("" if summary.watched else "  not watched", "not bold yellow")
        console.print(Text("\n" if number else "") + line(summary.project.name, "bold") + remark)
        for folder in summary.folders:
            console.print(Text(one_line(str(folder)), "dim"), soft_wrap=True)
        table = columns("fixed", "right", "right")
        for branch in summary.branches:
            table.add_row(
                line("  " + shorten(branch.label, 44), "blue"),
                line(counted(branch.snapshot_count, "snapshot")),
                line(ago(now - branch.last_at), "dim"),
            )
        console.print(table)


def print_checks(checks: list[Check]) -> None:
    table = columns("fixed", "fixed", "fill")
    for check in checks:
        mark = line("ok", "green") if check.ok else line("!!", "bold red")
        table.add_row(mark, line(check.name, "bold"), wrapped(check.detail))
    make_console().print(table)
