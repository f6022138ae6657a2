"""Keys in the environment, in a file, and in a real GNOME Keyring on a private bus."""

import gc
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from keyring.backends import fail, null

from tests.support.keyrings import gnome_keyring, without_keys
from wherewasi.config.credentials.lookup import Credentials, KeySource
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.system.home import Home

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def _no_keys(monkeypatch):
    without_keys(monkeypatch)


@pytest.fixture
def in_file(home):
    return Credentials(home, "file")


@pytest.fixture
def in_keyring(home):
    return Credentials(home, "keyring")


@pytest.fixture
def ring(monkeypatch):
    with gnome_keyring(monkeypatch) as ring:
        yield ring


@pytest.fixture(params=["file", "keyring"])
def kind(request):
    if request.param == "keyring":
        request.getfixturevalue("ring")
    return request.param


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.data_dir.iterdir())


def test_a_key_is_stored_replaced_and_removed(home, kind):
    Credentials(home, kind).set("OpenAI", "first")
    Credentials(home, kind).set("openai", KEY)
    credentials = Credentials(home, kind)
    assert (credentials.get("openai"), credentials.has("openai")) == (KEY, True)
    assert credentials.sources() == [KeySource("openai", kind, None, True)]
    assert (KEY.encode() in stored_bytes(home)) == (kind == "file")
    credentials.remove("openai")
    assert (credentials.get("openai"), credentials.has("openai"), credentials.sources()) == (None, False, [])
    assert KEY.encode() not in stored_bytes(home)


def test_two_homes_share_no_keys(tmp_path, kind):
    one, other = (Credentials(Home.at(tmp_path / name), kind) for name in ("one", "other"))
    one.set("openai", KEY)
    assert other.get("openai") is None
    other.set("openai", "another")
    other.remove("openai")
    assert one.get("openai") == KEY


@pytest.mark.parametrize(
    ("name", "variable"),
    [("openai", "OPENAI_API_KEY"), ("github", "GH_TOKEN"), ("my-gateway", "MY_GATEWAY_API_KEY")],
)
def test_the_environment_comes_first_unless_it_is_blank(in_file, monkeypatch, name, variable):
    in_file.set(name, "stored")
    monkeypatch.setenv(variable, " ")
    assert in_file.get(name) == "stored"
    monkeypatch.setenv(variable, KEY + "\n")
    assert in_file.get(name) == KEY
    assert in_file.sources() == [KeySource(name, "environment", variable, True)]


def test_what_is_pasted_around_a_key_is_trimmed(in_file):
    in_file.set("openai", f"\ufeff  {KEY}\u200b\r\n")
    assert in_file.get("openai") == KEY


@pytest.mark.parametrize("pasted", [" \n", f"{KEY}\n{KEY}", f"Bearer {KEY}", f"“{KEY}”", KEY * 1000])
def test_a_mangled_key_is_refused_and_not_repeated(in_file, pasted):
    with pytest.raises(InvalidError) as raised:
        in_file.set("openai", pasted)
    assert KEY not in raised.value.message + raised.value.hint
    assert not in_file.has("openai")


def test_a_mangled_variable_is_named(in_file, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}é")
    with pytest.raises(InvalidError, match="OPENAI_API_KEY"):
        in_file.get("openai")


def test_the_files_are_owner_only(in_file, home):
    in_file.set("openai", KEY)
    assert stat.S_IMODE(home.data_dir.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.data_dir.iterdir()} == {0o600}


def test_writers_at_once_lose_no_key(home):
    names = [f"service{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: Credentials(home, "file").set(name, KEY), names))
    assert [each.name for each in Credentials(home, "file").sources()] == names


@pytest.mark.parametrize("content", [b'{"openai": "sk', b"[]", b'{"openai": 1}', b"\xff"])
def test_a_damaged_file_is_named_and_not_overwritten(in_file, home, content):
    in_file.set("openai", KEY)
    (home.data_dir / "keys.json").write_bytes(content)
    with pytest.raises(UnavailableError, match=r"keys\.json is damaged"):
        in_file.set("github", KEY)
    assert (home.data_dir / "keys.json").read_bytes() == content


def test_removing_a_key_of_the_environment_names_the_variable(in_file, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(NotFoundError) as raised:
        in_file.remove("openai")
    assert "OPENAI_API_KEY" in raised.value.hint


def test_only_reading_a_stored_key_asks_the_keyring(in_keyring, ring, monkeypatch):
    in_keyring.set("github", KEY)
    monkeypatch.setattr(keyring, "get_keyring", fail.Keyring)
    assert (in_keyring.get("ollama"), in_keyring.has("github")) == (None, True)
    assert len(in_keyring.sources()) == 1
    with pytest.raises(UnavailableError):
        in_keyring.get("github")


@pytest.mark.parametrize(("backend", "cause"), [(fail, "no keyring"), (null, "did not keep")])
def test_a_keyring_that_cannot_store_is_never_replaced_by_a_file(
    in_keyring, home, monkeypatch, backend, cause
):
    monkeypatch.setattr(keyring, "get_keyring", backend.Keyring)
    with pytest.raises(UnavailableError, match=cause) as raised:
        in_keyring.set("openai", KEY)
    assert 'credentials = "file"' in raised.value.hint
    assert not home.data_dir.exists()


# keyring leaves its connection open when it cannot unlock.
@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
def test_a_locked_keyring_is_explained_and_keeps_its_key(in_keyring, ring):
    in_keyring.set("openai", KEY)
    ring.lock()
    for attempt in (in_keyring.get, in_keyring.remove):
        with pytest.raises(UnavailableError, match="locked"):
            attempt("openai")
    gc.collect()
    assert in_keyring.has("openai")


def test_a_keyring_that_waits_on_its_dialog_is_given_up_on(in_keyring, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(keyring, "get_keyring", answered.wait)
    monkeypatch.setattr(limits, "KEYRING_SECONDS", 0.05)
    with pytest.raises(UnavailableError, match="no answer") as raised:
        in_keyring.set("openai", KEY)
    answered.set()
    assert "Unlock" in raised.value.hint


def test_a_key_deleted_in_the_keyring_is_gone_and_its_name_can_be_removed(in_keyring, ring):
    in_keyring.set("openai", KEY)
    ring.clear()
    assert in_keyring.get("openai") is None
    in_keyring.remove("openai")
    assert not in_keyring.has("openai")
