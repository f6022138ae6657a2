"""Taking out all that wherewasi added to this machine. A feature that adds more gets a line in PARTS."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.setup import installed_parts
from wherewasi.setup.installed_parts import Addition
from wherewasi.system.desktop_package import desktop_module

REMOVED, FOUND, FAILED = "removed", "found", "failed"

Finder = Callable[[Engine], Iterable[Addition]]


class Part(Struct, frozen=True):
    name: str
    find: Finder
    is_data: bool = False
    after: tuple[str, ...] = ()
    """It stays if one of these failed."""


class Outcome(Struct, frozen=True):
    part: str
    where: str | None
    status: str
    error: WherewasiError | None = None


def _in_desktop(finder: str) -> Finder:
    return lambda engine: getattr(desktop_module("platforms.installed_parts"), finder)(engine.home)


PARTS = (
    Part("tray", installed_parts.running_tray),
    Part("login entry", _in_desktop("login_entry")),
    Part("menu entry", _in_desktop("menu_entry")),
    Part("GNOME extension", _in_desktop("shell_extension")),
    Part("KDE shortcut", _in_desktop("kde_keys")),
    Part("commit hook", installed_parts.commit_hooks),
    Part("VS Code extension", installed_parts.vscode_extensions),
    Part("Neovim plugin", installed_parts.neovim_plugin),
    Part("shell integration", installed_parts.shell_lines),
    Part("MCP server", installed_parts.agent_servers),
    Part("agent hooks", installed_parts.agent_hooks),
    Part("Cursor rule", installed_parts.cursor_rule_files),
    Part("stored key", installed_parts.keyring_keys, is_data=True),
    # A tray would write it again, and it is the only record of where the hooks and keys are.
    Part(
        "data",
        installed_parts.data_folders,
        is_data=True,
        after=("tray", "commit hook", "Cursor rule", "stored key"),
    ),
)


def uninstall(engine: Engine, *, delete_data: bool, dry_run: bool) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for part in (each for each in PARTS if delete_data or not each.is_data):
        failed = next((it.part for it in outcomes if it.error and it.part in part.after), None)
        outcomes += [_held_back(part, failed)] if failed else _take_out(part, engine, dry_run)
    return outcomes


def _take_out(part: Part, engine: Engine, dry_run: bool) -> Iterator[Outcome]:
    try:
        found = list(part.find(engine))
    except (WherewasiError, OSError) as error:
        yield Outcome(part.name, None, FAILED, _explained(error))
        return
    for addition in found:
        try:
            if addition.is_there():
                if not dry_run:
                    addition.remove()
                yield Outcome(part.name, str(addition.where), FOUND if dry_run else REMOVED)
        except (WherewasiError, OSError) as error:
            yield Outcome(part.name, str(addition.where), FAILED, _explained(error))


def _held_back(part: Part, failed: str) -> Outcome:
    error = UnavailableError(
        f"It was kept, since the {failed} could not be removed.", "Put that right, and run this again."
    )
    return Outcome(part.name, None, FAILED, error)


def _explained(error: WherewasiError | OSError) -> WherewasiError:
    if isinstance(error, WherewasiError):
        return error
    return UnavailableError(
        f"Cannot change {error.filename or 'it'}: {error.strerror}.",
        "Check that you may write there and that no program has it open.",
    )
