"""The hub's tables, alike on SQLite and PostgreSQL. A change here needs a new `FORMAT` and a migration."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text

FORMAT = 1

metadata = MetaData()

meta = Table(
    "hub_meta", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False)
)
accounts = Table(
    "hub_accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)
# A revoked one keeps its row, or its receipt would let it in again.
machines = Table(
    "hub_machines",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("token_hash", Text, unique=True),
    Column("last_invite", Text),
    # Its name and public key, encrypted.
    Column("card", Text),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)
invites = Table(
    "hub_invites",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("space_id", Text),
    Column("role", Text),
    Column("expires_at", Double),
    Column("uses_left", Integer),
)
guesses = Table(
    "hub_guesses", metadata, Column("address", Text, nullable=False), Column("at", Double, nullable=False)
)

# A team, or an account's personal space, which has the account's id. Writers queue on its row.
spaces = Table(
    "hub_spaces",
    metadata,
    Column("id", Text, primary_key=True),
    Column("head", BigInteger, nullable=False),
    Column("key_id", Text),
    Column("keyring", Text),
)
records = Table(
    "hub_records",
    metadata,
    Column("space_id", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    # Random, so that a number which is given out again after a restore is not taken for the first.
    Column("mark", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("entry", Text, nullable=False),
    Column("stamp", BigInteger, nullable=False),
    Column("erases", Boolean, nullable=False),
    Column("size", Integer, nullable=False),
    # None once erased.
    Column("payload", Text),
    Index("hub_records_by_id", "space_id", "id", unique=True),
    Index("hub_records_by_entry", "space_id", "entry"),
)
audit = Table(
    "hub_audit",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("space_id", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Index("hub_audit_by_space", "space_id", "id"),
)
replies = Table(
    "hub_replies",
    metadata,
    Column("space_id", Text, primary_key=True),
    Column("account_id", Text, primary_key=True),
    Column("request_id", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("reply", Text, nullable=False),
    Index("hub_replies_by_age", "space_id", "at"),
)

# Caches of the teams' records.

team_entries = Table(
    "hub_team_entries",
    metadata,
    Column("space_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Index("hub_team_entries_by_topic", "space_id", "kind", "topic"),
)
members = Table(
    "hub_members",
    metadata,
    Column("account_id", Text, primary_key=True),
    Column("space_id", Text, primary_key=True),
    # None for one who has gone.
    Column("role", Text),
)
