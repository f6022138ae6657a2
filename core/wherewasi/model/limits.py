"""The size and time limits. `make docs` writes docs/limits.md from their sections and docstrings."""

KIB = 1024
MIB = 1024 * KIB

# Section: Notes and snapshots
NOTE_CHARS = 2_000
"""The card shows this much of a hypothesis, next step or aside, and `show` has the whole."""
NOTE_INPUT_BYTES = 10 * MIB
"""A longer note on standard input is refused."""
SHORTEST_ERASED_CHARS = 4
"""`forget --text` refuses a shorter text."""

SNAPSHOT_FILES = 1_000
"""A snapshot lists this many files, and the card says if there were more."""
CARD_FILES = 200
"""A card's JSON lists this many files, and `totals` has the true number."""
CARD_SNAPSHOTS = 50
"""A card's JSON lists this many snapshots, and `snapshot_count` has the true number."""

DIFF_BYTES = 1 * MIB
"""A snapshot's diff is cut here, and the card says so. Open files get room first, then small edits."""
FILE_DIFF_BYTES = 256 * KIB
"""One file's diff is cut here, and a file with more has no version."""
COUNTED_NEW_FILES = 20_000
"""The lines of this many new files are counted. The rest count as files only."""
COMPARED_FILE_BYTES = 16 * MIB
"""A larger file is listed, and its lines are not counted."""
NOTEBOOK_BYTES = 64 * MIB
"""This much of all changed notebooks is read at once. The rest are only listed."""
HASHED_LFS_BYTES = 512 * MIB
"""This much of Git LFS files saved at their old size is hashed. The rest are listed as `unverified`."""
COMPARED_FILE_LINES = 300_000
"""A file with more lines is listed, and its lines are not counted."""
FLOOD_FILES = 200
"""More new files under one folder are a flood, which is listed as one line and not read."""
FEW_NEW_FILES = 20
"""If more files are new, they come after every tracked one."""
HASHED_FILE_BYTES = 1 * MIB
"""A binary file up to this size is compared by its hash, and a larger one by its size and time."""

# Section: Local history
WATCHED_FOLDERS = 16
"""This many folders are watched for saves. Saves elsewhere are found by polling."""
FILES_IN_PLAY = 200
"""The times of this many changed files in a checkout are checked about every second."""
LISTED_VERSIONS = 5_000
"""The history window lists this many files, and this many versions of one."""

# Section: Memories and agents
MEMORY_CHARS = 100_000
"""A longer memory or aside is refused."""
LABEL_CHARS = 500
"""A longer tag or entity is refused."""
LABELS = 100
"""A memory with more tags or entities is refused."""
MEMORIES_COMPARED = 2_000
"""`save_memory` looks for the same text in this many of the project's newest memories."""

SESSION_ITEM_CHARS = 2_000
"""A longer item in a session's list is refused."""
SESSION_SUMMARY_CHARS = 10_000
"""A longer summary of a session is refused."""
SESSION_ITEMS = 500
"""A call with more items in one list is refused."""
SESSION_CHARS = 300_000
"""A call that would make a session longer is refused."""
AGENT_WORDS_CHARS = 500
"""This much of an agent's task, and of its last reply, is kept."""
PLAN_FILE_BYTES = 1 * MIB
"""A larger plan file is refused."""
BRIEFING_TOKENS = 2_000
"""A briefing is cut to this many tokens, unless `max_tokens` is given."""
LEAST_BRIEFING_TOKENS = 500
"""This is the least `max_tokens` of a briefing."""

# Section: Search
QUERY_CHARS = 2_000
"""The rest of a longer query is not used, and the reply says so."""
QUERY_TERMS = 64
"""This many of a query's terms are used as keywords."""
SEARCH_RESULTS = 1_000
"""A request for more results is refused."""
INDEXED_CHANGE_WORDS = 4_000
"""This many distinct words of one diff's new lines are searchable."""
EMBEDDED_PASSAGES = 24
"""This many passages of an entry are embedded. The rest is found by keyword."""

# Section: The code index
CODE_FILES = 50_000
"""This many files are indexed: source first, then tests."""
CODE_FILE_BYTES = 1 * MIB
"""A larger file is not indexed."""
CODE_BATCH_FILES = 100
"""Indexing is saved after this many files, and a stopped run goes on from there."""
CODE_COMMITS = 10_000
"""This many of the newest commits are read as history."""
CODE_WAIT_SECONDS = 300
"""A process waits this long for another that is indexing, and then fails."""
FEATURE_NAME_CHARS = 100
"""A longer name for a feature is refused."""
FEATURE_PATHS = 100
"""A feature with more paths is refused."""
ISSUE_CHARS = 20_000
"""This much of an issue is used."""
ISSUE_TERMS = 200
"""This many distinct terms of an issue are used."""
SEEDED_LESSONS = 50

# Section: Importing
IMPORT_LINE_CHARS = 64_000_000
"""A longer line is named, and nothing is imported."""
IMPORT_ATTRIBUTE_CHARS = 1_000_000
"""A plain line with more in its unknown fields is named, and nothing is imported."""
IMPORT_DEPTH = 50
"""A line that is nested deeper is named, and nothing is imported."""
IMPORT_PROBLEMS = 100

# Section: The card
ARRIVED_COMMITS = 10_000
"""This many of a branch's newest commits are looked at, and the card says if there were more."""
WEIGHED_COMMITS = 300
"""This many of the newest commits to your files are ranked. The rest are only named."""
WEIGHED_FILES = 60
"""Commits are ranked by this many of your files."""
MERGED_FILE_BYTES = 8 * MIB
"""A larger uncommitted file is not merged. It conflicts if it changed on both sides."""
QUOTED_FILE_BYTES = 512 * KIB
"""Compare reads this much of a file."""
COMPARED_CONFLICTS = 100
"""Compare shows this many files, and `compare PATH` shows another."""
SEARCHED_STASHES = 50
"""This many stashes are searched for your work. An older one's work counts as discarded."""
LOCKFILE_BYTES = 16 * MIB
"""A larger lockfile or manifest is not read, and the card says so."""
LOCKFILE_DEPTH = 50
"""A YAML lockfile that is nested deeper is not read, and the card says so."""
COMPARED_LOCKFILES = 50
"""This many changed lockfiles and manifests are read, and the card says if there were more."""

# Section: Explore
EXPLORE_SECONDS = 120
"""A source that is still running after this long fails."""
FETCH_SECONDS = 90
"""A git fetch that takes longer fails its source."""
REQUEST_SECONDS = 15
"""A request that takes longer fails its source."""
ADVISORY_BATCH_SECONDS = 45
"""A batch of advisories that takes longer fails its source."""
PAGE_BYTES = 2 * MIB
"""A larger web page is left out, and explore says so."""
API_REPLY_BYTES = 16 * MIB
"""A larger reply from a service is left out, and explore says so."""
REDIRECTS = 5
"""This many redirects are followed."""
API_PAGES = 5
"""This many pages of a service's list are read."""
FINDING_CHARS = 2_500
"""A finding's passage is cut here. A group's is whole."""
SINGLE_FINDINGS = 7
"""This many findings stand alone. The rest are named in groups."""
FINDINGS = 12
"""An explore gives this many findings, counting the groups."""

# Section: Editors, commands and tests
OPEN_FILES = 30
"""A snapshot keeps this many open files."""
REOPENED_FILES = 8
"""Take me back opens this many files."""
FOLLOWED_FILE_BYTES = 2 * MIB
"""In a larger file, Take me back goes by the line's old number."""
TRAIL_STEPS = 20
"""The edit trail keeps this many of the latest steps."""
COMMAND_CHARS = 500
"""The last command is cut here."""
READ_FILES = 20
"""This many of the files that you read are listed."""
TEST_REPORTS = 5_000
"""This many test reports are read."""
TEST_REPORT_BYTES = 16 * MIB
"""A larger test report is passed over."""
FAILING_TESTS = 20
"""This many tests of a failure are named. The rest are counted."""
DRAFT_CHARS = 100
"""A draft is at most this long."""
EDITOR_SECONDS = 0.04
"""A snapshot waits this long for an editor, and then goes without fresh cursors."""
EDITOR_STATE_BYTES = 16 * MIB
"""A larger state file of an editor is not read."""

# Section: HTTP
TERMINAL_TAIL_CHARS = 2_000
"""This much of the end of a reported terminal's output is kept."""
REPORTED_PATH_CHARS = 4_096
"""A path that a client reports may be this long."""
REQUEST_BYTES = 1 * MIB
"""A request with a larger body gets 413."""
REQUEST_ARRIVAL_SECONDS = 10
"""A request whose head or body takes longer to arrive gets 408."""
HTTP_CONNECTIONS = 256
"""A further connection gets 503."""
HTTP_EXPLORES = 4
"""This many explores run at once, and a further one gets 429."""
NOTE_AGE_SECONDS = 365 * 24 * 3_600
"""A note with a greater `age` gets 422."""
ACTIVITY_SNAPSHOTS = 1_000
PAIRING_SECONDS = 600
"""A phone's pairing code lasts this long."""
TOKENS = 200
"""A further token is refused."""

# Section: The hub and sync
SYNC_PAGE_RECORDS = 1_000
"""A page of sync holds this many records. The rest follow in further pages."""
SYNC_PAGE_BYTES = 4 * MIB
"""A page of sync holds this much. The rest follows in further pages."""
SYNC_RECORD_BYTES = 24 * MIB
"""A larger sealed record syncs without its diff and long note, or else stays on its machine."""
SYNC_REQUEST_BYTES = 32 * MIB
"""A larger request from an account gets 413."""
SYNC_REPLY_BYTES = 256 * MIB
"""A larger reply from the hub is an error, and nothing in it is stored."""
SYNC_SECONDS = 120
"""A page of sync may take this long. What is unsent stays queued."""
HUB_REWRITE_BYTES = 64 * MIB
"""A hub's database up to this size is rewritten within the request that erases from it."""
HUB_REWRITE_SECONDS = 600
"""A larger database is rewritten within this time of an erasure."""
STRANGER_REQUEST_BYTES = 128 * KIB
"""A larger request without an account gets 413."""
HUB_CONNECTIONS = 1_000
"""A further connection to one hub process gets 503."""
BACKUP_LINE_BYTES = 256 * MIB
"""A hub's backup with a longer line is refused."""
LONG_POLL_SECONDS = 25
"""A long poll ends after this time, and is sent again."""
INVITE_DAYS = 7
"""An invite lasts this long, unless `--days` is given."""
LINK_SECONDS = 3_600
"""A code that links a machine lasts this long."""
GUESSES = 10
"""After this many wrong codes, an address gets 429."""
GUESS_SECONDS = 600
"""Wrong codes are counted over this time."""
MACHINES = 50
"""An account may have this many machines."""
TEAMS = 100
"""An account may have this many teams."""
PERSON_NAME_CHARS = 40
"""A longer name for a person is refused."""
TEAM_NAME_CHARS = 80
"""A longer name for a team is refused."""
AUDIT_LINES = 50
"""`team audit` shows this many of the latest actions."""

# Section: Tickets and checkpoints
TICKET_BODY_CHARS = 20_000
"""A longer memory on a ticket is refused."""
TICKET_REF_CHARS = 200
"""A longer ref for a memory is refused."""
TICKET_MEMORIES = 1_000
"""A ticket may have this many memories."""
TICKET_LISTED = 50
TICKET_REVIEWS = 100
"""One person may have this many requests waiting on a ticket."""
TICKET_EMBEDDING_SECONDS = 10
"""A ticket's search embeds for this long first. The rest is found by keyword."""
LIVE_POLL_SECONDS = 5
LIVE_IDLE_SECONDS = 3_600
"""Live mode sleeps after this long without activity, unless `--idle-hours` is given."""
LIVE_WARNING_SECONDS = 300
"""`ticket watch` warns this long before live mode sleeps."""
BINDING_BYTES = 16 * KIB
"""A larger `.wherewasi-team.toml` is refused."""
CHECKPOINT_SUMMARY_CHARS = 500
"""A longer summary of a checkpoint is refused."""
CHECKPOINT_DETAILS_CHARS = 4_000
"""Longer details, or longer instructions for a team, are refused."""
CHECKPOINT_CONTEXT_CHARS = 2_000
"""A longer field of context, such as `--why`, is refused."""
CHECKPOINT_ITEM_CHARS = 300
"""A longer item of `--addresses` or `--evidence` is refused."""
CHECKPOINT_REF_CHARS = 200
"""A longer `--ref` of a checkpoint is refused."""
CHECKPOINT_LINK_CHARS = 500
"""A longer attached link is refused."""
CHECKPOINT_ITEMS = 50
"""A checkpoint with more items in one list is refused."""
TIMELINE_CHECKPOINTS = 30
CARD_CHECKPOINTS = 20
"""A card has this many checkpoints, or as many as there are standing blockers."""

# Section: Files, services and waiting
CALENDAR_BYTES = 32 * MIB
"""A larger calendar is reported, and the last known times serve."""
CALENDAR_SECONDS = 60
"""A slower calendar is reported, and the last known times serve."""

CONFIG_BYTES = 1 * MIB
"""A larger `config.toml` is not read, and the defaults are used with a warning."""
TRAY_REQUEST_BYTES = 512 * KIB
"""A larger report from an editor plugin is refused."""
FOLDER_SCAN_DEPTH = 3
"""`watch` looks this many folders deep, without hidden ones and `node_modules`."""

GIT_SECONDS = 60
"""A git command is stopped after this long. A note is still saved, without files."""
COMMAND_LINE_CHARS = 24_000
STORE_LOG_BYTES = 8 * MIB
"""The journal's write-ahead log is cut back to this size after a large write."""
STORE_WAIT_SECONDS = 30
"""A write waits this long for the journal's lock, and then fails."""
# SQLite's waiters poll for the lock, so a long job pauses between batches, or a capture could miss every gap.
STORE_PAUSE_SECONDS = 0.1

KEY_CHARS = 8_192
"""A longer key for a service is refused."""
KEYRING_SECONDS = 20
"""Waiting longer for the keyring is an error."""
SERVICE_REPLY_BYTES = 32 * MIB
"""A larger reply from a model's server is an error."""
SERVICE_RETRIES = 2
QUERY_EMBEDDING_SECONDS = 5
"""A search waits this long for an embeddings server, and then goes by keyword."""
BACKLOG_EMBEDDING_SECONDS = 120
"""The backlog waits this long for an embeddings server."""
CHAT_SECONDS = 120
"""`ask` waits this long for a chat model, and then shows the passages alone."""
HUB_CONNECT_SECONDS = 5
"""Taking longer to connect to a hub is an error."""
QUICK_REFRESH_SECONDS = 2
"""A briefing or a search waits this long for a team's hub, and then uses your copy."""
EMBEDDED_CHARS = 8_000
EMBEDDED_TOKENS = 256
"""A local model reads this many tokens of a passage."""

LIVE_STEP_SECONDS = 30
"""`doctor --live` waits this long for the user at each step."""
