"""The questions of the history window and of stand-up notes: snapshots by page, and branches."""

import heapq
from collections.abc import Iterator
from itertools import islice

from sqlalchemy import ColumnElement, Connection, ScalarSelect, func, literal_column, select

from wherewasi.model.ids import SHORT_COMMIT
from wherewasi.model.places import Branch, Checkout, Project
from wherewasi.model.snapshots import COMMIT, Snapshot, SnapshotSummary
from wherewasi.model.timeline import BranchLine, Scope, Step
from wherewasi.store import snapshots
from wherewasi.store.projects import every
from wherewasi.store.schema import branch_tallies, branches, entries, projects, revisions

_HAS_NOTE = entries.c.note_position.is_not(None)
_STEPS = select(
    *(entries.c[name] for name in ("id", "at", "trigger", "hypothesis", "summary", "attended", "retired")),
    entries.c.position,
    entries.c.branch_id,
    _HAS_NOTE,
).order_by(entries.c.position.desc(), entries.c.id.desc())


def page(
    connection: Connection, scope: Scope, notes_only: bool, after: tuple[float, str] | None, most: int
) -> list[Step]:
    """The newest first, from just below the key `after`."""
    query = _STEPS.where(_HAS_NOTE if notes_only else entries.c.branch_id.is_not(None)).limit(most)
    if after:
        position, entry_id = after
        earlier = (entries.c.position < position) | (entries.c.id < entry_id)
        query = query.where(entries.c.position <= position, earlier)
    runs = [
        [
            Step(SnapshotSummary(*row[:-3]), row[-3], row[-2], row[-1])
            for row in connection.execute(query.where(part))
        ]
        for part in _parts(connection, scope)
    ]
    return list(islice(heapq.merge(*runs, key=lambda step: step.key, reverse=True), most))


def _parts(connection: Connection, scope: Scope) -> list[ColumnElement[bool]]:
    """No index is by time alone, so everything is read project by project."""
    if scope.branch_id:
        return [entries.c.branch_id == scope.branch_id]
    ids = [scope.project_id] if scope.project_id else [each.id for each in every(connection)]
    return [entries.c.project_id == each for each in ids]


def branch_lines(connection: Connection) -> list[BranchLine]:
    """Every branch that has snapshots, the last worked on first."""
    newest, noted = entries.alias(), entries.alias()
    newest_body, noted_body = revisions.alias(), revisions.alias()
    query = (
        select(
            branches,
            projects.c.name.label("project"),
            branch_tallies.c.snapshots,
            newest.c.at,
            newest.c.checkout_id,
            newest.c.summary,
            func.json_extract(newest_body.c.body, "$.draft").label("draft"),
            func.json_extract(newest_body.c.body, "$.commit").label("commit"),
            func.json_extract(noted_body.c.body, "$.note.hypothesis").label("hypothesis"),
            func.json_extract(noted_body.c.body, "$.note.next").label("next"),
            func.json_extract(noted_body.c.body, "$.note.at").label("noted_at"),
        )
        .select_from(branches)
        .join(projects, projects.c.id == branches.c.project_id)
        .join(branch_tallies, branch_tallies.c.branch_id == branches.c.id)
        .join(newest, newest.c.id == _greatest("position"))
        .join(newest_body, newest_body.c.id == newest.c.revision_id)
        .outerjoin(noted, (noted.c.id == _greatest("note_position")) & ~noted.c.retired)
        .outerjoin(noted_body, noted_body.c.id == noted.c.revision_id)
    )
    lines = [
        BranchLine(
            Project(row.project_id, row.project),
            Branch(row.id, row.name, row.commit and row.commit[:SHORT_COMMIT]),
            row.snapshots,
            row.at,
            row.checkout_id,
            row.hypothesis or row.draft or row.summary,
            row.next,
            drafted=not row.hypothesis,
            ended=row.ended_at is not None,
            noted_at=row.noted_at,
        )
        for row in connection.execute(query)
    ]
    return sorted(lines, key=lambda line: -line.last_at)


def _greatest(column: str) -> ScalarSelect[str]:
    order = entries.c[column]
    query = select(entries.c.id).where(entries.c.branch_id == branches.c.id, order.is_not(None))
    return query.order_by(order.desc()).limit(1).correlate(branches).scalar_subquery()


def last_branch_in(connection: Connection, checkout: Checkout) -> str | None:
    """Return the id of the branch that a checkout's newest snapshot is on."""
    query = select(entries.c.branch_id).filter_by(project_id=checkout.project.id, checkout_id=checkout.id)
    found: str | None = connection.scalar(query.order_by(entries.c.position.desc()).limit(1))
    return found


def edition(connection: Connection) -> tuple[object, ...]:
    """It differs once anything was written or thinned."""
    last = select(revisions.c.id).order_by(literal_column("rowid").desc()).limit(1)
    return connection.scalar(last), connection.scalar(select(func.sum(branch_tallies.c.snapshots)))


def last_attended_at(connection: Connection, scope: Scope, before: float) -> float | None:
    query = select(entries.c.at).where(entries.c.position < before, entries.c.attended)
    query = query.order_by(entries.c.position.desc()).limit(1)
    times = (connection.scalar(query.where(part)) for part in _parts(connection, scope))
    return max((at for at in times if at is not None), default=None)


def commit_subjects(connection: Connection, branch_id: str, since: float) -> list[str]:
    """Of the branch's own commits that a snapshot first saw since then, the oldest first."""
    fields = (func.json_extract(revisions.c.body, f"$.{it}") for it in ("commit", "own_commit", "subject"))
    query = select(entries.c.trigger, *fields).join(revisions, revisions.c.id == entries.c.revision_id)
    query = query.where(entries.c.branch_id == branch_id)
    before = query.where(entries.c.position < since).order_by(entries.c.position.desc()).limit(1)
    previous, subjects = connection.execute(before).first(), []
    for row in connection.execute(query.where(entries.c.position >= since).order_by(entries.c.position)):
        trigger, commit, own_commit, subject = row
        is_new = own_commit != previous[2] and subject != previous[3] if previous else trigger == COMMIT
        subjects += [subject] if is_new and subject and commit == own_commit else []
        previous = row
    return list(dict.fromkeys(subjects))


def retired(connection: Connection, branch_id: str) -> Iterator[Snapshot]:
    """The snapshots whose notes were retired, the latest first."""
    query = select(entries.c.id).where(entries.c.branch_id == branch_id, _HAS_NOTE, entries.c.retired)
    for entry_id in connection.scalars(query.order_by(entries.c.note_position.desc())).all():
        if snapshot := snapshots.load(connection, entry_id):
            yield snapshot


def branches_retired_since(connection: Connection, since: float) -> set[str]:
    """Return the ids of the branches whose last retired note was retired since then."""
    retired = select(entries.c.revision_id).where(
        entries.c.branch_id == branches.c.id, _HAS_NOTE, entries.c.retired
    )
    last = retired.order_by(entries.c.note_position.desc()).limit(1).correlate(branches).scalar_subquery()
    query = select(branches.c.id).select_from(branches).join(revisions, revisions.c.id == last)
    return set(
        connection.scalars(query.where(func.json_extract(revisions.c.body, "$.note.retired_at") >= since))
    )
