"""An entry's particulars as labelled lines, for the terminal and the search window alike."""

from collections.abc import Iterable
from datetime import UTC, datetime

from wherewasi.model.asides import ASIDE, Aside
from wherewasi.model.cards import command_outcome
from wherewasi.model.entries import Revision
from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.memories import MEMORY, Memory, Value
from wherewasi.model.places import Project
from wherewasi.model.search_results import day
from wherewasi.model.sessions import SESSION, Session
from wherewasi.model.snapshots import SNAPSHOT, Snapshot
from wherewasi.model.text import shorten
from wherewasi.model.trails import trail_label

KINDS = (SNAPSHOT, MEMORY, FINDING, SESSION, ASIDE)
"""Those that this release knows. A newer one's entries are kept, and shown as they are."""
_RETIRED = {"done": "marked as done", "merge": "its branch was merged"}
_EARLIER_CHARS = 300


def entry_facts(
    revision: Revision, project: Project | None, earlier: Iterable[Value]
) -> list[tuple[str, str]]:
    when = datetime.fromtimestamp(revision.at, UTC).astimezone().strftime("%a %d %b %Y, %H:%M")
    facts: dict[str, str | None] = {"When": when}
    if revision.kind == SNAPSHOT:
        facts = _snapshot_facts(Snapshot.from_revision(revision), when)
    elif revision.kind == MEMORY:
        facts |= {"Project": project.name if project else "global"} | _memory_facts(
            Memory.from_revision(revision)
        )
    elif revision.kind == FINDING:
        found = Finding.from_revision(revision)
        facts |= {"Title": found.title, "Why": found.why, "Source": found.source, "Link": found.url}
        facts |= {"Dated": day(found.at) if found.at else None}
    elif revision.kind == ASIDE:
        aside = Aside.from_revision(revision)
        facts |= {"Aside": aside.text, "Retired": _RETIRED["done"] if aside.done_at else None}
    elif revision.kind == SESSION:
        return [("When", when), *_session_facts(Session.from_revision(revision))]
    past = [("Earlier", f"{shorten(value.text, _EARLIER_CHARS)} (from {day(value.at)})") for value in earlier]
    return [(label, value) for label, value in facts.items() if value] + past


def _snapshot_facts(snapshot: Snapshot, when: str) -> dict[str, str | None]:
    note, command = snapshot.note, snapshot.command
    return {
        "When": f"{when} ({snapshot.trigger}{'' if snapshot.attended else ', while you were away'})",
        "Where": snapshot.worktree and " on ".join(filter(None, (snapshot.worktree, snapshot.machine))),
        "Branch": snapshot.branch,
        "State": snapshot.state,
        "Commit": snapshot.commit and f"{snapshot.commit[:10]} {snapshot.subject or ''}".strip(),
        "Hypothesis": note.hypothesis if note else None,
        "Draft": None if note and note.hypothesis else snapshot.draft,
        "Next": note.next if note else None,
        "Edits": trail_label(snapshot.trail, len(snapshot.trail)),
        "Last command": f"{command.text} · {command_outcome(command)}" if command else None,
        "Failing": "; ".join(
            " · ".join(filter(None, (each.command, each.test_list))) for each in snapshot.failures
        ),
        "Typed on": note.carried_from if note else None,
        "Retired": _RETIRED.get(note.retired_by or "") if note else None,
    }


def _session_facts(session: Session) -> list[tuple[str, str]]:
    facts = [
        ("Agent", session.agent),
        ("Branch", session.branch),
        ("Scope", ", ".join(item.text for item in session.scope)),
        ("Task", session.task),
        ("Summary", session.told_summary),
        *(("Committed", item.text) for item in session.commits),
        *(("Superseded" if item.resolved_at else "Decided", item.text) for item in session.decisions_made),
        *(("Resolved" if item.resolved_at else "Open", item.text) for item in session.open_items),
        *(
            (
                step.status.replace("_", " ").capitalize(),
                " · ".join(filter(None, (step.description, step.notes))),
            )
            for step in session.plan_steps
        ),
        ("Files", ", ".join(item.text for item in session.files_edited)),
        ("Issues", ", ".join(item.text for item in session.issues_referenced)),
        *(("Link", f"{link.text} · {link.url}") for link in session.links),
    ]
    return [(label, value) for label, value in facts if value]


def _memory_facts(memory: Memory) -> dict[str, str | None]:
    return {
        "Branch": memory.branch,
        "Type": f"{memory.type}, importance {memory.effective_importance:g}",
        "About": " · ".join(filter(None, (memory.about, memory.attribute))),
        "Planned for": day(memory.planned_at) if memory.planned_at else None,
        "Tags": ", ".join(memory.tags),
        "Entities": ", ".join(each for each in memory.entities if each != memory.about),
        "Author": memory.author,
        "Source": " ".join(filter(None, (memory.source, memory.ref))),
    }
