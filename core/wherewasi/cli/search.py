"""Commands that find things: search, ask and reindex."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.arguments import TakesQuery, combined, limit_option, text_argument
from wherewasi.cli.code_index import answer_search
from wherewasi.cli.completion import complete_branch
from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json
from wherewasi.model import limits
from wherewasi.model.json_output import Extended
from wherewasi.model.text import counted, one_line
from wherewasi.system.command_line import command_line

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.model.search_results import Results
    from wherewasi.search.reindex import Reindexed
    from wherewasi.search.search_journal import SearchRequest


def _filter_options(usual_limit: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return combined(
        limit_option(usual_limit, limits.SEARCH_RESULTS),
        click.option("--all", "everywhere", is_flag=True, help="Search every project."),
        click.option(
            "--project",
            metavar="NAME",
            help="Search another project, given by its name, id, path or owner/repo.",
        ),
        click.option(
            "--branch", metavar="NAME", shell_complete=complete_branch, help="Search only this branch."
        ),
        click.option(
            "--kind",
            "kinds",
            multiple=True,
            metavar="KIND",
            help="Keep one kind: snapshot, memory, finding or session. It may be repeated. "
            "`search` also takes checkpoint and ticket_memory, or code by itself.",
        ),
        click.option(
            "--tag",
            "tags",
            multiple=True,
            metavar="TAG",
            help="Keep entries with this tag. It may be repeated.",
        ),
        click.option(
            "--since", metavar="TIME", help="Start from a time, such as 2025-03-14, yesterday or 2w."
        ),
        click.option("--as-of", metavar="TIME", help="Search the journal as it was at this time."),
    )


@click.command(cls=TakesQuery, short_help="Find snapshots and memories, by their words or their meaning.")
@text_argument("QUERY")
@_filter_options(usual_limit=10)
@with_json
def search(invocation: "Invocation[Results]", /, **options: Any) -> None:
    """Find snapshots and memories in this project, and global memories, by their words or their meaning.

    It also finds your team's checkpoints and ticket memories.
    QUERY may name a time ("last Tuesday", "in March") or an author. With none, this lists the newest.
    """
    if "code" in (kinds := {kind.strip().lower() for kind in options["kinds"]}):
        options["kinds"] = kinds - {"code"}
        _search_code(invocation, **options)
        return
    from wherewasi.search.head_start import model_loading

    with model_loading(invocation.engine, is_needed=bool(options["text"])):
        from wherewasi.cli.output.progress import progress_bar
        from wherewasi.cli.output.results import print_results
        from wherewasi.teams.search import search_with_teams

        request, is_named = _request(invocation, **options), options["project"] is not None
        folder = _searched_folder(invocation, request.filters.project_id, is_named)
        with progress_bar() as progress:
            results = search_with_teams(invocation.engine, request, folder, progress)
    for notice in results.notices:
        warn(notice)
    wider = _in_all_projects("search", **options)
    invocation.answer(results, lambda: print_results(results, invocation.engine.now(), wider))


@click.command(cls=TakesQuery, short_help="Answer a question from your journal, with its sources.")
@text_argument("QUESTION")
@_filter_options(usual_limit=5)
@with_json
def ask(invocation: "Invocation[Extended[Results, replies.Answer]]", /, **options: Any) -> None:
    """Show the passages that best answer QUESTION. With a chat model set up, a short answer cites them."""
    from wherewasi.search.head_start import model_loading

    with model_loading(invocation.engine):
        from wherewasi.cli.output.progress import progress_bar
        from wherewasi.cli.output.results import print_answer
        from wherewasi.search.ask import ask

        request = _request(invocation, **options)
        with progress_bar() as progress:
            answer = ask(invocation.engine, request, progress)
    for notice in answer.results.notices:
        warn(notice)
    details: replies.Answer = {"known": answer.known, "answer": answer.text, "cited": answer.cited}
    wider = _in_all_projects("ask", **options)
    invocation.answer(
        Extended(answer.results, details), lambda: print_answer(answer, invocation.engine.now(), wider)
    )


@click.command(short_help="Wait until everything is searchable.")
@click.option("--rebuild", is_flag=True, help="Delete the index and the vectors first.")
@with_json
def reindex(invocation: "Invocation[Reindexed]", rebuild: bool) -> None:
    """Wait until every entry can be found by keyword and by meaning. A stopped run loses no work."""
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.search.reindex import reindex

    with progress_bar() as progress:
        done = reindex(invocation.engine, rebuild, progress)
    how = "by keyword and by meaning" if done.by_meaning else "by keyword; embeddings are off"
    invocation.answer(done, f"{counted(done.entries, 'entry', 'entries')} can be found {how}.")


def _search_code(
    invocation: "Invocation[Results]", text: str, limit: int, project: str | None, **filters: Any
) -> None:
    if any(filters.values()):
        raise click.UsageError("--kind code searches one checkout, and goes only with --limit and --project.")
    answer_search(invocation, text, limit, project)


def _searched_folder(invocation: AnyInvocation, project_id: str | None, is_named: bool) -> Path | None:
    """Return the searched project's folder, whose binding says which team is searched too."""
    if project_id is None:
        return None
    if not is_named:
        return invocation.folder
    from wherewasi.projects.from_name import resolve_id

    with invocation.engine.store.reading() as connection:
        return resolve_id(connection, project_id).folder


def _in_all_projects(
    command: str,
    text: str,
    branch: str | None,
    kinds: Sequence[str],
    tags: Sequence[str],
    since: str | None,
    as_of: str | None,
    **_: Any,
) -> str:
    """Return the command line that asks the same, with the same filters, of every project."""
    filters = [("--branch", branch), ("--since", since), ("--as-of", as_of)]
    filters += [("--kind", kind) for kind in kinds] + [("--tag", tag) for tag in tags]
    options = [f"{name}={value}" for name, value in filters if value]
    query = one_line(text)
    return command_line(
        ["wherewasi", command, "--all", *options, *(["--"] if query[:1] == "-" else []), query]
    )


def _request(
    invocation: AnyInvocation, text: str, limit: int, everywhere: bool, project: str | None, **filters: Any
) -> "SearchRequest":
    from wherewasi.projects.scopes import project_at, project_named, read_filters
    from wherewasi.search.search_journal import SearchRequest

    if everywhere and project is not None:
        raise click.UsageError("Give --all or --project, not both.")
    engine, project_id = invocation.engine, None
    if project is not None:
        project_id = project_named(engine, project).id
    elif not everywhere:
        project_id = project_at(engine, invocation.folder, instead="Or add --all to search every project.").id
    return SearchRequest(text, read_filters(engine, project_id, **filters), limit, counts_elsewhere=True)


COMMANDS = (search, ask, reindex)
