"""Web search for the hypothesis: by the user's engine, or else on Stack Overflow and in GitHub's issues."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.explore.chat_summary import MORE_QUERIES
from wherewasi.explore.context import ExploreContext
from wherewasi.explore.documents.watched_pages import is_own_thread
from wherewasi.explore.sources import SkipError, Step
from wherewasi.explore.text import passages
from wherewasi.explore.text.web_pages import PageReader, RefusedError, WebPage
from wherewasi.explore.web_search import keyless_search, private_names, queries
from wherewasi.explore.web_search.keyless_search import IsRelevant, Post
from wherewasi.explore.web_search.private_names import Names
from wherewasi.explore.web_search.search_engines import RESULTS, SearchEngine, WebHit, chosen_engine
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.net import allowed_addresses
from wherewasi.net.rate_limits import RateLimitError
from wherewasi.search.telling_terms import shared_terms, telling_terms

NAME = "web"
_KEPT_FROM_A_QUERY = 5
_ENOUGH_WORDS = 4
_TRACKING = ("utm_", "fbclid", "gclid", "msclkid")
_ADVICE = "name a topic in plain words, as in `wherewasi explore TOPIC`"


class _Query(Struct, frozen=True, dict=True):
    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return telling_terms(self.text)

    @cached_property
    def _words(self) -> set[frozenset[str]]:
        """Each as its terms. An exception's name has several, and is found only with them all."""
        found = [telling_terms(each) for each in self.text.split()]
        is_spaced = len(found) > 1 or self.text.isascii()
        return set(filter(None, found)) if is_spaced else {frozenset({each}) for each in self.terms}

    def closeness(self, title: str, text: str) -> float:
        """The share of its words that the title and one passage hold, or 0 if that is too few to trust."""
        held = shared_terms(self.terms, f"{title}\n{passages.best_passage(text, self.terms)}")
        found, asked = sum(each <= held for each in self._words), len(self._words)
        needed = min(max(math.ceil(0.6 * asked), 2), asked, _ENOUGH_WORDS)
        return found / asked if found and found >= needed else 0

    def is_about(self, title: str, text: str) -> bool:
        return bool(self.closeness(title, text))


_Search = Callable[[_Query, set[str]], Iterator[Post]]
"""Gives the posts that bear on a query, but for those at the addresses that are known already."""


def plan(context: ExploreContext) -> list[Step]:
    query = first_query(context, private_names.read_names(context)).text
    if engine := chosen_engine(context):
        key = "" if engine.label == "SearXNG" else f", with your {engine.label} key"
        steps = [
            Step(engine.url, f"“{query}”{key}"),
            Step(
                "the sites that it finds", f"requests for their robots.txt and up to {RESULTS} pages a query"
            ),
        ]
        where = engine.url
    else:
        keywords = queries.keywords(query)
        questions, issues = keyless_search.stack_exchange(context).url, keyless_search.github(context).url
        steps = [
            Step(questions, f"“{keywords}”, then a request for the answers to what it finds"),
            Step(issues, f"“{keyless_search.issue_query(keywords)}”, with no token"),
        ]
        where = f"{questions}, {issues}"
    more = f"up to {MORE_QUERIES} rewordings of “{query}” by your chat model, cleaned in the same way"
    return [*steps, Step(where, more)] if context.more_queries else steps


def gather(context: ExploreContext) -> Iterator[Finding]:
    """One service's failure is raised once the rest have answered."""
    names = private_names.read_names(context)
    first, searches = first_query(context, names), _searches(context)
    known, failures = set[str](), list[WherewasiError]()
    for query in _queries(context, first, names):
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(partial(_until_failure, query=query, known=known), searches))
        searches = [search for search, (_, error) in zip(searches, answers, strict=True) if not error]
        # A service that has answered the user's own query was reached, even if it then wants a pause.
        failures += [it for _, it in answers if it and (query is first or not isinstance(it, RateLimitError))]
        yield from _best(context, query, [each for posts, _ in answers for each in posts], known)
        if not searches:
            break
    if failures:
        raise failures[0]


def first_query(context: ExploreContext, names: Names) -> _Query:
    if not context.subject.strip():
        raise SkipError(f"there is no hypothesis to search for; type one, or {_ADVICE}")
    text = _cleaned(context, context.subject, names)
    # One word of a note, with its code taken out, would bring only noise.
    if len(telling_terms(text)) < (1 if context.is_topic else 2):
        raise SkipError(f"too little is left to search for without code and private names; {_ADVICE}")
    return _Query(text)


def _cleaned(context: ExploreContext, text: str, names: Names) -> str:
    own = private_names.declared(context, queries.exception_names(text))
    return queries.clean(text, replace(names, private=names.private.union(map(private_names.squashed, own))))


def _queries(context: ExploreContext, first: _Query, names: Names) -> Iterator[_Query]:
    """The chat model is given only the cleaned query, and only once that one's findings are out."""
    yield first
    asked = {first.terms}
    for text in context.more_queries(first.text)[:MORE_QUERIES] if context.more_queries else ():
        if len((query := _Query(_cleaned(context, text, names))).terms) > 1 and query.terms not in asked:
            asked.add(query.terms)
            yield query


def _searches(context: ExploreContext) -> list[_Search]:
    if engine := chosen_engine(context):
        return [partial(_by_engine, context, engine, PageReader(context.fetcher, context.cache))]
    return [partial(_keyless, context, each) for each in (keyless_search.questions, keyless_search.issues)]


def _until_failure(
    search: _Search, query: _Query, known: set[str]
) -> tuple[list[Post], WherewasiError | None]:
    posts: list[Post] = []
    try:
        posts.extend(search(query, known))
    except WherewasiError as error:
        return posts, error
    return posts, None


def _keyless(
    context: ExploreContext,
    find: Callable[[ExploreContext, str, IsRelevant], Iterator[Post]],
    query: _Query,
    _known: set[str],
) -> Iterator[Post]:
    return find(context, queries.keywords(query.text), query.is_about)


def _by_engine(
    context: ExploreContext, engine: SearchEngine, reader: PageReader, query: _Query, known: set[str]
) -> Iterator[Post]:
    """A result that cannot be read is no failure, unless none can."""
    found = {_address(context, each.url): each for each in engine.search(context, engine.url, query.text)}
    hits = [replace(hit, url=url) for url, hit in found.items() if url and url not in known]
    pages = list(reader.read_all([each.url for each in hits]))
    posts = [post for hit, page in zip(hits, pages, strict=True) if (post := _post(engine, hit, page))]
    yield from (each for each in posts if query.is_about(each.title, each.text))
    if pages and not posts and all(isinstance(each, UnavailableError) for each in pages):
        raise UnavailableError(
            f"None of the pages that {engine.label} found could be read.", "Check the connection."
        )


def _post(engine: SearchEngine, hit: WebHit, page: WebPage | WherewasiError) -> Post | None:
    if isinstance(page, WebPage):
        return Post(page.url, page.title, page.text, f"Found by {engine.label}.", page.at)
    # A page that is gone, or is on a private network, is not worth a link.
    if hit.snippet and isinstance(page, RefusedError | UnavailableError):
        credit = f"This is {engine.label}'s excerpt, since the page was not read."
        return Post(hit.url, hit.title, mask_secrets(" ".join(hit.snippet.split())), credit, None)
    return None


def _address(context: ExploreContext, link: str) -> str | None:
    """One spelling for each page. None for what is no address, or is the forge source's to report."""
    with suppress(InvalidError):
        url = allowed_addresses.parse(link)
        for name in [each for each in url.params if each.startswith(_TRACKING)]:
            url = url.copy_remove_param(name)
        return None if is_own_thread(context, str(url)) else str(url)
    return None


def _best(context: ExploreContext, query: _Query, posts: list[Post], known: set[str]) -> Iterator[Finding]:
    """Between equals, the service's own order stands."""
    fresh = {url: it for it in posts if (url := _address(context, it.url)) and url not in known}
    closeness = {url: query.closeness(post.title, post.text) for url, post in fresh.items()}
    for url in sorted(fresh, key=lambda each: -closeness[each])[:_KEPT_FROM_A_QUERY]:
        known.add(url)
        post = fresh[url]
        text, why = passages.best_passage(post.text, query.terms), f"{post.credit} It matches “{query.text}”."
        yield Finding(NAME, url, post.title, text, why, url, post.at, urgency=0.15 + 0.15 * closeness[url])
