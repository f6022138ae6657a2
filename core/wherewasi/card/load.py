"""Getting a resume card, and the list of branches that have one."""

from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.build import build_from_journal, build_with_git
from wherewasi.card.conflicts import check_for_conflicts
from wherewasi.card.current_draft import current_draft
from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.findings import Finding
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.projects.from_folder import locate, where_checked_out
from wherewasi.projects.from_name import ResolvedProject, find_place, with_label
from wherewasi.store import explorations, repositories, snapshots, visits

_VISITS_CONSIDERED = 200


class RecentBranch(Struct, frozen=True):
    """A branch as the tray's menu lists it."""

    place: Place
    headline: str
    seen_at: float


def fresh_card(engine: Engine, folder: Path, branch: str | None = None) -> Card:
    """Return the card of the checkout around `folder`, checked against git."""
    return build_with_git(engine, locate(engine, folder, branch))


def fresh_card_of_project(engine: Engine, resolved: ResolvedProject, branch: str | None = None) -> Card:
    """Return a project's card. If it has no repository here, the card comes from the journal and says so."""
    place, found = find_place(engine, resolved, branch)
    return build_with_git(engine, found) if found else stored_card(engine, place)


def stored_card(engine: Engine, place: Place, with_team: bool = True) -> Card:
    """Return a card from the journal alone, which is quick, and works when the folder has gone."""
    return build_from_journal(engine, place, with_team)


def draft_for_prompt(engine: Engine, place: Place, snapshot: Snapshot) -> str:
    """Return the draft that the card would show, even while a note stands in front of it."""
    card = stored_card(engine, place, with_team=False)
    return current_draft(snapshot, snapshot.failures, card.agent.task if card.agent else None, None).text


def findings(engine: Engine, folder: Path, branch: str | None = None) -> list[Finding]:
    """Return all that the branch's last explore found, but for the conflicts that are resolved."""
    found = locate(engine, folder, branch)
    with engine.store.reading() as connection:
        stored = explorations.findings(connection, explorations.load(connection, found.place.branch.id))
    if not stored:
        return []
    conflicts = check_for_conflicts(BranchState.read(engine.store, where_checked_out(found))).conflicts
    standing = {conflict.where for conflict in conflicts}
    return list(filter(None, (finding.while_standing(standing) for finding in stored)))


def recent_branches(engine: Engine, most: int) -> list[RecentBranch]:
    """Return the watched branches that the user was on last."""
    recent: list[RecentBranch] = []
    with engine.store.reading() as connection:
        watched = {checkout.id: checkout for checkout in repositories.watched_checkouts(connection)}
        for checkout_id, branch, seen_at in visits.latest(connection, _VISITS_CONSIDERED):
            if checkout_id not in watched or any(each.place.branch.id == branch.id for each in recent):
                continue
            headline, _ = _headline(connection, branch.id)
            recent.append(
                RecentBranch(Place(watched[checkout_id], with_label(connection, branch)), headline, seen_at)
            )
            if len(recent) == most:
                break
    return recent


def _headline(connection: Connection, branch_id: str) -> tuple[str, bool]:
    noted = snapshots.newest_noted(connection, branch_id)
    if noted and noted.live_note and noted.live_note.hypothesis:
        return noted.live_note.hypothesis, False
    newest = snapshots.newest_on_branch(connection, branch_id)
    return (newest.draft if newest else None) or "", True
