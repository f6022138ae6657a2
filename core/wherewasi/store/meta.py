"""Small notes that the store keeps about its own state."""

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects import sqlite

from wherewasi.store.schema import meta

ERASURE_DUE = "erasure_due"
"""Something was forgotten, and its bytes may still be in the index, the log or a backup."""
TEXT_IN_BACKUPS = "text_in_backups"
"""A text was erased, and the backups may hold it in entries that the journal has dropped."""
TEXT_IN_CACHES = "text_in_caches"
"""A text was erased, and the code index or a shell's last command may still hold it."""
VERSIONS_ERASED = "versions_erased"
"""It changes whenever versions are forgotten, so that the tray drops the copies in its memory."""
VERSIONS_PRUNED = "versions_pruned"
INDEX_RULES = "index_rules"
"""The version of the rules by which text was turned into the index's words."""
INDEX_REMOVALS = "index_removals"
"""A count that moves whenever documents leave the index."""
EMBEDDING_SPACE = "embedding_space"
EMBEDDING_FAILURE = "embedding_failure"
"""Why the backlog last stopped. It also shows that the user has asked for the model."""
FETCHING_RAN = "fetching_ran"
THINNING_RAN = "thinning_ran"
THINNED_BEFORE = "thinned_before"
"""The time up to which silent snapshots have been thinned."""
SYNC_BOOKMARK = "sync_bookmark"
"""It is there for as long as sync is on."""
TEAM_BOOKMARK = "team_bookmark"
TEAM_ERASED_TO = "team_erased_to"
"""The cursor up to which a team's erasures have been carried out. Earlier releases read on without them."""
SYNCED_AT = "synced_at"

_READ = select(meta.c.value).where(meta.c.key == bindparam("name"))
_SAVE = sqlite.insert(meta).prefix_with("OR REPLACE")


def read(connection: Connection, name: str) -> str | None:
    found: str | None = connection.scalar(_READ, {"name": name})
    return found


def save(connection: Connection, name: str, value: str) -> None:
    connection.execute(_SAVE, {"key": name, "value": value})


def clear(connection: Connection, name: str) -> None:
    connection.execute(delete(meta).where(meta.c.key == name))
