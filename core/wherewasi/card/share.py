"""Share with team: turning a card into a checkpoint, showing it, and sending just what was shown."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model import checkpoint, limits
from wherewasi.model.cards import Card
from wherewasi.model.checkpoint import PROGRESS, Checkpoint, Draft
from wherewasi.model.checkpoint_rows import rows
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import shorten
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.store import repositories
from wherewasi.teams.checkpoints import publish
from wherewasi.teams.choose import find_team
from wherewasi.teams.client import KnownTeam

_FILES = 8


class Preview(Struct, frozen=True):
    """A checkpoint that was made from a card, and has not been sent yet."""

    team: KnownTeam
    draft: Draft

    @property
    def destination(self) -> str:
        return f"{self.team.name} on {self.team.hub.label}"

    @property
    def rows(self) -> list[tuple[str, str]]:
        """Return labels and texts, which hold all that will be sent."""
        return rows(self.draft)

    def edited(self, **fields: Any) -> "Preview":
        """Return it with other values for a `Draft`'s fields, such as `summary` or `type`."""
        return Preview(self.team, checkpoint.checked(replace(self.draft, **fields)))


def preview(
    engine: Engine, card: Card, team: str | None = None, type: str = PROGRESS, with_files: bool = False
) -> Preview:
    """Make a checkpoint of the headline and next step, with no diff, command or earlier note.

    It needs no network.
    """
    checkout, branch = card.place.checkout, card.place.branch.name
    known = find_team(engine, team, checkout.path if checkout.id else None)
    if not card.hypothesis:
        raise InvalidError("Nothing is saved on this branch to share.", "`wherewasi capture` saves a note.")
    with engine.store.reading() as connection:
        origins = (
            each.origin for each in repositories.every(connection) if each.id == checkout.repository_id
        )
        origin = next(origins, None)
    summary = shorten(card.hypothesis, limits.CHECKPOINT_SUMMARY_CHARS)
    paths = "\n".join(each.path for each in card.files[: _FILES if with_files else 0])
    draft = Draft(
        summary,
        type,
        details="" if summary == card.hypothesis else card.hypothesis,
        context={"remaining": card.next, "where": shorten(paths, limits.CHECKPOINT_CONTEXT_CHARS)},
        repository=origin and checkpoint.repository_label(origin),
        branch=branch,
        ticket=ticket_in(branch),
    )
    return Preview(known, checkpoint.checked(draft))


def send(engine: Engine, shown: Preview) -> Checkpoint:
    """Publish just what the preview showed. Whatever has been captured since stays here."""
    return publish(engine, shown.team, shown.draft)
