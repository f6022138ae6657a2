"""How this machine stands with its hubs, from what it has stored. It asks none of them."""

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.text import ago, counted
from wherewasi.store import meta, outbox
from wherewasi.sync import known_hubs


class HubStatus(Struct, frozen=True):
    url: str
    name: str
    teams: list[str]
    journal: bool
    synced_at: float | None = None
    waiting: int = 0

    def sentence(self, now: float) -> str:
        when = f"last synced {ago(now - self.synced_at)}" if self.synced_at else "has not synced yet"
        unsent = f", with {counted(self.waiting, 'change')} to send" if self.waiting else ""
        journal = f"Your journal {when}{unsent}." if self.journal else "Your journal does not sync there."
        teams = f" Teams: {', '.join(self.teams)}." if self.teams else ""
        return f"{self.url}, as {self.name}. {journal}{teams}"


def hub_statuses(engine: Engine) -> list[HubStatus]:
    return [
        HubStatus(
            hub.url, hub.name, sorted(hub.teams.values()), bool(hub.ring), *(_own(engine) if hub.ring else ())
        )
        for hub in known_hubs.every(engine.home)
        if hub.url
    ]


def _own(engine: Engine) -> tuple[float | None, int]:
    with engine.store.reading() as connection:
        at = meta.read(connection, meta.SYNCED_AT)
        return float(at) if at else None, outbox.count(connection)
