"""Entries as chains of immutable revisions, of any kind."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection, Executable, bindparam, delete, insert, select

from wherewasi.model.entries import (
    FORGET,
    PERSONAL_SPACE,
    PUT,
    Revision,
    in_effect_order,
    next_stamp,
    surviving,
)
from wherewasi.model.ids import new_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.store import blobs, bodies, current_entries, search_documents
from wherewasi.store.meta import ERASURE_DUE, save
from wherewasi.store.schema import branch_tallies, entries, meta, revision_blobs, revisions, thinned

_MACHINE_ID = select(meta.c.value).where(meta.c.key == "machine_id")


def machine_id(connection: Connection) -> str:
    found: str = connection.execute(_MACHINE_ID).scalar_one()
    return found


def put(
    connection: Connection,
    entry_id: str,
    *,
    kind: str,
    project_id: str | None,
    at: float,
    body: Mapping[str, Any],
    now: float,
    texts: Mapping[str, str] | None = None,
    space_id: str = PERSONAL_SPACE,
) -> Revision:
    """Start an entry or revise it. Fields and `texts` that are not given again stay as they were."""
    chain = history(connection, entry_id)
    previous = next(reversed(surviving(chain)), None)
    hashes = {role: blobs.save(connection, text) for role, text in (texts or {}).items()}
    revision = Revision(
        id=new_id(now),
        entry_id=entry_id,
        space_id=previous.space_id if previous else space_id,
        stamp=next_stamp(now, chain[-1] if chain else None),
        action=PUT,
        kind=kind,
        project_id=project_id,
        at=at,
        machine_id=machine_id(connection),
        body={**(previous.body if previous else {}), **masked(body)},
        blobs={**(previous.blobs if previous else {}), **hashes},
    )
    _add(connection, revision, chain)
    return revision


def forget(connection: Connection, entry_id: str, now: float, keep_versions: bool = False) -> None:
    """Leave a tombstone, and erase the versions of files that hold a snapshot's work.

    The erased bytes are in the files until `erasure.finish` has run.
    """
    chain = history(connection, entry_id)
    if not keep_versions:
        _erase_versions(connection, chain)
    stamp, last = next_stamp(now, chain[-1]), chain[-1]
    tombstone = Revision(
        new_id(now), entry_id, last.space_id, stamp, FORGET, last.kind, None, now, machine_id(connection), {}
    )
    _add(connection, tombstone, chain)


def drop(connection: Connection, entry_id: str) -> None:
    """Removes an entry from this journal alone, with no tombstone."""
    _erase(connection, entry_id, history(connection, entry_id))
    current_entries.index(connection, entry_id, None)
    connection.execute(insert(thinned).prefix_with("OR IGNORE"), {"entry_id": entry_id})


def erase_before(connection: Connection, entry_id: str, stamp: int) -> None:
    """Erase an entry's revisions from before a stamp, with no tombstone."""
    chain = history(connection, entry_id)
    _erase(connection, entry_id, [each for each in chain if each.stamp < stamp])
    _index(connection, entry_id, surviving(each for each in chain if each.stamp >= stamp))
    save(connection, ERASURE_DUE, f"{entry_id} {stamp}")


def merge(connection: Connection, incoming: Iterable[Revision]) -> None:
    """Take in revisions made elsewhere. Any order gives the same journal, and so does a repeat."""
    from wherewasi.model.masked_revisions import is_forgetting

    arriving = list(incoming)
    for revision in arriving:
        chain = history(connection, revision.entry_id)
        if all(known.id != revision.id for known in chain):
            own = (each for each in arriving if each.entry_id == revision.entry_id)
            if is_forgetting(revision) and not surviving([*chain, *own]):
                _erase_versions(connection, chain)
            _add(connection, revision, chain)


def history(connection: Connection, entry_id: str) -> list[Revision]:
    """Oldest first, with any tombstone."""
    return _load(connection, _HISTORY, entry_id)


def histories(connection: Connection, entry_ids: Collection[str]) -> dict[str, list[Revision]]:
    """As `history`, for many entries. One that is not in the journal is left out."""
    chains: dict[str, list[Revision]] = {}
    for revision in _load(connection, _HISTORIES, list(entry_ids)):
        chains.setdefault(revision.entry_id, []).append(revision)
    return chains


def with_ids(connection: Connection, revision_ids: Collection[str]) -> dict[str, Revision]:
    return {each.id: each for each in _load(connection, _WITH_IDS, list(revision_ids))}


def currents(connection: Connection, kind: str) -> list[Revision]:
    """Of every entry of a kind that has few. The one that was written last comes last."""
    return _load(connection, _CURRENTS, kind)


def revision_ids(connection: Connection, entry_ids: Collection[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    query = select(revisions.c.entry_id, revisions.c.id).where(revisions.c.entry_id.in_(entry_ids))
    for entry_id, revision_id in connection.execute(query):
        found.setdefault(entry_id, set()).add(revision_id)
    return found


def current(connection: Connection, entry_id: str) -> Revision | None:
    return next(iter(_load(connection, _CURRENT, entry_id)), None)


def ids_like(connection: Connection, part: str, most: int) -> list[str]:
    """Entries whose id starts or ends with `part`."""
    like = entries.c.id.startswith(part, autoescape=True) | entries.c.id.endswith(part, autoescape=True)
    return list(connection.scalars(select(entries.c.id).where(like).limit(most)))


def rebuild_caches(connection: Connection) -> None:
    connection.execute(delete(entries))
    connection.execute(delete(branch_tallies))
    for entry_id in connection.scalars(select(revisions.c.entry_id).distinct()).all():
        _index(connection, entry_id, surviving(history(connection, entry_id)))


def _add(connection: Connection, revision: Revision, chain: list[Revision]) -> None:
    row = {name: value for name, value in asdict(revision).items() if name != "blobs"}
    connection.execute(insert(revisions), row | {"body": bodies.save(connection, revision)})
    for role, digest in revision.blobs.items():
        connection.execute(insert(revision_blobs), {"revision_id": revision.id, "role": role, "hash": digest})
    alive = surviving([*chain, revision])
    if erased := [each for each in (*chain, revision) if each.action != FORGET and each not in alive]:
        _erase(connection, revision.entry_id, erased)
        save(connection, ERASURE_DUE, revision.id)
    _index(connection, revision.entry_id, alive)


def _erase_versions(connection: Connection, chain: list[Revision]) -> None:
    from wherewasi.store.version_erasure import erase_work_of  # late, as most commands never forget

    erase_work_of(connection, surviving(chain))


def _erase(connection: Connection, entry_id: str, erased: list[Revision]) -> None:
    ids = [each.id for each in erased]
    bodies.release(connection, ids)
    connection.execute(delete(revisions).where(revisions.c.id.in_(ids)))
    connection.execute(delete(revision_blobs).where(revision_blobs.c.revision_id.in_(ids)))
    blobs.release(connection, {digest for each in erased for digest in each.blobs.values()})
    search_documents.remove(connection, [entry_id])


def _index(connection: Connection, entry_id: str, alive: list[Revision]) -> None:
    current_entries.index(connection, entry_id, in_effect_order(alive)[-1] if alive else None)


_WITH_BLOBS = (
    select(revisions, revision_blobs.c.role, revision_blobs.c.hash)
    .outerjoin(revision_blobs, revision_blobs.c.revision_id == revisions.c.id)
    .order_by(revisions.c.stamp, revisions.c.id)
)
_HISTORY = _WITH_BLOBS.where(revisions.c.entry_id == bindparam("entry"))
_HISTORIES = _WITH_BLOBS.where(revisions.c.entry_id.in_(bindparam("entry", expanding=True)))
_WITH_IDS = _WITH_BLOBS.where(revisions.c.id.in_(bindparam("entry", expanding=True)))
_CURRENTS = _WITH_BLOBS.where(
    revisions.c.id.in_(select(entries.c.revision_id).where(entries.c.kind == bindparam("entry")))
)
_CURRENT_ID = select(entries.c.revision_id).where(entries.c.id == bindparam("entry")).scalar_subquery()
_CURRENT = _WITH_BLOBS.where(revisions.c.id == _CURRENT_ID)


def _load(connection: Connection, query: Executable, entry: str | list[str]) -> list[Revision]:
    found: dict[str, dict[str, Any]] = {}
    for row in connection.execute(query, {"entry": entry}):
        if row.id not in found:
            fields = dict(zip(revisions.c.keys(), row, strict=False))
            found[row.id] = fields | {"body": bodies.load(connection, row.kind, row.body), "blobs": {}}
        if row.role:
            found[row.id]["blobs"][row.role] = row.hash
    return [Revision(**fields) for fields in found.values()]


def masked(value: Any) -> Any:
    """The last line of defence: a commit subject or a file name can hold a secret as well as a note can."""
    if isinstance(value, str):
        return mask_secrets(value)
    if isinstance(value, Mapping):
        return {key: masked(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [masked(each) for each in value]
    return value
