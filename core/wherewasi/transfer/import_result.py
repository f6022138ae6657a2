"""What an import did."""

from msgspec import Struct


class Unplaced(Struct, frozen=True):
    """A project from br8n that has no repository here yet."""

    id: str
    name: str
    folder: str | None
    """Where br8n saw it."""


class Imported(Struct, frozen=True):
    count: int = 0
    """Entries that were not here before."""
    skipped: int = 0
    """Those that were here already, or had been forgotten."""
    revised: int = 0
    erased: int = 0
    unread_fields: tuple[str, ...] = ()
    """Fields of plain lines that mean nothing here, and are kept as attributes."""
    unreadable: int = 0
    """br8n's rows and files that were left out."""
    problems: tuple[str, ...] = ()
    """The first of those, each with its cause."""
    unplaced: tuple[Unplaced, ...] = ()
