"""Matches in the code, features and their owners, an investigation and lessons in a terminal."""

from collections.abc import Sequence

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wherewasi.cli.output.card import band_table
from wherewasi.cli.output.console import WIDEST, columns, line, make_console, marked, wrapped
from wherewasi.code_index.replies import IssueReply, Lesson
from wherewasi.code_index.results import Feature, Owner
from wherewasi.model.search_results import Results, when
from wherewasi.model.text import counted, one_line, shorten

_OWNERS = 3
_FILES = 5
_NAME_CHARS = 40


def print_matches(results: Results) -> None:
    console = make_console(WIDEST)
    for hit in results.hits:
        name = (one_line(hit.text), "bold") if hit.text not in hit.passage.label else ""
        title = Text.assemble((one_line(hit.passage.label), "blue"), "  ", name, "  " * bool(name))
        console.print(title.append(hit.type or "", "dim"))
        console.print(_indented(marked(hit.passage, "")))
        console.print()
    console.print(band_table(results.coverage))


def print_features(features: Sequence[Feature]) -> None:
    table = columns("fixed", "right", "fill")
    for each in features:
        table.add_row(
            line(shorten(each.name, _NAME_CHARS), "bold"),
            line(counted(each.file_count, "file"), "dim"),
            wrapped(", ".join(each.paths), "blue").append("  named by you" * each.is_named, "dim"),
        )
    make_console(WIDEST).print(table if features else "There are no files to index.")


def print_owners(features: Sequence[tuple[Feature, Sequence[Owner]]], now: float) -> None:
    table = columns("fixed", "right", "fixed", "fill")
    for feature, owners in features:
        name = line(shorten(feature.name, _NAME_CHARS), "bold")
        if not owners:
            table.add_row(name, "", line("no commits", "dim"))
        for number, owner in enumerate(owners[:_OWNERS]):
            table.add_row(
                "" if number else name,
                line(f"{owner.share:.0%}", "yellow"),
                line(shorten(owner.name, _NAME_CHARS)),
                line(f"{counted(owner.commits, 'commit')}, last {when(owner.last_commit_at, now)}", "dim"),
            )
    make_console(WIDEST).print(table if features else "There are no files to index.")


def print_issue(reply: IssueReply) -> None:
    console, triage = make_console(WIDEST), reply["triage"]
    console.print(wrapped(reply["issue_title"], "bold"))
    facts = (reply["issue_url"], reply["issue_state"], triage.result, triage.reasoning)
    console.print(wrapped(" · ".join(filter(None, facts)), "dim"))
    if reply["likely_files"]:
        console.print("\nLikely files", style="bold")
    for file in reply["likely_files"][:_FILES]:
        inside = ", ".join(f"{each.name}:{each.line}" for each in file.definitions)
        console.print(_indented(wrapped(file.path, "blue").append(f"  {one_line(inside)}", "default")))
        console.print(_indented(wrapped("; ".join(file.reasons), "dim"), 4))
    if reply["similar_fixes"]:
        console.print("\nSimilar fixes", style="bold")
        console.print(_indented(_lesson_table(reply["similar_fixes"])))
    if people := ", ".join(each.name for each in reply["context"]["owners"]):
        console.print(Text.assemble(("\nKnown best by ", "bold"), one_line(people)))
    console.print()
    console.print(wrapped(reply["recommendation"]))


def print_lessons(lessons: Sequence[Lesson], message: str) -> None:
    console = make_console(WIDEST)
    if message:
        console.print(wrapped(message))
    if lessons:
        console.print(_lesson_table(lessons))


def _lesson_table(lessons: Sequence[Lesson]) -> Table:
    table = columns("fixed", "fill")
    for each in lessons:
        label = f"#{each['pr_number']}" if each["pr_number"] else (each["commit"] or "")[:8]
        table.add_row(line(label, "yellow"), wrapped(each["title"], "bold"))
        for text in filter(None, (each["reason"], *(f"Review: {it}" for it in each["review_remarks"]))):
            table.add_row("", wrapped(text))
        more = each["file_count"] - len(files := each["files"][:3])
        facts = (each["at"][:10], each["author"], ", ".join(files) + f" and {more:,} more" * bool(more))
        table.add_row("", wrapped(" · ".join(filter(None, facts)), "dim"))
    return table


def _indented(content: Text | Table, by: int = 2) -> Padding:
    return Padding(content, (0, 0, 0, by), expand=False)
