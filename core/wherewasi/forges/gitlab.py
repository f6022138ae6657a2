"""GitLab's REST API."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from wherewasi.forges import items
from wherewasi.forges.api import FULL_PAGE, Api, labels
from wherewasi.forges.branch_location import Head
from wherewasi.forges.context import ForgeContext
from wherewasi.forges.hosts import Forge
from wherewasi.forges.items import FailedCheck, Issue, Proposal, Remark
from wherewasi.model.errors import ForbiddenError, NotFoundError
from wherewasi.model.times import moment_or_none

_STATES = {"merged": items.MERGED, "closed": items.CLOSED}
# A review leaves no other trace among the notes than these, which GitLab writes itself.
_DECISIONS = {"approved this merge request": items.APPROVED, "requested changes": items.CHANGES_REQUESTED}
_UNAPPROVED = "unapproved this merge request"
_BOT = re.compile(r"(?:project|group)_\d+_bot|service_account_|.*[-_]bot$", re.I)


class GitLab(Api):
    noun, sign = "Merge request", "!"

    def __init__(self, context: ForgeContext, forge: Forge) -> None:
        super().__init__(context, forge)
        self._seen: dict[str, Any] = {}

    def proposals(self, project: str, head: Head) -> list[Proposal]:
        """The list has those from every fork's branch of that name."""
        query = {"source_branch": head.branch, "state": "all", "per_page": "100"}
        listed = [
            it for it in self._get(project, "/merge_requests", query) if it["source_branch"] == head.branch
        ]
        if not listed:
            return []
        source = (
            listed[0]["target_project_id"] if head.project == project else self._get(head.project, "")["id"]
        )
        return [self._proposal(project, each) for each in listed if each["source_project_id"] == source]

    def proposal(self, project: str, number: int) -> Proposal:
        return self._proposal(project, self._get(project, f"/merge_requests/{number}"))

    def changed_paths(self, proposal: Proposal) -> Iterator[str]:
        pages = self._pages(proposal.project, f"/merge_requests/{proposal.number}/diffs", {}, "changed files")
        return (each["new_path"] for page in pages for each in page)

    def remarks(self, proposal: Proposal) -> Iterator[Remark]:
        # Even a public project's notes may need a token, which is worth saying only if there are any.
        if self._token or self._seen[proposal.url].get("user_notes_count") != 0:
            yield from self._notes(proposal.project, f"/merge_requests/{proposal.number}", proposal.url)

    def proposal_failures(self, proposal: Proposal) -> Iterator[FailedCheck]:
        if pipeline := self._seen[proposal.url].get("head_pipeline"):
            # It may have run in the fork.
            yield from self._failures(str(pipeline.get("project_id") or proposal.project), pipeline)

    def branch_failures(self, head: Head) -> Iterator[FailedCheck]:
        reply = self._ask(head.project, "/pipelines", {"ref": head.branch, "per_page": 1})
        if reply.status != 403:  # pipelines are off, or for members only
            for pipeline in self._read(head.project, reply)[:1]:
                yield from self._failures(head.project, pipeline)

    def issue(self, project: str, number: int) -> Issue:
        if (reply := self._ask(project, f"/issues/{number}")).status == 403:
            raise NotFoundError(f"{project} does not show its issues.", "They may be switched off.")
        return _issue(project, self._read(project, reply))

    def issue_remarks(self, issue: Issue) -> Iterator[Remark]:
        return self._notes(issue.project, f"/issues/{issue.number}", issue.url)

    def _issue_pages(self, project: str) -> Iterator[list[Issue]]:
        try:
            for page in self._pages(project, "/issues", {"order_by": "updated_at", "sort": "desc"}, "issues"):
                yield [_issue(project, each) for each in page]
        except ForbiddenError:
            # Where the rest of the project can be read, its issues are switched off.
            if not self.has_answered:
                self._get(project, "")

    def _ended(self, project: str) -> Iterator[Proposal]:
        query = {"state": "merged", "order_by": "updated_at", "sort": "desc"}
        pages = self._pages(project, "/merge_requests", query, "merge requests")
        return (self._proposal(project, each) for page in pages for each in page)

    def _root(self, project: str) -> str:
        return f"/projects/{quote(project, safe='')}"

    def _proposal(self, project: str, request: Any) -> Proposal:
        self._seen[request["web_url"]] = request
        return Proposal(
            project,
            int(request["iid"]),
            request["title"],
            request.get("description") or "",
            request["web_url"],
            _STATES.get(request["state"], items.OPEN),
            target=request["target_branch"],
            commit=request.get("sha") or "",
            updated_at=moment_or_none(request.get("updated_at")) or 0,
            closed_at=moment_or_none(request.get("merged_at") or request.get("closed_at")),
            is_draft=bool(request.get("draft") or request.get("work_in_progress")),
            has_conflicts=_has_conflicts(request),
            author=(request.get("author") or {}).get("username"),
            labels=labels(request),
        )

    def _notes(self, project: str, path: str, page_url: str) -> Iterator[Remark]:
        withdrew: set[str | None] = set()
        for page in self._pages(
            project, f"{path}/notes", {"order_by": "created_at", "sort": "desc"}, "comments"
        ):
            for note in page:
                if (remark := _remark(note, page_url)).at < self._context.since:
                    return
                if note.get("system") and note.get("body") == _UNAPPROVED:
                    withdrew.add(remark.author)
                # The newest come first, so a withdrawal is seen before its approval.
                is_withdrawn = remark.decision == items.APPROVED and remark.author in withdrew
                if (remark.decision or not note.get("system")) and not is_withdrawn:
                    yield remark

    def _failures(self, project: str, pipeline: Any) -> Iterator[FailedCheck]:
        """A pipeline that is still running may have failed jobs already."""
        status, jobs = pipeline["status"], []
        with suppress(ForbiddenError, NotFoundError):
            if status in ("failed", "running"):
                path = f"/pipelines/{int(pipeline['id'])}/jobs"
                jobs = self._get(project, path, {"scope[]": "failed", **FULL_PAGE})
        failed = [_failed_job(it) for it in jobs if it["status"] == "failed" and not it.get("allow_failure")]
        yield from failed
        if (
            status == "failed" and not failed
        ):  # its jobs are hidden, or a child pipeline or its file is at fault
            body, at = pipeline.get("yaml_errors") or "", moment_or_none(pipeline.get("updated_at"))
            yield FailedCheck("pipeline", "failed", body, pipeline.get("web_url"), at)


def _has_conflicts(request: Any) -> bool:
    """GitLab also sets `has_conflicts` where the branch is missing or has no commits."""
    return bool(request.get("has_conflicts")) and request.get("detailed_merge_status") != "commits_status"


def _issue(project: str, issue: Any) -> Issue:
    return Issue(
        project,
        int(issue["iid"]),
        issue["title"],
        issue.get("description") or "",
        issue["web_url"],
        _STATES.get(issue["state"], items.OPEN),
        created_at=moment_or_none(issue.get("created_at")) or 0,
        updated_at=moment_or_none(issue.get("updated_at")) or 0,
        closed_at=moment_or_none(issue.get("closed_at")),
        comments=issue.get("user_notes_count") or 0,
        labels=labels(issue),
    )


def _remark(note: Any, page_url: str) -> Remark:
    author, body = (note.get("author") or {}).get("username"), note.get("body") or ""
    decision, position = _DECISIONS.get(body) if note.get("system") else None, note.get("position") or {}
    return Remark(
        author,
        "" if decision else body,
        f"{page_url}#note_{note['id']}",
        moment_or_none(note.get("created_at")) or 0,
        is_bot=bool(_BOT.match(author or "")),
        decision=decision,
        path=position.get("new_path") or position.get("old_path"),
        line=position.get("new_line") or position.get("old_line"),
        is_settled=bool(note.get("resolved")),
    )


def _failed_job(job: Any) -> FailedCheck:
    facts = (("Stage", job.get("stage")), ("Reason", (job.get("failure_reason") or "").replace("_", " ")))
    body = " ".join(f"{name}: {value}." for name, value in facts if value)
    return FailedCheck(
        job["name"], "failed", body, job.get("web_url"), moment_or_none(job.get("finished_at"))
    )
