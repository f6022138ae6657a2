"""The journal, project identity and the card's caches."""

import secrets

from alembic import op

revision = "0001"
down_revision = None

_STATEMENTS = """
CREATE TABLE meta (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE spaces (id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL);
INSERT INTO spaces VALUES ('personal', 'personal', 'Personal');

CREATE TABLE revisions (
    id TEXT NOT NULL PRIMARY KEY, entry_id TEXT NOT NULL, space_id TEXT NOT NULL, stamp INTEGER NOT NULL,
    action TEXT NOT NULL, kind TEXT NOT NULL, project_id TEXT, at FLOAT NOT NULL, machine_id TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX revisions_by_entry ON revisions (entry_id);
CREATE TABLE revision_blobs (
    revision_id TEXT NOT NULL, role TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (revision_id, role)
);
CREATE INDEX revision_blobs_by_hash ON revision_blobs (hash);
CREATE TABLE blobs (hash TEXT NOT NULL PRIMARY KEY, compressed BLOB NOT NULL);

CREATE TABLE projects (id TEXT NOT NULL PRIMARY KEY, name BLOB NOT NULL, merged_into TEXT);
CREATE TABLE project_aliases (
    kind TEXT NOT NULL, value BLOB NOT NULL, project_id TEXT NOT NULL, PRIMARY KEY (kind, value)
);
CREATE TABLE branches (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, name BLOB, ended_at FLOAT, merged_into TEXT
);
CREATE INDEX branches_by_name ON branches (project_id, name);

CREATE TABLE repositories (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, common_dir BLOB, birthmark TEXT,
    root_commit TEXT, origin BLOB, watched BOOLEAN NOT NULL
);
CREATE UNIQUE INDEX repositories_by_folder ON repositories (common_dir);
CREATE TABLE checkouts (
    id TEXT NOT NULL PRIMARY KEY, repository_id TEXT NOT NULL, worktree_key BLOB NOT NULL, path BLOB NOT NULL
);
CREATE UNIQUE INDEX checkouts_by_repository ON checkouts (repository_id, worktree_key);
CREATE TABLE branch_sightings (
    repository_id TEXT NOT NULL, branch_id TEXT NOT NULL, name BLOB NOT NULL, birthmark TEXT,
    written_ns INTEGER, tip TEXT, seen_at FLOAT NOT NULL, PRIMARY KEY (repository_id, branch_id)
);
CREATE TABLE visits (
    checkout_id TEXT NOT NULL, branch_id TEXT NOT NULL, seen_at FLOAT, present BOOLEAN NOT NULL,
    returned_at FLOAT, absent_since FLOAT, checkout_absent_since FLOAT, baseline TEXT,
    PRIMARY KEY (checkout_id, branch_id)
);

CREATE TABLE entries (
    id TEXT NOT NULL PRIMARY KEY, revision_id TEXT NOT NULL, space_id TEXT NOT NULL, kind TEXT NOT NULL,
    project_id TEXT, at FLOAT NOT NULL, position FLOAT NOT NULL, branch_id TEXT, checkout_id TEXT,
    attended BOOLEAN, "trigger" TEXT, hypothesis TEXT, summary TEXT, note_position FLOAT, retired BOOLEAN
);
CREATE INDEX entries_by_project ON entries (project_id, position);
CREATE INDEX entries_by_branch ON entries (branch_id, position);
CREATE INDEX entries_by_place ON entries (branch_id, checkout_id, attended, position);
CREATE INDEX entries_with_notes ON entries (branch_id, note_position) WHERE note_position IS NOT NULL;
CREATE INDEX entries_unattended ON entries (checkout_id, at) WHERE attended = 0;
CREATE TABLE branch_tallies (branch_id TEXT NOT NULL PRIMARY KEY, snapshots INTEGER NOT NULL)
"""


def upgrade() -> None:
    connection = op.get_bind()
    for statement in _STATEMENTS.split(";"):
        connection.exec_driver_sql(statement)
    connection.exec_driver_sql("INSERT INTO meta VALUES ('machine_id', ?)", (secrets.token_hex(16),))
