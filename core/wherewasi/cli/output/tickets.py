"""Ticket memory in a terminal. A teammate's lines are set behind a bar, so that none can pass for ours."""

from collections.abc import Iterable, Iterator

from wherewasi.model.ids import short_id
from wherewasi.model.text import counted, one_line, printable
from wherewasi.tickets import replies

_DONE = {"inserted": "Added", "updated": "Updated", "deleted": "Deleted", "deduped": "Nothing to change:"}


def heading(key: str, ticket: replies.Initiative | None, team: str) -> str:
    about = [ticket["title"], ticket["status"]] if ticket else []
    return _line(key, *about, team)


def recalled(found: replies.Recalled) -> str:
    blocks = [heading(found["jira_key"], found["initiative"], found["team"])]
    blocks += [memory(each) for each in found["memories"]] or ["No memory was found."]
    if found["omitted"]:
        blocks.append(f"And {found['omitted']:,} more. `wherewasi ticket recall --limit N` shows them.")
    return "\n\n".join(blocks)


def memory(shown: replies.Memory, lead: str = "") -> str:
    kind = "deleted" if shown["deleted"] else shown["kind"]
    head = _line(lead, shown["source_ref"], kind, shown["author_name"], _minute(shown["updated_at"]))
    return "\n".join([head, *_quoted(shown["body"])])


def history(found: replies.History) -> str:
    versions = [found["current"], *found["revisions"]]
    return "\n\n".join(memory(each, f"Revision {each['revision']}") for each in versions)


def written(done: replies.Written) -> str:
    ref, where = one_line(done["source_ref"]), f"{done['jira_key']} of {one_line(done['team'])}"
    if done["result"] in _DONE:
        lines = [f"{_DONE[done['result']]} {ref} in {where}."]
        if done.get("archived_revision"):
            lines.append(f"What it was is kept as revision {done['archived_revision']}.")
        if learning := done.get("learning"):
            lines.append(f"The learning is at {one_line(learning['source_ref'])}.")
        return " ".join(lines)
    if pending_id := done["pending_id"]:
        return f"Asked the owners of {one_line(done['team'])} to review it, as {short_id(pending_id)}."
    lines = [conflict(done)]
    for each in done["matches"]:
        lines += [
            _line(each["source_ref"], each["kind"], each["author_name"]),
            *_quoted(each["body_preview"]),
        ]
    return "\n".join(lines)


def conflict(done: replies.Written) -> str:
    is_override = done["conflict_reason"] == "source_ref_override"
    why = "it overrides a teammate" if is_override else "the ticket has nearly the same words"
    return f"Nothing was written, since {why}."


def initiatives(found: replies.Initiatives) -> str:
    lines = (
        _line(
            each["jira_key"],
            each["title"],
            each["status"],
            counted(each["memory_count"], "memory", "memories"),
            f"{each['pending_count']:,} to review" if each["pending_count"] else "",
        )
        for each in found["initiatives"]
    )
    return "\n".join(lines) or "No ticket yet. `wherewasi ticket attach ID` adds one."


def reviews(found: replies.Reviews) -> str:
    blocks = ["\n".join(_review(each)) for each in found["pending"]] or ["Nothing to review."]
    if found["omitted"]:
        blocks.append(f"And {found['omitted']:,} older.")
    return "\n\n".join(blocks)


def metrics(usage: Iterable[replies.Usage], team: replies.Aggregate) -> str:
    totals = (
        counted(team["initiative_count"], "ticket"),
        counted(team["memory_count"], "memory", "memories"),
    )
    lines = [_line(team["team"], *totals, f"{team['pending_count']:,} to review")]
    for counts in filter(None, (team["by_kind"], team["by_author"])):
        lines.append(_line(*(f"{name} {count:,}" for name, count in counts.items())))
    lines += [
        _line(
            f"{each['jira_key']}, on this machine",
            counted(each["recall_hits"], "recall"),
            counted(each["memories_reused_total"], "memory reused", "memories reused"),
            counted(each["remember_writes"], "write"),
            counted(each["breakdown_runs"], "breakdown"),
        )
        for each in usage
    ]
    return "\n".join(lines)


def sessions(found: replies.Sessions) -> str:
    lines = (
        it["message"] + (" A client is listening." if it["listening"] else "") for it in found["sessions"]
    )
    return "\n".join(lines) or "No ticket is in live mode."


def _review(review: replies.Review) -> Iterator[str]:
    asked = f"{review['author_name']} asks to {review['action']}"
    state = "changed since, so it can only be rejected" if review["target_changed"] else review["status"]
    yield _line(short_id(review["id"]), review["jira_key"], asked, state, review["review_note"] or "")
    for each in review["changes"]:
        if each["current_body"] is not None:
            yield one_line(f"{each['source_ref']} now, by {each['current_author']}:")
            yield from _quoted(each["current_body"])
        yield one_line(
            f"{each['source_ref']} as asked: {'deleted' if each['body'] is None else each['kind']}"
        )
        yield from _quoted(each["body"] or "")


def _line(*parts: str) -> str:
    return one_line(" · ".join(filter(None, parts)))


def _quoted(text: str) -> list[str]:
    return [f"  | {line}".rstrip() for line in printable(text).splitlines()]


def _minute(moment: str) -> str:
    return moment[:16].replace("T", " ")
