"""Snapshots and notes that come from elsewhere: a script, an editor, a phone."""

from dataclasses import replace

from sqlalchemy import Connection

from wherewasi.capture.branch_state import read_tips
from wherewasi.capture.notes import compose_note, note_texts
from wherewasi.engine import Engine
from wherewasi.model.coverage import WorkSince
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Place
from wherewasi.model.remote_snapshots import THREAD_ID, Report, reported_name
from wherewasi.model.snapshots import DIFF_BLOB, REMOTE, SNAPSHOT, Note, Snapshot, position_after
from wherewasi.projects import reported_names
from wherewasi.projects.from_name import ResolvedProject, find_place, place_elsewhere
from wherewasi.store import blobs, journal, projects, snapshots


def save_remote_snapshot(
    engine: Engine, project_name: str, branch_name: str, report: Report
) -> tuple[str, Place]:
    """Store a snapshot that another program describes.

    It keeps its own time, so a late one is no headline.
    """
    now, name = engine.now(), reported_name(branch_name, "branch")
    resolved = reported_names.project_for(engine, project_name, report.folder)
    project, branch = reported_names.branch_in_git(engine, resolved, name)
    report = replace(report, at=min(report.at, now))
    with engine.store.writing() as connection:
        project_id = projects.follow(connection, project.id)
        branch = branch or reported_names.branch_named(connection, project_id, name, now)
        newest = snapshots.newest_on_branch(connection, branch.id)
        note = _note(connection, branch.id, report)
        snapshot = report.snapshot(new_id(now), project_id, branch, note)
        if newest and newest.at <= report.at:
            snapshot = replace(snapshot, position=position_after(newest, report.at))
        journal.put(
            connection,
            snapshot.id,
            kind=SNAPSHOT,
            project_id=project_id,
            at=snapshot.at,
            body=snapshot.body() | report.extras(),
            now=now,
            texts=note_texts(report.note),
        )
    return snapshot.id, place_elsewhere(project, branch)


def save_remote_note(
    engine: Engine, resolved: ResolvedProject, branch: str | None, typed: TypedNote, request_id: str | None
) -> str:
    """Store a note that was typed elsewhere.

    The note goes on a copy of the last snapshot, so the card keeps its files and the absence goes on.
    """
    now, (place, found) = engine.now(), find_place(engine, resolved, branch)
    entry_id = derived_id(REMOTE, place.branch.id, request_id) if request_id else new_id(now)
    tips = read_tips(engine.store, found.repository, place) if found else None
    with engine.store.writing() as connection:
        if journal.history(connection, entry_id):
            return entry_id
        newest = snapshots.newest_on_branch(connection, place.branch.id)
        last = snapshots.newest_here(connection, place, attended_only=True) or newest
        texts = note_texts(typed)
        revision = journal.current(connection, last.id) if last else None
        if revision and (diff := blobs.load(connection, revision.blobs.get(DIFF_BLOB))):
            texts[DIFF_BLOB] = diff
        bare = Snapshot("", now, place.checkout.project.id, REMOTE, place.branch.id, place.branch.name)
        noted = replace(
            last or bare,
            id=entry_id,
            at=now,
            trigger=REMOTE,
            attended=True,
            position=position_after(newest, now),
            note=compose_note(connection, place.branch.id, typed, now),
            work=WorkSince(),
        )
        if tips:
            noted = replace(noted, upstream_tips=tips.upstream, default_tips=tips.defaults)
        return snapshots.save(connection, noted, now, texts).id


def thread_of(engine: Engine, place: Place) -> str | None:
    """Return the id by which the reporting program knows the work on this branch."""
    with engine.store.reading() as connection:
        return snapshots.newest_text(connection, place.branch.id, THREAD_ID)


def _note(connection: Connection, branch_id: str, report: Report) -> Note | None:
    noted = snapshots.newest_noted(connection, branch_id)
    last = noted.note if noted else None
    if not report.note or report.only_repeats(last):
        return None
    if last and last.at > report.at:
        return Note(report.note.hypothesis, report.note.next, report.at)
    return compose_note(connection, branch_id, report.note, report.at)
