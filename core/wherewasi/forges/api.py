"""What the forge source asks of a forge, and the calls that GitHub and GitLab make alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from wherewasi.forges import tokens
from wherewasi.forges.branch_location import Head
from wherewasi.forges.context import ForgeContext
from wherewasi.forges.hosts import Forge
from wherewasi.forges.items import MERGED, FailedCheck, Issue, Proposal, Remark
from wherewasi.model.errors import ForbiddenError, NotFoundError, WherewasiError
from wherewasi.net.fetcher import Reply, checked

Query = Mapping[str, str | int]

FULL_PAGE = {"per_page": 100}
_ISSUE_PAGES_WITH_A_TOKEN = 3


class Api(ABC):
    """One call at a time, as GitHub asks. A project is its path, such as `owner/name`."""

    noun: str
    sign: str
    """What comes before a proposal's number."""

    def __init__(self, context: ForgeContext, forge: Forge) -> None:
        self._context, self._forge = context, forge
        self._token = tokens.token_for(context, forge)
        self._endpoint = tokens.endpoint_with(forge, self._token)
        self.has_answered = False

    @abstractmethod
    def proposals(self, project: str, head: Head) -> list[Proposal]:
        """Those ever made from a branch of that name, the newest first."""

    @abstractmethod
    def proposal(self, project: str, number: int) -> Proposal:
        """In full: a list does not say whether one has conflicts."""

    @abstractmethod
    def changed_paths(self, proposal: Proposal) -> Iterator[str]: ...

    @abstractmethod
    def remarks(self, proposal: Proposal) -> Iterator[Remark]:
        """Those made since the user left."""

    @abstractmethod
    def proposal_failures(self, proposal: Proposal) -> Iterator[FailedCheck]: ...

    @abstractmethod
    def branch_failures(self, head: Head) -> Iterator[FailedCheck]: ...

    @abstractmethod
    def issue(self, project: str, number: int) -> Issue:
        """A `NotFoundError` if there is none, or it is hidden."""

    @abstractmethod
    def issue_remarks(self, issue: Issue) -> Iterator[Remark]:
        """Those made since the user left."""

    @abstractmethod
    def _issue_pages(self, project: str) -> Iterator[list[Issue]]:
        """The last updated first. None where issues are switched off."""

    @abstractmethod
    def _ended(self, project: str) -> Iterator[Proposal]:
        """At least the merged ones, the last updated first."""

    @abstractmethod
    def _root(self, project: str) -> str: ...

    def recent_issues(self, project: str) -> Iterator[Issue]:
        for page in islice(self._issue_pages(project), _ISSUE_PAGES_WITH_A_TOKEN if self._token else 1):
            yield from page
            if not page or page[-1].updated_at < self._context.since:
                return

    def merged(self, project: str, since: float) -> Iterator[Proposal]:
        recent = takewhile(lambda each: each.updated_at >= since, self._ended(project))
        return (each for each in recent if each.state == MERGED and (each.closed_at or since) >= since)

    def login(self) -> str | None:
        """Whose the token is. That of an app or a job is nobody's."""
        with suppress(ForbiddenError, NotFoundError):
            if self._token:
                user = self._context.fetcher.get(self._endpoint, "/user")
                return str(user.get("login") or user.get("username") or "") or None
        return None

    def _get(self, project: str, path: str, query: Query | None = None) -> Any:
        return self._read(project, self._ask(project, path, query))

    def _ask(self, project: str, path: str, query: Query | None = None) -> Reply:
        return self._context.fetcher.request(self._endpoint, "GET", self._root(project) + path, query)

    def _read(self, project: str, reply: Reply) -> Any:
        if reply.status == 401 and self._token:
            raise ForbiddenError(
                f"{self._forge.host} refused the token {self._token.origin} (HTTP 401).",
                "It may have expired. Replace it, or remove it to go without.",
            )
        try:
            content = checked(self._endpoint, reply).json()
        except (ForbiddenError, NotFoundError) as error:
            raise self._explained(error, project) from None
        self.has_answered = True
        return content

    def _pages(self, project: str, path: str, query: Query, what: str) -> Iterator[Any]:
        try:
            for page in self._context.fetcher.pages(
                self._endpoint, self._root(project) + path, {**FULL_PAGE, **query}
            ):
                self.has_answered = True
                yield page
        except (ForbiddenError, NotFoundError) as error:
            raise self._explained(error, f"the {what} of {project}") from None

    def _explained(self, error: WherewasiError, what: str) -> WherewasiError:
        """Both forges answer 404 for what is private."""
        host = self._forge.host
        if self._token:
            return type(error)(
                f"{host} does not show {what} to the token {self._token.origin}.",
                "Check the remote's address, and that the token may read it, with single sign-on if needed.",
            )
        cause = ", which may be private," if isinstance(error, NotFoundError) else ""
        return type(error)(
            f"{host} does not show {what}{cause} without a token.", tokens.remedy(self._context, self._forge)
        )


def labels(item: Any) -> tuple[str, ...]:
    """Either forge may give names or objects."""
    listed = item.get("labels") or ()
    return tuple(str(each.get("name") or "") if isinstance(each, dict) else str(each) for each in listed)
