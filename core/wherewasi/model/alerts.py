"""What is so now and needs the user: conflicts, missing work, failures and blockers, each with one action."""

from collections.abc import Sequence

from msgspec import Struct

from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.failures import Failure, by_kind
from wherewasi.model.ids import short_id
from wherewasi.model.text import counted
from wherewasi.model.upstream_changes import COLLISION, CONFLICT, Change, UpstreamChanges
from wherewasi.model.work import DISCARDED, STASHED, Work

BLOCKER = "blocker"
FAILURE = "failure"
_CONFLICTS_NAMED = 3
_CONCEALED = {
    CONFLICT: "A conflict",
    COLLISION: "A collision with another worktree",
    FAILURE: "A failing run",
    BLOCKER: "A blocker from your team",
}


class Alert(Struct, frozen=True):
    kind: str
    """`conflict`, `collision`, `stashed`, `discarded`, `failure` or `blocker`."""
    text: str
    action: str
    subject: str | None
    """What the action is for: a path, a stash's commit, a command, or a snapshot's or checkpoint's id."""
    command: str
    """The action in a terminal."""
    detail: str = ""
    """The names of the failing tests."""

    @property
    def for_agents(self) -> str:
        """Return it as a line for an agent. A teammate's words reach one only under their warning."""
        if self.kind == BLOCKER:
            return f"{_CONCEALED[BLOCKER]} stands. Only the developer may acknowledge it"
        if self.kind == FAILURE:
            return f"{self.text}: {self.detail}" if self.detail else self.text
        return f"{self.text}. {self.action}: {self.command}"

    def concealed(self) -> "Alert":
        """Return the alert for a shared screen, without anyone's words."""
        subject = None if self.kind == FAILURE else self.subject
        return Alert(self.kind, _CONCEALED.get(self.kind, self.text), self.action, subject, "")


def list_alerts(
    moved: UpstreamChanges, work: Work, failures: Sequence[Failure], blockers: Sequence[Checkpoint]
) -> tuple[Alert, ...]:
    failed = map(_failure_alert, by_kind(failures))
    conflicts = _conflict_alerts(moved.conflicts, "conflict")
    collisions = _conflict_alerts(moved.collisions, "will conflict with other worktrees")
    return (*conflicts, *_work_alerts(work), *failed, *map(_blocker_alert, blockers), *collisions)


def _failure_alert(failure: Failure) -> Alert:
    """Offer the command, or where none was seen, the first test's name. Neither is ever run."""
    to_copy = failure.command_from_root or next(iter(failure.tests), "")
    if not failure.command:
        text = failure.outcome
    else:
        text = f"{to_copy} · {failure.outcome}" if failure.tests else f"{to_copy} failed"
    return Alert(FAILURE, text, "Copy", to_copy, "", failure.test_list)


def _conflict_alerts(conflicts: Sequence[Change], of_the_rest: str) -> list[Alert]:
    named = conflicts if len(conflicts) <= _CONFLICTS_NAMED else conflicts[: _CONFLICTS_NAMED - 1]
    lines = [(each, each.text) for each in named]
    if rest := conflicts[len(named) :]:
        lines.append((rest[0], f"{len(rest):,} more files {of_the_rest}"))
    return [Alert(each.kind, text, "Compare", each.where, "wherewasi compare") for each, text in lines]


def _work_alerts(work: Work) -> list[Alert]:
    files = counted(work.files, "file")
    if work.state == STASHED:
        text = f"Your changes to {files} are in {work.ref}"
        return [Alert(STASHED, text, "Apply", work.stash_commit, f"git stash apply '{work.ref}'")]
    if work.state == DISCARDED and work.ref:
        command = f"wherewasi recover {short_id(work.ref)} --apply"
        return [Alert(DISCARDED, f"Your changes to {files} were discarded", "Bring back", work.ref, command)]
    return []


def _blocker_alert(blocker: Checkpoint) -> Alert:
    return Alert(
        BLOCKER, blocker.label, "Got it", blocker.id, f"wherewasi team acknowledge {short_id(blocker.id)}"
    )
