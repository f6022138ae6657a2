"""What teammates have published on a card's branch or ticket. It reads this machine's copies alone."""

import logging
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model import checkpoint, limits
from wherewasi.model.checkpoint import BLOCKER, Checkpoint
from wherewasi.model.places import Place
from wherewasi.model.text import one_line
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.store import journal, projects
from wherewasi.sync import known_hubs

if TYPE_CHECKING:
    from wherewasi.store.team_checkpoints import Heading
    from wherewasi.teams.client import KnownTeam

_log = logging.getLogger(__name__)


class TeamNews(Struct, frozen=True):
    checkpoints: tuple[Checkpoint, ...] = ()
    """The blockers, and then what else has arrived since the user left. Each part has the newest first."""
    blockers: tuple[Checkpoint, ...] = ()
    """Those that are not superseded, retracted or acknowledged, whatever their age."""
    unread: tuple[str, ...] = ()
    """A sentence for each team, or for the list of teams, that could not be read."""
    ticket_title: str | None = None
    """That of the ticket which the branch's name holds."""


class _Subject(Struct, frozen=True):
    """What a card wants to hear of."""

    branch: str
    ticket: str | None
    repositories: Collection[str]
    is_bound: bool
    left_at: float
    acknowledged: Collection[str]

    def wants(self, heading: "Heading") -> bool:
        is_due = heading.type == BLOCKER or heading.arrived_at > self.left_at
        return is_due and heading.id not in self.acknowledged and self._is_of(heading)

    def _is_of(self, heading: "Heading") -> bool:
        if self.ticket and heading.ticket == self.ticket:
            return True
        return heading.branch == self.branch and self._is_repository(heading.repository)

    def _is_repository(self, theirs: str | None) -> bool:
        """A binding vouches for a fork, or a clone with no origin, but one team may have several `main`s."""
        if theirs in self.repositories:
            return True
        names = {each.rpartition("/")[2] for each in self.repositories}
        return self.is_bound and (not theirs or not names or theirs.rpartition("/")[2] in names)


def read_team_news(engine: Engine, place: Place, left_at: float | None) -> TeamNews:
    """Return teammates' standing blockers, and their checkpoints that reached this machine after `left_at`.

    It never fails, since the user's own note matters more. `unread` says what it had to leave out.
    """
    try:
        if place.branch.name and any(each.teams for each in known_hubs.every(engine.home)):
            return _read_teams(engine, place, place.branch.name, left_at or 0)
    except Exception:
        _log.info("The list of teams could not be read", exc_info=True)
        return TeamNews(unread=("The list of your teams could not be read.",))
    return TeamNews()


def _read_teams(engine: Engine, place: Place, branch: str, left_at: float) -> TeamNews:
    from wherewasi.store import team_checkpoints
    from wherewasi.teams.choose import bound_team
    from wherewasi.teams.client import known_teams

    bound = bound_team(engine, place.checkout.path) if place.checkout.id else None
    with engine.store.reading() as connection:
        origins = projects.origins(connection, place.checkout.project.id)
        acknowledged = team_checkpoints.acknowledged(connection)
    subject = _Subject(
        branch=one_line(branch).strip(),  # as a checkpoint names it
        ticket=ticket_in(branch),
        repositories={checkpoint.repository_label(each) for each in origins},
        is_bound=bound is not None,
        left_at=left_at,
        acknowledged=acknowledged,
    )
    found: list[Checkpoint] = []
    unread: list[str] = []
    ticket_title = None
    for team in [bound] if bound else known_teams(engine):
        try:
            checkpoints, is_whole, title = _read_team(engine, team, subject)
        except Exception:  # one team's damaged copy must not hide another's news
            _log.info("The copy of team %s could not be read", team.id, exc_info=True)
            unread.append(f"Your copy of the team {team.name} could not be read.")
            continue
        found += checkpoints
        ticket_title = ticket_title or title
        if not is_whole:
            unread.append(f"The team {team.name} has not been synced to this machine yet.")
    return replace(_news(found, unread), ticket_title=ticket_title)


def _read_team(
    engine: Engine, team: "KnownTeam", subject: _Subject
) -> tuple[list[Checkpoint], bool, str | None]:
    """Return one team's checkpoints, whether its copy was ever synced whole, and the ticket's title."""
    from wherewasi.model.ticket_memories import ticket_id
    from wherewasi.store import team_checkpoints
    from wherewasi.sync.team_copy import Replica
    from wherewasi.teams.checkpoints import member_names

    with Replica(engine, team.id) as replica:
        with replica.engine.store.reading() as connection:
            standing = team_checkpoints.standing(connection, subject.branch, subject.ticket)
            wanted = [it for it in standing if it.author_id != team.hub.account_id and subject.wants(it)]
            blockers = [each for each in wanted if each.type == BLOCKER]
            others = [each for each in wanted if each.type != BLOCKER][: limits.CARD_CHECKPOINTS]
            revisions = journal.with_ids(connection, [each.revision_id for each in (*blockers, *others)])
            ticket = (
                journal.current(connection, ticket_id(team.id, subject.ticket)) if subject.ticket else None
            )
        names = member_names(replica) if revisions else {}
        is_whole = replica.synced_at is not None
    return (
        checkpoint.current_checkpoints(revisions.values(), team.name, names),
        is_whole,
        ticket.body.get("title") if ticket else None,
    )


def _news(found: Iterable[Checkpoint], unread: Iterable[str]) -> TeamNews:
    newest_first = sorted(found, key=lambda each: (each.at, each.id), reverse=True)
    blockers = tuple(each for each in newest_first if each.said.type == BLOCKER)
    others = [each for each in newest_first if each.said.type != BLOCKER]
    room = max(0, limits.CARD_CHECKPOINTS - len(blockers))
    return TeamNews((*blockers, *others[:room]), blockers, tuple(unread))
