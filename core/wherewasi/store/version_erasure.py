"""Making `forget` reach the versions of files."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterator

from msgspec import Struct
from sqlalchemy import Connection, select, update

from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.erased_text import ErasedText
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT, Snapshot
from wherewasi.model.text import decode, encode
from wherewasi.store import blobs, meta, pieces, same_content, versions
from wherewasi.store.schema import checkouts, projects, repositories
from wherewasi.store.schema import versions as table


class _Stored(Struct, frozen=True):
    number: int
    id: str
    path: str
    piece_id: int
    patch: bytes


def erase_work_of(connection: Connection, chain: Collection[Revision]) -> None:
    """Erase the versions of a snapshot's files that are the same as in it, or hold a line which it added."""
    with_diff = [each for each in chain if each.kind == SNAPSHOT and DIFF_BLOB in each.blobs]
    if not with_diff or not versions.oldest(connection, 1):
        return
    diffs = [blobs.load(connection, each.blobs[DIFF_BLOB]) or "" for each in with_diff]
    lines, whole = same_content.lines_added_by(diffs), encode("".join(diffs))
    project_id = with_diff[-1].project_id or ""
    project_id = connection.scalar(select(projects.c.merged_into).filter_by(id=project_id)) or project_id
    files = (file for each in with_diff for file in Snapshot.from_revision(each).files)
    paths = {name for file in files for name in (file.path, file.old_path) if name}
    paths |= _earlier_names(connection, project_id, lines)
    stored = _each_version(connection, project_id, paths)
    erase(
        connection, [it.id for it in stored if it.patch in whole or same_content.holds_any(it.patch, lines)]
    )


def _earlier_names(connection: Connection, project_id: str, lines: set[bytes]) -> set[str]:
    """Return the files whose last version added mostly these lines, as git sees no new file move."""
    paths = set()
    for version in versions.latest_of_each_file(connection, project_id, limits.LISTED_VERSIONS):
        own = same_content.lines_added_by([versions.patch_of(connection, version)])
        if 2 * len(own & lines) > len(own):
            paths.add(version.file.path)
    return paths


def with_lines(connection: Connection, project_id: str | None, lines: set[bytes]) -> list[str]:
    """Return the project's versions that hold any of the lines, the newest first."""
    stored = _each_version(connection, project_id) if lines else ()
    return [each.id for each in stored if same_content.holds_any(each.patch, lines)]


def erase(connection: Connection, version_ids: Collection[str]) -> None:
    """Remove versions. `erasure.finish` then gets them off the disk."""
    if version_ids:
        versions.remove(connection, version_ids)
        _mark_erased(connection)


def count_holding(connection: Connection, text: ErasedText) -> int:
    return sum(1 for _ in _masked_patches(connection, text))


def erase_text(connection: Connection, text: ErasedText) -> None:
    """Mask a text in the versions. One that has it in its path is removed."""
    held = list(_masked_patches(connection, text))
    replaced = Counter[int]()
    for stored, patch in held:
        piece_id = pieces.hold(connection, [encode(patch)])[0]
        connection.execute(update(table).filter_by(number=stored.number).values(piece_id=piece_id))
        replaced[stored.piece_id] += 1
    pieces.release(connection, replaced)
    # The first line of a patch names the file, by its old name too.
    versions.remove(
        connection, [it.id for it, _ in held if text.first_span(decode(it.patch).split("\n", 1)[0])]
    )
    _mark_erased(connection)


def _mark_erased(connection: Connection) -> None:
    cause = secrets.token_hex(8)
    meta.save(connection, meta.ERASURE_DUE, cause)
    meta.save(connection, meta.VERSIONS_ERASED, cause)


def _masked_patches(connection: Connection, text: ErasedText) -> Iterator[tuple[_Stored, str]]:
    for stored in _each_version(connection):
        patch = decode(stored.patch)
        if (masked := text.mask_diff(patch)) != patch:
            yield stored, masked


def _each_version(
    connection: Connection, project_id: str | None = None, paths: Collection[str] | None = None
) -> Iterator[_Stored]:
    query = select(table.c.number, table.c.id, table.c.path, table.c.piece_id).order_by(table.c.number.desc())
    if project_id:
        own = select(checkouts.c.id).join(repositories, repositories.c.id == checkouts.c.repository_id)
        query = query.where(table.c.checkout_id.in_(own.where(repositories.c.project_id == project_id)))
    for number, version_id, path, piece_id in connection.execute(query).all():
        if paths is None or path in paths:
            yield _Stored(number, version_id, path, piece_id, pieces.load(connection, [piece_id])[piece_id])
