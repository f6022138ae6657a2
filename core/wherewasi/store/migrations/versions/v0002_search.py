"""Natural keys, and the search index. Every entry is queued, and indexed by the first search."""

from alembic import op

revision = "0002"
down_revision = "0001"

_STATEMENTS = """
ALTER TABLE entries ADD COLUMN natural_key TEXT;
CREATE INDEX entries_by_key ON entries (natural_key) WHERE natural_key IS NOT NULL;

CREATE TABLE search_queue (entry_id TEXT NOT NULL PRIMARY KEY);
INSERT INTO search_queue SELECT id FROM entries;
CREATE TABLE search_documents (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, entry_id TEXT NOT NULL, digest TEXT NOT NULL,
    kind TEXT NOT NULL, project_id TEXT, branch_id TEXT, author TEXT, first_at FLOAT NOT NULL,
    at FLOAT NOT NULL, length FLOAT NOT NULL, weight FLOAT NOT NULL, likeness INTEGER
);
CREATE UNIQUE INDEX search_documents_by_entry ON search_documents (entry_id);
CREATE VIRTUAL TABLE search_words USING fts5(
    thought, names, detail, columnsize = 0, tokenize = "ascii tokenchars '_+#:'"
);
CREATE VIRTUAL TABLE search_occurrences USING fts5vocab(search_words, instance);

CREATE TABLE search_passages (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, document_id INTEGER NOT NULL, text TEXT NOT NULL
);
CREATE INDEX search_passages_by_document ON search_passages (document_id);
CREATE TABLE vector_queue (passage_id INTEGER NOT NULL PRIMARY KEY);
CREATE TABLE vectors (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, passage_id INTEGER NOT NULL, document_id INTEGER NOT NULL,
    scale FLOAT NOT NULL, vector BLOB NOT NULL
);
CREATE INDEX vectors_by_document ON vectors (document_id)"""


def upgrade() -> None:
    connection = op.get_bind()
    for statement in _STATEMENTS.split(";"):
        connection.exec_driver_sql(statement)
