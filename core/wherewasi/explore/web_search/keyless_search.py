"""Searching with no key: Stack Overflow and GitHub's issues, whose APIs give the text itself."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from wherewasi.explore.context import ExploreContext
from wherewasi.explore.text import html_prose, prose
from wherewasi.explore.web_search.search_engines import RESULTS, document, records
from wherewasi.forges.hosts import GITHUB, forge_for
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import HOUR, MINUTE, counted, duration
from wherewasi.model.times import moment_or_none
from wherewasi.net.fetcher import Endpoint
from wherewasi.net.rate_limits import RateLimitError

_THROTTLED = 502
_THROTTLED_FOR = re.compile(rb"available in (\d{1,6}) seconds")
_ANSWERS = 50


class Post(Struct, frozen=True):
    url: str
    title: str
    text: str
    """In prose form."""
    credit: str
    at: float | None


IsRelevant = Callable[[str, str], bool]
"""From a title and a text."""


def stack_exchange(context: ExploreContext) -> Endpoint:
    url = context.settings.endpoints.get("stackexchange", "https://api.stackexchange.com")
    return Endpoint("stackexchange", url.rstrip("/").removesuffix("/2.3"))


def github(context: ExploreContext) -> Endpoint:
    """With no token, which would put the user's name to the query."""
    forge = forge_for(context.forges, "github.com")
    url = forge.url if forge else "https://api.github.com"
    return Endpoint(GITHUB, url, {"Accept": "application/vnd.github+json"})


def issue_query(keywords: str) -> str:
    return f"{keywords} is:issue"


def questions(context: ExploreContext, keywords: str, is_relevant: IsRelevant) -> Iterator[Post]:
    """Each with its best answer. If the answers fail, the questions are given before that is raised."""
    asked = {"q": keywords, "sort": "relevance", "pagesize": RESULTS}
    pauses, answers, failure = [0.0], list[dict[str, Any]](), None
    try:
        found = _ask(context, "/search/advanced", asked, pauses)
        found = [it for it in found if it.get("link") and is_relevant(_title(it), _body(it))]
        if ids := ";".join(str(int(it["question_id"])) for it in found if it.get("answer_count")):
            try:
                path = f"/questions/{ids}/answers"
                answers = _ask(context, path, {"sort": "votes", "pagesize": _ANSWERS}, pauses)
            except WherewasiError as error:
                failure = error
    finally:
        # Only now: a backoff is for one method, while a pause here holds back the whole host.
        if max(pauses):
            context.fetcher.hold_back(stack_exchange(context), max(pauses))
    yield from (_question(each, answers) for each in found)
    if failure:
        raise failure


def issues(context: ExploreContext, keywords: str, is_relevant: IsRelevant) -> Iterator[Post]:
    endpoint = github(context)
    asked: dict[str, str | int] = {"q": issue_query(keywords), "per_page": RESULTS}
    reply = context.fetcher.request(endpoint, "GET", "/search/issues", asked)
    if reply.status in (401, 403, 422):
        raise UnavailableError(
            f"{reply.url.host} refused the search (HTTP {reply.status}).", "Try later, or with other words."
        )
    for each in records(document(endpoint, reply, "items")["items"]):
        title, url = str(each.get("title") or ""), each.get("html_url")
        text = prose.from_markup(mask_secrets(str(each.get("body") or "")))
        if isinstance(url, str) and is_relevant(title, text):
            state = "A closed" if each.get("state") == "closed" else "An open"
            home, comments = "/".join(url.split("/")[3:5]), counted(int(each.get("comments") or 0), "comment")
            credit = f"{state} issue in {home} on GitHub, with {comments}."
            yield Post(url, title, text, credit, moment_or_none(each.get("updated_at")))


def _ask(
    context: ExploreContext, path: str, asked: dict[str, Any], pauses: list[float]
) -> list[dict[str, Any]]:
    """Adds to `pauses` any that the reply asks for."""
    endpoint = stack_exchange(context)
    usual = {"site": "stackoverflow", "order": "desc", "filter": "withbody"}
    reply = context.fetcher.request(endpoint, "GET", f"/2.3{path}", asked | usual)
    if (
        reply.status == 400
        and isinstance(error := reply.json(), dict)
        and error.get("error_id") == _THROTTLED
    ):
        throttled = _THROTTLED_FOR.search(reply.body)
        pauses.append(int(throttled[1]) if throttled else MINUTE)
        raise RateLimitError("Stack Exchange is limiting requests.", f"Try again in {duration(pauses[-1])}.")
    found = document(endpoint, reply, "items")
    pauses += [float(found.get("backoff") or 0), HOUR * (found.get("quota_remaining") == 0)]
    return list(records(found["items"]))


def _question(question: dict[str, Any], answers: list[dict[str, Any]]) -> Post:
    own = [it for it in answers if it.get("question_id") == question.get("question_id")]
    good = [it for it in own if it.get("is_accepted") or it.get("score", 0) >= 0]
    answer = max(good, key=lambda it: (bool(it.get("is_accepted")), it.get("score", 0)), default=None)
    post = answer or question
    kind = "Accepted answer" if post.get("is_accepted") else "Answer" if answer else "Question"
    author = html.unescape(str((post.get("owner") or {}).get("display_name") or "a former user"))
    credit = f"{kind} by {author} on Stack Overflow, {post.get('content_license') or 'CC BY-SA'}."
    at = moment_or_none(post.get("last_edit_date") or post.get("creation_date"))
    return Post(str(question["link"]), _title(question), _body(post), credit, at)


def _title(post: dict[str, Any]) -> str:
    return html.unescape(str(post.get("title") or ""))


def _body(post: dict[str, Any]) -> str:
    return mask_secrets(html_prose.from_fragment(str(post.get("body") or "")))
