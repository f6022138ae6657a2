"""HTTP for explore and the forges: bounded in size, time and redirects, polite, and careful with tokens."""

import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any

import httpx
from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.text import size
from wherewasi.model.values import Unprintable
from wherewasi.net import allowed_addresses, rate_limits
from wherewasi.net.client import HEADERS, OverLimitError, new_client, read_capped
from wherewasi.net.proxies import proxy_for
from wherewasi.store.web_cache import WebCache
from wherewasi.system.deadlines import within

_KEPT_HEADERS = ("etag", "link", "content-type", "x-next-page")
_ATTEMPTS = 3


class Endpoint(Unprintable, frozen=True):
    """A service that the user configured or that is built in, and so may be on a private network."""

    name: str
    """As under [explore.endpoints], and as its key is called."""
    url: str
    headers: Mapping[str, str] = {}
    secrets: Mapping[str, str] = {}
    """Headers that go only to this scheme, host and port, wherever a redirect or a paging link leads."""
    seconds: float | None = None
    """How long a request may take, if that is not the usual time."""


class Reply(Struct, frozen=True):
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise UnavailableError(
                f"The reply from {self.url.host} is not JSON.", "Check its address."
            ) from None


class CancelledError(WherewasiError):
    def __init__(self) -> None:
        super().__init__("It was cancelled.", "Explore again to finish.")


class TooLargeError(UnavailableError):
    pass


class Fetcher:
    """One for each explore, shared by its sources' threads. Every failure is a `WherewasiError`."""

    def __init__(
        self, cache: WebCache, trusted: list[str], cancelled: threading.Event, offline: bool
    ) -> None:
        self._cache, self._cancelled, self._offline = cache, cancelled, offline
        self._trusted = {allowed_addresses.origin(allowed_addresses.parse(url)) for url in trusted}
        self._limiter = rate_limits.RateLimiter(cache, cancelled)
        self._direct_client, self._proxied_client = new_client(direct=True), new_client()

    def get(self, endpoint: Endpoint, path: str, query: Mapping[str, str | int] | None = None) -> Any:
        """The JSON. A 404 or 410 is a `NotFoundError`, and a 401 or 403 a `ForbiddenError`."""
        return checked(endpoint, self.request(endpoint, "GET", path, query)).json()

    def post(self, endpoint: Endpoint, path: str, body: object) -> Any:
        return checked(endpoint, self.request(endpoint, "POST", path, body=body)).json()

    def pages(
        self, endpoint: Endpoint, path: str, query: Mapping[str, str | int] | None = None
    ) -> Iterator[Any]:
        """Each page's JSON, following `Link: rel=next` or `x-next-page`, up to `limits.API_PAGES`."""
        url = _joined(endpoint, path, query)
        for _ in range(limits.API_PAGES):
            reply = checked(endpoint, self._exchange(endpoint, "GET", url, None, limits.API_REPLY_BYTES))
            yield reply.json()
            if link := httpx.Response(200, headers=reply.headers).links.get("next", {}).get("url"):
                url = allowed_addresses.parse(reply.url.join(link))
            elif (number := reply.headers.get("x-next-page", "")).isdecimal():
                url = url.copy_set_param("page", number)
            else:
                return

    def request(
        self,
        endpoint: Endpoint,
        method: str,
        path: str,
        query: Mapping[str, str | int] | None = None,
        body: object = None,
    ) -> Reply:
        """Whatever its status, but for a rate limit, which raises. `path` must be percent-encoded already."""
        return self._exchange(endpoint, method, _joined(endpoint, path, query), body, limits.API_REPLY_BYTES)

    def link(self, address: str, follow: bool = True) -> Reply:
        """Fetch a link from a note or a page, whatever its status. `PageReader` adds robots.txt to this."""
        return self._exchange(None, "GET", allowed_addresses.parse(address), None, limits.PAGE_BYTES, follow)

    def hold_back(self, endpoint: Endpoint, seconds: float) -> None:
        """For a service that asks for a pause in its reply's body."""
        url = allowed_addresses.parse(endpoint.url)
        self._limiter.hold(rate_limits.allowance_for(url, endpoint.secrets), seconds)

    def close(self) -> None:
        self._direct_client.close()
        self._proxied_client.close()

    def _exchange(
        self,
        endpoint: Endpoint | None,
        method: str,
        url: httpx.URL,
        body: object,
        most: int,
        follow: bool = True,
    ) -> Reply:
        if self._offline:
            raise ForbiddenError("This project is marked offline.", "`wherewasi offline off` undoes that.")
        for _ in range(limits.REDIRECTS + 1):
            reply = self._with_retries(endpoint, method, url, body, most)
            if not (follow and reply.status in (301, 302, 303, 307, 308) and "location" in reply.headers):
                return reply
            target = redirect_target(reply)
            if method != "GET" and allowed_addresses.origin(target) != allowed_addresses.origin(url):
                break  # the body is meant for that host alone
            url = target
        raise UnavailableError(f"{url.host} redirects too often, or elsewhere.", "Check the address.")

    def _with_retries(
        self, endpoint: Endpoint | None, method: str, url: httpx.URL, body: object, most: int
    ) -> Reply:
        headers = dict(HEADERS)
        is_own = endpoint is not None and allowed_addresses.origin(url) == allowed_addresses.origin(
            allowed_addresses.parse(endpoint.url)
        )
        secrets = endpoint.secrets if endpoint and is_own else {}
        if endpoint:
            headers |= {**endpoint.headers, **secrets}
        allowance = rate_limits.allowance_for(url, secrets)
        seconds = (endpoint and endpoint.seconds) or limits.REQUEST_SECONDS
        key = f"reply {url} {sorted(headers.items())}"
        known = self._cache.load(key) if method == "GET" else None
        if known:
            headers["If-None-Match"] = known["headers"]["etag"]
        for attempt in range(1, _ATTEMPTS + 1):
            self._limiter.wait(allowance)
            if self._cancelled.is_set():
                raise CancelledError
            reply = self._send(method, url, headers, body, most, seconds, guarded=not is_own)
            if not self._limiter.asks_again(
                allowance, reply.status, reply.headers, reply.body, last=attempt == _ATTEMPTS
            ):
                break
        if known and reply.status == 304:
            return Reply(url, 200, httpx.Headers(known["headers"]), _unpacked(known))
        if method == "GET" and reply.status == 200 and "etag" in reply.headers:
            self._remember(key, reply)
        return reply

    def _remember(self, key: str, reply: Reply) -> None:
        """JSON is kept parsed, so that masking its secrets cannot break it."""
        headers = {name: reply.headers[name] for name in _KEPT_HEADERS if name in reply.headers}
        with suppress(WherewasiError):
            is_json = "json" in headers.get("content-type", "")
            content = {"json": reply.json()} if is_json else {"text": reply.body.decode("latin-1")}
            self._cache.save(key, {"headers": headers, **content})

    def _send(
        self,
        method: str,
        url: httpx.URL,
        headers: dict[str, str],
        body: object,
        most: int,
        seconds: float,
        guarded: bool,
    ) -> Reply:
        try:
            # httpx limits each read but not their sum, and not the name lookup.
            return within(
                seconds,
                lambda: self._read(method, url, headers, body, most, seconds, guarded),
                self._cancelled,
            )
        except (TimeoutError, httpx.TimeoutException):
            if self._cancelled.is_set():
                raise CancelledError from None
            raise UnavailableError(
                f"{url.host} did not answer in {seconds:g} s.", "Try again later."
            ) from None
        except OverLimitError:
            message = f"The reply from {url.host} is over {size(most)}."
            raise TooLargeError(message, "It was left out.") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, RuntimeError) as error:
            cause = type(error).__name__
            raise UnavailableError(f"Cannot reach {url.host} ({cause}).", "Check the connection.") from None

    def _read(
        self,
        method: str,
        url: httpx.URL,
        headers: dict[str, str],
        body: object,
        most: int,
        seconds: float,
        guarded: bool,
    ) -> Reply:
        deadline = time.monotonic() + seconds
        target, extensions = url, {}
        proxied = proxy_for(url) is not None
        if guarded and allowed_addresses.origin(url) not in self._trusted:
            if proxied:
                allowed_addresses.check_for_proxy(url)
            else:
                address = allowed_addresses.public_address(url)
                target, extensions = url.copy_with(host=address), {"sni_hostname": url.raw_host.decode()}
                headers = {**headers, "Host": url.netloc.decode(), "Connection": "close"}
        request = httpx.Request(method, target, headers=headers, json=body, extensions=extensions)
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()
        client = self._proxied_client if proxied else self._direct_client
        with closing(client.send(request, stream=True)) as response:
            content = read_capped(response, most, deadline, self._cancelled)
        return Reply(url, response.status_code, response.headers, content)


def checked(endpoint: Endpoint, reply: Reply) -> Reply:
    host, status = reply.url.host, reply.status
    if 200 <= status < 300:
        return reply
    if status in (404, 410):
        raise NotFoundError(
            f"{host} has nothing at {reply.url.path}.", f"Check `explore.endpoints.{endpoint.name}`."
        )
    if status in (401, 403):
        # Not quoted: servers repeat part of the key.
        cause = f"refused the {endpoint.name} key" if endpoint.secrets else "refused the request"
        raise ForbiddenError(
            f"{host} {cause} (HTTP {status}).", f"`wherewasi keys set {endpoint.name}` stores a key."
        )
    raise UnavailableError(f"{host} failed (HTTP {status}).", "Try again later.")


def redirect_target(reply: Reply) -> httpx.URL:
    try:
        return allowed_addresses.parse(reply.url.join(reply.headers["location"]))
    except httpx.InvalidURL:
        return allowed_addresses.parse("")


def _joined(endpoint: Endpoint, path: str, query: Mapping[str, str | int] | None) -> httpx.URL:
    url = allowed_addresses.parse(endpoint.url.rstrip("/") + path)
    return url.copy_merge_params(dict(query)) if query else url


def _unpacked(known: dict[str, Any]) -> bytes:
    return json.dumps(known["json"]).encode() if "json" in known else known["text"].encode("latin-1")
