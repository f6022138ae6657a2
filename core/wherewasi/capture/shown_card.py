"""What a card had shown to someone elsewhere, so that their note marks no more than that as seen."""

from collections.abc import Mapping

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.capture.branch_state import start_of
from wherewasi.store import explorations, snapshots


class ShownCard(Struct, frozen=True):
    """When a card was made, and how far it had read the branches that its own follows."""

    branch_id: str
    at: float
    tips: Mapping[str, str]
    """Commits by full ref name. A card from the journal alone has none."""


def seen_tips(connection: Connection, branch_id: str, shown: ShownCard | None) -> dict[str, str] | None:
    """Return how far the user has read each followed branch, by this card, their last note or an explore.

    Return None if nothing has been recorded on the branch, so that nothing is news yet.
    """
    readings: list[tuple[float, Mapping[str, str]]] = []
    if start := start_of(connection, branch_id, snapshots.newest_noted(connection, branch_id)):
        at = start.note.at if start.note else start.at
        readings.append((at, {**start.default_tips, **start.upstream_tips}))
    if (exploration := explorations.load(connection, branch_id)) and exploration.covered:
        readings.append((exploration.covered.at, exploration.covered.tips))
    if shown and shown.branch_id == branch_id:
        readings.append((shown.at, shown.tips))
    if not readings:
        return None
    readings.sort(key=lambda reading: reading[0])
    return {name: tip for _, tips in readings for name, tip in tips.items()}
