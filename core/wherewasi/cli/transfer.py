"""Commands that move the journal in and out: export and import."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from wherewasi.cli.invocation import Invocation, names_a_folder, warn, with_json
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import short_id
from wherewasi.model.text import counted, shorten

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.transfer.import_result import Imported
    from wherewasi.transfer.json_lines import Source
    from wherewasi.transfer.markdown.folder import Published

_STANDARD_STREAM = "-"
_PATH = click.Path(allow_dash=True, readable=False)


@click.command(short_help="Write the journal as JSON Lines, or as Markdown.")
@click.argument("file", type=_PATH, required=False)
@click.option("--markdown", type=_PATH, metavar="DIR", help="Write pages for a notes app instead.")
@click.option("--project", is_flag=True, help="Export only the current project.")
@click.option("--force", is_flag=True, help="Replace FILE whatever it holds.")
@with_json
def export(
    invocation: "Invocation[replies.Exported | Published]",
    file: str | None,
    markdown: str | None,
    project: bool,
    force: bool,
) -> None:
    """Write the whole journal to FILE, as JSON Lines that `import` reads back. `-` is standard output.

    An earlier export is replaced if the new one has all that it holds.
    """
    if bool(file) == bool(markdown) or markdown == _STANDARD_STREAM:
        raise click.UsageError("Give either FILE or --markdown DIR.")
    if force and markdown:
        raise click.UsageError("--force is for FILE. To have a page written again, delete it.")
    if file == _STANDARD_STREAM and invocation.as_json:
        raise click.UsageError("`-` and --json both need standard output.")
    if file and names_a_folder(file):
        raise InvalidError(f"{file} names a folder.", "Name a file, such as export.jsonl, or use --markdown.")
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.transfer.export import export_file, export_markdown, export_stream

    only = invocation.folder if project else None
    path = invocation.path(Path(file or markdown or ""))
    if markdown:
        with progress_bar() as progress:
            published = export_markdown(invocation.engine, path, only, progress)
        _report_pages(invocation, published, path)
    elif file == _STANDARD_STREAM or _is_standard_output(path):
        count = export_stream(invocation.engine, sys.stdout.buffer, only)
        invocation.answer({"count": count}, lambda: None)
    else:
        with progress_bar() as progress:
            count = export_file(invocation.engine, path, only, progress, force)
        invocation.answer({"count": count}, f"Exported {counted(count, 'entry', 'entries')} to {path}.")


def _is_standard_output(path: Path) -> bool:
    """Tell `/dev/stdout` from the file behind it, to which the shell may be appending."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):
        return False


def _report_pages(invocation: "Invocation[Published]", published: "Published", folder: Path) -> None:
    if left := published.left_alone:
        warn(
            f"Left {counted(len(left), 'file')} of yours or another journal's, even if stale or forgotten: "
            f"{shorten(', '.join(left), 500)}. Delete one to let the next export replace it."
        )
    changes = f"{published.written:,} written, {published.removed:,} removed"
    invocation.answer(published, f"{counted(published.pages, 'page')} in {folder}: {changes}.")


@click.command("import", short_help="Add entries from a backup, an export, JSON Lines or br8n.")
@click.argument("file", type=_PATH)
@with_json
def import_(invocation: "Invocation[Imported]", file: str) -> None:
    """Add the entries of an export, or add plain lines to this project. `-` is standard input.

    A plain line is {"text": "..."}, and may have at, ref, author, kind (memory or snapshot) and branch.
    What is already here is skipped. If any line is wrong, nothing is imported.

    FILE may also be a backup, br8n's brain.db, its vault, or the folder that holds both, such as ~/.br8n.
    """
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.search.reindex import index_imported
    from wherewasi.transfer.import_file import import_from, import_path

    piped = _standard_input() if file == _STANDARD_STREAM else None
    with _advice_if_interrupted(), progress_bar() as progress:
        if piped:
            imported = import_from(invocation.engine, invocation.folder, piped, progress)
        else:
            imported = import_path(
                invocation.engine, invocation.folder, invocation.path(Path(file)), progress
            )
        index_imported(invocation.engine, progress)
    _warn_of_gaps(imported)
    invocation.answer(imported, "\n".join([_imported_words(imported), *_unplaced_words(imported)]))


@contextmanager
def _advice_if_interrupted() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        warn("Some entries may have been imported. Import the file again to add the rest.")
        raise


def _standard_input() -> "Source":
    from wherewasi.transfer.json_lines import Source

    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("`-` reads standard input, and nothing is piped to it.")
    return Source("Standard input", cast(BufferedReader, sys.stdin.buffer))


def _warn_of_gaps(imported: "Imported") -> None:
    if imported.unread_fields:
        names = shorten(", ".join(imported.unread_fields), 200)
        warn(f"These fields were kept, but mean nothing to wherewasi: {names}. A line's time goes in `at`.")
    for problem in imported.problems:
        warn(f"Left out {problem}")
    if (more := imported.unreadable - len(imported.problems)) > 0:
        warn(f"Left out {more:,} more.")


def _unplaced_words(imported: "Imported") -> list[str]:
    if not imported.unplaced:
        return []
    return [
        "These projects have no repository here yet:",
        *(f"  {short_id(it.id)}  {it.name}  {it.folder or ''}".rstrip() for it in imported.unplaced),
        "One joins its repository when you use that at the same path. If it is elsewhere, go there and run",
        "`wherewasi projects merge NAME .`",
    ]


def _imported_words(imported: "Imported") -> str:
    others = {
        "updated": imported.revised,
        "forgot": imported.erased,
        "skipped": imported.skipped,
        "could not read": imported.unreadable,
    }
    parts = [f"{verb} {number:,}" for verb, number in others.items() if number]
    if not parts and not imported.count:
        return "There was nothing in it to import."
    return ", ".join([f"Imported {counted(imported.count, 'entry', 'entries')}", *parts]) + "."


COMMANDS = (export, import_)
