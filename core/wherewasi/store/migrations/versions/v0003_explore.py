"""What this machine has explored and fetched, and each project's pinned pages."""

from alembic import op

revision = "0003"
down_revision = "0002"

_STATEMENTS = """
CREATE TABLE explorations (branch_id TEXT NOT NULL PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE fetched_tips (
    repository_id TEXT NOT NULL, reference BLOB NOT NULL, tip TEXT NOT NULL, replaces TEXT, at FLOAT NOT NULL,
    PRIMARY KEY (repository_id, reference)
);
CREATE TABLE project_marks (
    project_id TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project_id, kind, value)
);
CREATE TABLE web_cache (key TEXT NOT NULL PRIMARY KEY, at FLOAT NOT NULL, compressed BLOB NOT NULL)"""


def upgrade() -> None:
    connection = op.get_bind()
    for statement in _STATEMENTS.split(";"):
        connection.exec_driver_sql(statement)
