"""GitHub's REST API."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from wherewasi.forges import items
from wherewasi.forges.api import FULL_PAGE, Api, Query, labels
from wherewasi.forges.branch_location import Head
from wherewasi.forges.context import ForgeContext
from wherewasi.forges.hosts import Forge
from wherewasi.forges.items import FailedCheck, Issue, Proposal, Remark
from wherewasi.model.errors import ForbiddenError, NotFoundError
from wherewasi.model.times import moment_or_none
from wherewasi.net.fetcher import Reply

_DECISIONS = {"APPROVED": items.APPROVED, "CHANGES_REQUESTED": items.CHANGES_REQUESTED}
# Not `cancelled`: one failure in a matrix cancels the rest.
_OUTCOMES = {
    "failure": "failed",
    "error": "failed",
    "startup_failure": "could not start",
    "timed_out": "timed out",
    "action_required": "needs action",
}
_MOVED_TO = re.compile(r"(?:/api/v3)?(/repositories/\d+)")
_NO_SUCH_COMMIT = 422
_SWITCHED_OFF = 410
_ANNOTATED_CHECKS = 3


class GitHub(Api):
    noun, sign = "Pull request", "#"

    def __init__(self, context: ForgeContext, forge: Forge) -> None:
        super().__init__(context, forge)
        self._moved: dict[str, str] = {}
        self._in_full: dict[str, Any] = {}

    def proposals(self, project: str, head: Head) -> list[Proposal]:
        owner = head.project.partition("/")[0]
        found = self._from(project, owner, head.branch)
        if not found and project == head.project and project in self._moved:
            # A repository that was handed to another owner took its branches along.
            new_owner = self._get(project, "")["owner"]["login"]
            found = self._from(project, new_owner, head.branch) if new_owner.lower() != owner else []
        return found

    def proposal(self, project: str, number: int) -> Proposal:
        pull = self._get(project, f"/pulls/{number}")
        self._in_full[pull["html_url"]] = pull
        return _proposal(project, pull)

    def changed_paths(self, proposal: Proposal) -> Iterator[str]:
        pages = self._pages(proposal.project, f"/pulls/{proposal.number}/files", {}, "changed files")
        return (each["filename"] for page in pages for each in page)

    def remarks(self, proposal: Proposal) -> Iterator[Remark]:
        project, path, since = proposal.project, f"/pulls/{proposal.number}", self._context.since
        reviews = [it for page in self._pages(project, f"{path}/reviews", {}, "reviews") for it in page]
        pending = {each["id"] for each in reviews if each["state"] == "PENDING"}
        submitted = {it["id"]: moment_or_none(it.get("submitted_at")) or 0 for it in reviews}
        for each in reviews:
            if each["id"] not in pending and submitted[each["id"]] >= since:
                yield replace(_remark(each), at=submitted[each["id"]], decision=_DECISIONS.get(each["state"]))
        counts = self._in_full.get(proposal.url, {})
        for each in self._comments(project, path) if counts.get("review_comments") != 0 else ():
            review, remark = each.get("pull_request_review_id"), _inline_remark(each)
            # It is dated when it was drafted, and seen only once its review is submitted.
            if review not in pending and (at := max(remark.at, submitted.get(review, 0))) >= since:
                yield replace(remark, at=at)
        if counts.get("comments") != 0:
            yield from self._conversation(project, proposal.number)

    def proposal_failures(self, proposal: Proposal) -> Iterator[FailedCheck]:
        return self._failures(proposal.project, proposal.commit)

    def branch_failures(self, head: Head) -> Iterator[FailedCheck]:
        """By name, since the branch may have moved on from what was last fetched."""
        return self._failures(head.project, head.branch)

    def issue(self, project: str, number: int) -> Issue:
        return _issue(project, self._get(project, f"/issues/{number}"))

    def issue_remarks(self, issue: Issue) -> Iterator[Remark]:
        return self._conversation(issue.project, issue.number)

    def _issue_pages(self, project: str) -> Iterator[list[Issue]]:
        query: Query = {"state": "all", "sort": "updated", "direction": "desc", **FULL_PAGE}
        if (reply := self._ask(project, "/issues", query)).status != _SWITCHED_OFF:
            for page in chain([self._read(project, reply)], self._after(reply, project, "/issues", query)):
                yield [_issue(project, each) for each in page]

    def _ended(self, project: str) -> Iterator[Proposal]:
        query = {"state": "closed", "sort": "updated", "direction": "desc"}
        pages = self._pages(project, "/pulls", query, "pull requests")
        return (_proposal(project, each) for page in pages for each in page)

    def _root(self, project: str) -> str:
        return self._moved.get(project) or f"/repos/{quote(project)}"

    def _ask(self, project: str, path: str, query: Query | None = None) -> Reply:
        """Notes where a renamed repository went, since each redirect costs a request."""
        reply = super()._ask(project, path, query)
        # For one issue, a redirect may mean that the issue alone has moved.
        if not path.startswith("/issues/") and (found := _MOVED_TO.match(reply.url.path)):
            self._moved[project] = found[1]
        return reply

    def _after(self, first: Reply, project: str, path: str, query: Query) -> Iterator[Any]:
        """The later pages of a list whose first was asked for alone, to see its status."""
        if 'rel="next"' in first.headers.get("link", ""):
            yield from self._pages(project, path, {**query, "page": 2}, path.rpartition("/")[2])

    def _from(self, project: str, owner: str, branch: str) -> list[Proposal]:
        listed = self._get(project, "/pulls", {"head": f"{owner}:{branch}", "state": "all"})
        # A filter that GitHub cannot make sense of is ignored.
        return [_proposal(project, each) for each in listed if _is_from(each["head"], owner, branch)]

    def _comments(self, project: str, path: str) -> Iterator[Any]:
        since = datetime.fromtimestamp(self._context.since, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        for page in self._pages(project, f"{path}/comments", {"since": since}, "comments"):
            yield from (each for each in page if not each.get("minimized"))

    def _conversation(self, project: str, number: int) -> Iterator[Remark]:
        """`since` also lets through old comments that were edited, as bots do on every push."""
        remarks = map(_remark, self._comments(project, f"/issues/{number}"))
        return (each for each in remarks if each.at >= self._context.since)

    def _failures(self, project: str, reference: str) -> Iterator[FailedCheck]:
        commit = f"/commits/{quote(reference, safe='')}"
        path, query = f"{commit}/check-runs", {"filter": "latest", "per_page": "100"}
        if (reply := self._ask(project, path, query)).status == _NO_SUCH_COMMIT:
            return
        # A fine-grained token cannot be allowed to read checks, but it can read Actions' runs.
        hides_checks = reply.status == 403
        if not hides_checks:
            pages = chain([self._read(project, reply)], self._after(reply, project, path, query))
            runs = (it for page in pages for it in page["check_runs"] if it.get("conclusion") in _OUTCOMES)
            for number, run in enumerate(runs):
                yield _failed_run(run, self._annotations(project, run) if number < _ANNOTATED_CHECKS else [])
        combined = next(self._pages(project, f"{commit}/status", {}, "commit statuses"))
        yield from (_failed_status(each) for each in combined["statuses"] if each["state"] in _OUTCOMES)
        if hides_checks:
            yield from self._workflow_failures(project, combined["sha"])

    def _workflow_failures(self, project: str, commit: str) -> Iterator[FailedCheck]:
        pages = self._pages(project, "/actions/runs", {"head_sha": commit}, "checks or the Actions")
        runs = sorted((each for page in pages for each in page["workflow_runs"]), key=lambda it: it["id"])
        latest = {(each["workflow_id"], each["event"]): each for each in runs}
        # Those still running may have failed jobs already.
        for run in (it for it in latest.values() if it["conclusion"] in (None, *_OUTCOMES)):
            jobs = self._get(project, f"/actions/runs/{int(run['id'])}/jobs", FULL_PAGE)["jobs"]
            failed = [_failed_job(each) for each in jobs if each["conclusion"] in _OUTCOMES]
            yield from failed
            if run["conclusion"] and not failed:  # as when the workflow's file is at fault
                name, outcome = run.get("name") or run["path"], _OUTCOMES[run["conclusion"]]
                yield FailedCheck(name, outcome, "", run["html_url"], moment_or_none(run["updated_at"]))

    def _annotations(self, project: str, run: Any) -> list[str]:
        """Actions leave a check's summary empty. Not worth one of the sixty requests without a token."""
        with suppress(ForbiddenError, NotFoundError):
            if self._token and (run.get("output") or {}).get("annotations_count"):
                listed = self._get(project, f"/check-runs/{int(run['id'])}/annotations")
                return [_annotation(each) for each in listed if each.get("annotation_level") == "failure"]
        return []


def _is_from(head: Any, owner: str, branch: str) -> bool:
    login = (head.get("user") or {}).get("login") or owner
    return bool(head["ref"] == branch and login.lower() == owner.lower())


def _proposal(project: str, pull: Any) -> Proposal:
    return Proposal(
        project,
        int(pull["number"]),
        pull["title"],
        pull.get("body") or "",
        pull["html_url"],
        _state(pull["state"], pull.get("merged_at")),
        target=pull["base"]["ref"],
        commit=pull["head"]["sha"],
        updated_at=moment_or_none(pull.get("updated_at")) or 0,
        closed_at=moment_or_none(pull.get("merged_at") or pull.get("closed_at")),
        is_draft=bool(pull.get("draft")),
        has_conflicts=pull.get("mergeable") is False,  # null while GitHub works it out
        author=(pull.get("user") or {}).get("login"),
        labels=labels(pull),
    )


def _issue(project: str, issue: Any) -> Issue:
    return Issue(
        project,
        int(issue["number"]),
        issue["title"],
        issue.get("body") or "",
        issue["html_url"],
        _state(issue["state"], (issue.get("pull_request") or {}).get("merged_at")),
        created_at=moment_or_none(issue.get("created_at")) or 0,
        updated_at=moment_or_none(issue.get("updated_at")) or 0,
        closed_at=moment_or_none(issue.get("closed_at")),
        comments=issue.get("comments") or 0,
        is_proposal="pull_request" in issue,
        is_declined=issue.get("state_reason") == "not_planned",
        labels=labels(issue),
    )


def _state(state: str, merged_at: str | None) -> str:
    return items.MERGED if merged_at else items.OPEN if state == "open" else items.CLOSED


def _remark(comment: Any) -> Remark:
    user = comment.get("user") or {}
    at = moment_or_none(comment.get("created_at")) or 0
    return Remark(
        user.get("login"), comment.get("body") or "", comment["html_url"], at, user.get("type") == "Bot"
    )


def _inline_remark(comment: Any) -> Remark:
    line, first_line = comment.get("line"), comment.get("original_line")
    is_outdated = not line and bool(first_line)
    return replace(
        _remark(comment), path=comment.get("path"), line=line or first_line, is_settled=is_outdated
    )


def _failed_run(run: Any, annotations: list[str]) -> FailedCheck:
    output = run.get("output") or {}
    parts = (output.get("title"), *annotations, output.get("summary") or output.get("text"))
    return FailedCheck(
        run["name"],
        _OUTCOMES[run["conclusion"]],
        "\n".join(dict.fromkeys(filter(None, parts))),
        run.get("html_url") or run.get("details_url"),
        moment_or_none(run.get("completed_at")),
    )


def _failed_job(job: Any) -> FailedCheck:
    steps = [each["name"] for each in job.get("steps") or () if each["conclusion"] in _OUTCOMES]
    body = f"Step: {', '.join(steps)}." if steps else ""
    at = moment_or_none(job["completed_at"])
    return FailedCheck(job["name"], _OUTCOMES[job["conclusion"]], body, job["html_url"], at)


def _failed_status(status: Any) -> FailedCheck:
    outcome, body = _OUTCOMES[status["state"]], status.get("description") or ""
    return FailedCheck(
        status["context"], outcome, body, status.get("target_url"), moment_or_none(status.get("updated_at"))
    )


def _annotation(annotation: Any) -> str:
    """Fenced, since it is no Markdown. One about the job as a whole is filed under `.github`."""
    path = annotation.get("path")
    place = f"{path}:{annotation.get('start_line')}: " if path and path != ".github" else ""
    return f"```\n{place}{annotation.get('message') or annotation.get('title') or ''}\n```"
