"""Adding to a session. Nothing that was saved is lost by a later call that leaves it out."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.sessions import Item, Link, Session, Step, same_words
from wherewasi.model.text import DAY, HOUR, well_formed

AMEND_SECONDS = DAY
ABANDONED_SECONDS = HOUR
NOT_SAVED = "Nothing in this call was saved."


class StepStatus(Struct, frozen=True):
    """A new status for a step that has been described before."""

    key: str
    status: str
    notes: str | None = None


class Replacement(Struct, frozen=True):
    """A decision that takes the place of an earlier one."""

    old: str
    new: str


class Amendment(Struct, frozen=True):
    lists: Mapping[str, Sequence[str]] = {}
    """By the names in `LISTS`."""
    steps: Sequence[Step] = ()
    summary: str | None = None
    resolved: Sequence[str] = ()
    """Open items, of this session or an earlier one, that are dealt with."""
    links: Sequence[Link] = ()
    statuses: Sequence[StepStatus] = ()
    replacements: Sequence[Replacement] = ()


def cleaned(text: str | None, name: str, most: int = limits.SESSION_ITEM_CHARS) -> str:
    if len(text or "") > most:
        raise InvalidError(f"`{name}` has a text of over {most:,} characters.", f"Shorten it. {NOT_SAVED}")
    return mask_secrets(well_formed(text or "")).strip()


def checked(given: Amendment) -> Amendment:
    """Masked now, so that it compares equal to what is stored."""
    return Amendment(
        {name: _texts(name, texts) for name, texts in given.lists.items()},
        [_checked_step(step) for step in _few("plan_steps", given.steps)],
        cleaned(given.summary, "summary", limits.SESSION_SUMMARY_CHARS) or None,
        _texts("resolved_items", given.resolved),
        [_checked_link(link) for link in given.links],
        [_checked_status(status) for status in _few("plan_steps", given.statuses)],
        [_checked_replacement(each) for each in _few("superseded_decisions", given.replacements)],
    )


def is_amendable(session: Session, now: float) -> bool:
    return session.ended_at is None or now - session.ended_at <= AMEND_SECONDS


def amended(session: Session, change: Amendment, now: float) -> Session:
    """Lists are joined in order, steps merge by id, a link replaces one to the same address."""
    lists: dict[str, Any] = {
        name: _joined(getattr(session, name), texts, now, fold=name != "files_edited")
        for name, texts in change.lists.items()
    }
    steps = {step.key: step for step in session.plan_steps}
    for step in change.steps:
        old = steps.get(step.key)
        if old and step.notes is None:
            step = replace(step, notes=old.notes)
        if old and step.taken_from is None:
            step = replace(step, taken_from=old.taken_from)
        if not old or replace(step, at=old.at) != old:
            steps[step.key] = replace(step, at=now)
    links = {link.url: link for link in (*session.links, *change.links)}
    result = replace(
        session,
        **lists,
        plan_steps=tuple(steps.values()),
        links=tuple(links.values()),
        summary=change.summary or session.summary,
    )
    result = resolving(result, change.resolved, now)
    for replacement in change.replacements:
        result = _replacing(result, replacement, now)
    if len(json.dumps(result.body(), ensure_ascii=False)) > limits.SESSION_CHARS:
        raise InvalidError(
            f"The session would hold over {limits.SESSION_CHARS:,} characters.",
            f"End it, and start another for the rest. {NOT_SAVED}",
        )
    return result


def resolving(session: Session, texts: Iterable[str], now: float) -> Session:
    wanted = set(map(same_words, texts))
    items = (
        replace(item, resolved_at=now)
        if item.resolved_at is None and same_words(item.text) in wanted
        else item
        for item in session.open_items
    )
    links = (
        replace(link, role="reference")
        if link.role == "open_item" and same_words(link.text) in wanted
        else link
        for link in session.links
    )
    return replace(session, open_items=tuple(items), links=tuple(links))


def superseding(session: Session, text: str, now: float) -> Session:
    """Mark the session's decision with these words as no longer standing."""
    words = same_words(text)
    decisions = (
        replace(item, resolved_at=now)
        if item.resolved_at is None and same_words(item.text) == words
        else item
        for item in session.decisions_made
    )
    links = (
        replace(link, role="reference")
        if link.role == "decision" and same_words(link.text) == words
        else link
        for link in session.links
    )
    return replace(session, decisions_made=tuple(decisions), links=tuple(links))


def in_full(text: str, known: Iterable[str]) -> str | None:
    """Return the open item or the decision that is meant. A briefing may have shown only its start."""
    words, wordings = same_words(text), {same_words(each): each for each in known}
    longer = [
        it for key, it in wordings.items() if words.endswith("…") and key.startswith(words[:-1].strip())
    ]
    return wordings.get(words) or (longer[0] if len(longer) == 1 else None)


def _replacing(session: Session, replacement: Replacement, now: float) -> Session:
    """Make the new decision the session's latest, even if it was made and dropped before."""
    marked, words = superseding(session, replacement.old, now), same_words(replacement.new)
    is_noted = any(
        same_words(item.text) == words and item.supersedes == replacement.old
        for item in session.decisions_made
    )
    if is_noted and marked == session:
        return session  # agents send their whole list again at each turn
    others = (item for item in marked.decisions_made if same_words(item.text) != words)
    return replace(marked, decisions_made=(*others, Item(replacement.new, now, supersedes=replacement.old)))


def _joined(items: tuple[Item, ...], texts: Sequence[str], now: float, fold: bool) -> tuple[Item, ...]:
    """One that is resolved stays so: agents send their whole list again at each turn."""
    key = same_words if fold else str
    joined = {key(item.text): item for item in items}
    for text in texts:
        joined.setdefault(key(text), Item(text, now))
    return tuple(joined.values())


def _few(name: str, values: Sequence[Any]) -> Sequence[Any]:
    if len(values) > limits.SESSION_ITEMS:
        raise InvalidError(f"`{name}` has over {limits.SESSION_ITEMS} items.", f"Send fewer. {NOT_SAVED}")
    return values


def _texts(name: str, texts: Sequence[str]) -> list[str]:
    return [text for each in _few(name, texts) if (text := cleaned(each, name))]


def _checked_step(step: Step) -> Step:
    key, description = (
        cleaned(step.key, "plan_steps.id", limits.LABEL_CHARS),
        cleaned(step.description, "plan_steps"),
    )
    if not (key and description):
        raise InvalidError("A plan step has a blank id or description.", f"Give both. {NOT_SAVED}")
    notes = None if step.notes is None else cleaned(step.notes, "plan_steps.notes")
    return replace(step, key=key, description=description, notes=notes)


def _checked_status(status: StepStatus) -> StepStatus:
    notes = None if status.notes is None else cleaned(status.notes, "plan_steps.notes")
    return replace(status, key=cleaned(status.key, "plan_steps.id", limits.LABEL_CHARS), notes=notes)


def _checked_replacement(given: Replacement) -> Replacement:
    old, new = cleaned(given.old, "superseded_decisions"), cleaned(given.new, "superseded_decisions")
    if not (old and new) or same_words(old) == same_words(new):
        raise InvalidError(
            "A superseded decision needs an `old` and a `new` that differ.", f"Give both. {NOT_SAVED}"
        )
    return Replacement(old, new)


def _checked_link(link: Link) -> Link:
    url, text = cleaned(link.url, "url"), cleaned(link.text, "text")
    if not (url and text):
        raise InvalidError("A link needs a `url` and a `text`.", f"Give both. {NOT_SAVED}")
    extras = {name: cleaned(it, name) if isinstance(it, str) else it for name, it in link.extras.items()}
    return replace(link, url=url, text=text, extras=extras)
