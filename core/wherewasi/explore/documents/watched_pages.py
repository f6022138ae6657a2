"""Pages that the user pinned or linked in a note, and how their text has changed since it was last seen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from wherewasi.explore.context import ExploreContext
from wherewasi.explore.text import passages, text_changes
from wherewasi.explore.text.web_pages import PageReader, WebPage
from wherewasi.forges.hosts import forge_for
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.masking.mask import MASK
from wherewasi.model.text import ago, counted, shorten
from wherewasi.net import allowed_addresses
from wherewasi.search.telling_terms import telling_terms

MOST_PAGES = 20

_LINK = re.compile(r"https?://[^\s<>\"`“”，。、）]+", re.IGNORECASE)
_THREAD = re.compile(r"(.+?)(?:/-)?/(?:issues|pulls?|merge_requests|work_items)/\d+(?:/.*)?")


class WatchedLink(Struct, frozen=True):
    url: str
    pinned: bool

    @property
    def why(self) -> str:
        return "You pinned this page." if self.pinned else "Your note links to this page."


def links(context: ExploreContext) -> list[WatchedLink]:
    """All of them, the pins first. Only the first `MOST_PAGES` are read."""
    found = {url: WatchedLink(url, pinned=True) for url in context.pins}
    # A topic may come from an agent, which must not be able to send a request wherever it likes.
    notes = context.notes[1:] if context.is_topic and not context.settings.web_consent else context.notes
    for url in (each for note in notes for each in _links_in(note)):
        if not (is_own_thread(context, url) or _is_on_own_forge(context, url)):
            found.setdefault(url, WatchedLink(url, pinned=False))
    return list(found.values())


def is_own_thread(context: ExploreContext, address: str) -> bool:
    """An issue or a pull request of this project, which is the forge source's to report."""
    url = allowed_addresses.parse(address)
    thread = _THREAD.fullmatch(url.path.lower())
    return bool(thread and url.host.removeprefix("www.") + thread[1] in context.repository.remotes.values())


def find(context: ExploreContext, source: str) -> Iterator[Finding]:
    """A failure is raised once the other pages have been reported."""
    watched, failures = links(context)[:MOST_PAGES], list[tuple[WatchedLink, WherewasiError]]()
    pages = PageReader(context.fetcher, context.cache).read_all([each.url for each in watched])
    for link, page in zip(watched, pages, strict=True):
        if isinstance(page, WebPage):
            yield from _findings(context, source, link, page)
        elif link.pinned or isinstance(page, UnavailableError):
            failures.append((link, page))
        else:
            # Notes stay in the history, so failing for good on one's link would hold the band down for good.
            title, text = f"Not read: {link.url}", f"{page.message} {page.hint}"
            yield Finding(source, link.url, title, text, link.why, link.url, urgency=0)
    if failures:
        raise _failure(*failures[0], others=len(failures) - 1)


def _is_on_own_forge(context: ExploreContext, address: str) -> bool:
    """Another project's thread there, which the forge source reads too when a note names it."""
    url = allowed_addresses.parse(address)
    hosts = {remote.partition("/")[0] for remote in context.repository.remotes.values()}
    return bool(_THREAD.fullmatch(url.path) and url.host in hosts and forge_for(context.forges, url.host))


def _links_in(note: str) -> Iterator[str]:
    for written in _LINK.findall(note):
        if MASK not in written:
            with suppress(InvalidError):
                yield str(allowed_addresses.parse(_without_punctuation(written)))


def _without_punctuation(link: str) -> str:
    """A closing bracket belongs to the sentence unless the link opened it."""
    openers = {")": "(", "]": "[", "}": "{"}
    while (last := link[-1]) in ".,;:!?'*" or (
        last in openers and link.count(last) > link.count(openers[last])
    ):
        link = link[:-1]
    return link


def _failure(link: WatchedLink, error: WherewasiError, others: int) -> WherewasiError:
    more = f" {counted(others, 'other page')} failed too." if others else ""
    unpin = " `wherewasi unpin` drops a pinned page." if link.pinned else ""
    return UnavailableError(
        f"{shorten(link.url, 120)} was not read. {error.message}{more}", error.hint + unpin
    )


def _findings(context: ExploreContext, source: str, link: WatchedLink, page: WebPage) -> Iterator[Finding]:
    before, wanted = _swap_seen(context, link, page), telling_terms(context.subject)
    # A reply that is served from the cache was masked as HTML, so its text can differ though the page is one.
    is_same = page.etag and page.etag == before["etag"]
    if changes := [] if is_same else text_changes.compare(before["text"], page.text):
        text = text_changes.describe(changes, wanted)
        why = f"{link.why} Its text has changed since it was read, {ago(context.now() - before['at'])}."
        yield Finding(source, link.url, f"Changed: {page.title}", text, why, link.url, page.at, urgency=0.6)
    elif before.get("is_first"):
        text = passages.best_passage(page.text, wanted)
        why = f"{link.why} This is its first reading, so there is nothing to compare it with yet."
        yield Finding(source, link.url, page.title, text, why, link.url, page.at, urgency=0.35)


def _swap_seen(context: ExploreContext, link: WatchedLink, page: WebPage) -> dict[str, Any]:
    """Keeps this reading, and gives the one to compare it with, which is the same throughout one absence.

    Each branch has its own, so that exploring one does not use up another's news.
    """
    cache, now = context.cache, {"text": page.text, "etag": page.etag, "at": context.now()}
    own_key, shared_key = f"page {context.place.branch.id} {link.url}", f"page {link.url}"
    before: dict[str, Any]
    if known := cache.load(own_key):
        before = known["before"] if known["since"] == context.since else known["last"]
    else:
        before = cache.load(shared_key) or now | {"is_first": True}
    cache.save(own_key, {"since": context.since, "before": before, "last": now})
    cache.save(shared_key, now)
    return before
