"""What a source is. Each lives in a module of its own name."""

from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from wherewasi.explore.context import ExploreContext
from wherewasi.model.findings import Finding


class Step(Struct, frozen=True):
    """One line of the plan: what would be sent, and where. A local step has no `to`."""

    to: str | None
    sends: str


class SkipError(Exception):
    """The source has nothing to do for this work. Its text says why, in a few words."""


class Source(Protocol):
    def plan(self, context: ExploreContext) -> list[Step]:
        """Uses no network and no keyring. May raise `SkipError`."""

    def gather(self, context: ExploreContext) -> Iterator[Finding]:
        """Sends nothing that the plan does not name.

        What it has yielded is kept even if it then raises a `WherewasiError`, which marks it as failed.
        """
