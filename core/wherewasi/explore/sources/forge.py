"""The branch's pull request, its reviews and checks, and the issues that bear on it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TypeVar

from wherewasi.explore.context import ExploreContext
from wherewasi.explore.fetch_tips import refresh
from wherewasi.explore.sources import SkipError, Step, forge_matches
from wherewasi.explore.sources.forge_findings import Wording
from wherewasi.forges import body_text, items, mentions
from wherewasi.forges.api import Api
from wherewasi.forges.branch_location import BranchLocation, NoForgeError, locate
from wherewasi.forges.github import GitHub
from wherewasi.forges.gitlab import GitLab
from wherewasi.forges.hosts import GITHUB
from wherewasi.forges.items import Issue, Proposal, Remark
from wherewasi.forges.mentions import Mention
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import DAY, MINUTE, shorten
from wherewasi.net.fetcher import CancelledError
from wherewasi.net.rate_limits import RateLimitError
from wherewasi.store import project_settings

T = TypeVar("T")

_NAMED_ISSUES = 5
_MATCHING_ISSUES = 3
_RECENT_SECONDS = 30 * DAY
# GitLab moves an item's date at most once a minute.
_DATE_SLACK_SECONDS = 2 * MINUTE


def plan(context: ExploreContext) -> list[Step]:
    where = _locate(context)
    head, noun, sends = where.head, _api_for(where).noun.lower(), []
    if where.number:
        sends.append(f"{where.targets[0]} and the number {where.number}, for that {noun}")
    elif head and where.targets:
        projects = " or ".join(where.targets)
        sends.append(f"the branch name {head.branch} of {head.project}, to find its {noun} in {projects}")
    if where.targets:
        sends.append(
            f"that {noun}'s number and last commit's id, for its reviews, comments and checks; "
            "and the numbers of the issues that it names"
        )
    if head and head.is_pushed:
        sends.append(f"the branch name {head.branch}, for its checks in {head.project} if it has no {noun}")
    if named := _named_here(context, where)[:_NAMED_ISSUES]:
        listed = ", ".join(f"{each.project}#{each.number}" for each in named)
        sends.append(f"{listed}, for each issue and its comments")
    if context.subject:
        sends.append(
            f"{where.home}, for its latest issues; they are compared with your words on this machine"
        )
    sends.append(
        f"the time that you left, and your token for {where.forge.host} if any, to ask whose it is too"
    )
    return [Step(where.forge.url, each) for each in sends]


def gather(context: ExploreContext) -> Iterator[Finding]:
    """One part's failure is raised once the rest have been tried."""
    where = _locate(context)
    scan = _ForgeScan(context, where, _api_for(where)(context.forges, where.forge))
    yield from scan.findings()
    if scan.errors:
        raise scan.errors[0]


def _locate(context: ExploreContext) -> BranchLocation:
    try:
        where = locate(context.forges, context.place.branch.name)
    except NoForgeError as error:
        raise SkipError(str(error)) from error
    is_pushed = where.head and where.head.is_pushed
    if not (where.targets or is_pushed or context.subject or _named_here(context, where)):
        raise SkipError("there is no branch or note to look up")
    return where


def _api_for(where: BranchLocation) -> type[GitHub | GitLab]:
    return GitHub if where.forge.kind == GITHUB else GitLab


def _named_here(context: ExploreContext, where: BranchLocation) -> list[Mention]:
    """By the newest note, then by the branch, then by the older notes."""
    topic = context.subject if context.is_topic else None
    noted = [
        mentions.in_text(text, where.forge, where.home, "Your topic" if text == topic else "Your note")
        for text in context.notes
    ]
    names = filter(None, (context.place.branch.name, where.head.branch if where.head else None))
    branch = [each for name in names for each in mentions.in_branch(name, where.home)]
    ordered = [each for found in (*noted[:2], branch, *noted[2:]) for each in found]
    certain = {each: each for each in reversed(ordered) if not each.is_guess}
    return [certain.get(each, each) for each in dict.fromkeys(ordered)]


class _ForgeScan:
    def __init__(self, context: ExploreContext, where: BranchLocation, api: Api) -> None:
        self._context, self._where, self._api = context, where, api
        self._template = body_text.template_lines(context.repository.root)
        self._wording = Wording(api.noun, api.sign, where.home, context.since, self._template)
        self._is_over = False
        self.errors: list[WherewasiError] = []

    def findings(self) -> Iterator[Finding]:
        proposal = self._find_proposal()
        if not self.errors:
            self._follow_target(proposal)
        if proposal:
            yield self._wording.proposal(proposal)
            yield from self._remarks(proposal)
        yield from self._failures(proposal)
        subject, home = self._context.subject, self._where.home
        recent = self._collect(lambda: self._api.recent_issues(home)) if subject else []
        shown = {proposal.url} if proposal else set()
        for finding in self._named_issues(proposal, recent):
            if finding.key not in shown:
                shown.add(finding.key)
                yield finding
        yield from self._matching_issues(recent, shown)

    def _follow_target(self, proposal: Proposal | None) -> None:
        """Make an open proposal's target the branch's base, and fetch it if that changes the base."""
        context = self._context
        target = proposal.target if proposal and proposal.state == items.OPEN else None
        with context.store.writing() as connection:
            project_settings.set_for_branch(connection, context.place, project_settings.PROPOSED_BASE, target)
        base = context.local.branch_state.tips.base
        if target and (not base or base.name != target) and "git" in context.settings.sources:
            with suppress(WherewasiError):  # the card then says that it has not been fetched
                refresh(context.store, context.checkout, context.now(), context.cancelled)

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        """More calls are pointless if the first one failed, or the allowance is used up."""
        try:
            yield
        except CancelledError:
            raise
        except WherewasiError as error:
            self._is_over = isinstance(error, RateLimitError) or not self._api.has_answered
            self.errors.insert(0 if self._is_over else len(self.errors), error)

    def _collect(self, ask: Callable[[], Iterable[T]]) -> list[T]:
        """As many as came before any failure."""
        found: list[T] = []
        with self._tolerating():
            found.extend(() if self._is_over else ask())
        return found

    def _find_proposal(self) -> Proposal | None:
        api, where = self._api, self._where
        if where.number:
            return api.proposal(where.targets[0], where.number)
        if not where.head:
            return None
        for project in where.targets:
            listed = self._collect(partial(api.proposals, project, where.head))
            if found := next((each for each in listed if each.state == items.OPEN), None):
                with self._tolerating():
                    return api.proposal(project, found.number)
                return found
            if found := next(filter(self._is_of_this_life, listed), None):
                return found
        return None

    def _is_of_this_life(self, ended: Proposal) -> bool:
        """Branch names are used again, and a long-lived branch is merged many times."""
        branch_state, at = self._context.local.branch_state, ended.closed_at or ended.updated_at
        is_at_its_end = ended.commit == branch_state.commit
        if at < self._born_at:
            return is_at_its_end and bool(
                branch_state.reflog and branch_state.reflog.came_from_remote(branch_state.repository)
            )
        return is_at_its_end or at >= self._context.since

    @property
    def _born_at(self) -> float:
        reflog = self._context.local.branch_state.reflog
        return reflog.entries[-1].at if reflog and reflog.entries else 0

    def _has_moved(self, item: Proposal | Issue) -> bool:
        return item.updated_at >= self._context.since - _DATE_SLACK_SECONDS

    @cached_property
    def _logins(self) -> frozenset[str]:
        asked = self._collect(lambda: filter(None, [self._api.login()]))
        return frozenset(each.lower() for each in asked) or self._where.logins

    def _by_others(self, ask: Callable[[], Iterable[Remark]]) -> list[Remark]:
        return [each for each in self._collect(ask) if (each.author or "").lower() not in self._logins]

    def _remarks(self, proposal: Proposal) -> Iterator[Finding]:
        if self._has_moved(proposal):
            remarks = self._by_others(lambda: self._api.remarks(proposal))
            # Not the survey after the fetch: that would wait for it, and finds the same files.
            mine = self._context.local.my_paths if any(each.path for each in remarks) else set()
            yield from self._wording.remarks(proposal, remarks, mine)

    def _failures(self, proposal: Proposal | None) -> Iterator[Finding]:
        head, branch = self._where.head, self._context.place.branch.name or ""
        if proposal and proposal.state == items.OPEN:
            failures = self._collect(lambda: self._api.proposal_failures(proposal))
            yield from self._wording.failures(failures, branch, self._wording.label(proposal))
        elif not proposal and head and head.is_pushed:
            failures = self._collect(lambda: self._api.branch_failures(head))
            yield from self._wording.failures(failures, branch, f"{head.branch} in {head.project}")

    def _named_issues(self, proposal: Proposal | None, recent: list[Issue]) -> Iterator[Finding]:
        named = _named_here(self._context, self._where)
        listed = {(it.project, it.number): it for it in recent}
        if proposal:
            text = f"{proposal.title}\n{body_text.without_hidden(proposal.body, self._template)}"
            by = f"This branch's {self._api.noun.lower()}"
            theirs = list(mentions.in_text(text, self._where.forge, proposal.project, by))
            named = [each for each in named if not (each.is_guess and each in theirs)] + theirs
        for mention in list(dict.fromkeys(named))[:_NAMED_ISSUES]:
            issue = listed.get((mention.project, mention.number)) or self._issue(mention)
            if issue and not (proposal and issue.url == proposal.url) and self._is_meant(mention, issue):
                self._keep_title(mention, issue)
                yield self._wording.named_issue(issue, mention, self._issue_remarks(issue))

    def _keep_title(self, mention: Mention, issue: Issue) -> None:
        """Keep the title of the issue that the branch is named after, for its drafts."""
        context, title = self._context, shorten(mask_secrets(issue.title), limits.LABEL_CHARS)
        if mention in list(mentions.in_branch(context.place.branch.name or "", self._where.home))[:1]:
            with context.store.writing() as connection:
                project_settings.set_for_branch(
                    connection, context.place, project_settings.TICKET_TITLE, title
                )

    def _issue(self, mention: Mention) -> Issue | None:
        with self._tolerating():
            try:
                return None if self._is_over else self._api.issue(mention.project, mention.number)
            except NotFoundError:
                pass  # the number meant something else
        return None

    def _is_meant(self, mention: Mention, issue: Issue) -> bool:
        """Nobody starts a branch for an issue that was closed long before."""
        was_done = issue.state != items.OPEN and (issue.closed_at or 0) < self._born_at - _RECENT_SECONDS
        return not (mention.is_guess and was_done)

    def _issue_remarks(self, issue: Issue) -> list[Remark]:
        has_news = issue.comments and self._has_moved(issue)
        return self._by_others(lambda: self._api.issue_remarks(issue)) if has_news else []

    def _matching_issues(self, recent: list[Issue], shown: set[str]) -> Iterator[Finding]:
        context = self._context

        def is_worth_showing(issue: Issue) -> bool:
            is_live = issue.state == items.OPEN and issue.updated_at >= context.now() - _RECENT_SECONDS
            return issue.url not in shown and (
                context.is_topic or is_live or issue.updated_at >= context.since
            )

        bodies = {each: body_text.plain(each.body, self._template) for each in recent}
        found = [
            each for each in forge_matches.matches(context.subject, bodies) if is_worth_showing(each.issue)
        ]
        for match in found[:_MATCHING_ISSUES]:
            yield self._wording.matching_issue(match, "topic" if context.is_topic else "hypothesis")
