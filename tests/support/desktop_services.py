"""Stand-ins, from python-dbusmock, for desktop services that cannot run here."""

import subprocess

import pytest

from tests.support.desktop import require

MOCK = "org.freedesktop.DBus.Mock"
_SYSTEM_PYTHON = "/usr/bin/python3"


def start_mock(screen, name, *options):
    """On the desktop's private bus. Returns a function that calls a method, and says whether that worked."""
    require(_SYSTEM_PYTHON)
    if subprocess.run([_SYSTEM_PYTHON, "-c", "import dbusmock"], capture_output=True).returncode:
        pytest.skip("needs python3-dbusmock")

    def call(path, interface, method, *arguments):
        script = (
            f"import dbus; target = dbus.SessionBus().get_object({name!r}, {path!r}); "
            f"target.{method}(*{arguments!r}, dbus_interface={interface!r}); print('done')"
        )
        return screen.run(_SYSTEM_PYTHON, "-c", script)

    screen.start(_SYSTEM_PYTHON, "-m", "dbusmock", *options)
    return call
