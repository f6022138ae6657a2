"""`wherewasi serve` as a process, and its TLS."""

import json
import socket
import ssl
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.support.commands import PATIENCE_SECONDS, PROGRAM
from tests.support.http_api import bearing, serving
from wherewasi.config.settings import ServeSettings
from wherewasi.net.server import certificates
from wherewasi.setup import pair_phone, tokens


@contextmanager
def running(*options):
    command = [PROGRAM, "serve", "--port", "0", *options, "--json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.kill()


def projects(url, **headers):
    return httpx.get(f"{url}/v1/projects", headers=headers, trust_env=False, timeout=60).status_code


def test_it_prints_one_line_serves_and_ends_quietly_on_sigterm(engine):
    with running() as (process, said):
        assert (said.keys(), said["url"].startswith("http://127.0.0.1:")) == ({"url", "token"}, True)
        assert (projects(said["url"], **bearing(said["token"])), projects(said["url"])) == (200, 401)
        process.terminate()
        assert (process.communicate(timeout=PATIENCE_SECONDS), process.returncode) == ((b"", b""), 0)
    assert tokens.listed(engine) == []


def test_a_killed_server_leaves_no_token_alive(engine):
    with running() as (_, said):
        assert pair_phone.running_servers(engine) == [said["url"]]
    assert (tokens.find(engine, said["token"]), pair_phone.running_servers(engine)) == (None, [])


def test_with_no_token_it_warns_and_serves_and_it_can_end_with_its_parent():
    with running("--no-token", "--until-eof") as (process, said):
        assert projects(said["url"]) == 200
        warning = process.communicate(timeout=PATIENCE_SECONDS)[1]
        assert (process.returncode, b"Every program" in warning) == (0, True)


def test_a_port_in_use_is_named(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = cli.error(tmp_path, "serve", "--port", port)
    assert (error["message"], "--port" in error["hint"]) == (f"Port {port} is in use.", True)


def test_files_that_are_no_certificate_are_named(cli, tmp_path):
    (file := tmp_path / "cert.pem").write_text("not one")
    assert (
        "cannot be used for TLS" in cli.error(tmp_path, "serve", "--port", 0, "--tls-cert", file)["message"]
    )
    assert "no certificate" in cli.error(tmp_path, "serve", "--port", 0, "--tls-key", file)["message"]


def test_a_damaged_journal_stops_the_start(cli, home, tmp_path):
    home.store_file.write_bytes(b"not a database" * 100)
    assert "journal.db" in cli.error(tmp_path, "serve", "--port", 0)["message"]


@pytest.mark.parametrize(
    "change", [{"created_at": None}, {"created_at": float("nan")}, {"expires_at": "soon"}, {"name": None}]
)
def test_a_token_with_a_field_of_the_wrong_type_is_named_as_damage(cli, home, tmp_path, change):
    cli.json(tmp_path, "tokens", "add", "script")
    stored = json.loads((file := home.data_dir / "tokens.json").read_text())
    file.write_text(json.dumps({digest: each | change for digest, each in stored.items()}))
    assert "tokens.json is damaged" in cli.error(tmp_path, "tokens")["message"]


def test_pairing_needs_a_server_and_warns_if_no_phone_can_reach_it(cli, engine, tmp_path):
    assert cli.error(tmp_path, "pair")["code"] == "unavailable"
    with serving(engine) as served:
        outcome = cli.run(tmp_path, "pair")
        assert (f"{served.url}/#pair=wwi_" in outcome.out, "Only this machine" in outcome.err) == (True, True)
        link = cli.json(tmp_path, "pair", "--url", "https://desk.example/")["link"]
        assert link.startswith("https://desk.example/#pair=")


def test_doctor_says_where_it_serves_and_when_it_should_but_does_not(cli, engine, home, tmp_path):
    def check():
        return [it for it in cli.json(tmp_path, "doctor")["checks"] if it["name"] == "server"]

    assert check() == []
    home.config_file.write_text("[serve]\nenabled = true\n")
    assert check()[0]["ok"] is False
    with serving(engine) as served:
        assert (check()[0]["ok"], served.url in check()[0]["detail"]) == (True, True)


class OnTheNetwork:
    """Stands for a listener, so that the tests open no port beyond loopback."""

    address, host = "0.0.0.0", "192.0.2.7"


@pytest.fixture
def own_certificate(home):
    return certificates.chosen(home, ServeSettings(), OnTheNetwork).certificate


def test_beyond_loopback_it_makes_a_certificate_and_keeps_it_while_it_fits(home, own_certificate):
    class Moved(OnTheNetwork):
        host = "192.0.2.8"

    first = certificates.fingerprint(own_certificate)
    assert own_certificate.stat().st_mode & 0o077 == 0
    assert (
        certificates.fingerprint(certificates.chosen(home, ServeSettings(), OnTheNetwork).certificate)
        == first
    )
    certificates.chosen(home, ServeSettings(), Moved)
    assert certificates.names_in(own_certificate) >= {"192.0.2.7", "192.0.2.8"}
    assert certificates.chosen(home, ServeSettings(tls=False), Moved) is None


def test_it_serves_over_tls_and_not_in_the_clear(engine, own_certificate):
    trusting = ssl.create_default_context(cafile=own_certificate)
    with serving(engine, verify=trusting, tls_cert=str(own_certificate)) as served:
        assert served.url.startswith("https://")
        assert served.client.get("/v1/projects", headers={"Origin": served.url}).status_code == 200
        with pytest.raises(httpx.TransportError):
            projects(served.url.replace("https", "http"))
