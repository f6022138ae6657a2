"""Teams with no hub: the same rules, on a hub database in the data folder."""

from typing import Any

from wherewasi.engine import Engine
from wherewasi.hub import dispatch, erasure, invites, old_retractions
from wherewasi.hub.database import HubDatabase
from wherewasi.system.home import make_private_folder


class LocalTransport:
    def __init__(self, engine: Engine, token: str) -> None:
        make_private_folder(engine.home.data_dir)
        self._hub_database = HubDatabase(engine.home.data_dir / "local-teams.db", engine.now)
        self._token = token

    def send(self, action: str, fields: dict[str, Any]) -> dict[str, Any]:
        if action == "join":
            fields = fields | {"secret": invites.for_an_account(self._hub_database)}
        if action == "sync":
            # No hub process is there to see to these.
            old_retractions.erase(self._hub_database)
            erasure.finish(self._hub_database, any_size=True)
        return dispatch.perform(self._hub_database, self._token, action, fields)

    def close(self) -> None:
        self._hub_database.close()
