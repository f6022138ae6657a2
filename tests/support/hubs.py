"""A real hub on loopback, in a thread of the test's own process, and people who use it."""

import threading
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.support.clocks import Clock
from tests.support.journals import NO_MODEL
from wherewasi.config.settings import ServeSettings
from wherewasi.engine import Engine
from wherewasi.system.home import Home, make_private_folder


class Hub:
    def __init__(self, folder, database, stack):
        self.folder, self.database, self._stack = folder, database, stack
        self.clock, self.port, self._running = Clock(), 0, ExitStack()
        stack.callback(self.stop)

    def start(self, **settings):
        """On the port that it had, if it ran before."""
        from wherewasi.hub.database import HubDatabase
        from wherewasi.hub.server import opened

        self.hub_database = self._running.enter_context(closing(HubDatabase(self.database, self.clock)))
        wanted = ServeSettings(port=self.port, **settings)
        served = self._running.enter_context(opened(Home.at(self.folder / "hub"), self.hub_database, wanted))
        self.url, self.port, self.first_invite = served.url, served.listener.port, served.invite
        thread = threading.Thread(target=served.listener.serve)
        thread.start()
        self._running.callback(thread.join)
        self._running.callback(served.listener.stop)
        return self

    def stop(self):
        self._running.close()

    def machine(self, name):
        """An engine on a home of its own that has joined nothing. `engine.now.advance` moves its clock."""
        return self._stack.enter_context(Engine(quiet_home(Home.at(self.folder / name)), Clock()))

    def invite(self):
        from wherewasi.hub import invites, served_address

        return served_address.account_code(self.hub_database, invites.for_an_account(self.hub_database))

    def person(self, name, engine=None, code=None):
        """An engine that has joined, with a new account unless `code` is a link."""
        from wherewasi.sync import join_hub

        engine = engine or self.machine(name)
        join_hub.join(engine, code or self.invite(), name)
        return engine


def quiet_home(home):
    make_private_folder(home.config_dir)
    home.config_file.write_text(f'credentials = "file"\n{NO_MODEL}')
    return home


@contextmanager
def hub_in(folder, database=None):
    with ExitStack() as stack:
        yield Hub(folder, database or folder / "hub.db", stack).start()


@pytest.fixture(params=["sqlite", "postgres"])
def hub(request, tmp_path, home):
    """On each database. The test's own `home` is set up to join it too."""
    quiet_home(home)
    database = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    with hub_in(tmp_path, database) as running:
        yield running


@pytest.fixture
def sqlite_hub(tmp_path, home):
    """For tests of the client, to which the hub's database makes no difference."""
    quiet_home(home)
    with hub_in(tmp_path) as running:
        yield running
