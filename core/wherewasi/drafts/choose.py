"""Choosing a draft from the best evidence that there is."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from wherewasi.drafts.commits import BranchReader, draft_of_branch_name, telling_subject
from wherewasi.drafts.from_edits import EditReader
from wherewasi.git.head import Head
from wherewasi.model import drafts
from wherewasi.model.drafts import Draft, draft_of_failure, make_draft
from wherewasi.model.failures import TEST, Failure, by_kind
from wherewasi.model.snapshots import ChangedFile

_VERBS = {"untracked": "Writing", "added": "Writing", "deleted": "Removing", "renamed": "Moving"}


class DraftEvidence(Struct, frozen=True, kw_only=True):
    head: Head
    files: Sequence[ChangedFile]
    """The most relevant first."""
    edits: EditReader
    """Of the uncommitted work, or with none, of the branch's latest commits."""
    branch: BranchReader
    ticket_title: str | None


def choose_draft(evidence: DraftEvidence) -> Draft:
    """Return the draft that stands if no test is failing."""
    return next(filter(None, _in_order(evidence)))


def draft_while_failing(draft: Draft, failures: Sequence[Failure], edits: EditReader | None) -> Draft | None:
    """Return the draft that a failing test gives, unless none fails or `draft` comes before it."""
    failure = next((each for each in by_kind(failures) if each.kind == TEST), None)
    if failure is None or draft.source in (drafts.CONFLICT, drafts.BISECT):
        return None
    names_only_files = failure.tests and not any("::" in test for test in failure.tests)
    return draft_of_failure(
        failure, edits.sole_new_test(failure.tests) if edits and names_only_files else None
    )


def draft_without_git(branch: str | None, files: Sequence[ChangedFile]) -> Draft:
    """Draft from names alone, for a snapshot that another program describes."""
    return draft_of_branch_name(branch) or _of_files(files) or _of_head(Head(branch, None, None, None))


def _in_order(evidence: DraftEvidence) -> Iterator[Draft | None]:
    """Yield what each kind of evidence gives, the best first. The later ones are read only if needed."""
    head, edits, branch = evidence.head, evidence.edits, evidence.branch
    is_dirty = any(file.is_uncommitted for file in evidence.files)
    yield _of_operation(head, evidence.files)
    if is_dirty:
        yield edits.from_words()
    yield branch.from_review()
    yield make_draft(evidence.ticket_title, drafts.TICKET) if evidence.ticket_title else None
    # Once words are committed, a subject that says something sums them up better.
    yield branch.from_commits(is_dirty)
    is_unfinished = is_dirty or (branch.is_at_own_commit and not telling_subject(head.subject or ""))
    if is_unfinished and not is_dirty:
        yield edits.from_words()
    yield branch.from_name()
    if is_unfinished:
        yield edits.from_code()
    yield _of_files(evidence.files)
    yield _of_head(head)


def _of_operation(head: Head, files: Sequence[ChangedFile]) -> Draft | None:
    if conflicted := [file for file in files if file.status == "conflicted"]:
        more = f" and {len(conflicted) - 1:,} more" if conflicted[1:] else ""
        return make_draft(conflicted[0].path, drafts.CONFLICT, "Resolving conflicts in {}", more)
    if head.state == "bisect":
        return make_draft(head.subject or "", drafts.BISECT, "Bisecting, now at: {}")
    return None


def _of_files(files: Sequence[ChangedFile]) -> Draft | None:
    if changed := [file for file in files if file.is_uncommitted]:
        return make_draft(changed[0].path, drafts.EDITS, f"{_VERBS.get(changed[0].status, 'Editing')} {{}}")
    read = [file for file in files if file.status == "open" or file.tab is not None or file.read_at]
    return make_draft(read[0].path, drafts.READING, "Reading {}") if read else None


def _of_head(head: Head) -> Draft:
    if subject := telling_subject(head.subject or ""):
        return make_draft(subject, drafts.HEAD, "Last commit: {}")
    return make_draft(head.branch or "a detached HEAD", drafts.HEAD, "Starting on {}")
