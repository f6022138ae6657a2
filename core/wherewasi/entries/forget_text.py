"""Erasing one text from every entry, for the day a secret gets past the masking."""

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.code_index.erase import erase_text
from wherewasi.editors import last_command
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.erased_text import ErasedText
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import MASK
from wherewasi.store import erasure, meta, snapshots, text_erasure, version_erasure


class TextForgotten(Struct, frozen=True):
    count: int
    entries: list[str]
    worktrees: list[str]
    """The checkouts whose newest snapshot held it. If it is still there, the next one stores it again."""
    in_names: bool
    """It is also in the name of a project, a branch or a folder, which stays."""
    versions: int
    """How many versions of files held it."""


def count_holders(engine: Engine, given: str) -> int:
    text = _checked(given)
    with engine.store.reading() as connection:
        return len(text_erasure.entries_holding(connection, text))


def count_versions(engine: Engine, given: str) -> int:
    with engine.store.reading() as connection:
        return version_erasure.count_holding(connection, _checked(given))


def forget_text(engine: Engine, given: str) -> TextForgotten:
    """Replace a text with the mask in every revision of every entry, and leave no copy of it."""
    text = _checked(given)
    # These go first: once the journal is changed, a run that was killed would seem to be complete.
    erase_text(engine.home, text)
    last_command.discard(None)
    with engine.store.writing() as connection:
        versions = version_erasure.count_holding(connection, text)
        held = text_erasure.erase(connection, text)
        meta.clear(connection, meta.TEXT_IN_CACHES)
        worktrees = _worktrees(connection, set(held))
        in_names = text_erasure.is_in_names(connection, text)
    erasure.finish(engine.store)
    return TextForgotten(len(held), held, worktrees, in_names, versions)


def _checked(given: str) -> ErasedText:
    if not (text := ErasedText(given)).is_erasable:
        raise InvalidError(
            f"A text to erase needs at least {limits.SHORTEST_ERASED_CHARS} characters, "
            f"and cannot be part of {MASK}. A shorter one would be masked where it stands by chance.",
            "Give it with some of what stands beside it, or erase its entry with `wherewasi forget ID`.",
        )
    return text


def _worktrees(connection: Connection, held: set[str]) -> list[str]:
    newest = snapshots.newest_by_checkout(connection)
    return sorted(str(path) for path, snapshot_id in newest.items() if snapshot_id in held)
