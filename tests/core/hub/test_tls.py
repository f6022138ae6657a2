"""A hub's own certificate, one that it is given, and a proxy in front of it."""

import asyncio
import ssl
import threading
from contextlib import closing, contextmanager, suppress

import httpx
import pytest
from sqlalchemy import delete

from tests.support import hub_users as users
from tests.support.hub_processes import hub_process
from wherewasi.hub import backups, schema, server
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, UnavailableError
from wherewasi.model.hub_protocol import ACTIONS_PATH, Code
from wherewasi.net.server import certificates
from wherewasi.sync import all_hubs, join_hub
from wherewasi.teams import create


@pytest.fixture
def certificate(tmp_path):
    """For localhost, with its key."""
    (file := tmp_path / "given.pem").write_text(certificates.lasting())
    return file


@pytest.fixture
def pinned(sqlite_hub, monkeypatch):
    """Served as it would be beyond loopback."""
    monkeypatch.setattr(server, "is_loopback", lambda _: False)
    sqlite_hub.stop()
    return sqlite_hub.start()


def test_its_own_certificate_is_known_from_the_code_and_outlives_the_machine(pinned, tmp_path):
    assert pinned.url.startswith("https://")
    create.create(ana := pinned.person("ana", code=pinned.first_invite), "shop")
    users.publish(bo := pinned.person("bo", code=users.invite(ana)), "Use cents")
    backups.back_up(pinned.hub_database, tmp_path / "hub.backup")
    pinned.stop()
    pinned.folder, pinned.database = tmp_path / "elsewhere", tmp_path / "restored.db"
    backups.restore(pinned.database, tmp_path / "hub.backup", replace=False)
    pinned.start()
    assert users.timeline(ana) == users.timeline(bo) == ["Use cents"]


def test_a_changed_certificate_is_refused(pinned):
    ana, unused = pinned.person("ana"), pinned.invite()
    with pinned.hub_database.writing() as connection:
        connection.execute(delete(schema.meta).filter_by(key="tls"))
    pinned.stop(), pinned.start()
    for attempt in lambda: all_hubs.sync(ana), lambda: pinned.person("bo", code=unused):
        with pytest.raises(ForbiddenError, match="another certificate"):
            attempt()


def test_a_given_certificate_must_be_trusted(sqlite_hub, certificate, monkeypatch):
    sqlite_hub.stop()
    hub = sqlite_hub.start(tls_cert=str(certificate))
    assert (hub.url, Code.read(hub.invite()).fingerprint) == (f"https://localhost:{hub.port}", "")
    with pytest.raises(UnavailableError, match="certificate of localhost is not trusted"):
        hub.person("ana")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    create.create(bo := hub.person("bo"), "shop")
    assert users.timeline(bo) == []


def test_a_client_follows_from_the_hubs_own_certificate_to_a_given_one(pinned, certificate, monkeypatch):
    create.create(ana := pinned.person("ana"), "shop")
    pinned.stop(), pinned.start(tls_cert=str(certificate))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(ForbiddenError, match="another certificate"):
        all_hubs.sync(ana)
    join_hub.move(ana, None, f"https://localhost:{pinned.port}", allow_http=False, unpin=True)
    assert users.timeline(ana) == []


@contextmanager
def tls_proxy(certificate, port_behind):
    """Yields its own port."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)

    async def copy(reader, writer):
        with closing(writer), suppress(OSError):
            while chunk := await reader.read(65_536):
                writer.write(chunk)

    async def relay(reader, writer):
        replies, requests = await asyncio.open_connection("127.0.0.1", port_behind())
        await asyncio.gather(copy(reader, requests), copy(replies, writer))

    with asyncio.Runner() as runner:
        front, stop = runner.run(asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)), asyncio.Event()
        loop = runner.get_loop()
        (thread := threading.Thread(target=loop.run_until_complete, args=[stop.wait()])).start()
        try:
            yield front.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
            front.close()


def guess(hub, forwarded_for):
    headers = {"Authorization": f"Bearer {'0' * 64}", "X-Forwarded-For": forwarded_for}
    fields, url = {"secret": "mistyped", "machine_id": "m"}, f"http://127.0.0.1:{hub.port}{ACTIONS_PATH}/join"
    return httpx.post(url, json=fields, headers=headers, trust_env=False, verify=False).status_code


def test_behind_a_proxy_codes_name_it_and_wrong_ones_count_by_client(tmp_path, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with hub_process(tmp_path) as hub, tls_proxy(certificate, lambda: hub.port) as port:
        hub.stop(), hub.start("--behind-proxy", "--url", url := f"https://localhost:{port}")
        create.create(ana := hub.person("ana", code=hub.first_invite), "shop")
        users.publish(hub.person("bo", code=users.invite(ana)), "Use cents")
        assert (users.team_of(ana).hub.url, users.timeline(ana)) == (url, ["Use cents"])
        # Only the last address is the proxy's word.
        assert {guess(hub, f"claimed-{each}, first") for each in range(limits.GUESSES)} == {403}
        assert (guess(hub, "first"), guess(hub, "second")) == (429, 403)


def test_with_no_proxy_the_header_counts_for_nothing(sqlite_hub):
    statuses = [guess(sqlite_hub, f"claimed-{each}") for each in range(limits.GUESSES + 1)]
    assert statuses == [403] * limits.GUESSES + [429]
