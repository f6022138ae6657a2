"""Saving a memory, and going back over what an entry has said."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.entries.read import find_entry
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import derived_id, new_id, short_id
from wherewasi.model.json_output import JsonName, NotInJson
from wherewasi.model.masked_revisions import as_first_written
from wherewasi.model.memories import MEMORY, Memory, checked
from wherewasi.model.places import Place, Project
from wherewasi.model.search_results import day
from wherewasi.model.snapshots import SNAPSHOT, Snapshot
from wherewasi.model.text import MINUTE, counted
from wherewasi.store import blobs, journal, memories

_CLOCK_SLACK_SECONDS = 5 * MINUTE
_INHERITED = ("type", "tags", "entities", "importance", "about", "attribute")


class Remembered(Struct, frozen=True):
    id: str
    memory: NotInJson[Memory]
    replaced: NotInJson[Memory | None]
    present: NotInJson[Memory]
    """Another than `memory` if that is a fact's value from before the present one."""
    repeated: bool = False

    @property
    def is_current(self) -> Annotated[bool, JsonName("current")]:
        return self.repeated or self.present is self.memory


class Version(Struct, frozen=True):
    number: int
    """From 1, in the order they were written."""
    text: str
    at: float
    recorded_at: float
    current: bool


def remember(
    engine: Engine,
    given: Memory,
    place: Place | Project | None,
    at: float | None = None,
    supersedes: str | None = None,
    *,
    extras: Mapping[str, Any] | None = None,
    chosen_id: str | None = None,
    once: bool = False,
) -> Remembered:
    """With no `place` it is global. A new value keeps the last one's type and labels, unless given.

    `extras` go in its body. `chosen_id` is for a new entry that is not a fact. With `once`, a text that
    its source has already saved in the project only gains the new tags and extras.
    """
    now, valid = engine.now(), checked(given)
    if at is not None and is_in_the_future(at, now):
        raise InvalidError(
            f"The time of effect, {day(at)}, is in the future.", "Put a planned date in the text instead."
        )
    project_id = place.checkout.project.id if isinstance(place, Place) else place.id if place else None
    if isinstance(place, Place) and place.branch.name:
        given = replace(given, branch=place.branch.name, branch_id=place.branch.id)
    with engine.store.writing() as connection:
        if once and project_id and (last := _said_before(connection, project_id, valid)):
            first = Memory.from_revision(last)
            given = replace(first, tags=(*first.tags, *valid.tags))
            extras = {name: it or last.body.get(name) for name, it in (extras or {}).items()}
        elif supersedes is None:
            last = _last_value(connection, project_id, valid)
        else:
            last = _superseded(connection, supersedes, project_id, valid, at)
        before = Memory.from_revision(last) if last else None
        inherited = {name: getattr(before, name) for name in _INHERITED if before and _lacks(given, name)}
        memory = checked(replace(given, **inherited))
        is_new = last and any(it and last.body.get(name) != it for name, it in (extras or {}).items())
        if last and before and not is_new and _is_same(memory, before) and at in (None, last.at):
            return Remembered(last.entry_id, memory, None, before, repeated=True)
        entry_id = last.entry_id if last else _new_entry_id(project_id, memory, chosen_id or new_id(now))
        # A value said now is the present one, even if the last came from a clock that runs fast.
        at = max(now, last.at if last and last.is_fact else now) if at is None else at
        body = {**_without_summary(last), **memory.body(), **(extras or {})}
        saved = journal.put(
            connection, entry_id, kind=MEMORY, project_id=project_id, at=at, body=body, now=now
        )
        present = memories.values(connection, saved)[-1]
    if present.id != saved.id:
        return Remembered(entry_id, memory, None, Memory.from_revision(present))
    return Remembered(entry_id, memory, before, memory)


def is_in_the_future(at: float, now: float) -> bool:
    return at > now + _CLOCK_SLACK_SECONDS


def versions(engine: Engine, wanted: str) -> tuple[str, list[Version]]:
    """The entry's id, and its versions with the oldest first."""
    with engine.store.reading() as connection:
        current, written = _written(connection, wanted)
    return current.entry_id, [
        Version(number, _said(each), each.at, as_first_written(each).stamp / 1000, each.id == current.id)
        for number, each in enumerate(written, 1)
    ]


def restore(engine: Engine, wanted: str, number: int | None = None) -> tuple[str, Version]:
    """Says an earlier version again, by default the one before the present. Nothing is removed."""
    now = engine.now()
    with engine.store.writing() as connection:
        current, written = _written(connection, wanted)
        old = _version(connection, current, written, number)
        at = max(now, current.at) if current.kind == MEMORY else old.at
        body: dict[str, Any] = {**_without_summary(current), **old.body}
        if current.is_fact:  # it stays the same fact, even if this version is from before it was one
            body |= {name: current.body.get(name) for name in ("about", "attribute", "natural_key")}
        texts = {role: text for role, digest in old.blobs.items() if (text := blobs.load(connection, digest))}
        saved = journal.put(
            connection,
            current.entry_id,
            kind=old.kind,
            project_id=current.project_id,
            at=at,
            body=body,
            now=now,
            texts=texts,
        )
    return saved.entry_id, Version(len(written) + 1, _said(saved), at, now, current=True)


def _lacks(memory: Memory, name: str) -> bool:
    return getattr(memory, name) in (None, "", ())


def _is_same(one: Memory, other: Memory) -> bool:
    compared = ("text", *_INHERITED, "source", "ref", "planned_at")
    return all(getattr(one, name) == getattr(other, name) for name in compared)


def _without_summary(last: Revision | None) -> dict[str, None]:
    """An agent's summary was of the words that are being replaced."""
    return {"summary": None} if last and "summary" in last.body else {}


def _new_entry_id(project_id: str | None, memory: Memory, otherwise: str) -> str:
    return derived_id(project_id or "", memory.fact_key) if memory.fact_key else otherwise


def _last_value(connection: Connection, project_id: str | None, memory: Memory) -> Revision | None:
    found = memories.with_key(connection, project_id, memory.fact_key) if memory.fact_key else []
    return journal.current(connection, found[0]) if found else None


def _said_before(connection: Connection, project_id: str, memory: Memory) -> Revision | None:
    for found in memories.saying(connection, project_id, memory.text, limits.MEMORIES_COMPARED):
        first = Memory.from_revision(found)
        tags = {tag.casefold() for tag in (*first.tags, *memory.tags)}
        if not found.is_fact and first.source == memory.source and len(tags) <= limits.LABELS:
            return found
    return None


def _superseded(
    connection: Connection, wanted: str, project_id: str | None, memory: Memory, at: float | None
) -> Revision:
    last = memories.values(connection, find_entry(connection, wanted))[-1]
    name = short_id(last.entry_id)
    if last.kind != MEMORY:
        raise InvalidError(f"{name} is a {last.kind}, not a memory.", "`wherewasi capture` replaces a note.")
    if (owner := memories.project_of(connection, last.entry_id)) != project_id:
        remedy = "Run this in that project's repository, without --global." if owner else "Add --global."
        raise InvalidError(
            f"{name} {'belongs to a project' if owner else 'is global'}, and this does not.", remedy
        )
    if last.is_fact and memory.about and memory.fact_key != last.natural_key:
        raise InvalidError(f"{name} is another fact.", "Leave out --about and --attribute, or --supersedes.")
    if at is not None and at < last.at:
        raise InvalidError(
            f"{name} took effect on {day(last.at)}, after the time given.", "Give a later time, or none."
        )
    return last


def _written(connection: Connection, wanted: str) -> tuple[Revision, list[Revision]]:
    values = memories.values(connection, find_entry(connection, wanted))
    return values[-1], sorted(values, key=lambda each: (each.stamp, each.id))


def _version(
    connection: Connection, current: Revision, written: list[Revision], number: int | None
) -> Revision:
    name = short_id(current.entry_id)
    if number is None:
        others = [each for each in memories.values(connection, current) if _said(each) != _said(current)]
        if not others:
            raise NotFoundError(f"{name} has never said anything else.", f"`wherewasi show {name}` shows it.")
        return others[-1]
    if not 1 <= number <= len(written):
        raise NotFoundError(
            f"{name} has {counted(len(written), 'revision')}.", f"`wherewasi history {name}` lists them."
        )
    return written[number - 1]


def _said(revision: Revision) -> str:
    if revision.kind != SNAPSHOT:
        return str(revision.body.get("text") or revision.body.get("summary") or "")
    snapshot = Snapshot.from_revision(revision)
    return f"Done: {snapshot.summary}" if snapshot.note and not snapshot.live_note else snapshot.summary
