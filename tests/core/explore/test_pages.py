"""Every server here is the test's own, on loopback."""

import threading
from contextlib import closing
from datetime import date

import pytest

from tests.support.model_servers import Reply
from tests.support.sites import Site
from wherewasi.explore.text.web_pages import PageReader, RefusedError, WebPage
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError
from wherewasi.model.text import HOUR
from wherewasi.net.fetcher import Fetcher
from wherewasi.store.web_cache import WebCache

PAGE = b"<p>Hello there.</p>"


@pytest.fixture
def other():
    with Site() as server:
        yield server


@pytest.fixture
def reader(engine, site, other):
    """Makes a new one, as each explore does."""
    cache = WebCache(engine.store, engine.now)
    with closing(Fetcher(cache, [site.url, other.url], threading.Event(), offline=False)) as fetcher:
        yield lambda: PageReader(fetcher, cache)


def typed(body, kind):
    return Reply(200, body, {"Content-Type": kind})


def redirect(to):
    return Reply(302, b"", {"Location": to})


def paths(site):
    return [call.path for call in site.calls]


def test_the_article_is_read_with_its_title_and_date_and_nothing_else_is_fetched(reader, site):
    body = "".join(
        f"<p>A token is kept for <code>{it}</code>\nminutes, and then renewed.</p>" for it in range(9)
    )
    site.routes["/a"] = f"""<!doctype html><html><head><title>Token cache</title>
        <meta property="article:modified_time" content="2024-03-05T10:00:00Z">
        <meta http-equiv="refresh" content="0; url={site.url}/b"><script src="/s.js">track()</script></head>
        <body><div class="sidebar"><a href="/">Home</a></div><article><h1>Token cache</h1>{body}
        <pre>ttl = 15\nsize = 2</pre><img src="/i.png"></article><footer>Imprint</footer></body>""".encode()
    page = reader().read(f"{site.url}/a#part")
    assert (page.title, date.fromtimestamp(page.at)) == ("Token cache", date(2024, 3, 5))  # noqa: DTZ012
    assert set(page.text.split("\n")) == {
        "§ Token cache",
        *(f"A token is kept for {it} minutes, and then renewed." for it in range(9)),
        "ttl = 15",
        "size = 2",
    }
    assert paths(site) == ["/robots.txt", "/a"]


@pytest.mark.parametrize("kind", ["text/plain", "text/markdown; charset=utf-8"])
def test_a_text_page_is_read_too(reader, site, kind):
    site.routes["/a"] = typed(b"# Notes\n\nUse **one**\nworker.\n", kind)
    page = reader().read(f"{site.url}/a")
    assert (page.title, page.text) == ("Notes", "§ Notes\nUse one worker.")


def test_a_text_page_that_mentions_an_encoding_is_not_read_in_it(reader, site):
    site.routes["/a"] = typed('Drop `<meta charset="iso-8859-1">` for café.'.encode(), "text/markdown")
    assert reader().read(f"{site.url}/a").text.endswith("for café.")


@pytest.mark.parametrize(
    ("text", "start", "encoding", "header"),
    [
        ("Привет, мир", '<meta charset="utf-8">', "koi8-r", '; Charset="KOI8-R"'),
        ("日本語の文章", '<meta charset="Shift_JIS">', "shift_jis", ""),
        ("Привет", '<meta http-equiv="Content-Type" content="text/html; charset=cp1251">', "cp1251", ""),
        ("“café”", "", "cp1252", "; charset=iso-8859-1"),
        ("café", "", "cp1252", ""),
        ("café", "", "utf-16", "; charset=utf-8"),
        ("café", '<meta charset="utf-16">', "utf-8", "; charset=nonsense"),
        ("café", "", "utf-8", "; charset=base64"),
    ],
)
def test_a_page_is_read_in_its_own_encoding(reader, site, text, start, encoding, header):
    site.routes["/a"] = typed(f"{start}<p>{text}</p>".encode(encoding), f"text/html{header}")
    assert reader().read(f"{site.url}/a").text == text


@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        (typed(b"%PDF-1.7", "application/pdf"), RefusedError, "application/pdf"),
        (typed(b"abcd\0\1", "text/plain"), RefusedError, "not a page of text"),
        (b"<div id=root></div><script>draw()</script>", RefusedError, "no text"),
        (b"", RefusedError, "no text"),
        (b"x" * (limits.PAGE_BYTES + 1), RefusedError, "over 2 MiB"),
        (redirect("/a"), RefusedError, "too often"),
        (Reply(403), RefusedError, "HTTP 403"),
        (Reply(410), NotFoundError, "no such page"),
        (Reply(500), UnavailableError, "HTTP 500"),
        (Reply(0), UnavailableError, "Cannot reach"),
    ],
    ids=range(10),
)
def test_a_lasting_failure_is_told_from_a_passing_one(reader, site, reply, error, cause):
    site.routes["/a"] = reply
    with pytest.raises(error, match=cause):
        reader().read(f"{site.url}/a")


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nDisallow: /docs", False),
        ("\ufeffUser-agent: *\r\nDisallow: /*.html$", False),
        ("User-agent: *\nDisallow: /\nAllow: /docs/", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: WhereWasI\nDisallow: /", False),
        ("User-agent: otherbot\nDisallow: /", True),
        ("<html>Not a robots file</html>", True),
    ],
)
def test_robots_rules_are_obeyed(reader, site, rules, allowed):
    site.routes = {"/robots.txt": redirect("/rules"), "/rules": rules.encode(), "/docs/a.html": PAGE}
    [page] = reader().read_all([f"{site.url}/docs/a.html"])
    assert (type(page), "/docs/a.html" in paths(site)) == (WebPage if allowed else RefusedError, allowed)


@pytest.mark.parametrize(("status", "allowed"), [(404, True), (403, True), (500, False), (0, False)])
def test_a_missing_robots_file_allows_and_a_failing_one_forbids(reader, site, status, allowed):
    site.routes = {"/robots.txt": Reply(status, b"User-agent: *\nDisallow: /"), "/a": PAGE}
    [page] = reader().read_all([f"{site.url}/a"])
    assert (type(page), "/a" in paths(site)) == (WebPage if allowed else UnavailableError, allowed)
    del site.routes["/robots.txt"]
    assert reader().read(f"{site.url}/a").text == "Hello there."


def test_each_hop_of_a_redirect_needs_leave(reader, site, other):
    site.routes = {"/in": redirect(f"{other.url}/closed"), "/out": redirect(f"{other.url}/open")}
    other.routes = {"/robots.txt": b"User-agent: *\nDisallow: /closed", "/closed": PAGE, "/open": PAGE}
    refused, page = reader().read_all([f"{site.url}/in", f"{site.url}/out"])
    assert ("robots.txt" in refused.message, page.url) == (True, f"{other.url}/open")
    assert paths(other) == ["/robots.txt", "/open"]


def test_robots_rules_are_asked_for_once_a_day(reader, site, clock):
    site.otherwise, asked = Reply(200, PAGE), []
    for hours in (0, 23, 2):
        clock.advance(hours * HOUR)
        list(reader().read_all([f"{site.url}/{number}" for number in range(4)]))
        asked.append(paths(site).count("/robots.txt"))
    assert asked == [1, 1, 2]


def test_a_redirect_to_this_machine_is_refused(reader, site):
    with Site({"/a": PAGE}) as inner:
        site.routes["/a"] = redirect(f"{inner.url}/a")
        with pytest.raises(ForbiddenError, match="private network"):
            reader().read(f"{site.url}/a")
    assert inner.calls == []


def test_pages_are_fetched_side_by_side(reader, site):
    together = threading.Barrier(3, timeout=10)
    site.routes = {f"/{name}": lambda _: (together.wait(), PAGE)[1] for name in "abc"}
    pages = reader().read_all([f"{site.url}/{name}" for name in "abc"])
    assert [page.url[-1] for page in pages] == ["a", "b", "c"]
