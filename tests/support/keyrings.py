"""Keeping tests away from the developer's keys, and a real keyring of their own."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import keyring.core
import pytest

from tests.support.desktop import end, eventually, require

# With no service folders, nothing can start an unlock dialog.
_BUS = """<busconfig><type>session</type><listen>unix:path={socket}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
_DEFAULT_COLLECTION = "/org/freedesktop/secrets/aliases/default"


def without_keys(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_TOKEN"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", None)


class GnomeKeyring:
    @contextmanager
    def _collection(self):
        import secretstorage

        with closing(secretstorage.dbus_init()) as bus:
            yield secretstorage.Collection(bus, _DEFAULT_COLLECTION)

    def is_ready(self):
        from secretstorage.exceptions import SecretStorageException

        try:
            with self._collection() as collection:
                return not collection.is_locked()
        except SecretStorageException:
            return False

    def lock(self):
        with self._collection() as collection:
            collection.lock()

    def clear(self):
        with self._collection() as collection:
            for item in collection.get_all_items():
                item.delete()


@contextmanager
def gnome_keyring(monkeypatch: pytest.MonkeyPatch):
    require("dbus-daemon", "gnome-keyring-daemon")
    with ExitStack() as stack:
        # Not under pytest's folder, whose path is too long for a socket.
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="keyring-"))
        socket, settings = Path(folder, "bus"), Path(folder, "bus.conf")
        settings.write_text(_BUS.format(socket=socket))
        variables = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={socket}", "PATH": os.environ["PATH"]}
        own = variables | {"HOME": folder, "XDG_RUNTIME_DIR": folder}
        _start(stack, own, b"", "dbus-daemon", "--nofork", f"--config-file={settings}")
        eventually(socket.exists, "the bus listens")
        _start(
            stack, own, b"pass", "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"
        )
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", variables["DBUS_SESSION_BUS_ADDRESS"])
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.SecretService.Keyring")
        monkeypatch.setattr(keyring.core, "_keyring_backend", None)
        ring = GnomeKeyring()
        eventually(ring.is_ready, "the keyring is unlocked")
        yield ring


def _start(stack, variables, typed, *command):
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, start_new_session=True, **quiet)
    stack.callback(end, process)
    with process.stdin as keyboard:
        keyboard.write(typed)
