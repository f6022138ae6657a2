"""Tools that save, find and delete memories."""

from typing import Annotated, Any, NotRequired, TypedDict, cast

from pydantic import Field

from wherewasi.agents.memory_replies import CONVERSATION, MemoryShape
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.memories import Memory
from wherewasi.model.session_replies import given, utc_time

_GLOBAL = "global"
_KEPT_AS_A_PLAN = (
    "It is kept as a plan, and replaces nothing that is so now. Save it again once it has happened."
)
_Alias = Annotated[str | None, Field(description="An older name for project.")]
_Share = Annotated[float | None, Field(ge=0, le=1)]
_Limit = Annotated[int, Field(ge=1, le=100)]


class SavedMemory(TypedDict):
    success: bool
    memory: MemoryShape
    embeddingProviderWarning: NotRequired[str]


class Memories(TypedDict):
    results: list[MemoryShape]
    count: int
    searchMode: NotRequired[str]
    embeddingProviderWarning: NotRequired[str]


class Deleted(TypedDict):
    success: bool


class Remembered(TypedDict):
    memory_id: str
    revision: int
    disposition: str
    scope: str
    store: str
    indexing: str
    planned_for: NotRequired[str]
    note: NotRequired[str]


def save_memory(
    call: Call,
    content: str,
    summary: Annotated[str, Field(description="One line.")],
    tags: list[str] | None = None,
    project: ProjectName = None,
    project_id: _Alias = None,
) -> SavedMemory:
    """Keep a decision with its reason, or a fact about this project that the code does not make plain."""
    from wherewasi.agents import memories
    from wherewasi.agents.session_update import cleaned

    resolved = call.resolve(project or project_id)
    memory = Memory(content, tags=tuple(tags or ()), source=CONVERSATION, author=call.client)
    # Agents save again what they have just recalled.
    saving = memories.Saving(memory, {"summary": cleaned(summary, "summary") or None}, once=True)
    saved = memories.save(call.engine, resolved, saving)
    embedded, warning = memories.embed_now(call.engine)
    shape = memories.shape_of(call.engine, resolved, saved.id)
    reply: SavedMemory = {"success": True, "memory": shape | {"embedded": embedded}}
    return reply | {"embeddingProviderWarning": warning} if warning else reply


def search_memory(
    call: Call,
    query: str,
    limit: _Limit = 5,
    tags: Annotated[list[str] | None, Field(description="Any one must match.")] = None,
    project: ProjectName = None,
    project_id: _Alias = None,
) -> Memories:
    """Find this project's memories, and global ones, by words or meaning. `search` covers snapshots too."""
    from wherewasi.agents import memories

    found = memories.search(call.engine, call.resolve(project or project_id), query, limit, tags or ())
    mode = None if found.by_meaning else "keyword-fallback"
    always = {"results": found.memories, "count": len(found.memories)}
    return cast(Memories, given(always, searchMode=mode, embeddingProviderWarning=found.warning))


def get_recent_memories(
    call: Call,
    limit: _Limit = 10,
    tags: Annotated[list[str] | None, Field(description="Any one must match.")] = None,
    project: ProjectName = None,
    project_id: _Alias = None,
) -> Memories:
    """List this project's memories, and global ones, the newest first."""
    from wherewasi.agents import memories

    found = memories.recent(call.engine, call.resolve(project or project_id), limit, tags or ())
    return {"results": found, "count": len(found)}


def delete_memory(call: Call, id: str, project: ProjectName = None) -> Deleted:
    """Erase a memory and all its earlier values, for good. Only a global one needs no project."""
    from wherewasi.agents import memories

    memories.delete(call.engine, call.resolve(project) if project or call.default_project else None, id)
    return {"success": True}


def brain_remember(
    call: Call,
    content: Annotated[str, Field(description="The user's own words.")],
    title: str | None = None,
    memory_type: Annotated[str, Field(description="Such as fact, decision or preference.")] = "fact",
    scope: Annotated[str, Field(description="global, or a project as other tools take it.")] = _GLOBAL,
    memory_class: Annotated[str | None, Field(description="By default from memory_type.")] = None,
    modality: str | None = None,
    retention: Annotated[str | None, Field(description="A label. Nothing expires.")] = None,
    importance: _Share = None,
    confidence: _Share = None,
    tags: list[str] | None = None,
    entities: list[str] | None = None,
    related_memory_ids: list[str] | None = None,
    attributes: Annotated[dict[str, Any] | None, Field(description="Free JSON, kept with it.")] = None,
    about: Annotated[str | None, Field(description="Who or what a changing fact is about.")] = None,
    attribute: Annotated[str | None, Field(description="Which property, such as home_city.")] = None,
    effective_at: Annotated[
        str | None, Field(description="When it became true, or for a plan, when it will.")
    ] = None,
    source_ref: str = CONVERSATION,
    source_type: str = "mcp-client",
    memory_id: Annotated[str | None, Field(description="Your own id, which makes a retry safe.")] = None,
    supersedes_memory_id: str | None = None,
) -> Remembered:
    """Keep what the user said about themselves, their preferences or their plans, for every project.

    For a fact that can change, give `about` and `attribute`: a later value under the same two replaces it,
    and the old one stays as history. Keep the value out of the attribute's name.
    """
    from wherewasi.agents import memories, memory_options
    from wherewasi.agents.session_update import cleaned

    is_global = scope.strip().lower() in (_GLOBAL, "")
    try:
        resolved = None if is_global else call.resolve(scope)
    except NotFoundError as error:
        raise NotFoundError(error.message, f"`scope` is global, or a project. {error.hint}") from error
    memory = Memory(
        content,
        memory_type,
        tuple(tags or ()),
        tuple(entities or ()),
        importance,
        about,
        attribute,
        source=source_type,
        ref=None if source_ref == CONVERSATION else source_ref,
        author=call.client,
    )
    extras = memory_options.classing(memory_type, source_type, memory_class, modality, retention) | {
        "summary": cleaned(title, "title") or None,
        "confidence": 1.0 if confidence is None else confidence,
        "attributes": memory_options.checked_attributes(attributes or {}),
        "related_memory_ids": memory_options.checked_attributes(
            {"ids": sorted({*(related_memory_ids or ())})}
        )["ids"],
    }
    chosen_id = cleaned(memory_id, "memory_id", limits.LABEL_CHARS) or None
    saving = memories.Saving(memory, extras, _moment(effective_at), supersedes_memory_id, chosen_id)
    saved = memories.save(call.engine, resolved, saving)
    reply: Remembered = {
        "memory_id": saved.id or chosen_id or "",
        "revision": saved.revisions,
        "disposition": saved.disposition,
        "scope": resolved.project.name if resolved else _GLOBAL,
        "store": "local",
        "indexing": "background",
    }
    if saved.planned_at:
        return reply | {"planned_for": utc_time(saved.planned_at), "note": _KEPT_AS_A_PLAN}
    return reply


def _moment(text: str | None) -> float | None:
    from wherewasi.model.times import read_moment

    try:
        return read_moment(text) if text else None
    except ValueError as error:
        raise InvalidError(f"`effective_at` {error}.", "Give one like 2025-03-01, or none.") from error


TOOLS = (
    Tool(save_memory, Effect.ADDS),
    Tool(search_memory, Effect.READS),
    Tool(get_recent_memories, Effect.READS),
    Tool(delete_memory, Effect.ERASES),
    Tool(brain_remember, Effect.ADDS),
)
