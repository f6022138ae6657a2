"""Diffs in pieces, and the versions of files. The diffs that are there are split later, a batch at a time."""

from alembic import op

revision = "0006"
down_revision = "0005"

_STATEMENTS = (
    "CREATE TABLE pieces (id INTEGER NOT NULL PRIMARY KEY, hash BLOB NOT NULL, heading INTEGER NOT NULL,"
    " base_id INTEGER, uses INTEGER NOT NULL, data BLOB NOT NULL)",
    "CREATE UNIQUE INDEX pieces_by_hash ON pieces (hash)",
    "CREATE INDEX pieces_by_base ON pieces (base_id, heading)",
    "CREATE TABLE split_blobs (hash TEXT NOT NULL PRIMARY KEY, piece_ids BLOB NOT NULL)",
    "CREATE TABLE versions (number INTEGER NOT NULL PRIMARY KEY, id TEXT NOT NULL, checkout_id TEXT NOT NULL,"
    ' branch_id TEXT NOT NULL, path BLOB NOT NULL, at FLOAT NOT NULL, "commit" TEXT, file TEXT NOT NULL,'
    " piece_id INTEGER NOT NULL)",
    "CREATE INDEX versions_by_file ON versions (path, checkout_id)",
    "CREATE INDEX discards_and_recoveries ON entries (branch_id, position)"
    " WHERE \"trigger\" IN ('discard', 'recover')",
)


def upgrade() -> None:
    connection = op.get_bind()
    for statement in _STATEMENTS:
        connection.exec_driver_sql(statement)
