"""Who is let in, and what is refused before a route sees it."""

import json
import socket
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.http_api import bearing, serving
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.setup import pair_phone, tokens

JSON = {"Content-Type": "application/json"}


def status(served, path="/v1/projects", method="GET", **headers):
    return served.client.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})


def operations(served):
    for path, methods in served.get("/openapi.json")["paths"].items():
        yield from ((method.upper(), path.replace("{", "").replace("}", "")) for method in methods)


def raw_reply(served, request):
    address = urlsplit(served.url)
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(request.encode())
        return connection.recv(4096).decode()


def head(served, *more):
    lines = ("POST /v1/memories HTTP/1.1", "Host: localhost", f"Authorization: Bearer {served.token}", *more)
    return "\r\n".join(lines) + "\r\n\r\n"


def test_every_route_but_health_needs_a_token(served):
    with httpx.Client(base_url=served.url, trust_env=False) as stranger:
        for headers in ({}, bearing("wrong"), {"Authorization": f"Basic {served.token}"}):
            routes = [*operations(served), ("GET", "/openapi.json")]
            let_in = [it for it in routes if stranger.request(*it, headers=headers).status_code != 401]
            assert let_in == [("GET", "/health")]


def test_a_monitor_may_ask_for_the_head_of_health(served):
    assert httpx.head(f"{served.url}/health", trust_env=False).status_code == 200


def test_a_read_only_token_changes_nothing(served, engine):
    reader = bearing(tokens.add(engine, "reader", read_only=True)[1])
    for method, path in sorted(operations(served)):
        if path != "/v1/access":
            refused = served.client.request(method, path, headers=reader).status_code == 403
            assert refused == (method != "GET"), (method, path)
    assert served.client.post("/v1/access", json={"name": "more"}, headers=reader).status_code == 403


def test_a_token_is_kept_as_a_hash_and_ends_when_revoked(served, cli, home, tmp_path):
    made = cli.json(tmp_path, "tokens", "add", "script")
    assert status(served, **bearing(made["token"])).status_code == 200
    assert made["token"] not in (home.data_dir / "tokens.json").read_text() + cli.text(tmp_path, "tokens")
    assert "script" in [each["name"] for each in cli.json(tmp_path, "tokens", "list")["tokens"]]
    cli.json(tmp_path, "tokens", "revoke", "script")
    assert status(served, **bearing(made["token"])).status_code == 401
    assert cli.error(tmp_path, "tokens", "revoke", "script")["code"] == "not_found"


def test_a_servers_own_token_ends_with_it(engine):
    with serving(engine) as first:
        pass
    with serving(engine) as second:
        assert status(second, **bearing(first.token)).status_code == 401
    assert tokens.listed(engine) == []


def test_a_damaged_token_file_lets_nobody_in_and_is_named(served, home):
    (home.data_dir / "tokens.json").write_text("{")
    reply = status(served)
    assert (reply.status_code, "tokens.json is damaged" in reply.text) == (503, True)


def test_a_pairing_code_buys_one_token_and_nothing_else(served, engine):
    link = pair_phone.start_pairing(engine, read_only=True).link
    code = bearing(link.removeprefix(f"{served.url}/#pair="))
    assert status(served, **code).status_code == 401
    phone = bearing(served.client.post("/v1/access", json={"name": "Phone"}, headers=code).json()["token"])
    assert served.client.post("/v1/access", json={"name": "Another"}, headers=code).status_code == 401
    assert status(served, "/v1/access", **phone).json().items() >= {("name", "Phone"), ("read_only", True)}
    assert status(served, "/v1/access", "DELETE", **phone).status_code == 200
    assert status(served, **phone).status_code == 401


def test_a_pairing_code_expires(served, engine, clock):
    code = bearing(pair_phone.start_pairing(engine).link.partition("=")[2])
    clock.advance(limits.PAIRING_SECONDS + 1)
    assert served.client.post("/v1/access", json={"name": "Phone"}, headers=code).status_code == 401


@pytest.mark.parametrize("host", ["elsewhere.example", "localhost.example", "a@localhost", "192.0.2.7", "["])
def test_a_foreign_host_is_refused(served, host):
    assert {status(served, path, Host=host).status_code for path in ("/health", "/v1/projects")} == {421}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_another_sites_page_is_refused_even_with_no_token_needed(engine, headers):
    with serving(engine, needs_token=False) as served:
        assert status(served, Authorization="", Origin=served.url).status_code == 200
        for method in ("GET", "OPTIONS"):
            reply = status(served, method=method, Authorization="", **headers)
            assert (reply.status_code, "access-control-allow-origin" in reply.headers) == (403, False)


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"allow_hosts": ("desk.example",)}])
def test_without_a_token_only_loopback_is_served(engine, settings):
    with pytest.raises(InvalidError, match="loopback only"), serving(engine, needs_token=False, **settings):
        pass


def test_a_proxys_name_can_be_allowed(engine):
    with serving(engine, allow_hosts=("Desk.example",)) as served:
        assert status(served, Host="desk.example", Origin="https://desk.example").status_code == 200


def test_every_reply_carries_the_strict_policy(served):
    for reply in (status(served), status(served, "/nope"), status(served, Authorization="")):
        policy = reply.headers["content-security-policy"]
        assert (policy.startswith("default-src 'none'"), "unsafe" in policy) == (True, False)
        assert reply.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"",
        b'{"text": "\xff"}',
        b'{"text": "\\ud800"}',
        b'{"text": "x", "tags": ["\\udfff"]}',
        b'{"text": "x", "importance": NaN}',
        b'{"text": "x", "importance": ' + b"9" * 5_000 + b"}",
        b"[" * 200_000,
    ],
    ids=lambda body: repr(body[:40]),
)
def test_a_malformed_body_is_refused(served, body):
    reply = served.client.post("/v1/memories", content=body, headers=JSON)
    assert (reply.status_code in (400, 422), reply.json()["error"]["code"]) == (True, "invalid")
    assert served.get("/v1/memories") == {"memories": []}


def test_a_body_with_a_byte_order_mark_is_read(served):
    body = json.dumps({"text": "café"}, ensure_ascii=False).encode("utf-8-sig")
    assert served.client.post("/v1/memories", content=body, headers=JSON).status_code == 200


def test_a_form_is_refused(served):
    assert served.client.post("/v1/memories", data={"text": "x"}).status_code == 415


def test_an_oversized_body_is_refused_unread_or_as_it_grows(served):
    assert " 413 " in raw_reply(served, head(served, f"Content-Length: {10**10}"))
    chunk = f"{limits.REQUEST_BYTES + 1:x}\r\n" + "x" * (limits.REQUEST_BYTES + 1)
    assert " 413 " in raw_reply(served, head(served, "Transfer-Encoding: chunked") + chunk)


def test_a_request_that_stalls_is_given_up(served, monkeypatch):
    stalled_body = head(served, "Content-Length: 50") + "{"
    monkeypatch.setattr(limits, "REQUEST_ARRIVAL_SECONDS", 0.5)
    for stalled in (stalled_body, "GET /hea"):
        assert " 408 " in raw_reply(served, stalled)
