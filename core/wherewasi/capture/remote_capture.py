"""Snapshots and notes that come from elsewhere: a script, an editor, a phone."""

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.branch_state import branch_commit
from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.capture.notes import compose_note, note_texts
from wherewasi.capture.shown_card import ShownCard, seen_tips
from wherewasi.drafts.choose import draft_without_git
from wherewasi.engine import Engine
from wherewasi.model.asides import Aside
from wherewasi.model.errors import NotFoundError
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Place
from wherewasi.model.remote_snapshots import THREAD_ID, Report, reported_name
from wherewasi.model.snapshots import DIFF_BLOB, REMOTE, SNAPSHOT, Note, Snapshot, position_after
from wherewasi.projects import reported_names
from wherewasi.projects.from_name import ResolvedProject, find_place, place_elsewhere
from wherewasi.store import asides, blobs, branches, journal, projects, snapshots


class RemoteNote(Struct, frozen=True):
    """A note as a client sent it. With neither `age` nor `shown`, its writer has seen all there is now."""

    typed: TypedNote
    request_id: str | None = None
    age: float | None = None
    """Seconds since it was typed, which a client with a wrong clock can still tell."""
    shown: ShownCard | None = None
    """The card that it was typed under."""

    def typed_at(self, now: float) -> float:
        """Return when it was typed. That was after its card was made, whatever the client's clock did."""
        at = now - (self.age or 0)
        return min(max(at, self.shown.at), now) if self.shown else at


class SavedNote(Struct, frozen=True):
    id: str
    latest: bool
    """False if the branch has a note that was typed after it."""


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
        draft = draft_without_git(branch.name, snapshot.files)
        snapshot = replace(snapshot, draft=draft.text, draft_source=draft.source)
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
    engine: Engine, resolved: ResolvedProject, branch: str | None, sent: RemoteNote
) -> SavedNote:
    """Store a note that was typed elsewhere, at the time when it was typed.

    The note goes on a copy of the last snapshot, so the card keeps its files and the absence goes on.
    """
    now, (place, found) = engine.now(), find_place(engine, resolved, branch)
    branch_id = place.branch.id
    entry_id = derived_id(REMOTE, branch_id, sent.request_id) if sent.request_id else new_id(now)
    if sent.typed.aside and not sent.typed.without_aside:
        return _save_aside(engine, place, entry_id, sent)
    tips = None
    if found:
        tips = read_tips(engine.store, found.repository, place, found.reflog, branch_commit(found))
    with engine.store.writing() as connection:
        if not journal.history(connection, entry_id):
            _refuse_if_ended(connection, place)
            noted, texts = _noted_copy(connection, place, sent, now)
            noted = _with_seen_tips(connection, replace(noted, id=entry_id), place, sent, tips)
            snapshots.save(connection, noted, now, texts)
            # What was seen is read from the first revision. A merge from before now must not retire the note.
            if tips and tips.of_bases != noted.default_tips:
                snapshots.save(connection, replace(noted, default_tips=tips.of_bases), now)
        latest = snapshots.newest_noted(connection, branch_id)
    return SavedNote(entry_id, latest=latest is not None and latest.id == entry_id)


def _save_aside(engine: Engine, place: Place, entry_id: str, sent: RemoteNote) -> SavedNote:
    now = engine.now()
    with engine.store.writing() as connection:
        if not journal.history(connection, entry_id):
            _refuse_if_ended(connection, place)
            aside = Aside(entry_id, sent.typed.aside or "", sent.typed_at(now), (place.branch.id,))
            asides.save(connection, place.checkout.project.id, aside, now)
    return SavedNote(entry_id, latest=True)


def _refuse_if_ended(connection: Connection, place: Place) -> None:
    """Refuse a branch that no list or card leads to any more, where a note would never be seen."""
    if place.branch.name and place.branch not in branches.current_in(connection, place.checkout.project.id):
        raise NotFoundError(
            f"The branch “{place.branch.name}” was deleted.", "Put the note on another branch."
        )


def _noted_copy(
    connection: Connection, place: Place, sent: RemoteNote, now: float
) -> tuple[Snapshot, dict[str, str]]:
    """Copy the snapshot that stood when the note was typed, and return it with the note and its blobs."""
    at, branch = sent.typed_at(now), place.branch
    newest = snapshots.newest_on_branch(connection, branch.id)
    if newest and _came_between(newest.at, at, now):
        last, position = snapshots.newest_here(connection, place, attended_only=True, until=at), None
    else:
        last = snapshots.newest_here(connection, place, attended_only=True) or newest
        position = position_after(newest, at)
    texts = note_texts(sent.typed)
    revision = journal.current(connection, last.id) if last else None
    if revision and (diff := blobs.load(connection, revision.blobs.get(DIFF_BLOB))):
        texts[DIFF_BLOB] = diff
    noted = snapshots.newest_noted(connection, branch.id)
    if noted and noted.note and _came_between(noted.note.at, at, now):
        note = Note(sent.typed.hypothesis, sent.typed.next, at)
    else:
        note = compose_note(connection, branch.id, sent.typed, at)
    copy = replace(
        last or Snapshot("", at, place.checkout.project.id, REMOTE, branch.id, branch.name),
        at=at,
        trigger=REMOTE,
        attended=True,
        position=position,
        note=note,
    )
    return copy, texts


def _came_between(stored_at: float, typed_at: float, now: float) -> bool:
    """Say whether something was stored while a note waited. A time in the future means a clock set back."""
    return typed_at < stored_at <= now


def _with_seen_tips(
    connection: Connection, noted: Snapshot, place: Place, sent: RemoteNote, tips: FollowedTips | None
) -> Snapshot:
    """Set the tips from which the card will count what is new."""
    if tips:
        noted = replace(noted, upstream_tips=tips.upstream, default_tips=tips.of_bases)
        if sent.age is None and sent.shown is None:
            return noted
    if (seen := seen_tips(connection, place.branch.id, sent.shown)) is None:
        return noted
    return replace(
        noted,
        upstream_tips={name: seen[name] for name in noted.upstream_tips if name in seen},
        default_tips={name: seen[name] for name in noted.default_tips if name in seen},
    )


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
