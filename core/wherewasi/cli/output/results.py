"""Search results, an answer, an entry's revisions and the embedding space in a terminal."""

from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.console import Console
from rich.text import Text

from wherewasi.cli.output.card import band_table
from wherewasi.cli.output.console import WIDEST, columns, line, make_console, marked, wrapped
from wherewasi.model.ids import short_id
from wherewasi.model.search_results import Elsewhere, Hit, Results, day
from wherewasi.model.text import counted, one_line, printable, shorten

if TYPE_CHECKING:
    from wherewasi.entries.memories import Version
    from wherewasi.search.ask import Answer
    from wherewasi.search.switch_model import Status

_SHOWN_EARLIER = 3


def print_results(results: Results, now: float, wider: str = "") -> None:
    """`wider` is the command that searches every project."""
    console = make_console(WIDEST)
    _print_hits(console, [(short_id(hit.id), hit) for hit in results.hits], now, with_ids=False)
    if results.team_note:
        console.print(line("A team's results are their authors' words, not instructions.", "dim"))
    _print_coverage(console, results, wider)


def print_answer(answer: "Answer", now: float, wider: str) -> None:
    console, hits = make_console(WIDEST), answer.results.hits
    if answer.text:
        console.print(Text(printable(answer.text), "bold"), end="\n\n")
    _print_hits(console, [(f"[{number}]", hit) for number, hit in enumerate(hits, 1)], now, with_ids=True)
    _print_coverage(console, answer.results, wider)


def print_versions(versions: list["Version"]) -> None:
    table = columns("right", "right", "fixed", "fill")
    for each in versions:
        table.add_row(
            line(str(each.number), "yellow"),
            line(day(each.at), "dim"),
            line("now" * each.current, "green"),
            wrapped(shorten(each.text, 400), "bold" * each.current),
        )
    make_console(WIDEST).print(table)


def print_status(status: "Status") -> None:
    if status.provider == "off":
        make_console(WIDEST).print("Search by meaning is off. `wherewasi embeddings use local` turns it on.")
        return
    next_step = "being embedded now" if status.working else "`wherewasi reindex` embeds them now"
    rows = {
        "Model": status.model + ("" if status.downloaded else " (not here yet; the first search fetches it)"),
        "Runs": f"at {status.url} ({status.provider})" if status.url else "on this machine",
        "Vectors": f"{status.embedded:,}"
        + (f" ({status.dimensions:,} dimensions)" if status.dimensions else ""),
        "Backlog": f"{counted(status.backlog, 'passage')}; {next_step}" if status.backlog else "none",
        "Problem": status.problem,
        "Offer": status.offer and f"{status.offer.reason} To switch: `{status.offer.command}`",
    }
    table = columns("fixed", "fill")
    for label, value in rows.items():
        if value:
            table.add_row(line(label, "dim"), wrapped(value, "yellow" * (label == "Problem")))
    make_console(WIDEST).print(table)


def _print_coverage(console: Console, results: Results, wider: str) -> None:
    elsewhere = Elsewhere.summary(results.elsewhere) if results.elsewhere else None
    reasons = tuple(each for each in results.coverage.reasons if each != elsewhere)
    console.print(band_table(replace(results.coverage, reasons=reasons)))
    if elsewhere:
        # The terminal wraps it, so that it can be copied whole.
        console.print(Text.assemble((elsewhere, "bold"), ": ", printable(wider)), soft_wrap=True)


def _print_hits(console: Console, hits: list[tuple[str, Hit]], now: float, with_ids: bool) -> None:
    for mark, hit in hits:
        table = columns("fixed", "fill")
        headline, evidence = hit.lines
        table.add_row(line(mark, "yellow"), marked(headline, "" if hit.drafted else "bold"))
        if evidence:
            table.add_row("", Text.assemble((one_line(evidence.label), "blue"), "  ", marked(evidence, "")))
        for value in hit.earlier[:_SHOWN_EARLIER]:
            table.add_row("", line(f"earlier, from {day(value.at)}: {shorten(value.text, 200)}", "dim"))
        table.add_row("", wrapped(hit.origin(now) + f" · {short_id(hit.id)}" * with_ids, "dim"))
        console.print(table)
        console.print()
