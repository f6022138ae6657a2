"""Writing an export into the journal, and joining its projects and branches to those that are here."""

from collections.abc import Callable, Collection

from sqlalchemy import Connection

from wherewasi.store import (
    branches,
    bulk_import,
    compare_copy,
    projects,
    read_all,
    reported_names,
    repositories,
)
from wherewasi.store.database import Store
from wherewasi.store.reported_names import Reported
from wherewasi.store.repositories import KnownRepository
from wherewasi.transfer.export_reader import Archive
from wherewasi.transfer.export_records import BranchRecord, Clone, ProjectRecord, ReportedAs
from wherewasi.transfer.import_validation import REMEDY
from wherewasi.transfer.json_lines import Source
from wherewasi.transfer.turns import in_turns


def restore(store: Store, source: Source, archive: Archive, now: float) -> bulk_import.Merged:
    with store.reading() as connection:
        owners = bulk_import.entries_of(connection, list(archive.revisions))
    for revision_id, entry_id in owners.items():
        if archive.revisions[revision_id].head.entry_id != entry_id:
            raise source.fault(
                archive.line_numbers[revision_id], "This `id` is another entry's here.", REMEDY
            )
    unseen = [each for revision_id, each in archive.revisions.items() if revision_id not in owners]
    with store.reading() as connection:
        # Such a text may be in any entry, and must not be written even for a moment.
        is_one_step = bulk_import.meets_erased_text(connection, unseen, archive.texts)
    merged = bulk_import.Merged()
    for number, batch in enumerate([unseen] if is_one_step else in_turns(unseen, archive.texts)):
        with store.writing() as connection:
            if number == 0:
                for space in archive.spaces.values():
                    read_all.add_space(connection, space)
                add_places(connection, archive, {each.branch_id for each in unseen}, now)
                known = (archive.revisions[each].head for each in owners)
                compare_copy.put_back_blobs(connection, known, archive.texts)
            merged += bulk_import.merge(connection, batch, archive.texts)
    return merged


def add_places(
    connection: Connection, archive: Archive, worked_on: Collection[str | None], now: float
) -> None:
    """Before the entries, which then need no re-pointing. What was here first keeps its id in every join."""
    clones = repositories.every(connection)
    new_projects = {
        each.id for each in archive.projects.values() if projects.add(connection, each.id, each.name)
    }
    # For a project that has a repository here, git knows the origin better than an export, which may be old.
    settled = {each.project_id for each in clones if each.common_dir}
    unsettled = [each for each in archive.projects.values() if each.id not in settled]
    for project in archive.projects.values():
        _join(connection, projects.follow, projects.join, project.id, project.merged_into, new_projects)
    for project in unsettled:
        _add_origins(connection, project, new_projects)
    _find_repositories(connection, archive, unsettled, now)
    for project in archive.projects.values():
        for pair in project.reported:
            _add_reported(connection, projects.follow(connection, project.id), pair)
    _add_branches(connection, archive, worked_on)


def _join(
    connection: Connection,
    follow: Callable[[Connection, str], str],
    join: Callable[[Connection, str, str], None],
    one: str,
    other: str | None,
    new: Collection[str],
) -> None:
    """Two machines may each have joined the same pair, in opposite directions."""
    if other and (one := follow(connection, one)) != (other := follow(connection, other)):
        join(connection, *((other, one) if other in new and one not in new else (one, other)))


def _add_origins(connection: Connection, project: ProjectRecord, new: Collection[str]) -> None:
    for origin in project.origins:
        if owner := projects.with_origin(connection, origin):
            _join(connection, projects.follow, projects.join, project.id, owner, new)
        else:
            projects.add_origin(connection, projects.follow(connection, project.id), origin)


def _add_reported(connection: Connection, project_id: str, pair: ReportedAs) -> None:
    """It joins what is known here at that folder, or by that name alone, or else waits for its repository."""
    clones = repositories.every(connection)
    if any(each.project_id == project_id for each in clones):  # then the export is behind what is known here
        return
    owners = [
        clone.project_id
        for clone in clones
        if any(str(each.path) == pair.folder for each in repositories.checkouts_of(connection, clone.id))
    ]
    owners += [
        each.project_id
        for each in reported_names.every(connection)
        if each.folder == pair.folder and (pair.folder or each.name == pair.name)
    ]
    if owners:
        projects.unite(connection, project_id, owners[0])
    reported_names.save(connection, Reported(pair.name, pair.folder, projects.follow(connection, project_id)))


def _find_repositories(
    connection: Connection, archive: Archive, unsettled: list[ProjectRecord], now: float
) -> None:
    """A clone is joined to the repository that it is, or waits with no folder until that is used."""
    own = {projects.follow(connection, project_id) for project_id in archive.projects}
    others = [each for each in repositories.every(connection) if each.project_id not in own]
    wanted = [(project, clone) for project in unsettled for clone in project.clones]
    pairs = [
        (likeness, project.id, known.project_id)
        for project, clone in wanted
        for known in others
        if (likeness := _likeness(connection, project, clone, known))
    ]
    matched: set[str] = set()
    for _, project_id, here in sorted(pairs, reverse=True):
        if matched.isdisjoint((project_id, here)):
            _join(connection, projects.follow, projects.join, project_id, here, ())
            matched |= {project_id, here}
    housed = {
        each.project_id for each in repositories.every(connection) if each.common_dir and not each.origin
    }
    for project, clone in wanted:
        if (joint := projects.follow(connection, project.id)) not in housed:
            repositories.expect(connection, joint, clone.root_commit, clone.birthmark, now)


def _likeness(connection: Connection, project: ProjectRecord, clone: Clone, known: KnownRepository) -> int:
    """Copies of one repository share their root commit, so the name decides between them."""
    if clone.birthmark and clone.birthmark == known.birthmark:
        return 3
    if clone.root_commit and (known.root_commit, known.origin) == (clone.root_commit, None):
        return 1 + (projects.name_of(connection, known.project_id) == project.name)
    return 0


def _add_branches(connection: Connection, archive: Archive, worked_on: Collection[str | None]) -> None:
    new = {each.id for each in archive.branches.values() if _add_branch(connection, each, worked_on)}
    for branch in archive.branches.values():
        _join(connection, branches.follow, branches.join, branch.id, branch.merged_into, new)
    for project_id in {projects.follow(connection, each.project_id) for each in archive.branches.values()}:
        current = sorted(branches.current_in(connection, project_id), key=lambda each: each.id)
        # Two branches of one name that the export itself tells apart stay apart.
        here = {each.name: each.id for each in current if each.name and each.id not in archive.branches}
        arrived = {each.name: each.id for each in current if each.name and each.id in new}
        for name in arrived.keys() & here.keys():
            branches.join(connection, arrived[name], here[name])


def _add_branch(connection: Connection, branch: BranchRecord, worked_on: Collection[str | None]) -> bool:
    stored = branches.StoredBranch(
        branch.id, projects.follow(connection, branch.project_id), branch.name, branch.ended_at
    )
    if branches.add(connection, stored):
        return True
    if branch.ended_at or branch.id in worked_on:  # then the export is not behind what is known here
        branches.update_if_unseen(connection, stored)
    return False
