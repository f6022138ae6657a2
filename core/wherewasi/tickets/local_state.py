"""What this machine alone keeps about a team's tickets: live mode, counts of use, and what was shown."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import asdict, fields, replace

from wherewasi.store import meta
from wherewasi.teams.client import Team
from wherewasi.tickets import replies
from wherewasi.tickets.live_rules import ACTIVE, Live, compliance, mode_of

LIVE, USAGE = "ticket_live", "ticket_usage"


def read(team: Team, name: str) -> dict[str, Any]:
    with team.replica.engine.store.reading() as connection:
        return dict(json.loads(meta.read(connection, name) or "{}"))


@contextmanager
def changing(team: Team, name: str) -> Iterator[dict[str, Any]]:
    """Other processes wait meanwhile."""
    with team.replica.engine.store.writing() as connection:
        yield (table := json.loads(meta.read(connection, name) or "{}"))
        meta.save(connection, name, json.dumps(table))


def live_in(table: dict[str, Any], key: str) -> Live | None:
    known = {each.name for each in fields(Live)}
    return Live(**{name: it for name, it in table[key].items() if name in known}) if key in table else None


def live_of(team: Team, key: str) -> Live | None:
    return live_in(read(team, LIVE), key)


def count(team: Team, key: str, **added: int) -> None:
    with changing(team, USAGE) as table:
        table[key] = Counter(table.get(key)) + Counter(added)


def note_activity(team: Team, key: str, saved: bool = False, recalled: bool = False) -> replies.Compliance:
    """It keeps live mode awake, but does not wake it: that is for the user to decide."""
    now = team.replica.engine.now()
    with changing(team, LIVE) as table:
        if (live := live_in(table, key)) and mode_of(live, now) == ACTIVE:
            live = replace(
                live,
                last_activity_at=now,
                last_recall_at=now if recalled else live.last_recall_at,
                last_remember_at=now if saved else live.last_remember_at,
            )
            table[key] = asdict(live)
    return compliance(key, live, now)
