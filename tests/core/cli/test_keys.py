"""The `keys` commands, and what doctor says about keys."""

import io
import json
import os
import subprocess

import pytest

from tests.support.commands import PATIENCE_SECONDS, PROGRAM, spawn
from tests.support.keyrings import gnome_keyring, without_keys
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.model.errors import InvalidError
from wherewasi.setup import keys
from wherewasi.sync import known_hubs, machines

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def _no_keys(monkeypatch):
    without_keys(monkeypatch)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{KEY}\n".encode())))


@pytest.fixture
def in_file(home):
    home.config_dir.mkdir()
    home.config_file.write_text('credentials = "file"\n')
    return Credentials(home, "file")


def test_a_key_is_read_from_the_input_listed_and_removed(cli, tmp_path, in_file):
    assert "`wherewasi embeddings use openai`" in cli.text(tmp_path, "keys", "set", "openai")
    assert in_file.get("openai") == KEY
    listed = {"name": "openai", "source": "file", "variable": None, "stored": True}
    assert cli.json(tmp_path, "keys", "list") == cli.json(tmp_path, "keys") == {"keys": [listed]}
    assert cli.text(tmp_path, "keys", "list") == "openai  in an owner-only file\n"
    assert cli.json(tmp_path, "keys", "remove", "openai") == {"name": "openai", "variable": None}
    assert cli.error(tmp_path, "keys", "remove", "openai")["code"] == "not_found"


def test_a_variable_that_hides_the_key_is_pointed_out(cli, tmp_path, in_file, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", KEY)
    for command in ("set github", "list", "remove github"):
        said = cli.text(tmp_path, "keys", *command.split())
        assert ("GH_TOKEN" in said, KEY in said) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["set", "openai", KEY], 2), (["set", "openai", f"--key={KEY}"], 2), (["set", KEY], 1)],
)
def test_a_key_given_as_an_argument_is_refused_and_not_repeated(cli, tmp_path, in_file, arguments, status):
    assert KEY not in json.dumps(cli.error(tmp_path, "keys", *arguments, status=status))
    assert in_file.sources() == []


@pytest.mark.parametrize("given", [b"", b"\xff\xfe"])
def test_input_that_is_no_key_is_refused(cli, tmp_path, in_file, monkeypatch, given):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert cli.error(tmp_path, "keys", "set", "openai")["code"] == "invalid"


def test_in_a_terminal_the_key_is_asked_for_and_not_shown(in_file):
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([PROGRAM, "keys", "set", "github"], start_new_session=True, **streams) as process:
        os.close(theirs)
        shown = b""
        while b": " not in shown:
            shown += os.read(ours, 1000)
        os.write(ours, f"{KEY}\n".encode())
        while b"Stored" not in shown:
            shown += os.read(ours, 1000)
        assert process.wait(PATIENCE_SECONDS) == 0
    os.close(ours)
    assert (in_file.get("github"), KEY.encode() in shown) == (KEY, False)


def test_with_no_keyring_the_ways_out_are_named(cli, tmp_path):
    error = cli.error(tmp_path, "keys", "set", "openai")
    assert (error["code"], 'credentials = "file"' in error["hint"]) == ("unavailable", True)


def test_doctor_leaves_the_keyring_alone_when_no_key_is_stored(engine):
    assert list(keys.checks(engine)) == []


def test_doctor_finds_a_key_in_the_keyring_and_notices_when_it_is_gone(engine, tmp_path, monkeypatch):
    with gnome_keyring(monkeypatch) as ring:
        # As a user runs it: the keyring is found, not named.
        found = {name: value for name, value in os.environ.items() if name != "PYTHON_KEYRING_BACKEND"}
        found["XDG_CONFIG_HOME"] = str(tmp_path)
        assert spawn(tmp_path, "keys", "set", "openai", input=KEY.encode(), env=found).status == 0
        assert list(keys.checks(engine)) == [("keys", True, "openai (keyring)")]
        ring.clear()
        [(_, ok, detail)] = keys.checks(engine)
    assert (ok, "`wherewasi keys set openai`" in detail) == (False, True)


@pytest.mark.parametrize("action", ["set", "remove"])
def test_a_hubs_key_is_neither_listed_nor_lost_by_a_slip(sqlite_hub, action):
    ada = sqlite_hub.person("ada")
    [hub] = known_hubs.every(ada.home)
    assert keys.listed(ada) == []
    with pytest.raises(InvalidError, match="shut out"):
        keys.store(ada, hub.key_name, KEY) if action == "set" else keys.remove(ada, hub.key_name)
    assert machines.link_code(ada).code
