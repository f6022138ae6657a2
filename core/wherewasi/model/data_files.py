"""New files that hold records and not work: tables, dumps, logs, databases and mail.

They are often other people's data, so a snapshot lists them and keeps none of their content.
"""

import re

from wherewasi.model.symbols import CODE_SUFFIXES

_DATA_NAME = r"""(?x)
    (?: \.(?:csv|tsv|psv|jsonl|ndjson|dat|log|out|err|trace|dump|dmp|pgdump|db|sqlite3?|rdb|aof)
      | \.(?:eml|emlx|mbox|mbx|vcf|ics|ldif|ofx|qfx|qif)
      | (?:^|/)(?:mbox|syslog|logs?\.txt) | (?:access|error|debug|server|console)[_-]log(?:\.txt)?
      | [/._-](?:dump|backup)s?\.sql | [/._-]dump\.(?:json|txt)
      | [/._-](?:dump|backup|export)s?[._-]?\d[\w.:-]*\.(?:sql|json|xml|txt) )
    (?:[.-]\d[\d_.:t-]*|\.(?:old|bak|orig|tmp|part|txt)|~)?$
"""
_DATA_FOLDER = r"/(?:logs|dumps)/(?!readme|cmakelists)[^/]*\.(?:txt|sql|json|xml)$"
# A migration may be named for anything, and may be all INSERTs.
_HAND_WRITTEN_SQL = (
    r"/(?:\w*migrat\w*|changelogs?|seeds?)/.*\.sql$|/(?:seeds?|v[\d._]+__[^/]*|\d{2,4}_[^/]*)\.sql$"
)
_SQL_DUMP = r"""(?mx)
    ^--\ (?:MySQL|MariaDB)\ dump | ^--\ PostgreSQL\ database\ (?:cluster\ )?dump | ^--\ phpMyAdmin\ SQL\ Dump
  | ^COPY\ .{1,2000}\ FROM\ stdin; | ^PRAGMA\ foreign_keys=OFF;\s+BEGIN\ TRANSACTION;
"""
_MAIL_HEADER = r"(?mi)^(?:from|to|cc|subject|date|received|return-path|delivered-to|message-id): "
_LOG_LINE = r"(?m)^[^\n=]{0,60}?(?:\d{4}-\d\d-\d\d[T ]|\d\d/\w{3}/\d{4}:|\w{3} [ \d]\d )\d\d:\d\d:\d\d"
_COOKIE_FILE = ("# Netscape HTTP Cookie File", "# HTTP Cookie File", "#LWP-Cookies")
_PROSE_AND_CONFIG = (".md", ".rst", ".html", ".patch", ".diff", ".yml", ".yaml", ".toml", ".ini", ".xml")
_PERSONAL_KEY = r'(?i)"(?:e-?mail|phone|ssn|iban|birth|dob|last_?name|surname)\w*"\s*:\s*"'
_LEAST_LOG_LINES = 5
_MANY_RECORDS = 20
SAMPLE_CHARS = 16_000


def has_data_name(path: str) -> bool:
    """Say whether a new file's name is enough to know it for data."""
    path = "/" + path.lower()
    if _is_code(path) or re.search(_HAND_WRITTEN_SQL, path):
        return False
    return bool(re.search(_DATA_NAME, path) or re.search(_DATA_FOLDER, path))


def has_data_content(path: str, text: str) -> bool:
    """Say whether a new file with an innocent name begins as a dump, a log or a mail does."""
    if not could_be_data(path):
        return False
    path = path.lower()
    text = text[:SAMPLE_CHARS].removeprefix("\ufeff")
    if path.endswith(".json"):
        return _is_list_of_records(text)
    if re.search(_HAND_WRITTEN_SQL, "/" + path):
        # A first migration is often a dump of the schema alone.
        return bool(re.search(_SQL_DUMP, text) and re.search(r"(?m)^(?:COPY|INSERT INTO) ", text))
    if path.endswith(".sql"):
        return _is_sql_dump(text)
    if text.startswith("#!"):
        return False
    return text.startswith(_COOKIE_FILE) or _is_sql_dump(text) or _is_mail(text) or _is_log(text)


def could_be_data(path: str) -> bool:
    """Say whether a file's content is worth a look: it is not named as code, config or prose."""
    path = "/" + path.lower()
    return not _is_code(path) and not path.endswith(_PROSE_AND_CONFIG)


def _is_code(path: str) -> bool:
    return path[path.rfind(".") :] in CODE_SUFFIXES


def _is_sql_dump(text: str) -> bool:
    if re.search(_SQL_DUMP, text):
        return True
    rows = re.findall(r"(?mi)^\s{0,8}(?:insert into [^\n]{1,500}? values ?)?\((?:\d|')|\),\((?:\d|')", text)
    return "insert into" in text.lower() and len(rows) >= _MANY_RECORDS


def _is_mail(text: str) -> bool:
    headers = re.split(r"\r?\n\r?\n", text, maxsplit=1)[0]
    return "@" in headers and len(re.findall(_MAIL_HEADER, headers)) >= 3


def _is_log(text: str) -> bool:
    stamped = len(re.findall(_LOG_LINE, text))
    return stamped >= _LEAST_LOG_LINES and 2 * stamped >= text.count("\n")


def _is_list_of_records(text: str) -> bool:
    """A table is many people's details, or a long array of objects that are not an editor's key bindings."""
    if len(re.findall(_PERSONAL_KEY, text)) >= _MANY_RECORDS:
        return True
    first_key = re.match(r'\s*\[\s*\{\s*("[^"\n]{1,80}")', text)
    return first_key is not None and first_key[1] != '"key"' and text.count(first_key[1]) >= _MANY_RECORDS
