"""Memories as agents save, find and delete them. They are the same entries that `remember` makes."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.agents.memory_replies import MemoryShape, memory_shape
from wherewasi.engine import Engine
from wherewasi.entries import forget
from wherewasi.entries.memories import is_in_the_future, remember
from wherewasi.model import limits
from wherewasi.model.entries import FORGET, Revision
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.model.ids import derived_id
from wherewasi.model.memories import MEMORY, Memory, as_plan, checked, earlier_values
from wherewasi.model.search_results import Filters
from wherewasi.model.session_replies import given
from wherewasi.model.sessions import same_words
from wherewasi.model.text import one_line, shorten
from wherewasi.projects.from_name import ResolvedProject, place_of
from wherewasi.store import journal, memories, meta
from wherewasi.store import preferences as stored_preferences

RECORDED, ALREADY_RECORDED, FORGOTTEN = "RECORDED", "ALREADY_RECORDED", "FORGOTTEN"
_LIST_THEM = "`search_memory` and `get_recent_memories` give the ids."


class Saving(Struct, frozen=True):
    memory: Memory
    extras: Mapping[str, Any]
    """More fields for its body, such as a summary."""
    at: float | None = None
    supersedes: str | None = None
    chosen_id: str | None = None
    """The caller's own, so that a call which is sent again adds nothing."""
    once: bool = False


class Saved(Struct, frozen=True):
    id: str
    disposition: str
    revisions: int
    planned_at: float | None = None


class MemoryMatches(Struct, frozen=True):
    memories: list[MemoryShape]
    by_meaning: bool
    warning: str | None


def save(engine: Engine, resolved: ResolvedProject | None, saving: Saving) -> Saved:
    """Save a memory. With no project it is global, and with a time in the future it is a plan."""
    if saving.at is not None and is_in_the_future(saving.at, engine.now()):
        return _save_plan(engine, resolved, saving, saving.at)
    entry_id = _entry_id(saving.chosen_id) if saving.chosen_id else None
    with engine.store.reading() as connection:
        replaced = _own(connection, saving.supersedes, resolved, exactly=True) if saving.supersedes else None
        if entry_id and (chain := journal.history(connection, entry_id)):
            return _saved_before(connection, chain, saving.memory, resolved)
        if repeated := _fact_saved_before(connection, saving, resolved):
            return repeated
    done = remember(
        engine,
        saving.memory,
        (place_of(engine, resolved) or resolved.project) if resolved else None,
        saving.at,
        replaced.entry_id if replaced else None,
        extras={**saving.extras, **given(chosen_id=saving.chosen_id)},
        chosen_id=entry_id,
        once=saving.once,
    )
    with engine.store.reading() as connection:
        count = len(journal.history(connection, done.id))
    told_id = saving.chosen_id if saving.chosen_id and done.id == entry_id else done.id
    return Saved(told_id, ALREADY_RECORDED if done.repeated else RECORDED, count)


def shape_of(engine: Engine, resolved: ResolvedProject | None, memory_id: str) -> MemoryShape:
    with engine.store.reading() as connection:
        return _shape(connection, _own(connection, memory_id, resolved))


def recent(
    engine: Engine, resolved: ResolvedProject, limit: int, tags: Sequence[str] = ()
) -> list[MemoryShape]:
    """Return the newest of the project's own memories and the global ones."""
    if not 1 <= limit <= limits.SEARCH_RESULTS:
        raise InvalidError(f"The limit cannot be {limit}.", f"Give one from 1 to {limits.SEARCH_RESULTS:,}.")
    with engine.store.reading() as connection:
        return [
            _shape(connection, each) for each in memories.newest(connection, resolved.project.id, limit, tags)
        ]


def preferences(engine: Engine, resolved: ResolvedProject, most: int) -> list[MemoryShape]:
    """Return the user's preferences for this project and for all, each text once."""
    with engine.store.reading() as connection:
        found = stored_preferences.for_project(connection, resolved.project.id, most)
    distinct: dict[str, MemoryShape] = {}
    for shape in map(memory_shape, found):
        distinct.setdefault(same_words(shape["content"]), shape)
    return list(distinct.values())


def search(
    engine: Engine,
    resolved: ResolvedProject,
    text: str,
    limit: int,
    tags: Sequence[str] = (),
    may_download: bool = True,
) -> MemoryMatches:
    from wherewasi.search import search_journal
    from wherewasi.search.embeddings import providers

    if not text.strip():
        raise InvalidError("The query is empty.", "Give some words, or call `get_recent_memories`.")
    request = search_journal.SearchRequest(
        text, Filters(resolved.project.id, kinds=(MEMORY,), tags=tuple(tags)), limit
    )
    by_meaning = may_download or providers.is_here(engine.settings.embeddings)
    results = search_journal.search(engine, replace(request, by_meaning=by_meaning))
    with engine.store.reading() as connection:
        current = ((journal.current(connection, hit.id), hit) for hit in results.hits)
        found = [memory_shape(each, hit.earlier, hit.similarity) for each, hit in current if each]
    warning = None if results.by_meaning else last_failure(engine)
    if results.unindexed:
        warning = f"{search_journal.backlog_notice(results.unindexed)} {warning or ''}".strip()
    return MemoryMatches(found, results.by_meaning, warning)


def embed_now(engine: Engine) -> tuple[bool, str | None]:
    """After a save, which never waits on this. Whether all is embedded, and a warning if the model failed."""
    from wherewasi.search import search_journal

    return search_journal.catch_up(engine), last_failure(engine)


def last_failure(engine: Engine) -> str | None:
    with engine.store.reading() as connection:
        failure = meta.read(connection, meta.EMBEDDING_FAILURE)
    if not failure or engine.settings.embeddings.provider == "off":
        return None
    return f"Tell the user that search is by keyword only for now; nothing is lost. {failure}"


def delete(engine: Engine, resolved: ResolvedProject | None, memory_id: str) -> None:
    with engine.store.reading() as connection:
        entry_id = _own(connection, memory_id, resolved).entry_id
    forget.forget(engine, entry_id)


def _save_plan(engine: Engine, resolved: ResolvedProject | None, saving: Saving, planned_at: float) -> Saved:
    """Save a plan. It may replace an earlier plan, but not a memory of what is so now."""
    plan = replace(saving, memory=as_plan(saving.memory, planned_at), at=None)
    if saving.supersedes:
        with engine.store.reading() as connection:
            replaced = Memory.from_revision(_own(connection, saving.supersedes, resolved, exactly=True))
        if replaced.planned_at is None:
            plan = replace(plan, supersedes=None)
    return replace(save(engine, resolved, plan), planned_at=planned_at)


def _entry_id(chosen: str) -> str:
    return derived_id("chosen", chosen)


def _own(
    connection: Connection, wanted: str, resolved: ResolvedProject | None, exactly: bool = False
) -> Revision:
    """By its whole id, since an agent has no need to abbreviate one. Global ones are every project's."""
    ids = (wanted.strip().lower() if wanted.isascii() else "", _entry_id(wanted))
    found = next(filter(None, (journal.current(connection, each) for each in ids)), None)
    if found is None or found.kind != MEMORY:
        raise NotFoundError(f"There is no memory with the id “{shorten(one_line(wanted), 80)}”.", _LIST_THEM)
    owner, asker = memories.project_of(connection, found.entry_id), resolved.project.id if resolved else None
    if owner != asker and (owner or exactly):
        whose = (
            "is global"
            if owner is None
            else "belongs to another project"
            if asker
            else "belongs to a project"
        )
        raise ForbiddenError(
            f"That memory {whose}.", "Call this with the project, or the scope, that it has."
        )
    return found


def _fact_saved_before(
    connection: Connection, saving: Saving, resolved: ResolvedProject | None
) -> Saved | None:
    """A late retry must not bring back a value that has since been replaced."""
    if not saving.chosen_id or not (key := (memory := checked(saving.memory)).fact_key):
        return None
    for entry_id in memories.with_key(connection, resolved.project.id if resolved else None, key):
        chain = journal.history(connection, entry_id)
        if any(
            (it.body.get("chosen_id"), it.body.get("text")) == (saving.chosen_id, memory.text) for it in chain
        ):
            return Saved(entry_id, ALREADY_RECORDED, len(chain))
    return None


def _saved_before(
    connection: Connection, chain: list[Revision], memory: Memory, resolved: ResolvedProject | None
) -> Saved:
    if chain[-1].action == FORGET:
        return Saved("", FORGOTTEN, 0)
    if memories.project_of(connection, chain[-1].entry_id) != (resolved.project.id if resolved else None):
        raise InvalidError("That `memory_id` is taken in another scope.", "Give another, or leave it out.")
    if all(each.body.get("text") != checked(memory).text for each in chain):
        raise InvalidError(
            "That `memory_id` is taken by a memory with other content.",
            "Leave it out, or pass it as `supersedes_memory_id` to replace that memory.",
        )
    return Saved("", ALREADY_RECORDED, len(chain))


def _shape(connection: Connection, current: Revision) -> MemoryShape:
    return memory_shape(current, earlier_values(memories.values(connection, current)))
