"""Bringing teams' copies up to date for a reader that cannot wait long, and must not fail."""

import logging
import threading
import time
from collections.abc import Iterable

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import ago
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.teams.client import KnownTeam
from wherewasi.teams.replies import Freshness

_log = logging.getLogger(__name__)


class QuickRefresh:
    """Starts to sync with the teams' hubs at once, so that the caller can do other work until `wait`."""

    def __init__(self, engine: Engine, teams: Iterable[KnownTeam]) -> None:
        self._engine = engine
        self._deadline = time.monotonic() + limits.QUICK_REFRESH_SECONDS
        # A team with no hub is written to only from here, so its copy is never behind.
        hubs = {team.hub.id: team.hub for team in teams if team.hub.url}
        self._failures = {key: f"The hub at {hub.url} did not answer in time." for key, hub in hubs.items()}
        # A late one is left behind. Each page is one transaction, so the process may end under it.
        self._threads = [
            threading.Thread(target=self._sync, args=(hub,), name="quick-refresh", daemon=True)
            for hub in hubs.values()
        ]
        for thread in self._threads:
            thread.start()

    def wait(self) -> dict[str, str]:
        """Return why a hub's teams could not be refreshed, by the hub's id."""
        for thread in self._threads:
            thread.join(max(self._deadline - time.monotonic(), 0))
        return self._failures.copy()

    def _sync(self, hub: KnownHub) -> None:
        try:
            from wherewasi.sync import hub_client
            from wherewasi.sync.run import run

            with hub_client.opened(self._engine, hub) as client:
                run(client, with_journal=False)
        except WherewasiError as error:
            self._failures[hub.id] = error.message
        except Exception:  # the reader goes on with the copy, whatever a hub has sent
            _log.info("The hub at %s could not be synced with", hub.url, exc_info=True)
            self._failures[hub.id] = f"The sync with the hub at {hub.url} failed."
        else:
            del self._failures[hub.id]


def stale_notice(team_name: str, freshness: Freshness, now: float) -> str:
    synced = f"last synced {ago(now - freshness.synced_at)}" if freshness.synced_at else "never synced"
    return f"The copy of the team {team_name} is stale: {synced}. {freshness.unreachable}"
