"""Making the resume card: at once from the journal, or freshly with what git says now."""

import socket

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.card.agent_work import agent_work
from wherewasi.card.agents_here import credit_commits, read_agents, with_reported
from wherewasi.card.current_draft import current_draft
from wherewasi.card.evidence import Evidence, gather_evidence
from wherewasi.card.inspect_branch import Inspection, inspect_branch
from wherewasi.engine import Engine
from wherewasi.failures.standing import stored_failures
from wherewasi.model import coverage, limits
from wherewasi.model.alerts import list_alerts
from wherewasi.model.cards import Card
from wherewasi.model.coverage import NO_SNAPSHOT, PASSED, Checks, judge
from wherewasi.model.places import Place
from wherewasi.model.snapshots import AGENT, RECOVER, ChangedFile, Snapshot
from wherewasi.model.work import COMMITTED, Work
from wherewasi.projects.from_folder import CheckoutContext, where_checked_out
from wherewasi.store import agent_runs, asides, repositories, visits
from wherewasi.teams.card_checkpoints import TeamNews, read_team_news


def build_from_journal(engine: Engine, place: Place, with_team: bool) -> Card:
    """Build a card without running git, so that a window can be painted at once. It is never rich."""
    now, away_after = engine.now(), engine.settings.attention.away_after
    with engine.store.reading() as connection:
        evidence = gather_evidence(connection, place, away_after, now)
        card = _from_evidence(connection, place, evidence, now)
    team = read_team_news(engine, place, card.left_at) if with_team else None
    return _judged(card, evidence, team, None)


def build_with_git(engine: Engine, found: CheckoutContext) -> Card:
    """Build a card with what git says now."""
    now, away_after = engine.now(), engine.settings.attention.away_after
    with engine.store.reading() as connection:
        evidence = gather_evidence(connection, found.place, away_after, now)
    inspection = inspect_branch(engine.store, where_checked_out(found), evidence, now)
    if evidence and inspection.is_merged:
        evidence = replace(evidence, noted=None)
    with engine.store.reading() as connection:
        card = _from_evidence(connection, found.place, evidence, now)
    team = read_team_news(engine, found.place, card.left_at)
    return _judged(_with_inspection(card, inspection), evidence, team, inspection)


def _from_evidence(connection: Connection, place: Place, evidence: Evidence | None, now: float) -> Card:
    """Fill in the fields that come from the journal."""
    runs, newest = agent_runs.on_branch(connection, place.branch.id), evidence.newest if evidence else None
    reported = read_agents(connection, runs, newest, evidence.done_at if evidence else 0)
    agent = with_reported(agent_work(connection, place, evidence.typed_at if evidence else 0), reported)
    open_asides = tuple(asides.open_on(connection, place.branch.id))
    if evidence is None:
        # A first visit has no absence, so all is news.
        left_at = visits.load(connection, place).absent_since
        return Card(place, now, NO_SNAPSHOT, agent=agent, left_at=left_at, open_asides=open_asides)
    note = evidence.noted.note if evidence.noted else None
    typed, here = note.hypothesis if note else None, evidence.here
    meanwhile = [each for each in evidence.meanwhile if each.trigger not in (RECOVER, AGENT)]
    card = Card(
        place=place,
        made_at=now,
        coverage=judge(Checks(), None),
        findings=tuple(evidence.findings),
        state=here.state if here else None,
        hypothesis=typed,
        next=note.next if note else None,
        drafted=not typed,
        open_asides=open_asides,
        failures=stored_failures(evidence.last_here, evidence.cleared_at),
        away_seconds=int(evidence.absence.seconds),
        meanwhile=tuple(credit_commits(meanwhile, reported)),
        snapshot_count=evidence.count,
        snapshots=tuple(credit_commits(evidence.summaries, reported)),
        agent=agent,
        left_at=evidence.absence.since,
        note_machine=_other_machine(connection, evidence.noted),
    )
    if here is None:
        return card
    return replace(
        card,
        files=here.files[: limits.CARD_FILES],
        totals=here.totals,
        cuts=here.cuts,
        snippet=here.snippet,
        snippet_path=here.snippet_path,
        editor=here.editor,
        trail=here.trail,
        command=here.command,
    )


def _with_inspection(card: Card, inspection: Inspection) -> Card:
    """Fill in the fields that come from git."""
    conflicts, news, base = inspection.conflicts, inspection.news, inspection.tips.base
    standing = {each.where for each in conflicts.conflicts}
    work = inspection.work or Work()
    return replace(
        card,
        state=inspection.state,
        base=base.name if base else None,
        base_is_default=base is not None and base.name == inspection.tips.default,
        tips=inspection.tips.every,
        work=work,
        failures=inspection.failures,
        open_asides=() if inspection.is_merged else card.open_asides,
        files=_as_they_are_now(card.files, inspection) or inspection.committed_files,
        moved=replace(
            news,
            changes=(*conflicts.conflicts, *inspection.collisions, *news.changes),
            unchecked=tuple(dict.fromkeys((*conflicts.unchecked, *news.unchecked))),
        ),
        findings=tuple(filter(None, (each.while_standing(standing) for each in card.findings))),
    )


def _as_they_are_now(files: tuple[ChangedFile, ...], inspection: Inspection) -> tuple[ChangedFile, ...]:
    """Mark a snapshot's changes as committed, once that is where they all went."""
    if inspection.work is None or inspection.work.state != COMMITTED:
        return files
    return tuple(
        replace(file, status=COMMITTED)
        if file.is_uncommitted and file.status != "deleted" and not file.left_out
        else file
        for file in files
    )


def _judged(
    card: Card, evidence: Evidence | None, team: TeamNews | None, inspection: Inspection | None
) -> Card:
    """Add the team's news, the alerts, the draft and the band. Each of the three sources may be missing."""
    if team:
        moved = replace(card.moved, unchecked=(*card.moved.unchecked, *team.unread))
        card = replace(card, team_checkpoints=team.checkpoints, moved=moved)
    blockers = team.blockers if team else ()
    card = replace(card, alerts=list_alerts(card.moved, card.work, card.failures, blockers))
    if evidence is None:
        return card
    if card.drafted:
        task = card.agent.task if card.agent else None
        ticket_title = team.ticket_title if team else None
        draft = current_draft(evidence.here or evidence.newest, card.failures, task, ticket_title)
        card = replace(card, hypothesis=draft.text, draft_source=draft.source or None)
    fetched_at = card.moved.fetched_at
    checks = _checks(card, evidence, team, inspection)
    return replace(card, coverage=judge(checks, fetched_at and max(card.made_at - fetched_at, 0)))


def _checks(card: Card, evidence: Evidence, team: TeamNews | None, inspection: Inspection | None) -> Checks:
    note = evidence.noted.note if evidence.noted and not card.drafted else None
    checks = Checks(
        recency=coverage.check_recency(evidence.silence),
        note=coverage.check_note(card.made_at - note.at if note else None),
        sources=coverage.check_sources(evidence.exploration.unreached if evidence.exploration else ()),
    )
    if team:
        checks = replace(
            checks, blockers=coverage.check_blockers(len(team.blockers), is_complete=not team.unread)
        )
    if inspection is None:
        return checks
    conflicts, news = inspection.conflicts, inspection.news
    return replace(
        checks,
        news=coverage.check_news(len(news.unseen), is_complete=not news.unchecked),
        conflicts=coverage.check_conflicts(len(conflicts.conflicts), is_complete=not conflicts.unchecked),
        work_in_place=coverage.check_work_in_place(inspection.work),
        work_since_note=coverage.check_work_since_note(inspection.work_since_note) if note else PASSED,
    )


def _other_machine(connection: Connection, noted: Snapshot | None) -> str | None:
    """Name the machine that a note was typed on, if it is another.

    Some networks rename a laptop, so the checkout decides.
    """
    if noted is None or repositories.has_checkout(connection, noted.checkout_id):
        return None
    return None if noted.machine == socket.gethostname() else noted.machine
