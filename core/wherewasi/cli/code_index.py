"""Commands about the code itself: its index, features and owners, its issues, and its lessons."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import TakesQuery, given_or_piped, limit_option, read_time, text_argument
from wherewasi.cli.invocation import AnyInvocation, Invocation, json_option, warn, with_json
from wherewasi.model import limits
from wherewasi.model.text import counted

if TYPE_CHECKING:
    from wherewasi.code_index import replies
    from wherewasi.code_index.progress import WorkProgress
    from wherewasi.code_index.results import Feature
    from wherewasi.engine import Engine
    from wherewasi.model.search_results import Results
    from wherewasi.projects.from_name import ResolvedProject

_limit_option = limit_option(10, limits.SEARCH_RESULTS)
_since_option = click.option(
    "--since", metavar="TIME", help="Start from a time, such as 2025-03-14 or “6 months ago”."
)
_repo_option = click.option("--repo", metavar="OWNER/NAME", help="Use this remote of the repository instead.")


@click.group(short_help="Search the code, and see its owners, an issue's files and past fixes.")
@json_option
def code() -> None:
    """Search this checkout's code and its history. Each command first brings the index up to date."""


@code.command(short_help="Bring the index up to date.")
@click.option("--force", is_flag=True, help="Read every file and commit again.")
@click.option("--max-files", type=click.IntRange(1), metavar="N", help="Read at most N files in this run.")
@with_json
def index(invocation: "Invocation[replies.IndexReply]", force: bool, max_files: int | None) -> None:
    """Read the files that are new or have changed. If this is stopped, the next run continues."""
    from wherewasi.code_index import index_checkout, replies
    from wherewasi.code_index.update import Options

    with _working(invocation) as (engine, resolved, pace):
        reply = replies.index_reply(
            *index_checkout.index_code(engine, resolved, pace, Options(force, max_files))
        )
    facts = reply["diagnostics"]
    waiting = f", {facts['waiting']:,} waiting" if facts["waiting"] else ""
    lines = [
        f"{counted(reply['total'], 'file')} indexed, with {counted(facts['definitions'], 'definition')}; "
        f"{reply['indexed']:,} read now{waiting}."
    ]
    if left_out := ", ".join(f"{count:,} {why}" for why, count in facts["left_out"].items()):
        lines.append(f"Left out: {left_out}.")
    invocation.answer(reply, "\n".join(lines))


@code.command(cls=TakesQuery, short_help="Find definitions and text by their words.")
@text_argument("QUERY")
@_limit_option
@with_json
def search(invocation: "Invocation[Results]", text: str, limit: int) -> None:
    """Find definitions and other text in this checkout. `getUserById` also finds `get_user_by_id`."""
    answer_search(invocation, text, limit)


@code.command(short_help="List the features.")
@with_json
def features(invocation: "Invocation[replies.FeatureList]") -> None:
    """List the features that you named, and the top-level packages that hold the other files."""
    from wherewasi.cli.output.code import print_features
    from wherewasi.code_index import index_checkout

    with _working(invocation) as (engine, resolved, pace):
        found = index_checkout.index_code(engine, resolved, pace)[1]
    invocation.answer({"features": found}, lambda: print_features(found))


@code.command(short_help="Name a set of paths, or remove the name.")
@click.argument("name")
@click.argument("paths", nargs=-1)
@click.option("--remove", is_flag=True, help="Forget the name.")
@with_json
def feature(
    invocation: "Invocation[Feature | replies.RemovedFeature]",
    name: str,
    paths: tuple[str, ...],
    remove: bool,
) -> None:
    """Make NAME stand for PATHS: files, folders, or globs in quotes. It replaces what NAME stood for."""
    from wherewasi.code_index import index_checkout

    if remove == bool(paths):
        raise click.UsageError("Give the feature's paths, or --remove.")
    with _working(invocation) as (engine, resolved, pace):
        if remove:
            index_checkout.drop_feature(engine, resolved, name, pace)
        else:
            made = index_checkout.name_feature(
                engine, resolved, name, _from_root(invocation, resolved, paths), pace
            )
    if remove:
        invocation.answer({"removed": name}, f"“{name}” is no longer a feature.")
        return
    if not made.files:
        warn("No indexed file of this checkout is at those paths.")
    invocation.answer(made, f"“{made.name}” has {counted(len(made.files), 'file')}.")


@code.command(short_help="Show who knows each feature, or some paths.")
@click.argument("paths", nargs=-1)
@_since_option
@with_json
def owners(invocation: "Invocation[replies.OwnersReply]", paths: tuple[str, ...], since: str | None) -> None:
    """Show who knows each feature, or each of PATHS, by their commits. Recent ones count most."""
    from wherewasi.cli.output.code import print_owners
    from wherewasi.code_index import find_owners, replies

    start = read_time("--since", since)
    with _working(invocation) as (engine, resolved, pace):
        if paths:
            found = find_owners.owners_of(
                engine, resolved, _from_root(invocation, resolved, paths), start, pace
            )
        else:
            found = find_owners.analyse(engine, resolved, pace, start, force=True)
    reply = replies.OwnersReply(
        files_analyzed=len(found.ownership.files),
        engineers_found=len(found.ownership.people),
        features=[replies.owned_feature(*each) for each in found.features],
    )
    invocation.answer(reply, lambda: print_owners(found.features, engine.now()))


@code.command(cls=TakesQuery, short_help="Find an issue's likely files, and fixes like it.")
@text_argument("NUMBER|TEXT")
@_repo_option
@click.option(
    "--fixes",
    type=click.IntRange(0, 50),
    default=5,
    metavar="N",
    help="Show at most this many fixes. The default is 5.",
)
@with_json
def investigate(
    invocation: "Invocation[replies.IssueReply]", text: str, repo: str | None, fixes: int
) -> None:
    """Find an issue's likely files and similar past fixes.

    A NUMBER is read from GitHub or GitLab. TEXT, or `-` for standard input, needs no network.
    """
    from wherewasi.cli.output.code import print_issue
    from wherewasi.code_index import investigate_issue, replies

    digits = text.strip().removeprefix("#")
    number = int(digits) if digits.isdecimal() and len(digits) < 20 else None
    inquiry = investigate_issue.Inquiry(number, given_or_piped(text) if number is None else None, repo, fixes)
    with _working(invocation) as (engine, resolved, pace):
        reply = replies.issue_reply(investigate_issue.investigate(engine, resolved, inquiry, pace))
    for notice in reply["notices"]:
        warn(notice)
    invocation.answer(reply, lambda: print_issue(reply))


@code.command(short_help="Keep the lesson of one merged pull request.")
@click.argument("number", type=int)
@_repo_option
@click.option("--force", is_flag=True, help="Read it again, even if it was learnt before.")
@with_json
def learn(invocation: "Invocation[replies.LearntReply]", number: int, repo: str | None, force: bool) -> None:
    """Keep what pull request NUMBER changed and why. If no forge answers, its commit here is read."""
    from wherewasi.cli.output.code import print_lessons
    from wherewasi.code_index import learn_lessons, replies

    with _working(invocation) as (engine, resolved, pace):
        reply = replies.learnt_reply(number, learn_lessons.learn(engine, resolved, number, repo, force, pace))
    invocation.answer(reply, lambda: print_lessons([reply["lesson"]], reply["message"]))


@code.command(short_help="Keep the lessons of the newest merged pull requests.")
@_repo_option
@_since_option
@limit_option(limits.SEEDED_LESSONS, limits.CODE_COMMITS)
@click.option("--dry-run", is_flag=True, help="Only count the pull requests.")
@with_json
def seed(
    invocation: "Invocation[replies.SeededReply]",
    repo: str | None,
    since: str | None,
    limit: int,
    dry_run: bool,
) -> None:
    """Keep a lesson from each of the newest merged pull requests that has none yet."""
    from wherewasi.code_index import learn_lessons, replies

    request = learn_lessons.Seeding(repo, read_time("--since", since), limit, dry_run)
    with _working(invocation) as (engine, resolved, pace):
        seeded = learn_lessons.seed(engine, resolved, request, pace)
    for error in seeded.errors:
        warn(f"{error} The rest came from the history here.")
    made = f"{'Would learn' if dry_run else 'Learnt'} {counted(len(seeded.created), 'pull request')}"
    invocation.answer(replies.seeded_reply(seeded, dry_run), f"{made}; {len(seeded.skipped):,} known before.")


@code.command(cls=TakesQuery, short_help="List or search the lessons.")
@text_argument("[QUERY]")
@_limit_option
@with_json
def lessons(invocation: "Invocation[replies.LessonList]", text: str, limit: int) -> None:
    """List the newest lessons, or those that match QUERY."""
    from wherewasi.cli.output.code import print_lessons
    from wherewasi.code_index import learn_lessons, replies

    with _working(invocation) as (engine, resolved, pace):
        found = list(map(replies.lesson, learn_lessons.find_lessons(engine, resolved, text, limit, pace)))
    none = "" if found else "No lessons found. `wherewasi code seed` learns from merged pull requests."
    invocation.answer({"lessons": found}, lambda: print_lessons(found, none))


@code.command(short_help="Delete this checkout's index and the project's lessons.")
@with_json
def clear(invocation: "Invocation[replies.ClearedReply]") -> None:
    """Delete this checkout's index and the project's lessons. The features that you named stay."""
    from wherewasi.code_index import index_checkout

    with _working(invocation) as (engine, resolved, pace):
        cleared = index_checkout.clear(engine, resolved, pace)
    invocation.answer(
        {"cleared": cleared}, "The code index is deleted." if cleared else "There was no index."
    )


def answer_search(
    invocation: "Invocation[Results]", text: str, limit: int, project: str | None = None
) -> None:
    from wherewasi.cli.output.code import print_matches
    from wherewasi.code_index.search import search_code

    with _working(invocation, project) as (engine, resolved, pace):
        results = search_code(engine, resolved, text, limit, pace)
    for notice in results.notices:
        warn(notice)
    invocation.answer(results, lambda: print_matches(results))


@contextmanager
def _working(
    invocation: AnyInvocation, project: str | None = None
) -> Iterator[tuple["Engine", "ResolvedProject", "WorkProgress"]]:
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.code_index.progress import WorkProgress
    from wherewasi.projects.from_name import resolve_folder, resolve_name

    engine = invocation.engine
    resolved = resolve_folder(engine, invocation.folder) if project is None else resolve_name(engine, project)
    with progress_bar() as progress:
        yield engine, resolved, WorkProgress(progress)


def _from_root(invocation: AnyInvocation, resolved: "ResolvedProject", paths: tuple[str, ...]) -> list[str]:
    """They are typed as seen from the command's folder. One outside stays whole, to be refused."""
    from wherewasi.system.paths import real_path

    whole = [real_path(invocation.path(Path(each))) for each in paths]
    return [
        (it.relative_to(resolved.root) if it.is_relative_to(resolved.root) else it).as_posix() for it in whole
    ]


COMMANDS = (code,)
