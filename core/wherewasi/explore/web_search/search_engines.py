"""The search engines that the user can set up: Tavily, Brave and SearXNG. Each answers with links."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from msgspec import Struct

from wherewasi.config.credentials.lookup import remedy_for
from wherewasi.explore.context import ExploreContext
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError
from wherewasi.model.text import one_line, shorten
from wherewasi.net.fetcher import Endpoint, Fetcher, Reply, checked
from wherewasi.net.rate_limits import RateLimitError
from wherewasi.store.web_cache import WebCache

RESULTS = 8

_USUAL_URLS = {"tavily": "https://api.tavily.com", "brave": "https://api.search.brave.com"}
_JSON = {"Accept": "application/json"}


class WebHit(Struct, frozen=True):
    url: str
    title: str = ""
    snippet: str = ""
    """Empty, like the title, where the engine's terms bar keeping it."""


class SearchEngine(Struct, frozen=True):
    label: str
    url: str
    search: Callable[[ExploreContext, str, str], list[WebHit]]
    """From the context, the engine's address and a query."""


def chosen_engine(context: ExploreContext) -> SearchEngine | None:
    """The first that is set up. It asks which keys there are, which needs no keyring."""
    urls = {**_USUAL_URLS, **context.settings.endpoints}
    if context.credentials.has("tavily"):
        return SearchEngine("Tavily", urls["tavily"], _tavily)
    if context.credentials.has("brave"):
        return SearchEngine("Brave", urls["brave"], _brave)
    return SearchEngine("SearXNG", urls["searxng"], _searxng) if "searxng" in urls else None


def records(found: Any) -> Iterator[dict[str, Any]]:
    """The objects in what should be a list of them."""
    return (each for each in (found if isinstance(found, list) else ()) if isinstance(each, dict))


def document(endpoint: Endpoint, reply: Reply, field: str | None = None) -> dict[str, Any]:
    """The reply's object, which must have a list in `field`: else another service would read as no hits."""
    found = checked(endpoint, reply).json()
    if not isinstance(found, dict) or (field and not isinstance(found.get(field), list)):
        raise UnavailableError(
            f"The reply from {reply.url.host} holds no search results.",
            f"Check `explore.endpoints.{endpoint.name}`.",
        )
    return found


def _tavily(context: ExploreContext, url: str, query: str) -> list[WebHit]:
    endpoint = Endpoint("tavily", url, _JSON, {"Authorization": f"Bearer {_key(context, 'tavily')}"})
    body = {"query": query, "max_results": RESULTS, "search_depth": "basic"}
    reply = context.fetcher.request(endpoint, "POST", "/search", body=body)
    if reply.status in (432, 433):
        raise ForbiddenError(
            f"Tavily says that the plan's limit is reached (HTTP {reply.status}).",
            "Raise it there, or remove the tavily key to search without it.",
        )
    if reply.status in (401, 403):
        raise _refused("Tavily", reply)
    return _hits(document(endpoint, reply, "results"))


def _brave(context: ExploreContext, url: str, query: str) -> list[WebHit]:
    """Brave's ordinary plans bar storing its results, so only the addresses are used."""
    endpoint = Endpoint("brave", url, _JSON, {"X-Subscription-Token": _key(context, "brave")})
    asked: dict[str, str | int] = {"q": query, "count": RESULTS, "text_decorations": "false"}
    with closing(
        Fetcher(_PausesOnly(context.store, context.now), [], context.cancelled, context.offline)
    ) as fetcher:
        reply = fetcher.request(endpoint, "GET", "/res/v1/web/search", asked)
    if reply.status in (401, 403) or (reply.status == 422 and b"SUBSCRIPTION_TOKEN" in reply.body):
        raise _refused("Brave", reply)
    return [WebHit(each.url) for each in _hits(document(endpoint, reply).get("web") or {})]


def _searxng(context: ExploreContext, url: str, query: str) -> list[WebHit]:
    endpoint = Endpoint("searxng", url, _JSON)
    try:
        reply = context.fetcher.request(endpoint, "GET", "/search", {"q": query, "format": "json"})
    except RateLimitError as error:
        raise UnavailableError(
            f"{error.message} SearXNG's limiter turns away programs, so waiting may not help.",
            "Set `server.limiter` to false in its settings.yml, "
            "or add this machine to `pass_ip` in limiter.toml.",
        ) from None
    if reply.status in (401, 403):
        raise ForbiddenError(
            f"SearXNG at {reply.url.host} does not give results as JSON (HTTP {reply.status}).",
            "Add `json` to `search.formats` in its settings.yml.",
        )
    found = document(endpoint, reply, "results")
    if not (hits := _hits(found)) and (silent := found.get("unresponsive_engines")):
        listed = ", ".join(": ".join(map(str, it)) if isinstance(it, list) else str(it) for it in silent)
        raise UnavailableError(
            f"SearXNG's engines did not answer ({shorten(one_line(listed), 200)}).",
            "Try again later, or enable others in its settings.yml.",
        )
    return hits


class _PausesOnly(WebCache, frozen=True):
    """A fetcher keeps each reply that has an ETag. This lets it keep only how long to wait."""

    def save(self, key: str, value: Any) -> None:
        if isinstance(value, int | float):
            super().save(key, value)


def _key(context: ExploreContext, name: str) -> str:
    if not (key := context.credentials.get(name)):
        raise NotFoundError(f"The {name} key is no longer in the keyring.", remedy_for(name))
    return key


def _refused(label: str, reply: Reply) -> ForbiddenError:
    return ForbiddenError(f"{label} refused the key (HTTP {reply.status}).", remedy_for(label.lower()))


def _hits(found: dict[str, Any]) -> list[WebHit]:
    return [
        WebHit(each["url"], str(each.get("title") or ""), str(each.get("content") or ""))
        for each in records(found.get("results"))
        if isinstance(each.get("url"), str)
    ][:RESULTS]
