"""Every HTTP client, behind a certificate authority and a proxy of the test's own."""

import socket
import ssl
import sys
import threading
from contextlib import closing, suppress

import httpx
import pytest

from tests.support.company_network import Authority, HttpProxy, SocksProxy, port_of, secure
from tests.support.model_servers import Reply
from wherewasi.calendars import download
from wherewasi.calendars.sources import Source
from wherewasi.config.settings import JiraSettings
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError
from wherewasi.model.hub_protocol import ACTIONS_PATH
from wherewasi.net.fetcher import Endpoint, Fetcher
from wherewasi.net.json_request import post_json
from wherewasi.net.proxies import proxy_for
from wherewasi.net.service import Service
from wherewasi.search.embeddings import downloads
from wherewasi.store.web_cache import WebCache
from wherewasi.sync.http_transport import HttpTransport
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.teams.jira import read_issue

HOST = "service.acme.example"
URL = f"https://{HOST}"
ISSUE = {"key": "AB-1", "fields": {"summary": "Retry", "status": {"name": "Open"}}}


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """This machine knows the names in here and no others, so nothing is asked of a real name server."""
    known, look_up = {"localhost": "127.0.0.1"}, socket.getaddrinfo

    def without_dns(host, port, family=0, type=0, proto=0, flags=0):
        return look_up(known.get(host, host), port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", without_dns)
    return known


@pytest.fixture
def authority(tmp_path, site, monkeypatch):
    made = Authority(tmp_path)
    secure(site, made.context_for(HOST))
    monkeypatch.setenv("SSL_CERT_FILE", str(made.file))
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    return made


@pytest.fixture
def proxy(site, authority, monkeypatch):
    with HttpProxy({HOST: site}) as made:
        monkeypatch.setenv("https_proxy", made.url)
        yield made


@pytest.fixture
def fetcher(engine):
    with closing(Fetcher(WebCache(engine.store, engine.now), [], threading.Event(), False)) as made:
        yield made


@pytest.fixture(params=["explore", "link", "model", "jira", "calendar", "hub", "download"])
def call(request, site, fetcher, engine, tmp_path, monkeypatch):
    """Make one request to `HOST`, which the site answers."""
    site.otherwise = Reply(200, ISSUE)

    def to_hub():
        with closing(HttpTransport(KnownHub("hub", URL), "token")) as transport:
            transport.send("status", {})
        assert site.calls[0].path.startswith(ACTIONS_PATH)

    def download_model():
        monkeypatch.setenv("HF_ENDPOINT", URL)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        site.otherwise = Reply(404)
        with suppress(NotFoundError):
            downloads.fetch("acme/mini", None)

    return {
        "explore": lambda: fetcher.get(Endpoint("osv", URL), "/a"),
        "link": lambda: fetcher.link(f"{URL}/a"),
        "model": lambda: post_json(Service(URL, "chat", "openai"), "/a", {}, seconds=10),
        "jira": lambda: read_issue(JiraSettings(URL), engine.credentials, "AB-1"),
        "calendar": lambda: download.fetch(Source("work", "key", url=f"{URL}/secret.ics")),
        "hub": to_hub,
        "download": download_model,
    }[request.param]


def failure(call):
    with pytest.raises(UnavailableError) as raised:
        call()
    return f"{raised.value.message} {raised.value.hint}"


def test_a_proxy_with_a_login_looks_the_name_up(call, site, proxy, monkeypatch):
    proxy.login = "ada:hush"
    monkeypatch.setenv("https_proxy", proxy.url.replace("//", "//ada:hush@"))
    call()
    assert (proxy.asked, len(site.calls), "proxy-auth" in site.heard) == ([HOST], 1, False)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_does_too(call, site, authority, scheme, monkeypatch):
    with SocksProxy({HOST: site}) as proxy:
        monkeypatch.setenv("all_proxy", proxy.url.replace("http", scheme))
        call()
    assert (proxy.asked, len(site.calls)) == ([HOST], 1)


def test_an_unknown_authority_is_named_with_its_remedy(call, site, proxy, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    said = failure(call)
    assert f"The certificate of {HOST} is not trusted" in said
    assert ("SSL_CERT_FILE" in said, "connection" in said, site.calls) == (True, False, [])


def test_a_wrong_login_is_the_proxys_fault_and_is_not_quoted(call, proxy, monkeypatch):
    proxy.login = "ada:other"
    monkeypatch.setenv("https_proxy", proxy.url.replace("//", "//ada:hush@"))
    said = failure(call)
    assert (f"proxy 127.0.0.1:{port_of(proxy)} wants a user name" in said, "hush" in said) == (True, False)


def test_a_proxy_that_is_down_is_named(call, monkeypatch):
    with HttpProxy({}) as stopped:
        monkeypatch.setenv("https_proxy", stopped.url)
    assert f"Cannot reach the proxy 127.0.0.1:{port_of(stopped)}" in failure(call)


@pytest.mark.parametrize("address", ["ftp://ada:hush@127.0.0.1", "http://ada:hush@127.0.0.1:port"])
def test_an_unusable_proxy_address_is_named(call, address, monkeypatch):
    monkeypatch.setenv("https_proxy", address)
    said = failure(call)
    assert ("proxy's address is not a usable one" in said, "hush" in said) == (True, False)


def test_a_host_that_the_proxy_bars_is_named(fetcher, proxy, monkeypatch):
    assert "did not connect to other.example (403" in failure(lambda: fetcher.link("https://other.example"))
    monkeypatch.setenv("http_proxy", proxy.url)
    assert "wants a user name" in failure(lambda: fetcher.link(f"http://{HOST}"))


def test_a_proxy_may_have_the_companys_certificate_itself(fetcher, site, proxy, authority, monkeypatch):
    secure(proxy, authority.context_for("localhost"))
    monkeypatch.setenv("https_proxy", f"https://localhost:{port_of(proxy)}")
    assert (fetcher.link(URL).status, len(site.calls)) == (404, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the store a file")
def test_the_systems_own_store_is_trusted(fetcher, site, proxy, authority, monkeypatch):
    """As on a system whose OpenSSL names no certificates, where truststore looks in the usual places."""
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(*[None] * 6))
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(authority.file)])
    assert (fetcher.link(URL).status, len(site.calls)) == (404, 1)


@pytest.mark.parametrize(("host", "days", "remedy"), [(HOST, -1, "clock"), ("other.example", 1, "address")])
def test_other_faults_of_a_certificate_have_their_own_remedy(
    fetcher, site, proxy, authority, host, days, remedy
):
    secure(site, authority.context_for(host, days_left=days))
    said = failure(lambda: fetcher.link(URL))
    assert (remedy in said, "SSL_CERT_FILE" in said) == (True, False)


def test_a_certificate_file_that_is_missing_is_named(fetcher, proxy, authority):
    authority.file.unlink()
    assert f"SSL_CERT_FILE names {authority.file}" in failure(lambda: fetcher.link(URL))


@pytest.mark.parametrize(
    "host", ["wiki", "wiki.corp", "a.localhost.", "wiki.acme.example", "127.1", "0x7f.1"]
)
def test_a_link_to_a_private_host_does_not_reach_the_proxy(fetcher, proxy, names, host):
    names["wiki.acme.example"] = "127.0.0.1"
    with pytest.raises(ForbiddenError, match="private network"):
        fetcher.link(f"https://{host}/")
    assert proxy.asked == []


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [("localhost", True), ("git.acme.example", True), ("10.2.3.4:8003", True), ("11.2.3.4", False)],
)
def test_which_hosts_go_round_the_proxy(monkeypatch, host, is_direct):
    monkeypatch.setenv("https_proxy", "proxy.example:3128")
    monkeypatch.setenv("no_proxy", ".acme.example, 10.0.0.0/8")
    assert proxy_for(httpx.URL(f"https://{host}")) == (None if is_direct else "http://proxy.example:3128")


@pytest.mark.parametrize(("host", "is_cloud"), [("acme.atlassian.net", True), (HOST, False)])
def test_a_scoped_jira_token_goes_to_the_gateway_only_for_a_cloud_site(
    engine, site, proxy, authority, monkeypatch, host, is_cloud
):
    cloud_id = "11111111-2222-4333-8444-555555555555"
    proxy.hosts = dict.fromkeys((host, "api.atlassian.com"), site)
    secure(site, authority.context_for(*proxy.hosts))
    site.routes["/_edge/tenant_info"] = {"cloudId": cloud_id}
    site.routes[f"/ex/jira/{cloud_id}/rest/api/2/issue/AB-1"] = ISSUE
    monkeypatch.setenv("JIRA_API_TOKEN", "scoped")
    settings = JiraSettings(f"https://{host}", "ada@example.com")
    if is_cloud:
        assert read_issue(settings, engine.credentials, "AB-1").url == f"https://{host}/browse/AB-1"
        assert ["authorization" in each.headers for each in site.calls] == [True, False, True]
    else:
        with pytest.raises(NotFoundError):
            read_issue(settings, engine.credentials, "AB-1")
        assert proxy.asked == [host]
