"""Zed keeps every workspace in one database. It can hold unsaved text, which is never selected."""

import os
import sqlite3
from pathlib import Path

from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import path_in
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.readers.state_files import data_folders, open_database, positions_at_offsets
from wherewasi.model import limits

_TABS = """
SELECT workspace_id, item_id, CAST(editors.path AS BLOB),
  CAST(strftime('%s', workspaces.timestamp) AS INTEGER)
FROM editors JOIN items USING (item_id, workspace_id) JOIN workspaces USING (workspace_id)
JOIN panes USING (pane_id, workspace_id)
WHERE editors.path IS NOT NULL
ORDER BY workspaces.timestamp DESC, workspace_id, panes.active DESC, items.active DESC, items.position
LIMIT 1000
"""
_CURSOR = 'SELECT "end" FROM editor_selections WHERE workspace_id = ? AND editor_id = ?'


def read(query: EditorQuery) -> Tabs:
    channels = [file for data in data_folders(query.editor) for file in data.glob("[Zz]ed/db/*/db.sqlite")]
    channels = [file for file in channels if not file.parent.name.endswith("-global")]
    if not channels:
        return Tabs()
    newest = max(channels, key=_saved_at)
    database_saved_at = _saved_at(newest)
    offsets: list[tuple[str, object]] = []
    chosen = None
    with open_database(newest) as connection:
        for workspace, item, raw_path, saved_at in connection.execute(_TABS).fetchall():
            is_current = query.was_seen or query.is_from_this_run(saved_at or 0)
            if not is_current or chosen not in (None, workspace) or len(offsets) == limits.OPEN_FILES:
                break
            if path := path_in(query.root, os.fsdecode(raw_path)):
                chosen = workspace
                offsets.append((path, _offset(connection, workspace, item)))
    return Tabs(positions_at_offsets(query.root, offsets, in_bytes=True), database_saved_at)


def _saved_at(database: Path) -> float:
    return max(written_at(database), written_at(database.with_name("db.sqlite-wal")))


def _offset(connection: sqlite3.Connection, workspace: int, item: int) -> object:
    try:
        return next((offset for (offset,) in connection.execute(_CURSOR, (workspace, item))), None)
    except sqlite3.OperationalError:  # older versions keep no selections
        return None
