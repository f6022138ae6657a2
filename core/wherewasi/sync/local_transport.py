"""Teams with no hub: the same rules, on a ledger in the data folder."""

from typing import Any

from wherewasi.engine import Engine
from wherewasi.hub import dispatch, erasure, invites, old_retractions
from wherewasi.hub.database import Ledger
from wherewasi.system.home import make_private_folder


class HomeTransport:
    def __init__(self, engine: Engine, token: str) -> None:
        make_private_folder(engine.home.data_dir)
        self._ledger, self._token = Ledger(engine.home.data_dir / "local-teams.db", engine.now), token

    def send(self, action: str, fields: dict[str, Any]) -> dict[str, Any]:
        if action == "join":
            fields = fields | {"secret": invites.for_an_account(self._ledger)}
        if action == "sync":
            # No hub process is there to see to these.
            old_retractions.erase(self._ledger)
            erasure.finish(self._ledger, any_size=True)
        return dispatch.perform(self._ledger, self._token, action, fields)

    def close(self) -> None:
        self._ledger.close()
