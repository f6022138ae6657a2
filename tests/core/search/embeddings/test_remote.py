"""Embeddings from a loopback server, and every way it can fail."""

import time

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.model_servers import ModelServer, Reply
from wherewasi.config.settings import ModelSettings
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, UnavailableError, WherewasiError
from wherewasi.net import model_servers
from wherewasi.net.service import Service
from wherewasi.search.embeddings.providers import open_embedder

KEY = "sk-test-0123456789abcdefghij"
NOW = {"Retry-After": "0"}


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def embed(server, credentials):
    def embed(texts=("one", "two"), query=False, patient=False, **changes):
        choice = replace(ModelSettings("openai", url=server.url), **changes)
        return open_embedder(choice, credentials, download=False, patient=patient).embed(texts, query=query)

    return embed


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_texts_go_in_batches_and_come_back_as_unit_vectors(embed, server, provider):
    texts = [f"text {number}" for number in range(40)]
    vectors = embed(texts, provider=provider, model="plain")
    expected = np.array([server.vector(text) for text in texts])
    assert vectors.dtype == np.float32
    assert np.allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True))
    assert [(request.body["model"], request.key) for request in server.requests] == [("plain", None)] * 2


def test_ollamas_usual_model_gets_its_prefixes(embed, server):
    embed(["a"], provider="ollama")
    embed(["b"], provider="ollama", query=True)
    assert server.embedded == ["search_document: a", "search_query: b"]


def test_no_text_is_sent_empty_malformed_or_huge(embed, server):
    embed([" ", "\ud800", "x" * 100_000])
    assert [len(text.encode()) for text in server.embedded] == [1, 6, limits.EMBEDDED_CHARS]


def test_vectors_are_ordered_by_their_index(embed, server):
    server.always = Reply(
        200, {"data": [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 0]}]}
    )
    assert embed().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        ([[1, 2]], "1 vector for 2 texts"),
        ([[1, 2], [1]], "different sizes"),
        ([[1, 2], [0, 0]], "all zeros"),
        ([[], []], "empty"),
        ([[1, 2], [1, float("nan")]], "not finite"),
        ([[1, 2], [1, float("inf")]], "not finite"),
        ([[1, 2], [1, 10**400]], "not finite"),
        ([[1, 2], ["1", None]], "not a list of numbers"),
        ([[1, 2], "AAAA"], "not a list of numbers"),
    ],
)
def test_unusable_vectors_are_refused(embed, server, vectors, cause):
    server.always = Reply(200, {"embeddings": vectors})
    with pytest.raises(UnavailableError, match=cause):
        embed(provider="ollama")


@pytest.mark.parametrize(
    ("reply", "code", "cause"),
    [
        (Reply(200, b"<html>"), "unavailable", "not JSON"),
        (Reply(200, []), "unavailable", "not a list of embeddings"),
        (Reply(200, {"data": [{"index": 0, "embedding": [1]}] * 2}), "unavailable", "not a list of"),
        (Reply(200, b"plain", {"Content-Encoding": "gzip"}), "unavailable", "Cannot reach"),
        (Reply(0), "unavailable", "Cannot reach"),
        (Reply(307, b"", {"Location": "/v1/embeddings"}), "unavailable", "redirects"),
        (Reply(400, {"error": {"message": f"Bad \x1b[31m{KEY}."}}), "invalid", "HTTP 400: Bad …)"),
        (Reply(401, {"error": {"message": f"Bad {KEY[:12]}"}}), "forbidden", "refused the openai key"),
        (Reply(404, {"error": 'model "x" not found'}), "not_found", 'model "x" not found'),
        (Reply(429, {"error": {"code": "insufficient_quota"}}), "forbidden", "out of credit"),
        (Reply(429, b"", NOW), "unavailable", "limiting requests"),
        (Reply(500, b"\xff"), "unavailable", "HTTP 500"),
    ],
)
def test_a_query_fails_after_one_request_with_a_cause(embed, server, credentials, reply, code, cause):
    credentials.set("openai", KEY)
    server.always = reply
    with pytest.raises(WherewasiError) as raised:
        embed()
    assert (raised.value.code, len(server.requests)) == (code, 1)
    assert cause in raised.value.message
    assert KEY[:12] not in raised.value.message + raised.value.hint


@pytest.mark.parametrize("slowness", [{"delay": 600}, {"drip": 0.02}])
def test_a_slow_server_is_given_up_on(embed, server, monkeypatch, slowness):
    monkeypatch.setattr(limits, "QUERY_EMBEDDING_SECONDS", 0.2)
    vars(server).update(slowness)
    with pytest.raises(UnavailableError, match="timed out"):
        embed()


def test_an_endless_reply_is_given_up_on(embed, monkeypatch):
    monkeypatch.setattr(limits, "SERVICE_REPLY_BYTES", 100)
    with pytest.raises(UnavailableError, match="too large"):
        embed()


def test_a_stopped_server_is_named_without_its_password(embed):
    with ModelServer() as stopped:
        address = stopped.url.removeprefix("http://")
    with pytest.raises(UnavailableError, match=f"Cannot reach {address} "):
        embed(url=f"http://ada:secret@{address}")


@pytest.mark.parametrize("url", ["http://127.0.0.1:port", "http://[::1", "http://:1"])
def test_an_unusable_address_names_the_setting(embed, url):
    with pytest.raises(InvalidError, match=r"embeddings\.url"):
        embed(url=url)


def test_a_backlog_waits_as_told_and_tries_again(embed, server, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.script = [Reply(0), Reply(429, b"", {"Retry-After": "7"})]
    assert len(embed(patient=True)) == 2
    assert pauses == [0.5, 7]


@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        (Reply(503, b"", NOW), 3),
        (Reply(429, b"", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1),
        (Reply(429, {"error": {"code": "insufficient_quota"}}, NOW), 1),
        (Reply(401), 1),
    ],
)
def test_a_backlog_stops_trying(embed, server, reply, requests):
    server.always = reply
    with pytest.raises(WherewasiError):
        embed(patient=True)
    assert len(server.requests) == requests


def test_loopback_never_goes_through_a_proxy(embed, server, monkeypatch):
    with ModelServer() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        embed()
    assert (len(server.requests), proxy.requests) == (1, [])


def test_loopback_is_told_by_the_whole_host():
    near = ["localhost:1", "LOCALHOST.", "a.localhost", "127.0.0.2", "[::1]:1", "0.0.0.0"]
    far = ["localhost.example", "notlocalhost", "127.0.0.1.example", "localhost@a.example"]
    assert [host for host in near + far if Service(f"http://{host}/v1", "chat", "a").is_loopback] == near


@pytest.mark.parametrize("named", [True, False])
def test_when_a_needed_key_vanishes_nothing_more_is_sent(server, credentials, monkeypatch, named):
    if not named:
        monkeypatch.setattr(model_servers, "_HOSTS_THAT_NEED_A_KEY", {"127.0.0.1"})
    name = "work" if named else "openai"
    credentials.set(name, KEY)
    choice = ModelSettings("openai", url=server.url, key="work" if named else "")
    embedder = open_embedder(choice, credentials, download=False)
    embedder.embed(["one"])
    credentials.remove(name)
    with pytest.raises(ForbiddenError, match="nothing was sent"):
        embedder.embed(["two"])
    assert [request.key for request in server.requests] == [KEY]


def test_openai_itself_needs_a_key(credentials):
    with pytest.raises(ForbiddenError):
        model_servers.model_service(ModelSettings("openai"), credentials, "embeddings")


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("0.0.0.0", "http://localhost:11434"),
        ("127.0.0.1:11434", "http://localhost:11434"),
        (":9000", "http://localhost:9000"),
        ('"gpu.example"', "http://gpu.example:11434"),
        ("https://gpu.example/ollama/", "https://gpu.example:443/ollama"),
        ("fd00::1", "http://[fd00::1]:11434"),
    ],
)
def test_ollamas_variable_is_read_as_ollama_reads_it(monkeypatch, variable, url):
    monkeypatch.setenv("OLLAMA_HOST", variable)
    assert model_servers.default_url("ollama") == url


def test_ollamas_variable_counts_only_where_the_settings_name_no_address(embed, server, monkeypatch):
    with ModelServer() as named:
        monkeypatch.setenv("OLLAMA_HOST", named.url.removeprefix("http://"))
        embed(["one"], provider="ollama", model="plain", url="")
        embed(["two"], provider="ollama", model="plain")
    assert (named.embedded, server.embedded) == (["one"], ["two"])
