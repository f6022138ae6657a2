"""Every server here is the test's own, on loopback."""

import gzip
import threading
from contextlib import closing

import pytest

from tests.support.model_servers import Reply
from tests.support.sites import Site
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError, UnavailableError
from wherewasi.net import allowed_addresses
from wherewasi.net.fetcher import Endpoint, Fetcher
from wherewasi.store.web_cache import WebCache


@pytest.fixture
def make(engine):
    made = []

    def make(*trusted, offline=False):
        made.append(Fetcher(WebCache(engine.store, engine.now), list(trusted), threading.Event(), offline))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def api(site):
    return Endpoint("github", site.url, secrets={"Authorization": "Bearer s3cret"})


def redirect(to):
    return Reply(302, b"", {"Location": to})


def test_a_token_follows_a_redirect_or_a_paging_link_only_on_its_own_host(make, site, api):
    with Site({"/far": [2]}) as other:
        site.routes = {
            "/a": redirect("/b"),
            "/b": Reply(200, [1], {"Link": f'<{other.url}/far>; rel="next"'}),
        }
        site.routes["/away"] = redirect(f"{other.url}/far")
        fetcher = make(other.url)
        assert (list(fetcher.pages(api, "/a")), fetcher.get(api, "/away")) == ([[1], [2]], [2])
    assert {call.headers["authorization"] for call in site.calls} == {"Bearer s3cret"}
    assert (len(other.calls), "s3cret" in other.heard) == (2, False)


def test_a_body_is_not_sent_on_to_another_host(make, site, api):
    with Site() as other:
        site.routes["/a"] = Reply(307, b"", {"Location": other.url})
        with pytest.raises(UnavailableError, match="elsewhere"):
            make(other.url).post(api, "/a", {"name": "x"})
    assert other.calls == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_link_to_this_machine_is_refused_even_by_a_redirect(make, site, api, host):
    with Site() as inner:
        address = inner.url.replace("127.0.0.1", host)
        site.routes["/out"] = redirect(address)
        for attempt in (lambda: make().link(address), lambda: make(site.url).link(f"{site.url}/out")):
            with pytest.raises(ForbiddenError, match="private network"):
                attempt()
        with pytest.raises(ForbiddenError):
            make().get(api, "/out")
    assert inner.calls == []


def test_the_address_that_was_checked_is_the_one_connected_to(make, site, monkeypatch):
    monkeypatch.setattr(allowed_addresses, "public_address", lambda _: "127.0.0.1")
    monkeypatch.setenv("no_proxy", "*")
    site.routes["/page"] = b"hello"
    named = site.url.replace("127.0.0.1", "docs.invalid")
    assert make().link(f"{named}/page").body == b"hello"
    assert site.calls[0].headers["host"] == named.removeprefix("http://")


def test_which_addresses_are_public():
    inner = "10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 "
    inner += "::1 fd00::1 fe80::1%eth0 64:ff9b::a00:1"
    assert not any(map(allowed_addresses.is_public, inner.split()))
    assert all(map(allowed_addresses.is_public, ("93.184.216.34", "2606:2800:220:1::1")))


@pytest.mark.parametrize("address", ["file:///etc/passwd", "ftp://x.example", "http://", "not a link"])
def test_only_web_addresses_are_followed(make, address):
    with pytest.raises(InvalidError):
        make().link(address)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(200, b"x" * (limits.PAGE_BYTES + 1)), "over 2 MiB"),
        (Reply(200, gzip.compress(b"x" * 10**8), {"Content-Encoding": "gzip"}), "over 2 MiB"),
        (redirect("/page"), "too often"),
        (Reply(0), "Cannot reach"),
    ],
    ids=["large", "a bomb", "a loop", "a hang-up"],
)
def test_a_page_has_limits(make, site, reply, cause):
    site.routes["/page"] = reply
    with pytest.raises(UnavailableError, match=cause):
        make(site.url).link(f"{site.url}/page")


def test_a_slow_server_is_given_up_on(make, site, api, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.2)
    site.delay = 30
    with pytest.raises(UnavailableError, match="did not answer"):
        make().get(api, "/a")


def test_an_unchanged_reply_is_not_fetched_again(make, site, api):
    site.routes["/a"] = lambda call: (
        Reply(304)
        if call.headers.get("if-none-match") == '"v1"'
        else Reply(200, {"n": "é"}, {"ETag": '"v1"'})
    )
    assert make().get(api, "/a") == make().get(api, "/a") == {"n": "é"}
    assert [call.headers.get("if-none-match") for call in site.calls] == [None, '"v1"']


def test_paging_by_number_stops_at_the_limit(make, site, api):
    site.routes["/a"] = lambda call: Reply(
        200, call.query, {"x-next-page": int(call.query.get("page", 1)) + 1}
    )
    assert list(make().pages(api, "/a", {"q": "x"}))[-1] == {"q": "x", "page": str(limits.API_PAGES)}


def test_a_short_pause_is_waited_out(make, site, api):
    site.routes["/a"] = lambda _: Reply(429, b"", {"Retry-After": "0"}) if len(site.calls) == 1 else [1]
    assert make().get(api, "/a") == [1]


@pytest.mark.parametrize("how", ["retry-after", "reset", "secondary", "spent"])
def test_a_long_pause_is_kept_by_later_explores_too(make, site, api, engine, clock, how):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(engine.now()) + 600}
    site.routes["/a"] = {
        "retry-after": Reply(429, b"", {"Retry-After": 600}),
        "reset": Reply(403, b"", spent),
        "secondary": Reply(403, {"message": "You have exceeded a secondary rate limit"}),
        "spent": Reply(200, [], spent),
    }[how]
    if how == "spent":
        make().get(api, "/a")
    for _ in range(2):
        with pytest.raises(UnavailableError, match="limiting requests"):
            make().get(api, "/a")
    assert len(site.calls) == 1
    clock.advance(700)
    site.routes["/a"] = [1]
    assert make().get(api, "/a") == [1]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(404), NotFoundError),
        (Reply(401, b"s3cret"), ForbiddenError),
        (Reply(500), UnavailableError),
        (b"<p>", UnavailableError),
    ],
)
def test_a_refusal_has_its_kind_and_never_quotes_the_key(make, site, api, reply, error):
    site.routes["/a"] = reply
    with pytest.raises(error) as raised:
        make().get(api, "/a")
    assert "s3cret" not in raised.value.message


def test_offline_nothing_is_sent(make, site, api):
    with closing(make(offline=True)) as fetcher, pytest.raises(ForbiddenError, match="offline"):
        fetcher.get(api, "/a")
    assert site.calls == []


def test_a_pause_holds_only_for_the_credential_that_earned_it(make, site, api):
    site.routes["/a"] = lambda call: (
        [1] if "authorization" in call.headers else Reply(429, b"", {"Retry-After": 600})
    )
    for _ in range(2):
        with pytest.raises(UnavailableError, match="limiting requests"):
            make().get(Endpoint("github", site.url), "/a")
    assert (make().get(api, "/a"), len(site.calls)) == ([1], 2)


def test_a_window_with_no_limit_is_never_used_up(make, site, api):
    windows = {"x-ratelimit-limit": "50, 0", "x-ratelimit-remaining": "49, 0", "x-ratelimit-reset": "1, 9000"}
    site.routes["/a"] = Reply(200, [1], windows)
    assert make().get(api, "/a") == make().get(api, "/a") == [1]
