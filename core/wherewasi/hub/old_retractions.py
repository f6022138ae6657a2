"""Erasing the checkpoints that an earlier release retracted, whose text it kept."""

from sqlalchemy import and_, select

from wherewasi.hub import log
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import records, team_entries
from wherewasi.hub.team_log import erase_from_replies, unpacked
from wherewasi.model.checkpoint import CHECKPOINT
from wherewasi.model.team_erasure import erases_history

_ITS_RECORDS = and_(records.c.space_id == team_entries.c.space_id, records.c.entry == team_entries.c.id)
_UNERASED = select(team_entries.c.payload).where(
    team_entries.c.kind == CHECKPOINT,
    team_entries.c.payload.contains('"retracted": true'),
    ~select(records.c.id).where(_ITS_RECORDS, records.c.erases).exists(),
)


def erase(hub_database: HubDatabase) -> None:
    """Erase them all. It looks at every start, since a backup of any age may have been restored."""
    with hub_database.reading() as connection:
        candidates = [unpacked(payload) for payload in connection.scalars(_UNERASED)]
    for retraction in filter(erases_history, candidates):
        with hub_database.writing() as connection:
            log.lock(connection, retraction.space_id)
            log.make_erasing(connection, retraction.space_id, retraction.id)
            erase_from_replies(connection, retraction.space_id, retraction.entry_id)
