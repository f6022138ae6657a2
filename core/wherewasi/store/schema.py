"""The tables as they are today. A change here needs a migration, and a test compares the two."""

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

from wherewasi.model.text import decode, encode

VERSION = "0006"
IS_MEMORY, IS_SESSION = "kind = 'memory'", "kind = 'session'"
IS_DISCARD_OR_RECOVERY = "\"trigger\" IN ('discard', 'recover')"
IS_OPEN_SESSION = f"{IS_SESSION} AND retired = 0"


class ExactText(TypeDecorator[str]):
    """Paths and branch names, which need not be UTF-8."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else encode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else decode(value)


metadata = MetaData()

meta = Table("meta", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))

# The journal: the only tables whose rows mean the same on every machine.

spaces = Table(
    "spaces",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
)
revisions = Table(
    "revisions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("entry_id", Text, nullable=False),
    Column("space_id", Text, nullable=False),
    Column("stamp", Integer, nullable=False),
    Column("action", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("project_id", Text),
    Column("at", Float, nullable=False),
    Column("machine_id", Text, nullable=False),
    Column("body", Text, nullable=False),
    Index("revisions_by_entry", "entry_id"),
)
revision_blobs = Table(
    "revision_blobs",
    metadata,
    Column("revision_id", Text, primary_key=True),
    Column("role", Text, primary_key=True),
    Column("hash", Text, nullable=False),
    Index("revision_blobs_by_hash", "hash"),
)
# A text is in `blobs` until it has been split by file.
blobs = Table(
    "blobs",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("compressed", LargeBinary, nullable=False),
)
split_blobs = Table(
    "split_blobs",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("piece_ids", LargeBinary, nullable=False),
)
pieces = Table(
    "pieces",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("hash", LargeBinary, nullable=False),
    # A checksum of the first line, which names the file.
    Column("heading", Integer, nullable=False),
    Column("base_id", Integer),
    # How many split blobs and versions have it.
    Column("uses", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("pieces_by_hash", "hash", unique=True),
    Index("pieces_by_base", "base_id", "heading"),
)

# Identity. Projects or branches found to be one are joined by `merged_into`; revisions are never re-keyed.

projects = Table(
    "projects",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", ExactText, nullable=False),
    Column("merged_into", Text),
)
project_aliases = Table(
    "project_aliases",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("value", ExactText, primary_key=True),
    Column("project_id", Text, nullable=False),
)
branches = Table(
    "branches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("project_id", Text, nullable=False),
    Column("name", ExactText),
    Column("ended_at", Float),
    Column("merged_into", Text),
    Index("branches_by_name", "project_id", "name"),
)

# What this machine has seen.

repositories = Table(
    "repositories",
    metadata,
    Column("id", Text, primary_key=True),
    Column("project_id", Text, nullable=False),
    Column("common_dir", ExactText),
    Column("birthmark", Text),
    Column("root_commit", Text),
    Column("origin", ExactText),
    Column("watched", Boolean, nullable=False),
    Index("repositories_by_folder", "common_dir", unique=True),
)
checkouts = Table(
    "checkouts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("repository_id", Text, nullable=False),
    Column("worktree_key", ExactText, nullable=False),
    Column("path", ExactText, nullable=False),
    Index("checkouts_by_repository", "repository_id", "worktree_key", unique=True),
)
branch_sightings = Table(
    "branch_sightings",
    metadata,
    Column("repository_id", Text, primary_key=True),
    Column("branch_id", Text, primary_key=True),
    Column("name", ExactText, nullable=False),
    Column("birthmark", Text),
    Column("written_ns", Integer),
    Column("tip", Text),
    Column("seen_at", Float, nullable=False),
)
visits = Table(
    "visits",
    metadata,
    Column("checkout_id", Text, primary_key=True),
    Column("branch_id", Text, primary_key=True),
    Column("seen_at", Float),
    Column("present", Boolean, nullable=False),
    Column("returned_at", Float),
    Column("absent_since", Float),
    Column("checkout_absent_since", Float),
    Column("baseline", Text),
)
versions = Table(
    "versions",
    metadata,
    # It orders them, whatever the clock does.
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("checkout_id", Text, nullable=False),
    Column("branch_id", Text, nullable=False),
    Column("path", ExactText, nullable=False),
    Column("at", Float, nullable=False),
    Column("commit", Text),
    Column("file", Text, nullable=False),
    Column("piece_id", Integer, nullable=False),
    Index("versions_by_file", "path", "checkout_id"),
)

explorations = Table(
    "explorations",
    metadata,
    Column("branch_id", Text, primary_key=True),
    Column("body", Text, nullable=False),
)
# Fetched with no ref of the user's moved. Each stands in for its ref for as long as that is still `replaces`.
fetched_tips = Table(
    "fetched_tips",
    metadata,
    Column("repository_id", Text, primary_key=True),
    Column("reference", ExactText, primary_key=True),
    Column("tip", Text, nullable=False),
    Column("replaces", Text),
    Column("at", Float, nullable=False),
)
project_marks = Table(
    "project_marks",
    metadata,
    Column("project_id", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Text, primary_key=True),
)
web_cache = Table(
    "web_cache",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Float, nullable=False),
    Column("compressed", LargeBinary, nullable=False),
)

# While sync is on, the trigger `revisions_to_send` puts each new revision in the outbox.
sync_outbox = Table(
    "sync_outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("revision_id", Text, nullable=False),
    sqlite_autoincrement=True,
)
sync_places = Table(
    "sync_places",
    metadata,
    Column("key", Text, primary_key=True),
    Column("sent", Text),
    Column("heard", Text),
    Column("changes", Integer, nullable=False),
)
thinned = Table("thinned", metadata, Column("entry_id", Text, primary_key=True))

# Caches, which `journal.rebuild_caches` makes again from the revisions.

entries = Table(
    "entries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision_id", Text, nullable=False),
    Column("space_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("project_id", Text),
    Column("at", Float, nullable=False),
    Column("position", Float, nullable=False),
    # The rest is for snapshots.
    Column("branch_id", Text),
    Column("checkout_id", Text),
    Column("attended", Boolean),
    Column("trigger", Text),
    Column("hypothesis", Text),
    Column("summary", Text),
    Column("note_position", Float),
    Column("retired", Boolean),
    # What makes two records one thing, such as a fact's subject and attribute.
    Column("natural_key", Text),
    Index("entries_by_key", "natural_key", sqlite_where=text("natural_key IS NOT NULL")),
    Index("entries_by_project", "project_id", "position"),
    Index("entries_by_branch", "branch_id", "position"),
    Index("entries_by_place", "branch_id", "checkout_id", "attended", "position"),
    Index("entries_with_notes", "branch_id", "note_position", sqlite_where=text("note_position IS NOT NULL")),
    Index("entries_unattended", "checkout_id", "at", sqlite_where=text("attended = 0")),
    Index("discards_and_recoveries", "branch_id", "position", sqlite_where=text(IS_DISCARD_OR_RECOVERY)),
    Index("sessions_by_start", "project_id", "at", sqlite_where=text(IS_SESSION)),
    Index("sessions_by_update", "project_id", "position", sqlite_where=text(IS_SESSION)),
    Index("sessions_left_open", "project_id", "position", sqlite_where=text(IS_OPEN_SESSION)),
    Index("memories_by_time", "project_id", "at", sqlite_where=text(IS_MEMORY)),
)
branch_tallies = Table(
    "branch_tallies",
    metadata,
    Column("branch_id", Text, primary_key=True),
    Column("snapshots", Integer, nullable=False),
)

# The search index, also a cache. Ids only grow, so a process that holds it in memory reads just what is new.
# Beside these stand two virtual tables: `search_words` (FTS5, by document id) and its `search_occurrences`.

search_queue = Table("search_queue", metadata, Column("entry_id", Text, primary_key=True))
search_documents = Table(
    "search_documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("entry_id", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("project_id", Text),
    Column("branch_id", Text),
    Column("author", Text),
    Column("first_at", Float, nullable=False),
    Column("at", Float, nullable=False),
    Column("length", Float, nullable=False),
    Column("weight", Float, nullable=False),
    Column("likeness", Integer),
    Index("search_documents_by_entry", "entry_id", unique=True),
    sqlite_autoincrement=True,
)
search_passages = Table(
    "search_passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Index("search_passages_by_document", "document_id"),
    sqlite_autoincrement=True,
)
vector_queue = Table("vector_queue", metadata, Column("passage_id", Integer, primary_key=True))
vectors = Table(
    "vectors",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("passage_id", Integer, nullable=False),
    Column("document_id", Integer, nullable=False),
    Column("scale", Float, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Index("vectors_by_document", "document_id"),
    sqlite_autoincrement=True,
)
