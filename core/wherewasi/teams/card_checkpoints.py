"""What teammates have published on a card's branch or ticket. It reads this machine's copies alone."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wherewasi.engine import Engine
from wherewasi.model import checkpoint, limits
from wherewasi.model.cards import Card
from wherewasi.model.checkpoint import CHECKPOINT, PUBLISHED, Checkpoint, Draft
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.store import journal, projects
from wherewasi.sync import known_hubs

if TYPE_CHECKING:
    from wherewasi.teams.client import KnownTeam

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Subject:
    branch: str
    ticket: str | None
    repositories: Collection[str]
    is_bound: bool

    def is_of(self, said: Draft) -> bool:
        if self.ticket and said.ticket == self.ticket:
            return True
        return said.branch == self.branch and self._is_repository(said.repository)

    def _is_repository(self, theirs: str | None) -> bool:
        """A binding vouches for a fork, or a clone with no origin, but one team may have several `main`s."""
        if theirs in self.repositories:
            return True
        names = {each.rpartition("/")[2] for each in self.repositories}
        return self.is_bound and (not theirs or not names or theirs.rpartition("/")[2] in names)


def with_checkpoints(engine: Engine, card: Card) -> Card:
    try:
        found = _news(engine, card) if any(each.teams for each in known_hubs.every(engine.home)) else []
    except Exception:  # the user's own note matters more
        _log.info("The list of teams could not be read", exc_info=True)
        return card
    found.sort(key=lambda each: (each.at, each.id), reverse=True)
    return replace(card, team_checkpoints=tuple(found[: limits.CARD_CHECKPOINTS]))


def _news(engine: Engine, card: Card) -> list[Checkpoint]:
    from wherewasi.teams.choose import bound_team
    from wherewasi.teams.client import known_teams

    checkout, branch = card.place.checkout, card.place.branch.name
    if branch is None:
        return []
    bound = bound_team(engine, checkout.path) if checkout.id else None
    with engine.store.reading() as connection:
        origins = projects.origins(connection, checkout.project.id)
    subject = _Subject(branch, ticket_in(branch), {*map(checkpoint.repository_label, origins)}, bool(bound))
    teams = [bound] if bound else known_teams(engine)
    return [it for team in teams for it in _others(engine, team, card.left_at or 0) if subject.is_of(it.said)]


def _others(engine: Engine, team: "KnownTeam", since: float) -> list[Checkpoint]:
    """What supersedes a checkpoint is newer than it, so the newest are enough to tell which still stand."""
    from wherewasi.sync.team_copy import Replica
    from wherewasi.teams.checkpoints import member_names

    try:
        with Replica(engine, team.id) as replica:
            with replica.engine.store.reading() as connection:
                newest = journal.since(connection, CHECKPOINT, since, limits.CARD_SCANNED_CHECKPOINTS)
            every = checkpoint.current_checkpoints(newest, team.name, member_names(replica) if newest else {})
    except Exception:  # nor must one team's damaged copy hide another's news
        _log.info("The copy of team %s could not be read", team.id, exc_info=True)
        return []
    return [each for each in every if each.status == PUBLISHED and each.actor_id != team.hub.account_id]
