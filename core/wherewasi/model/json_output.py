"""Cards, entries and search results as the JSON that scripts rely on. Fields are only ever added."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from wherewasi.model.cards import Card, SnapshotSummary
from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.entries import Revision
from wherewasi.model.findings import Finding
from wherewasi.model.memories import MEMORY, Memory, Value
from wherewasi.model.places import Project
from wherewasi.model.search_results import Hit, Results
from wherewasi.model.sessions import AgentWork
from wherewasi.model.snapshots import SNAPSHOT, ChangedFile, Snapshot

_FROM_AGENTS = (
    "summary",
    "session_id",
    "memory_class",
    "modality",
    "retention",
    "confidence",
    "related_memory_ids",
)


def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).astimezone().isoformat(timespec="milliseconds")


def card_shape(card: Card) -> dict[str, Any]:
    return {
        "project": vars(card.place.checkout.project),
        "branch": card.place.branch.name,
        "state": card.state,
        "hypothesis": card.hypothesis,
        "next": card.next,
        "drafted": card.drafted,
        "away_seconds": card.away_seconds,
        "files": [_file_shape(file) for file in card.files],
        **_surroundings_shape(card),
        "totals": vars(card.totals),
        "cuts": card.cuts,
        "snippet": [vars(line) for line in card.snippet],
        "meanwhile": [moment_shape(moment) for moment in card.meanwhile],
        "snapshot_count": card.snapshot_count,
        "snapshots": [moment_shape(moment) for moment in card.snapshots],
        "changes": [vars(change) for change in card.moved.changes],
        "other_commits": card.moved.other_commits,
        "other_branches": card.moved.branches,
        "unchecked": card.moved.unchecked,
        "fetched_at": card.moved.fetched_at and iso_time(card.moved.fetched_at),
        "findings": [finding_shape(finding) for finding in card.findings],
        "agent": card.agent and _agent_shape(card.agent),
        "note_machine": card.note_machine,
        "team_checkpoints": [checkpoint_shape(each) for each in card.team_checkpoints],
        "coverage": vars(card.coverage),
    }


def checkpoint_shape(checkpoint: Checkpoint) -> dict[str, Any]:
    return {
        "id": checkpoint.id,
        "team": checkpoint.team,
        "actor": checkpoint.actor,
        "created_at": iso_time(checkpoint.at),
        "status": checkpoint.status,
        **checkpoint.said.fields(),
    }


def captured_shape(snapshot: Snapshot) -> dict[str, Any]:
    return {"id": snapshot.id, "totals": vars(snapshot.totals), "cuts": snapshot.cuts}


def _agent_shape(work: AgentWork) -> dict[str, Any]:
    steps = [{"id": step.key, "description": step.description, "status": step.status} for step in work.steps]
    return vars(work) | {"at": iso_time(work.at), "steps": steps}


def _file_shape(file: ChangedFile) -> dict[str, Any]:
    return {name: value for name, value in vars(file).items() if name not in ("anchor", "crlf")}


def _surroundings_shape(of: Card | Snapshot) -> dict[str, Any]:
    return {
        "editor": of.editor,
        "trail": [vars(step) | {"at": iso_time(step.at)} for step in of.trail],
        "command": of.command and vars(of.command) | {"at": iso_time(of.command.at)},
    }


def finding_shape(finding: Finding) -> dict[str, Any]:
    shown = {name: getattr(finding, name) for name in ("id", "source", "title", "text", "url", "why")}
    return shown | {"at": finding.at and iso_time(finding.at)}


def moment_shape(moment: SnapshotSummary) -> dict[str, Any]:
    return vars(moment) | {"at": iso_time(moment.at)}


def memory_shape(revision: Revision, project: Project | None, earlier: Iterable[Value]) -> dict[str, Any]:
    memory = Memory.from_revision(revision)
    return {
        "id": revision.entry_id,
        "kind": MEMORY,
        "at": iso_time(revision.at),
        "project": project and vars(project),
        **{name: value for name, value in vars(memory).items() if name != "branch_id"},
        "importance": memory.effective_importance,
        "attributes": revision.body.get("attributes", {}),
        **{name: revision.body[name] for name in _FROM_AGENTS if revision.body.get(name)},
        "earlier": _values_shape(earlier),
    }


def results_shape(results: Results) -> dict[str, Any]:
    return {
        "results": [_hit_shape(hit) for hit in results.hits],
        "coverage": vars(results.coverage) | {"score": results.score, "unmatched": results.unmatched},
        "mode": "hybrid" if results.by_meaning else "keywords",
        "notices": results.notices,
    }


def _hit_shape(hit: Hit) -> dict[str, Any]:
    return {name: value for name, value in vars(hit).items() if name != "headline"} | {
        "at": iso_time(hit.at),
        "passage": vars(hit.passage),
        "project": hit.project and vars(hit.project),
        "earlier": _values_shape(hit.earlier),
    }


def _values_shape(values: Iterable[Value]) -> list[dict[str, str]]:
    return [{"text": value.text, "at": iso_time(value.at)} for value in values]


def snapshot_shape(snapshot: Snapshot) -> dict[str, Any]:
    note = snapshot.note
    return {
        "id": snapshot.id,
        "kind": SNAPSHOT,
        "at": iso_time(snapshot.at),
        "trigger": snapshot.trigger,
        "attended": snapshot.attended,
        "machine": snapshot.machine,
        "worktree": snapshot.worktree,
        "branch": snapshot.branch,
        "branch_id": snapshot.branch_id,
        "commit": snapshot.commit,
        "subject": snapshot.subject,
        "state": snapshot.state,
        "hypothesis": snapshot.typed_hypothesis,
        "next": note.next if note else None,
        "retired_by": note.retired_by if note else None,
        "draft": snapshot.draft,
        "files": [_file_shape(file) for file in snapshot.files],
        **_surroundings_shape(snapshot),
        "totals": vars(snapshot.totals),
        "cuts": snapshot.cuts,
    }
