"""Getting a resume card, and the list of branches that have one."""

from dataclasses import dataclass
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.findings import Finding
from wherewasi.model.places import Place
from wherewasi.operations.locating import locate
from wherewasi.resume.card import fresh_card, stored_card
from wherewasi.store import explorations, repositories, snapshots, visits

_VISITS_CONSIDERED = 200


@dataclass(frozen=True)
class RecentBranch:
    place: Place
    headline: str
    seen_at: float


def resume(engine: Engine, folder: Path, branch: str | None = None) -> Card:
    found = locate(engine, folder, branch)
    away_after = engine.settings.attention.away_after
    return fresh_card(
        engine.store, found.repository, found.place, found.life, found.head, away_after, engine.now()
    )


def recall(engine: Engine, place: Place) -> Card:
    """From the store alone, so it is quick, and works when the folder has gone."""
    return stored_card(engine.store, place, engine.settings.attention.away_after, engine.now())


def findings(engine: Engine, folder: Path, branch: str | None = None) -> list[Finding]:
    place = locate(engine, folder, branch).place
    with engine.store.reading() as connection:
        return explorations.findings(connection, explorations.load(connection, place.branch.id))


def recent_branches(engine: Engine, most: int) -> list[RecentBranch]:
    recent: list[RecentBranch] = []
    with engine.store.reading() as connection:
        watched = {checkout.id: checkout for checkout in repositories.watched_checkouts(connection)}
        for checkout_id, branch, seen_at in visits.latest(connection, _VISITS_CONSIDERED):
            if checkout_id not in watched or any(each.place.branch.id == branch.id for each in recent):
                continue
            noted = snapshots.newest_noted(connection, branch.id)
            headline = noted and noted.live_note and noted.live_note.hypothesis
            if not headline and (newest := snapshots.newest_on_branch(connection, branch.id)):
                headline = newest.draft
            recent.append(RecentBranch(Place(watched[checkout_id], branch), headline or "", seen_at))
            if len(recent) == most:
                break
    return recent
