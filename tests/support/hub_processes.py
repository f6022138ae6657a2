"""`wherewasi hub serve` as a process of its own, and what the tests of a running hub do with one."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager

from tests.support.commands import PATIENCE_SECONDS, PROGRAM
from tests.support.hubs import Hub
from wherewasi.system.home import HOME_VARIABLE

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")


class HubProcess(Hub):
    def start(self, *options, errors=None, **variables):
        """On the port that it had, if it ran before, and with no display."""
        from wherewasi.hub.database import HubDatabase

        usual = {name: value for name, value in os.environ.items() if name not in _DISPLAYS}
        own = {HOME_VARIABLE: str(self.folder / "hub"), "WHEREWASI_HUB_DATABASE": str(self.database)}
        command = [PROGRAM, "hub", "serve", "--port", str(self.port), *options, "--json"]
        self.process = self._running.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=usual | own | variables)
        )
        self._running.callback(self.process.terminate)
        said = json.loads(self.process.stdout.readline())
        self.url, self.first_invite = said["url"], said["invite"]
        self.port = self.port or int(self.url.rpartition(":")[2])
        self.hub_database = self._running.enter_context(closing(HubDatabase(self.database)))
        return self

    def kill(self):
        self.process.kill()
        self.stop()


@contextmanager
def hub_process(folder, database=None, **options):
    with ExitStack() as stack:
        yield HubProcess(folder, database or folder / "hub.db", stack).start(**options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "It never came to pass."
        time.sleep(0.01)
