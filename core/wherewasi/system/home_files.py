"""Which files are a home's own. It goes by name, since WHEREWASI_HOME may hold other files too."""

import os
from pathlib import Path

from wherewasi.model.errors import InvalidError
from wherewasi.system.home import Home

# The files that SQLite keeps beside a database.
SIDE_ENDINGS = ("-wal", "-shm", "-journal")
WORKER_LOCK = "worker.lock"
_PATTERNS = (
    *(f"journal.db{end}" for end in ("", "-wal", "-shm", "-journal")),
    *(f"journal.format-[0-9]*.db{end}" for end in ("", "-wal", "-shm", "-journal")),
    *(f"journal.damaged-[0-9]*.db{end}" for end in ("", "-wal")),
    *(f"code-{'[0-9a-f]' * 16}.{end}" for end in ("db", "db-journal", "lock")),
    *(f"tray.{end}" for end in ("log", "log.1", "lock", "sock", "find", "hist", "sett", "welc")),
    *(f"shell.{name}" for name in ("bash", "zsh", "fish")),
    *("keys.json", "keys.lock", ".keys.json.????????"),
    *("key-names.json", "key-names.lock", ".key-names.json.????????"),
    *("tokens.json", "tokens.lock", ".tokens.json.????????", "server-????????.lock"),
    *("certificate.pem", ".certificate.pem.????????"),
    *("hubs.json", "hubs.lock", ".hubs.json.????????", "sync.lock"),
    *(f"{name}.db{end}" for name in ("local-teams", f"team-{'?' * 26}*") for end in ("", "-wal", "-shm")),
    f"team-{'?' * 26}-*.lock",
    *("calendar.json", ".calendar.json.????????", ".calendar-????????"),
    *("embedding.lock", "welcome.lock", WORKER_LOCK),
    *("accessibility-asked", "notices-shown", "cursor-rules.json"),
    *("unsaved-settings.json", ".unsaved-settings.json.????????"),
    *("editors.json", ".editors.json.????????"),
    "agent-????????.waiting",
    *("paused-until", ".paused-until.????????"),
)


def folders_in_use(home: Home) -> list[Path]:
    return [each for each in dict.fromkeys((home.data_dir, home.config_dir)) if own_files_in(home, each)]


def files_of(home: Home) -> list[Path]:
    return [file for folder in folders_in_use(home) for file in own_files_in(home, folder)]


def own_files_in(home: Home, folder: Path) -> list[Path]:
    patterns = list(_PATTERNS) if folder == home.data_dir else []
    if folder == home.config_dir:
        patterns.append(home.config_file.name)
    entries = folder.iterdir() if folder.is_dir() else ()
    return [each for each in entries if not each.is_dir() and any(map(each.match, patterns))]


def refuse_own_files(home: Home, path: Path) -> None:
    """Raise if `path` leads to this home's journal or another of its files. No option gets past this."""
    journal = os.path.realpath(home.store_file)
    parts = [Path(journal + ending) for ending in ("", *SIDE_ENDINGS)]
    if _is_among(path, parts):
        raise InvalidError(f"{path} is part of the journal itself.", "Name another file.")
    if _is_among(path, files_of(home)):
        raise InvalidError(f"{path} is one of wherewasi's own files.", "Name another file.")


def is_in_a_home(journal: Path) -> bool:
    """Tell whether a file has the name of a home's journal, and a home's other data beside it."""
    home = Home.at(journal.parent)
    others = set(files_of(home)) - {home.store_file, home.config_file}
    return journal == home.store_file and bool(others)


def _is_among(path: Path, files: list[Path]) -> bool:
    if Path(os.path.realpath(path)) in files:  # even before it exists
        return True
    return path.exists() and any(each.exists() and each.samefile(path) for each in files)
