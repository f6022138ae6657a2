"""Reading a web page: with leave from its robots.txt, and down to its main text."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from msgspec import Struct
from protego import Protego
from w3lib.encoding import html_to_unicode

from wherewasi.explore.text import html_prose, prose
from wherewasi.explore.text.html_prose import Article
from wherewasi.model import limits
from wherewasi.model.encodings import decode_text
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import DAY, shorten
from wherewasi.net import allowed_addresses
from wherewasi.net.client import AGENT
from wherewasi.net.fetcher import CancelledError, Fetcher, Reply, TooLargeError, redirect_target
from wherewasi.store.web_cache import WebCache

_SIDE_BY_SIDE = 8
_ROBOTS_SECONDS = DAY
_ROBOTS_BYTES = 512 * limits.KIB
_REDIRECTS = (301, 302, 303, 307, 308)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TEXT_TYPES = ("text/plain", "text/markdown", "text/x-markdown", "text/x-rst", "text/asciidoc")
_IN_A_BROWSER = "Open it in a browser."


class RefusedError(ForbiddenError):
    """A public page that cannot be read, and that trying again will not help with."""


class WebPage(Struct, frozen=True):
    url: str
    """Where the redirects ended."""
    title: str
    text: str
    """In prose form, and masked."""
    at: float | None
    etag: str | None


class PageReader:
    """Only an `UnavailableError` may pass with time: any other failure would be the same tomorrow."""

    def __init__(self, fetcher: Fetcher, cache: WebCache) -> None:
        self._fetcher, self._cache = fetcher, cache
        self._rules: dict[str, Protego | WherewasiError] = {}
        self._asking: dict[str, threading.Lock] = {}

    def read(self, address: str) -> WebPage:
        url = allowed_addresses.parse(address)
        for _ in range(limits.REDIRECTS + 1):
            if not self._rules_for(url).can_fetch(str(url), AGENT):
                raise RefusedError(f"The robots.txt of {url.host} forbids fetching it.", _IN_A_BROWSER)
            reply = self._fetch(url)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return _page(_checked(reply))
            url = redirect_target(reply)
        raise RefusedError(f"{url.host} redirects too often.", _IN_A_BROWSER)

    def read_all(self, links: Sequence[str]) -> Iterator[WebPage | WherewasiError]:
        """Side by side, and in the order given."""
        with ThreadPoolExecutor(_SIDE_BY_SIDE) as pool:
            yield from pool.map(self._page_or_failure, links)

    def _page_or_failure(self, address: str) -> WebPage | WherewasiError:
        try:
            return self.read(address)
        except CancelledError:
            raise
        except WherewasiError as error:
            return error

    def _fetch(self, url: httpx.URL) -> Reply:
        try:
            return self._fetcher.link(str(url), follow=False)
        except TooLargeError as error:
            raise RefusedError(error.message, _IN_A_BROWSER) from None

    def _rules_for(self, url: httpx.URL) -> Protego:
        """A site is asked once, however many of its pages wait for the answer."""
        address = f"{url.scheme}://{url.netloc.decode()}/robots.txt"
        with self._asking.setdefault(address, threading.Lock()):
            if address not in self._rules:
                try:
                    self._rules[address] = Protego.parse(self._robots_text(address))
                except WherewasiError as error:
                    self._rules[address] = error
        if isinstance(rules := self._rules[address], WherewasiError):
            raise rules
        return rules

    def _robots_text(self, address: str) -> str:
        """By RFC 9309, a site without the file allows everything, and one that cannot serve it nothing."""
        known, now = self._cache.load(key := f"robots {address}"), self._cache.now()
        if known and 0 <= now - known["at"] < _ROBOTS_SECONDS:
            return str(known["text"])
        reply = self._fetcher.link(address)
        if reply.status >= 500:
            raise UnavailableError(
                f"{reply.url.host} failed to serve its robots.txt (HTTP {reply.status}), "
                "so its pages are left alone.",
                "Try again later.",
            )
        text = decode_text(reply.body[:_ROBOTS_BYTES], "replace") if reply.status < 300 else ""
        with suppress(WherewasiError):
            self._cache.save(key, {"at": now, "text": text})
        return text


def _checked(reply: Reply) -> Reply:
    host, status = reply.url.host, reply.status
    if 200 <= status < 300:
        return reply
    if status in (404, 410):
        raise NotFoundError(f"{host} has no such page (HTTP {status}).", "It may have moved, or be private.")
    if status < 500 and status != 408:
        raise RefusedError(f"{host} refused the request (HTTP {status}).", "It may need a login.")
    raise UnavailableError(f"{host} failed (HTTP {status}).", "Try again later.")


def _page(reply: Reply) -> WebPage:
    article, url = _article(reply), reply.url
    if not article.text:
        raise RefusedError("The page has no text, unless a script writes it.", _IN_A_BROWSER)
    title = article.title or f"{url.host}{url.path}".rstrip("/")
    return WebPage(str(url), title, mask_secrets(article.text), article.at, reply.headers.get("etag"))


def _article(reply: Reply) -> Article:
    content_type = reply.headers.get("content-type", "").lower()
    kind = content_type.partition(";")[0].strip()
    if kind and kind not in (*_HTML_TYPES, *_TEXT_TYPES):
        raise RefusedError(f"It is not a page of text, but {shorten(kind, 60)}.", _IN_A_BROWSER)
    # Unlike a file, a page declares its encoding. In plain text, a `<meta charset>` is only words.
    if kind in _TEXT_TYPES and "charset=" not in content_type:
        content_type += "; charset=utf-8"
    _, text = html_to_unicode(content_type, reply.body)
    if kind not in _HTML_TYPES and "\0" in text:
        raise RefusedError("It is not a page of text.", _IN_A_BROWSER)
    if kind in _HTML_TYPES or (not kind and text.lstrip().startswith("<")):
        return html_prose.from_page(text)
    # A private key is known by its lines, which prose joins.
    text = prose.from_markup(mask_secrets(text))
    first = text.partition("\n")[0]
    return Article(text, first.removeprefix(prose.HEADING) if first.startswith(prose.HEADING) else "")
