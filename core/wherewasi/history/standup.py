"""Gathering stand-up notes. Every line is a commit's subject, a typed note, or a draft that is marked."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from itertools import takewhile

from wherewasi.capture.notes import MERGE
from wherewasi.capture.work_since_note import is_merged
from wherewasi.engine import Engine
from wherewasi.git.default_branch import default_tips
from wherewasi.git.own_commits import subjects_since
from wherewasi.history.timeline import find_branch
from wherewasi.model.errors import WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.snapshots import Note, Snapshot
from wherewasi.model.standup import BranchNews, Standup
from wherewasi.model.timeline import BranchLine, Scope, local_time
from wherewasi.store import snapshots, timeline

_TIDYING = ("fixup! ", "squash! ", "amend! ")


def standup(engine: Engine, project_id: str | None = None, since: float | None = None) -> Standup:
    """By default from the start of the last earlier day with work, so that Monday covers Friday."""
    now = engine.now()
    with engine.store.reading() as connection:
        if since is None:
            since = _midnight(timeline.last_attended_at(connection, Scope(project_id), _midnight(now)) or now)
        lines = [it for it in timeline.branch_lines(connection) if project_id in (None, it.project.id)]
    found = [news for line in lines if (news := _news(engine, line, since))]
    projects = list(dict.fromkeys(news.project for news in found))
    told = [news for news in _without_carried(found) if not news.is_empty]
    return Standup(since, now, tuple(sorted(told, key=lambda news: projects.index(news.project))))


def _midnight(moment: float) -> float:
    return datetime.combine(local_time(moment).date(), time()).timestamp()


def _news(engine: Engine, line: BranchLine, since: float) -> BranchNews | None:
    with engine.store.reading() as connection:
        retired = (each.note for each in timeline.retired(connection, line.branch.id) if each.note)
        closed = list(takewhile(lambda note: (note.retired_at or 0) >= since, retired))[::-1]
        if line.last_at < since and not closed:
            return None
        newest = snapshots.newest_on_branch(connection, line.branch.id)
        noted = snapshots.newest_noted(connection, line.branch.id)
        subjects = timeline.commit_subjects(connection, line.branch.id, since)
    live = noted.live_note if noted else None
    # Git also knows the commits that no snapshot saw. Without it, the snapshots' serve.
    with suppress(WherewasiError):
        found = find_branch(engine, line)
        if found.reflog and found.reflog.entries:
            subjects = [mask_secrets(it) for it in subjects_since(found.repository, found.reflog, since)]
        tips = default_tips(found.repository)
        if live and noted and newest and is_merged(found.repository, noted, newest, found.reflog, tips):
            closed, live = [*closed, replace(live, retired_by=MERGE)], None
    news = BranchNews(
        line.project,
        line.branch.name or "detached HEAD",
        tuple(subject for subject in subjects if not subject.startswith(_TIDYING)),
        tuple(dict.fromkeys(text for note in closed if (text := note.hypothesis or note.next))),
        merged=any(note.retired_by == MERGE for note in closed),
    )
    return news if line.ended else _with_open_work(news, live, newest, closed)


def _with_open_work(
    news: BranchNews, live: Note | None, newest: Snapshot | None, closed: list[Note]
) -> BranchNews:
    if live:
        news = replace(news, in_hand=live.hypothesis, next=live.next, noted_at=live.at)
    if news.in_hand or news.merged or not newest or not newest.totals.files:
        return news
    is_settled = any((note.retired_at or 0) >= newest.at for note in closed)
    return news if is_settled else replace(news, in_hand=newest.draft, drafted=bool(newest.draft))


def _without_carried(found: list[BranchNews]) -> list[BranchNews]:
    """A note that came along to a new branch is told once, where it was finished or last worked on."""
    finished = {(news.project, text) for news in found for text in news.finished}
    seen: set[object] = set()
    told = []
    for news in found:
        note = (news.project, news.noted_at, news.in_hand)
        is_done_elsewhere = (news.project, news.in_hand) in finished and news.in_hand not in news.finished
        is_repeat = news.noted_at is not None and (note in seen or is_done_elsewhere)
        told.append(replace(news, in_hand=None, next=None, noted_at=None) if is_repeat else news)
        seen.add(note)
    return told
